//! What a person changes in a chat. A library stores these one by one, so their spelling must not change.

use serde::{Deserialize, Serialize};

/// A digest of a message's id, or of its words. It identifies the message on every branch, after a merge, and in the
/// next run.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MessageKey(pub(crate) String);

/// Words that can be recognised in a text, though they are not kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phrase {
    /// How many bytes each word has, in lower case and without accents.
    pub(crate) lengths: Vec<usize>,
    /// A digest of those words, joined.
    pub(crate) digest: String,
    /// The signs before the first word and after the last, as in `$100` and `C++`.
    pub(crate) signs: [String; 2],
}

/// One change to a chat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Change {
    /// Sets the title, the site and the address.
    Describe { title: String, site: String, url: String },
    /// Chooses messages for the saves of one window. It is never stored.
    Tick { messages: Vec<MessageKey>, ticked: bool },
    /// Marks messages as private, or takes the mark off.
    Private { messages: Vec<MessageKey>, private: bool },
    /// Marks a sub-agent's messages as private along with the call that started it. Taking that off leaves the marks
    /// that they have of their own.
    PrivateWithCall { messages: Vec<MessageKey>, private: bool },
    /// Gives messages the other role.
    SwitchRoles { messages: Vec<MessageKey> },
    /// Joins a message to the one before.
    Join { message: MessageKey },
    /// Starts a turn of the other role at a line.
    Cut { message: MessageKey, part: usize, line: usize },
    /// Puts text that was left out before a line.
    PutBack { message: MessageKey, part: usize, line: usize, text: String },
    /// Makes the text before the first label the first message.
    RestorePreamble,
    /// Blacks out the keys and passwords.
    RedactSecrets,
    /// Blacks out some words wherever they stand.
    RedactPhrase { phrase: Phrase },
    /// Gives the chat a star, or takes it away.
    Star { starred: bool },
    /// Gives the chat a tag, or takes it away.
    Tag { name: String, tagged: bool },
    /// Bookmarks a message, or one block of it, or takes the bookmark away.
    Bookmark { message: MessageKey, block: Option<usize>, bookmarked: bool },
}

/// A change with an id that is unique in any library.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DatedChange {
    /// Nanoseconds since 1970, so that changes from several programs fall into one order.
    pub id: i64,
    /// What it does.
    pub change: Change,
}

impl DatedChange {
    /// A change that is made now, after `earlier`, even if the clock was set back.
    pub(crate) fn after(earlier: &[Self], change: Change) -> Self {
        let now = chrono::Utc::now().timestamp_nanos_opt().unwrap_or(0);
        Self { id: earlier.last().map_or(now, |last| now.max(last.id.saturating_add(1))), change }
    }
}

impl Change {
    pub(crate) fn is_redaction(&self) -> bool {
        matches!(self, Self::RedactSecrets | Self::RedactPhrase { .. })
    }

    /// Whether it is a star or a tag, which leave the messages and the head as they are.
    pub(crate) fn is_label(&self) -> bool {
        matches!(self, Self::Star { .. } | Self::Tag { .. })
    }

    pub(crate) fn messages_mut(&mut self) -> &mut [MessageKey] {
        match self {
            Self::Tick { messages, .. }
            | Self::Private { messages, .. }
            | Self::PrivateWithCall { messages, .. }
            | Self::SwitchRoles { messages } => messages,
            Self::Join { message }
            | Self::Bookmark { message, .. }
            | Self::Cut { message, .. }
            | Self::PutBack { message, .. } => std::slice::from_mut(message),
            _ => &mut [],
        }
    }

    /// The words that a person typed or chose for it.
    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Describe { title, url, .. } => vec![title, url],
            Self::PutBack { text, .. } => vec![text],
            _ => Vec::new(),
        }
    }
}
