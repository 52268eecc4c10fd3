//! The types that cross to and from the page. `ui/src/backend/types.ts` is generated from them.

use chatsift_core::desktop::Correction;
use chatsift_core::{Error, Format, Images, Notices, Reader, Role, SegmentType, Timestamp};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::settings::Settings;

/// Names a conversation for as long as it is open.
pub type Key = u32;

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
pub struct Start {
    pub settings: Settings,
    pub readers: &'static [Reader],
    pub formats: Vec<Format>,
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
    /// The last input, with another reader.
    Again {
        reader: Option<String>,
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
    pub conversations: usize,
    pub sites: Vec<String>,
    /// The last input, and what it was taken for.
    pub name: String,
    pub readers: Vec<&'static Reader>,
    pub notices: Notices,
    pub errors: Vec<Error>,
    pub has_unsaved_corrections: bool,
}

#[derive(Clone, Copy, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Sort {
    #[default]
    Newest,
    Oldest,
    Title,
    Longest,
}

#[derive(Default, Deserialize, TS)]
pub struct Query {
    pub search: String,
    pub sort: Sort,
    pub site: Option<String>,
    pub since: Option<NaiveDate>,
    pub until: Option<NaiveDate>,
    pub has: Vec<SegmentType>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub key: Key,
    pub title: String,
    /// The start of the first message, for a conversation without a title.
    pub opening: String,
    pub created_at: Option<Timestamp>,
    pub messages: usize,
    pub counts: Counts,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub key: Key,
    /// Changes whenever the messages do.
    pub revision: u32,
    pub title: String,
    pub site: String,
    pub url: String,
    pub branch: usize,
    pub branches: Vec<BranchRow>,
    pub counts: Counts,
    /// For each message.
    pub ticked: Vec<bool>,
    /// The messages in which the search has a hit.
    pub hits: Vec<usize>,
    pub notices: Notices,
    pub has_preamble: bool,
    pub can_undo: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BranchRow {
    pub messages: usize,
    pub on_screen: bool,
    /// The start of its last message.
    pub ending: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MessageView {
    pub role: Role,
    pub created_at: Option<Timestamp>,
    pub model: Option<String>,
    pub segments: Vec<SegmentView>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SegmentView {
    #[serde(rename = "type")]
    pub kind: SegmentType,
    /// Made by the core's renderer, and safe to insert.
    pub html: String,
    /// The language of code, or the start of thinking.
    pub label: String,
    pub label_is_hit: bool,
}

#[derive(Deserialize, TS)]
#[serde(tag = "action", rename_all = "camelCase")]
pub enum Edit {
    Correct {
        correction: Correction,
    },
    Undo,
    /// One message, or all.
    Tick {
        index: Option<usize>,
        ticked: bool,
    },
    ShowBranch {
        branch: usize,
    },
}

/// What the user chose to save of each conversation, besides the ticks.
#[derive(Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Choices {
    pub dropped: Vec<SegmentType>,
    pub answers_only: bool,
    pub details: bool,
    pub images: Images,
    pub all_branches: bool,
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
    use chatsift_core::{ErrorKind, Family, Notice, NoticeKind};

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
        Correction,
        Settings,
        Failure,
        Start,
        Opening,
        Opened,
        Summary,
        Sort,
        Query,
        Row,
        Overview,
        BranchRow,
        MessageView,
        SegmentView,
        Edit,
        Choices,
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
