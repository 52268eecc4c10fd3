//! One module for each input format, and the table that lists them.
//!
//! A reader recognises its format by content and fills [`Draft`](shared::Draft)s. It knows nothing of segments or
//! writers.

mod ai_studio;
mod api_messages;
mod chatgpt;
mod claude;
mod claude_code;
mod codex;
mod copilot;
mod deepseek;
mod document;
mod gemini_cli;
mod gemini_workspace;
mod grok;
mod le_chat;
mod librechat;
mod lm_studio;
mod open_webui;
mod page;
mod perplexity;
mod qwen;
mod shared;
mod sharegpt;
mod takeout;
#[cfg(test)]
mod tests;
mod transcript;
mod vscode;

use serde::Serialize;
use serde_json::Value;
pub(crate) use shared::Context;

use crate::Error;

/// No two readers claim the same input, but for the last, which takes any text.
const READERS: &[Reader] = &[
    document::READER,
    chatgpt::READER,
    claude::READER,
    takeout::READER,
    gemini_workspace::READER,
    ai_studio::READER,
    deepseek::READER,
    grok::READER,
    copilot::READER,
    perplexity::READER,
    le_chat::READER,
    qwen::READER,
    open_webui::READER,
    librechat::READER,
    lm_studio::READER,
    vscode::READER,
    claude_code::READER,
    codex::READER,
    gemini_cli::READER,
    transcript::exporter_json::READER,
    sharegpt::READER,
    api_messages::READER,
    page::READER,
    transcript::READER,
    transcript::unlabelled::READER,
];

/// Where a format comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Family {
    /// A hosted service's export.
    Service,
    /// An app that people run themselves.
    App,
    /// A coding agent's log.
    Agent,
    /// An API's or a data set's shape.
    Data,
    /// Copied text, pages and browser exporters' files.
    Paste,
}

/// An input format.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Reader {
    /// Its name on the command line.
    pub id: &'static str,
    /// Its name for people.
    pub name: &'static str,
    /// Where it comes from.
    pub family: Family,
    #[serde(skip)]
    pub(crate) forms: &'static [Form],
}

impl Reader {
    /// Every format that can be read.
    pub fn all() -> &'static [Self] {
        READERS
    }

    /// The reader with this id.
    pub fn by_id(id: &str) -> Option<&'static Self> {
        READERS.iter().find(|reader| reader.id == id)
    }

    pub(crate) fn takes_any_text(&self) -> bool {
        self.id == transcript::unlabelled::READER.id
    }
}

/// Reads one unit of input. An error costs that unit.
pub(crate) type Read = fn(&str, &mut Context<'_>) -> Result<(), Error>;

/// One way in which a format is stored. For JSON, `claims` sees a record's
/// [outline](crate::input::json::outline).
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// Each record is a conversation: a lone object, a line, or an element of an array, also under a key.
    /// `read` gets one record at a time.
    Record { claims: fn(&Value) -> bool, read: Read },
    /// The records of a file, such as a log's lines or an array's messages, belong together. `read` gets them all.
    Records { claims: fn(&Value) -> bool, read: Read },
    /// A whole file that is not JSON, with LF line ends.
    Text { claims: fn(&str) -> bool, read: Read },
}
