//! The output formats, and what kind of destination each needs.

use serde::{Deserialize, Serialize};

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
    /// One `chatsift/tree@1` document a line, with every branch and tool call.
    Tree,
    /// OpenAI's `{"messages": […]}`, a conversation a line.
    Messages,
    /// Markdown with front matter, as a note in Obsidian.
    Obsidian,
    /// PDF, set in the system's fonts.
    Pdf,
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
        Self::Tree,
        Self::Messages,
        Self::Obsidian,
        Self::Pdf,
    ];

    /// Its name on the command line.
    pub fn id(self) -> &'static str {
        self.row().0
    }

    /// The extension of its files. Those of `code` have their language's.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Tree | Self::Messages => "jsonl",
            Self::Obsidian => "md",
            _ => self.id(),
        }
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
            Self::Pdf => ("pdf", "PDF"),
            Self::Sqlite => ("sqlite", "a database with full-text search"),
            Self::Code => ("code", "a file for each code block"),
            Self::Tree => ("tree", "every branch and tool call, one conversation a line"),
            Self::Messages => ("messages", "OpenAI's messages, one conversation a line"),
            Self::Obsidian => ("obsidian", "Markdown notes for Obsidian"),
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
        matches!(self, Self::Jsonl | Self::Sqlite | Self::Tree | Self::Messages)
    }

    /// Whether it is for people to read, so that several conversations can be combined in one.
    pub fn is_document(self) -> bool {
        matches!(self, Self::Md | Self::Obsidian | Self::Html | Self::Txt | Self::Docx | Self::Odt | Self::Pdf)
    }

    /// Whether it is made to be passed on to others, and so lacks secrets and the text of uploads unless they are asked for.
    pub fn is_for_others(self) -> bool {
        matches!(self, Self::Html | Self::Txt | Self::Docx | Self::Odt | Self::Pdf)
    }

    /// Whether a conversation gives a file for each of some segments, so that only a folder can take it.
    pub fn needs_folder(self) -> bool {
        matches!(self, Self::Code | Self::Csv)
    }

    /// Whether its images are addresses, which [`Images`](super::Images) decides. Other formats hold their pictures, or none.
    pub(crate) fn points_to_pictures(self) -> bool {
        matches!(
            self,
            Self::Json | Self::Jsonl | Self::Md | Self::Obsidian | Self::Sqlite | Self::Tree | Self::Messages
        )
    }
}
