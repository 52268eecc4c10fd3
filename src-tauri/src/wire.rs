//! The types that cross to and from the page. `ui/src/backend/types.ts` is generated from them.

use std::collections::BTreeSet;

use chatsift_core::desktop::{Correction, Fork, Sort, Spot};
use chatsift_core::{Error, Format, Notices, Place, Reader, Redaction, Role, Search, SegmentType, Timestamp};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::settings::Settings;

/// Names a chat. Those that are open count up from 1, and a kept one has its row in the library, negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Key(#[ts(type = "number")] pub i64);

impl Key {
    pub fn of_row(row: i64) -> Self {
        Self(-row)
    }

    /// `None` for an open chat.
    pub fn row(self) -> Option<i64> {
        self.0.checked_neg().filter(|row| *row > 0)
    }
}

/// How many segments there are of each type.
pub type Counts = std::collections::BTreeMap<SegmentType, usize>;

#[derive(Debug, Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Failure {
    Fault {
        fault: Error,
    },
    /// The conversation or message was removed or changed in the meantime.
    Gone,
    /// The correction cannot be made there.
    Refused,
    /// The clipboard, the browser or the file manager did not answer.
    System {
        detail: String,
    },
}

impl Failure {
    pub fn system(error: impl ToString) -> Self {
        Self::System { detail: error.to_string() }
    }
}

impl From<Error> for Failure {
    fn from(fault: Error) -> Self {
        Self::Fault { fault }
    }
}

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

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    /// Its conversations, new or open already.
    pub keys: Vec<Key>,
    pub errors: Vec<Error>,
    pub cancelled: bool,
}

/// The account of all that is open.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub open: usize,
    pub kept: usize,
    /// Whether every input that is open went into the library.
    pub is_all_kept: bool,
    /// The last input, and what it was taken for.
    pub name: String,
    pub readers: Vec<&'static Reader>,
    pub notices: Notices,
    pub errors: Vec<Error>,
    pub has_unsaved_corrections: bool,
    pub has_unsaved_pastes: bool,
}

/// What keeping or refreshing did.
#[derive(Serialize, TS)]
pub struct Tally {
    pub new: usize,
    pub updated: usize,
    pub notices: Notices,
    pub errors: Vec<Error>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub path: String,
    pub is_present: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Shelf {
    #[default]
    Open,
    Kept,
}

#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    pub shelf: Shelf,
    pub search: String,
    pub sort: Sort,
    pub site: Option<String>,
    pub project: Option<String>,
    pub model: Option<String>,
    pub language: Option<String>,
    pub since: Option<NaiveDate>,
    pub until: Option<NaiveDate>,
    pub has: Vec<SegmentType>,
    pub starred: bool,
    /// Of the user's time zone, in which months begin.
    pub utc_offset_minutes: i16,
}

/// The values that each test of the filter can have.
#[derive(Serialize, TS)]
pub struct Facets {
    pub site: BTreeSet<String>,
    pub project: BTreeSet<String>,
    pub model: BTreeSet<String>,
    pub language: BTreeSet<String>,
}

#[derive(Serialize, TS)]
pub struct List {
    pub keys: Vec<Key>,
    /// Empty unless the list is sorted by time.
    pub months: Vec<Month>,
}

#[derive(Serialize, TS)]
pub struct Month {
    /// The place of its first chat in the list.
    pub start: usize,
    /// The year, and the month from 1. `None` for chats without a date.
    pub month: Option<(i32, u32)>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub key: Key,
    pub title: String,
    /// The search's words in the title.
    pub title_words: Vec<String>,
    pub opening: String,
    pub site: String,
    pub site_name: &'static str,
    pub activity: Option<Timestamp>,
    pub messages: usize,
    pub starred: bool,
    /// Where the snippet is from.
    pub place: Option<Place>,
    /// In pieces, of which each says whether it is one of the search's words.
    pub snippet: Vec<(String, bool)>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub key: Key,
    /// Changes whenever the messages do.
    pub revision: u32,
    pub title: String,
    pub site: String,
    /// What the site calls its assistant.
    pub site_name: &'static str,
    pub url: String,
    pub project: String,
    pub created_at: Option<Timestamp>,
    pub tokens: f64,
    pub starred: bool,
    pub is_kept: bool,
    /// Whether the text that it was read from is at hand.
    pub is_paste: bool,
    pub counts: Counts,
    pub tool_calls: usize,
    pub turns: Vec<TurnMark>,
    pub notices: Notices,
    pub has_preamble: bool,
    pub can_undo: bool,
    pub can_redo: bool,
}

#[derive(Serialize, TS)]
pub struct TurnMark {
    pub role: Role,
    pub ticked: bool,
    /// The start of a prompt.
    pub prompt: Option<String>,
}

/// Where the search's words stand in the chat that is shown.
#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Hits {
    /// For each hit, the index of its turn.
    pub turns: Vec<usize>,
    /// The hits as they are written, for the page to mark.
    pub words: BTreeSet<String>,
    /// The end of a branch with a hit that this one lacks.
    pub other_branch: Option<usize>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Secret {
    pub index: usize,
    pub is_in_call: bool,
    pub text: String,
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
    Steps { steps: Vec<StepView> },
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

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StepView {
    pub at: Spot,
    pub name: String,
    pub subject: String,
    /// Whether it is a change to an artifact, and no tool call.
    pub is_edit: bool,
    pub has_failed: bool,
    /// The lines of its diff.
    pub added: usize,
    pub removed: usize,
}

#[derive(Deserialize, TS)]
#[serde(tag = "action", rename_all = "camelCase")]
pub enum Edit {
    Correct { correction: Correction },
    Undo,
    Redo,
    Star { starred: bool },
    ShowBranch { end: usize },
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
    /// Replaces files in a folder, and chats in a database.
    pub replace: bool,
    pub settings: Settings,
}

impl Choices {
    pub fn redaction(&self) -> Redaction {
        let mut redaction = Redaction::default();
        (redaction.secrets, redaction.emails) = (self.settings.redact_secrets, self.settings.redact_emails);
        redaction.texts = self.redacted_texts.iter().filter_map(|text| Search::new(text)).collect();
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
}

#[derive(Deserialize, TS)]
#[serde(tag = "of", rename_all = "camelCase")]
pub enum Scope {
    Conversation { key: Key },
    Message { key: Key, index: usize },
    Ticked { keys: Vec<Key> },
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
pub struct SavedFiles {
    pub path: String,
    pub files: usize,
    pub notices: Notices,
}

#[cfg(test)]
#[test]
fn the_typescript_is_up_to_date() {
    use chatsift_core::desktop::Passage;
    use chatsift_core::{ErrorKind, Family, Images, Labels, Notice, NoticeKind};

    let config = ts_rs::Config::default();
    macro_rules! declarations {
        ($($name:ty),*) => { [$(format!("export {}\n", <$name>::decl(&config))),*].concat() };
    }
    let declarations = declarations!(
        Role,
        SegmentType,
        Format,
        Images,
        Family,
        Reader,
        ErrorKind,
        Error,
        NoticeKind,
        Notice,
        Notices,
        Place,
        Spot,
        Fork,
        Passage,
        Correction,
        Sort,
        Settings,
        Key,
        Failure,
        Start,
        Labels,
        Opening,
        Opened,
        Summary,
        Tally,
        Source,
        Shelf,
        Query,
        Facets,
        List,
        Month,
        Row,
        Overview,
        TurnMark,
        Hits,
        Secret,
        MessageView,
        Block,
        SegmentView,
        StepView,
        Edit,
        Choices,
        CopyAs,
        Scope,
        JsonSize,
        JsonLine,
        SavedFiles
    );
    let generated = format!("// Generated from src-tauri/src/wire.rs by `./dev generate`.\n{declarations}");
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/src/backend/types.ts");
    if std::env::var_os("CHATSIFT_GENERATE").is_some() {
        std::fs::write(path, &generated).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == generated, "run ./dev generate");
}
