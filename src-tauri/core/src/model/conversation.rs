//! One branch of a chat with each turn as Markdown, which is what most writers take.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::markdown::segments::{self, Piece, Segment};
use crate::{Notices, Picture};

/// The value of every document's `schema`.
pub const SCHEMA: &str = "ai-chat-extractor/conversation@2";

/// A moment in UTC.
pub type Timestamp = DateTime<Utc>;

/// Who wrote a message. System and tool messages are left out, never relabelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The person.
    User,
    /// The model.
    Assistant,
}

impl Role {
    /// The role as the output spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Assistant => "assistant",
        }
    }
}

/// One prompt, or one whole reply.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Message {
    /// Who wrote it.
    pub role: Role,
    /// Markdown with LF line ends.
    pub content: String,
    /// When it was written, if the input says.
    pub created_at: Option<Timestamp>,
    /// The model that wrote it, if the input says.
    pub model: Option<String>,
}

impl Message {
    /// A message without a time or a model.
    pub fn new(role: Role, content: impl Into<String>) -> Self {
        Self { role, content: content.into(), created_at: None, model: None }
    }

    /// The typed segments of the content, in order.
    pub fn segments(&self) -> Vec<Segment<'_>> {
        self.pieces().into_iter().map(|piece| piece.segment).collect()
    }

    pub(crate) fn pieces(&self) -> Vec<Piece<'_>> {
        segments::split(&self.content, self.role == Role::Assistant)
    }
}

/// One path through a conversation whose prompts were edited or whose replies were retried.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Branch {
    /// Its place among the branches, oldest first, from 1.
    pub number: usize,
    /// How many branches follow one another for this conversation.
    pub count: usize,
    /// Whether the service showed this one.
    pub on_screen: bool,
    /// The input's id for its last message.
    pub leaf: String,
}

/// One branch of a chat. It serialises as `ai-chat-extractor/conversation@2`. Unknown strings are empty.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Conversation {
    /// The service's id, such as `chatgpt`.
    pub site: String,
    /// The title that the input gives.
    pub title: String,
    /// Where the service shows it.
    pub url: String,
    /// The chat's [id](crate::Tree::id).
    pub id: Option<String>,
    /// An agent's working folder, or a service's project or custom assistant.
    pub project: String,
    /// When it began.
    pub created_at: Option<Timestamp>,
    /// When it last changed.
    pub updated_at: Option<Timestamp>,
    /// Its messages, none of them blank.
    pub messages: Vec<Message>,
    /// Set when all branches were asked for and there are several.
    pub branch: Option<Branch>,
    /// The pictures that the messages point to and the export may hold.
    pub pictures: Vec<Picture>,
    /// Text before the first label of a paste, which belongs to no message.
    pub preamble: Option<String>,
    /// What was left out of this conversation, and what to check in it.
    pub notices: Notices,
}

impl Conversation {
    /// The picture behind an image's `url`, if the export may hold it.
    pub fn picture(&self, url: &str) -> Option<&Picture> {
        self.pictures.iter().find(|picture| picture.pointer() == url)
    }
}
