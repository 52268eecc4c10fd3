//! The output formats, and what kind of destination each needs.

use serde::{Deserialize, Serialize};

use crate::model::{Branches, Tools, View};

/// An output format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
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
    /// A row of CSV for each message.
    Rows,
    /// The same rows with real types, and with the segments.
    Parquet,
    /// The last version of each artifact, and of each file that an agent wrote.
    Files,
    /// A file that Open WebUI imports.
    OpenWebui,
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
        Self::Rows,
        Self::Parquet,
        Self::Files,
        Self::OpenWebui,
    ];

    /// Its name on the command line.
    pub fn id(self) -> &'static str {
        self.row().0
    }

    /// The extension of its files. Those of `code` and `files` have their own.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Tree | Self::Messages => "jsonl",
            Self::Obsidian => "md",
            Self::Rows => "csv",
            Self::OpenWebui => "json",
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
            Self::Rows => ("rows", "CSV with a row for each message"),
            Self::Parquet => ("parquet", "Parquet with a row for each message"),
            Self::Files => ("files", "the last version of each artifact and written file"),
            Self::OpenWebui => ("open-webui", "a file that Open WebUI imports"),
        }
    }

    /// The format that a file's extension stands for.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "markdown" => Some(Self::Md),
            "csv" => Some(Self::Rows),
            "htm" => Some(Self::Html),
            "ndjson" => Some(Self::Jsonl),
            "db" | "sqlite3" => Some(Self::Sqlite),
            extension => Self::ALL.iter().copied().find(|format| format.id() == extension),
        }
    }

    /// Whether one file holds any number of conversations.
    pub fn holds_many(self) -> bool {
        matches!(
            self,
            Self::Jsonl | Self::Sqlite | Self::Tree | Self::Messages | Self::Rows | Self::Parquet | Self::OpenWebui
        )
    }

    /// Whether it is for people to read, so that several conversations can be combined in one.
    pub fn is_document(self) -> bool {
        matches!(self, Self::Md | Self::Obsidian | Self::Html | Self::Txt | Self::Docx | Self::Odt | Self::Pdf)
    }

    /// Whether it is made to be passed on to others, and so lacks secrets and the text of uploads unless they are asked for.
    pub fn is_for_others(self) -> bool {
        matches!(self, Self::Html | Self::Txt | Self::Docx | Self::Odt | Self::Pdf)
    }

    /// Whether a conversation gives several files, so that only a folder can take it.
    pub fn needs_folder(self) -> bool {
        matches!(self, Self::Code | Self::Csv | Self::Files)
    }

    /// Whether its images are addresses, which [`Images`](super::Images) decides. Other formats hold their pictures, or none.
    pub(crate) fn points_to_pictures(self) -> bool {
        self.holds_many() || matches!(self, Self::Json | Self::Md | Self::Obsidian)
    }

    /// Whether it has ids and tokens even if no details are asked for.
    pub(crate) fn has_details(self) -> bool {
        matches!(self, Self::Tree | Self::Rows | Self::Parquet | Self::OpenWebui)
    }

    /// Whether it holds all branches of a chat together, whichever are asked for.
    pub(crate) fn has_every_branch(self) -> bool {
        matches!(self, Self::Tree | Self::OpenWebui)
    }

    /// Whether it is made from the tool calls even if those are not asked for.
    pub(crate) fn has_every_call(self) -> bool {
        matches!(self, Self::Tree | Self::Files)
    }

    /// Widens `view` by the branches and tool calls that this format holds even if they are not asked for.
    pub(crate) fn reach(self, view: View) -> View {
        View {
            branches: if self.has_every_branch() { Branches::All } else { view.branches },
            tools: if self.has_every_call() { Tools::Shown } else { view.tools },
            has_calls_as_data: matches!(self, Self::Tree | Self::Messages | Self::Files),
        }
    }
}
