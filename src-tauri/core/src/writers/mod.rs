//! One module for each output format. A writer turns a conversation into bytes; it opens no file.

mod heading;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod markdown;
pub(crate) mod office;
pub(crate) mod segment_files;
pub(crate) mod sqlite;
pub(crate) mod text;

use chrono::Utc;
pub use html::to_html;
pub use json::{SCHEMA, json_schema};
pub use segment_files::segment_file;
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
    /// Markdown in AI Chat Clipper's layout, which can be read back.
    Md,
    /// A self-contained page.
    Html,
    /// Text without markup.
    Txt,
    /// Word.
    Docx,
    /// OpenDocument text.
    Odt,
    /// One compact conversation@2 document a line.
    Jsonl,
    /// A database with full-text search, which later saves refresh.
    Sqlite,
    /// A file for each code block.
    Code,
    /// A file for each table.
    Csv,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Json,
        Self::Md,
        Self::Html,
        Self::Txt,
        Self::Docx,
        Self::Odt,
        Self::Jsonl,
        Self::Sqlite,
        Self::Code,
        Self::Csv,
    ];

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
            Self::Md => ("md", "Markdown, which converts back"),
            Self::Html => ("html", "a self-contained page"),
            Self::Txt => ("txt", "plain text"),
            Self::Docx => ("docx", "Word"),
            Self::Odt => ("odt", "OpenDocument text"),
            Self::Sqlite => ("sqlite", "a database with full-text search"),
            Self::Code => ("code", "a file for each code block"),
            Self::Csv => ("csv", "a file for each table"),
        }
    }

    /// The format that a file's extension stands for.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "markdown" => Some(Self::Md),
            "htm" => Some(Self::Html),
            "ndjson" => Some(Self::Jsonl),
            "db" | "sqlite3" => Some(Self::Sqlite),
            extension => Self::ALL.iter().copied().find(|format| format.id() == extension),
        }
    }

    /// Whether one file holds any number of conversations.
    pub fn holds_many(self) -> bool {
        matches!(self, Self::Jsonl | Self::Sqlite)
    }

    /// Whether a conversation gives a file for each of some segments, so that only a folder can take it.
    pub fn needs_folder(self) -> bool {
        matches!(self, Self::Code | Self::Csv)
    }

    /// Whether its images are addresses, which [`Images`] decides. Other formats hold their pictures, or none.
    pub(crate) fn points_to_pictures(self) -> bool {
        matches!(self, Self::Json | Self::Jsonl | Self::Md | Self::Sqlite)
    }
}

/// What becomes of the pictures that an export holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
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
#[derive(Clone, Debug)]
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
