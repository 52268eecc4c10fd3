//! What could not be read or written: a cause, a place and a remedy.

use std::{fmt, io};

use serde::Serialize;

use crate::limits;

/// The causes of an [`Error`]. Each displays with what to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ErrorKind {
    #[error("cannot be read; check the path and its permissions")]
    Unreadable,
    #[error("is empty; there is nothing to convert")]
    Empty,
    #[error("is a binary file, not a chat; give the export's zip or JSON, or save text as UTF-8")]
    Binary,
    #[error("is not UTF-8 text; save it as UTF-8")]
    NotUtf8,
    #[error("holds no chat in a recognised format; give a service's export, a saved page or a transcript")]
    NoChat,
    #[error("is only a link, and Chatsift never uses the network; open the link, then copy or save the page")]
    OnlyLink,
    #[error("is Claude's download list and holds no chats; download the conversations zip that it lists and give that")]
    DownloadList,
    #[error("is not valid JSON; mend it or export again")]
    BrokenJson,
    #[error("is damaged; export again to get it")]
    Damaged,
    #[error("is cut off before its end; download or copy it again")]
    CutOff,
    #[error("is a damaged or incomplete zip; download it again")]
    BrokenZip,
    #[error("is encrypted or packed in an unsupported way; unpack it and give the folder")]
    UnsupportedZip,
    #[error("lacks a file that its manifest lists; download the export again")]
    MissingShard,
    #[error("is past the limit of {} MiB for one conversation, page or paste; split it", limits::CONVERSATION_BYTES >> 20)]
    TooLarge,
    #[error("inflates past the limit of {} times its packed size; if you trust it, unpack it first", limits::INFLATION)]
    TooInflated,
    #[error("is past the limit of one zip inside a zip; unpack the outer zip first")]
    ZipTooDeep,
    #[error("nests past the limit of {} levels of JSON; export it without nesting", limits::JSON_DEPTH)]
    JsonTooDeep,
    #[error("nests past the limit of {} levels of HTML; copy the chat as text", limits::HTML_DEPTH)]
    HtmlTooDeep,
    #[error("met a fault in Chatsift; please report it")]
    Internal,
    #[error("cannot be written; check the free space and the folder's permissions")]
    Unwritable,
    #[error("is one of the inputs; choose another name")]
    OutputIsInput,
    #[error("is not a Chatsift database; choose another name")]
    ForeignDatabase,
    #[error("this format holds one conversation and there are several; save to a folder, or as jsonl")]
    SeveralConversations,
    #[error("this format cannot go there; code, csv and files need a folder, and sqlite needs a file")]
    WrongDestination,
    #[error("nothing in the selection goes into this format; choose more, or another format")]
    NothingToWrite,
    #[error("no conversation was chosen; choose more")]
    NothingChosen,
    #[error("the work was stopped")]
    Cancelled,
    #[error("PDF needs a font, and this system has none; install one, such as DejaVu or Noto")]
    NoFonts,
    #[error("is not in the format that --from names; leave that out to have it recognised")]
    OtherFormat,
    #[error("is a damaged or incomplete archive; download it again")]
    BrokenArchive,
    #[error("is locked by another program; close that, or wait for it to finish")]
    DatabaseInUse,
    #[error("is a damaged database, and was left as it is; restore a copy, or choose another file")]
    DamagedDatabase,
    #[error("is a database of a later version of Chatsift; update Chatsift")]
    LaterDatabase,
    #[error("does not exist yet; add chats to the library first")]
    NoLibrary,
    #[error("has no conversation with this id")]
    UnknownId,
    #[error("has several conversations whose ids start so; give more of the id")]
    AmbiguousId,
    #[error("is a source of the library, and is gone; bring it back, add its new place, or forget it")]
    MissingSource,
    #[error("is a Chatsift database, which only -f sqlite can add to; choose another name")]
    OutputIsDatabase,
    #[error("still holds words that were removed; make room or close other programs, then run the command again")]
    NotWiped,
    #[error("is none of the library's sources")]
    UnknownSource,
    #[error("is read-only; allow writing to it, or choose another name")]
    ReadOnly,
    #[error("is a PDF, which Chatsift does not read; save the chat's page as HTML, or copy the text and give that")]
    Pdf,
    #[error(
        "is a Word or OpenDocument file, which Chatsift does not read; save it as plain text in UTF-8 and give that"
    )]
    WordDocument,
    #[error("is no price list; give JSON in LiteLLM's format, with input_cost_per_token for each model")]
    NoPrices,
    #[error("the conversation has no branch with this number")]
    UnknownBranch,
}

/// A fault in the input or in writing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Fault"))]
#[non_exhaustive]
pub struct Error {
    /// The cause.
    pub kind: ErrorKind,
    /// The file, with its path inside an archive. Empty if no file is at fault.
    pub file: String,
    /// The conversation's place in a file of several, from 1.
    pub conversation: Option<usize>,
    /// That conversation's title, if it could be read.
    pub title: Option<String>,
    /// What the parser or the system said, in English.
    pub detail: Option<String>,
}

const DETAIL_CHARS: usize = 200;

impl Error {
    /// Adds what a parser or the system said.
    #[must_use]
    pub(crate) fn because(mut self, detail: impl fmt::Display) -> Self {
        let detail = detail.to_string();
        // A parser quotes the value at fault, however long, and ends with the position.
        let surplus = detail.chars().count().saturating_sub(DETAIL_CHARS);
        let (head, tail) = (detail.chars().take(DETAIL_CHARS / 2), detail.chars().skip(DETAIL_CHARS / 2 + surplus));
        self.detail = Some(head.chain((surplus > 0).then_some('…')).chain(tail).collect());
        self
    }

    /// Names the line in which the record at fault ends. A parser's own position counts from the record's start, which
    /// would mislead.
    #[must_use]
    pub(crate) fn in_record(self, line: usize) -> Self {
        let detail = self.detail.as_deref().unwrap_or("a fault");
        let cause = [" in the record ", " at line "].iter().find_map(|place| detail.split_once(place));
        let detail = format!("{} in the record that ends at line {line}", cause.map_or(detail, |(cause, _)| cause));
        self.because(detail)
    }

    pub(crate) fn ambiguous_id(first: &str, second: &str) -> Self {
        Self::from(ErrorKind::AmbiguousId).because(format!("such as {first} and {second}"))
    }

    /// Invalid UTF-8 in one record of JSON. The other records may be sound.
    pub(crate) fn bad_byte() -> Self {
        Self::from(ErrorKind::NotUtf8).because("a bad byte")
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        if self.file.is_empty() {
            self.file = file.to_string();
        }
        self
    }

    /// Recovers an error that travelled through `Read`.
    pub(crate) fn reading(error: io::Error) -> Self {
        Self::from_stream(error, ErrorKind::Unreadable)
    }

    /// The same, with the cause to give for an error that is not one of ours.
    pub(crate) fn from_stream(error: io::Error, cause: ErrorKind) -> Self {
        error.downcast().unwrap_or_else(|error| Self::from(cause).because(error))
    }

    pub(crate) fn writing(error: impl fmt::Display) -> Self {
        Self::from(ErrorKind::Unwritable).because(error)
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self { kind, file: String::new(), conversation: None, title: None, detail: None }
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        use serde_json::error::Category;
        let kind = match error.classify() {
            Category::Eof => ErrorKind::CutOff,
            Category::Syntax => ErrorKind::BrokenJson,
            Category::Data | Category::Io => ErrorKind::Damaged,
        };
        Self::from(kind).because(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut place = self.file.clone();
        if let Some(number) = self.conversation {
            place += &format!(", conversation {number}");
        }
        if let Some(title) = &self.title {
            place += &format!(" \"{title}\"");
        }
        let detail = self.detail.as_ref().map(|detail| format!(" ({detail})")).unwrap_or_default();
        let text = format!("{place}{}{}{detail}", if place.is_empty() { "" } else { " " }, self.kind);
        // Names come from the input, and a terminal would obey their control characters.
        f.write_str(&text.replace(char::is_control, " "))
    }
}

impl std::error::Error for Error {}
