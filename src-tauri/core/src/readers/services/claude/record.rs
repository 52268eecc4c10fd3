//! One conversation as Claude stores it.

use std::borrow::Cow;

use serde::Deserialize;

use crate::markdown::citations::{self, Citation};
use crate::readers::kit::Time;
use crate::readers::kit::json::{self, Label, List, Loose, Raw, Text};
use crate::readers::kit::roles::{self, Voice};
use crate::{NoticeKind, Notices};

/// `Entry` is a [`Message`], or its JSON for a closer look.
#[derive(Deserialize)]
#[serde(bound = "Entry: Deserialize<'de>")]
pub(super) struct Record<'a, Entry> {
    #[serde(borrow, default)]
    pub uuid: Text<'a>,
    #[serde(default)]
    pub name: Label<'a>,
    #[serde(default)]
    pub created_at: Time,
    #[serde(default)]
    pub updated_at: Time,
    /// Only the web app's form has the model, the project and the branch on screen.
    #[serde(default)]
    pub model: Label<'a>,
    #[serde(default)]
    pub project: Loose<Project<'a>>,
    #[serde(default)]
    pub project_uuid: Label<'a>,
    #[serde(default)]
    pub current_leaf_message_uuid: Text<'a>,
    #[serde(default)]
    pub chat_messages: List<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Project<'a> {
    #[serde(borrow)]
    uuid: Label<'a>,
    name: Label<'a>,
}

impl Project<'_> {
    pub fn name_or_id(&self) -> &str {
        self.name.get().unwrap_or(&self.uuid)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Message<'a> {
    #[serde(borrow)]
    pub uuid: Text<'a>,
    /// Since May 2026. A first prompt has an id that no message has, or `null`.
    #[serde(deserialize_with = "json::present")]
    pub parent_message_uuid: Option<Text<'a>>,
    pub sender: Text<'a>,
    pub created_at: Time,
    /// [`Block`]s, since 2025. Each is parsed by itself, because a new type may give a known field another shape.
    pub content: List<Raw<'a>>,
    /// The blocks run together, with reasoning unmarked and a placeholder for each tool call.
    pub text: Raw<'a>,
    /// Uploads whose text was extracted. Pasted text has no name.
    pub attachments: Raw<'a>,
    /// The names of all uploads, often those of the attachments again.
    pub files: Loose<Vec<File<'a>>>,
    /// Set where only its place in the conversation could be read.
    #[serde(skip)]
    pub is_damaged: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Place<'a> {
    #[serde(borrow)]
    uuid: Loose<Text<'a>>,
    parent_message_uuid: Loose<Text<'a>>,
    sender: Loose<Text<'a>>,
    created_at: Time,
}

impl<'a> Message<'a> {
    /// A damaged message keeps its place, so that those before and after it stay on one branch.
    pub fn salvage(message: Raw<'a>) -> Self {
        json::parse(message.json()).unwrap_or_else(|_| {
            let Place { uuid, parent_message_uuid, sender, created_at } =
                json::parse(message.json()).unwrap_or_default();
            let (uuid, sender) = (uuid.0.unwrap_or_default(), sender.0.unwrap_or_default());
            Self {
                uuid,
                parent_message_uuid: parent_message_uuid.0,
                sender,
                created_at,
                is_damaged: true,
                ..Self::default()
            }
        })
    }

    pub fn is_prompt(&self) -> bool {
        roles::voice(&self.sender) == Some(Voice::User)
    }

    pub fn parent(&self) -> Option<&str> {
        self.parent_message_uuid.as_ref()?.get()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct File<'a> {
    #[serde(borrow)]
    pub file_name: Text<'a>,
    /// `None` without the field.
    pub extracted_content: Option<Text<'a>>,
}

/// The fields of all types of block.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Block<'a> {
    #[serde(borrow)]
    pub r#type: Text<'a>,
    pub text: Text<'a>,
    pub citations: Citations<'a>,
    pub thinking: Text<'a>,
    /// [`Summary`]s.
    pub summaries: Raw<'a>,
    /// Of a `document`.
    pub title: Label<'a>,
    /// The tool, and its arguments.
    pub name: Label<'a>,
    pub input: Raw<'a>,
    /// A call's id, and in a result the id of its call. Older exports have neither.
    pub id: Label<'a>,
    pub tool_use_id: Label<'a>,
    pub is_error: Loose<bool>,
    /// What a tool gave.
    pub content: Raw<'a>,
}

/// The type of a block that does not parse as a [`Block`], for its notice.
#[derive(Default, Deserialize)]
pub(super) struct BlockType<'a> {
    #[serde(borrow)]
    pub r#type: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Summary<'a> {
    #[serde(borrow)]
    pub summary: Text<'a>,
}

/// The citations of a text, which has no markers for them.
#[derive(Default, Deserialize)]
pub(super) struct Citations<'a>(#[serde(borrow)] Loose<Vec<Loose<CitedPage<'a>>>>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct CitedPage<'a> {
    /// Where the supported passage ends, in characters.
    end_index: Loose<usize>,
    /// The web app has a title and an address, and the export only `details`.
    #[serde(borrow)]
    title: Text<'a>,
    url: Text<'a>,
    details: Loose<Details<'a>>,
}

#[derive(Deserialize)]
struct Details<'a> {
    #[serde(borrow)]
    url: Text<'a>,
}

impl Citations<'_> {
    /// `text` with a link after each cited passage.
    pub fn place<'t>(&self, text: &'t str, notices: &mut Notices) -> Cow<'t, str> {
        let Some(sources) = self.0.0.as_ref().filter(|sources| !sources.is_empty()) else { return text.into() };
        let byte_offset = citations::byte_offsets(text);
        let links = sources.iter().flat_map(|source| &source.0).filter_map(|source| {
            let url = source.url.get().or(source.details.0.as_ref().map(|details| &*details.url))?;
            Some((source.end_index.0.map_or(text.len(), &byte_offset), Citation::new(&*source.title, url)?))
        });
        let links: Vec<_> = links.collect();
        notices.add(NoticeKind::Citations, sources.len() - links.len());
        citations::insert_links(text, links).into()
    }
}
