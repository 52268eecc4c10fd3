//! One module for each output format. A writer turns a conversation into bytes; it opens no file.

pub(crate) mod json;

use chrono::Utc;
pub use json::{SCHEMA, json_schema};
use serde::{Deserialize, Serialize};

use crate::Timestamp;

/// An output format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// One pretty-printed conversation@2 document.
    Json,
    /// One compact conversation@2 document a line.
    Jsonl,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Json, Self::Jsonl];

    /// Its name on the command line, which is also its files' extension, but for `code`.
    pub fn id(self) -> &'static str {
        self.row().0
    }

    /// What it is, in a line.
    pub fn description(self) -> &'static str {
        self.row().1
    }

    fn row(self) -> (&'static str, &'static str) {
        match self {
            Self::Json => ("json", "conversation@2 JSON"),
            Self::Jsonl => ("jsonl", "conversation@2 JSON, one conversation a line"),
        }
    }

    /// The format that a file's extension stands for.
    pub fn of_extension(extension: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.id().eq_ignore_ascii_case(extension))
    }

    /// Whether one file holds any number of conversations.
    pub fn holds_many(self) -> bool {
        matches!(self, Self::Jsonl)
    }
}

/// What becomes of the pictures that an export holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Images {
    /// Copied to `NAME.assets/` beside the file. On a stream, this is `Keep`.
    #[default]
    Files,
    /// Written as `data:` URLs.
    Embed,
    /// Left as the export's pointers.
    Keep,
}

/// How to write.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WriteOptions {
    /// Adds ids, times and models where the input has them.
    pub details: bool,
    /// What becomes of pictures.
    pub images: Images,
    /// The time of saving. The default is now.
    pub exported_at: Timestamp,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self { details: false, images: Images::default(), exported_at: Utc::now() }
    }
}
