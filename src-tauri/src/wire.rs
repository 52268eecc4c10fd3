//! The types that cross to and from the page. `ui/src/backend/types.ts` is generated from them.

use chatsift_core::programs::{Call, Fork, Key, SubAgent};
use chatsift_core::{Added, Error, Format, Notice, Notices, Phrase, Reader, Redaction, Role, SegmentType, Timestamp};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::settings::Settings;

/// How many segments there are of each type.
pub type Counts = std::collections::BTreeMap<SegmentType, usize>;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Start {
    pub settings: Settings,
    pub readers: &'static [Reader],
    pub formats: &'static [Format],
    /// What a page before this one asked to have remembered.
    pub page_state: Option<String>,
}

/// `name` is a dialog's title, or what to call a paste, in the user's language.
#[derive(Deserialize, TS)]
#[serde(tag = "from", rename_all = "camelCase")]
pub enum Opening {
    Files {
        name: String,
    },
    Folder {
        name: String,
    },
    /// What was dropped, or given at start.
    Waiting,
    Clipboard {
        name: String,
    },
    Dragged {
        name: String,
        text: String,
        html: String,
    },
    Sample {
        name: String,
    },
    /// The usual folders of the coding agents.
    Agents,
    /// The last input, with another reader or other labels.
    Again {
        reader: Option<String>,
        labels: chatsift_core::Labels,
    },
}

/// What keeping or refreshing did.
#[derive(Serialize, TS)]
pub struct Tally {
    pub new: usize,
    pub updated: usize,
    pub notices: Notices,
    pub errors: Vec<Error>,
}

impl From<Added> for Tally {
    fn from(Added { new, updated, account, .. }: Added) -> Self {
        Self { new, updated, notices: account.file_notices, errors: account.errors }
    }
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    /// `None` stands for the folders of the coding agents.
    pub path: Option<String>,
    pub is_present: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub key: Key,
    /// What tells a kept chat in the next run.
    pub id: Option<String>,
    /// Changes whenever the messages do.
    pub revision: u32,
    pub title: String,
    /// Its title, or its first words if it has none.
    pub name: String,
    pub site: String,
    /// What the site calls its assistant.
    pub site_name: &'static str,
    pub url: String,
    pub project: String,
    pub created_at: Option<Timestamp>,
    pub tokens: f64,
    pub starred: bool,
    pub tags: Vec<String>,
    pub is_kept: bool,
    /// Whether the text that it was read from is at hand.
    pub is_paste: bool,
    pub counts: Counts,
    pub tool_calls: usize,
    pub turns: Vec<TurnMark>,
    pub notices: Notices,
    pub has_preamble: bool,
    /// Set for a sub-agent's chat.
    pub session: Option<Key>,
    /// What goes on with the session in a terminal.
    pub resume_command: Option<String>,
}

#[derive(Serialize, TS)]
pub struct TurnMark {
    pub role: Role,
    pub ticked: bool,
    pub private: bool,
    /// The blocks that have one. `None` is the whole message.
    pub bookmarks: Vec<Option<usize>>,
    /// The start of a prompt.
    pub prompt: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MessageView {
    pub role: Role,
    pub created_at: Option<Timestamp>,
    pub model: Option<String>,
    pub fork: Option<Fork>,
    pub blocks: Vec<Block>,
}

#[derive(Serialize, TS)]
#[serde(tag = "block", rename_all = "camelCase")]
pub enum Block {
    Segment(SegmentView),
    Attachment { name: String, html: String },
    Steps { steps: Vec<Call> },
}

#[derive(Serialize, TS)]
pub struct SegmentView {
    #[serde(rename = "type")]
    pub kind: SegmentType,
    /// Made by the core's renderer, and safe to insert.
    pub html: String,
    /// The language of code, or the start of thinking.
    pub label: String,
    /// Of code and text.
    pub lines: usize,
}

/// What an agent did in the chat that is shown.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Work {
    pub calls: Vec<Call>,
    /// The changed files that can be saved.
    pub known_files: Vec<String>,
    pub sub_agents: Vec<SubAgent>,
}

/// What the user chose to save of each chat, besides the ticks. Only the settings outlast a Clear.
#[derive(Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Choices {
    pub dropped: Vec<SegmentType>,
    /// Only the messages of this role.
    pub role: Option<Role>,
    pub tools: bool,
    pub code_languages: Vec<String>,
    pub redacted_texts: Vec<String>,
    pub with_private: bool,
    /// These two count only for what is made to be passed on.
    pub with_uploads: bool,
    pub with_secrets: bool,
    /// Replaces even the files in a folder that were edited by hand.
    pub replace: bool,
    pub settings: Settings,
}

impl Choices {
    pub fn redaction(&self) -> Redaction {
        let mut redaction = Redaction::default();
        (redaction.secrets, redaction.emails) = (self.settings.redact_secrets, self.settings.redact_emails);
        redaction.texts = self.redacted_texts.iter().filter_map(|text| Phrase::new(text)).collect();
        redaction
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CopyAs {
    /// HTML for mail and documents, with Markdown for programs that take only text.
    Formatted,
    Markdown,
    Json,
    /// Markdown for another assistant, of so many messages from the end.
    Handover(usize),
}

#[derive(Serialize, TS)]
pub struct JsonSize {
    pub lines: usize,
    pub bytes: usize,
}

#[derive(Serialize, TS)]
pub struct JsonLine {
    pub text: String,
    /// How many more bytes the line has.
    pub clipped: usize,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SavedFiles {
    pub path: String,
    pub files: usize,
    /// The chats of which the switches and options left nothing.
    pub passed_over: usize,
    /// The unticked messages in ticked chats, of which most are not on screen.
    pub unticked: usize,
    pub notices: Vec<Notice>,
}

#[cfg(test)]
#[test]
fn the_typescript_is_up_to_date() {
    use chatsift_core::programs::*;
    use chatsift_core::{ErrorKind, Family, Images, Labels, NoticeKind, Place};

    let config = ts_rs::Config::default();
    macro_rules! declarations {
        ($($name:ty),*) => { [$(format!("export {}\n", <$name>::decl(&config))),*].concat() };
    }
    let declarations = declarations!(
        Role, SegmentType, Format, Images, Family, Reader, ErrorKind, Error, NoticeKind, Notice, Notices, Place, Spot,
        Fork, Passage, Correction, Sort, Settings, Key, Failure, Start, Labels, Opening, Opened, Summary, Tally,
        Source, Shelf, ListQuery, Facets, List, Month, Row, Overview, TurnMark, Hits, Secret, MessageView, Block,
        SegmentView, Call, SubAgent, Work, Action, Deed, Exposure, Bookmark, Period, Share, Charts, Choices, CopyAs,
        Scope, JsonSize, JsonLine, SavedFiles
    );
    let generated = format!("// Generated from src-tauri/src/wire.rs by `./dev generate`.\n{declarations}");
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/src/backend/types.ts");
    if std::env::var_os("CHATSIFT_GENERATE").is_some() {
        std::fs::write(path, &generated).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == generated, "run ./dev generate");
}
