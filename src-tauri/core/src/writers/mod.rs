//! One module for each output format. A writer turns a tree into bytes, and writes all that the tree holds; it opens no
//! file.

mod format;
mod heading;
mod html;
mod joining;
pub(crate) mod json;
mod markdown;
mod messages;
mod named_files;
mod obsidian;
mod office;
mod open_webui;
mod paged;
mod parquet;
mod pdf;
mod rows;
pub(crate) mod segment_files;
mod text;
mod tree;

use std::borrow::Cow;

use chrono::Utc;
pub use format::Format;
pub(crate) use joining::Joiner;
pub use json::json_schema;
pub(crate) use named_files::safe_path;
pub use segment_files::segment_file;
use serde::{Deserialize, Serialize};
pub use tree::tree_schema;

use crate::model::{MarkdownWriter, Tools, Tree};
use crate::{Conversation, Error, ErrorKind, Notices, SegmentType, Timestamp};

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
    /// Leaves out the chat's address.
    pub no_source: bool,
    /// Puts all conversations into one document, if the format [is one](Format::is_document).
    pub combine: bool,
    /// How the files in a folder are named, such as `{site}/{date} {title}`. The other fields are `{year}`, `{month}`,
    /// `{project}` and `{id}`.
    pub name: Option<String>,
    /// Refreshes a folder: new conversations are added, changed ones rewritten and renamed ones moved. A file that a
    /// person has edited is left.
    pub update: bool,
    /// Lets a selection or a redaction replace the copy that a database holds.
    pub replace_stored: bool,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self {
            details: false,
            images: Images::default(),
            exported_at: Utc::now(),
            no_source: false,
            combine: false,
            name: None,
            update: false,
            replace_stored: false,
        }
    }
}

/// The bytes of one file, or of one conversation's piece of a file for all, which a [`Joiner`] takes.
pub(crate) struct Written {
    /// Tells the files of one conversation apart.
    pub suffix: String,
    /// Empty for a name such as `Makefile`.
    pub extension: Cow<'static, str>,
    pub bytes: Vec<u8>,
}

/// The files that a format makes of one tree, or the one document that it makes of several. Each tree has been cut to
/// one branch, unless the format holds every branch.
pub(crate) fn write(
    format: Format,
    trees: &[Tree],
    options: &WriteOptions,
    notices: &mut Notices,
) -> Result<Vec<Written>, Error> {
    let chats: Vec<_> = match format {
        Format::Tree | Format::Messages | Format::Rows | Format::Parquet | Format::Files | Format::OpenWebui => {
            Vec::new()
        }
        _ if format.is_for_others() => trees.iter().map(|tree| for_reading(tree, trees.len() > 1, notices)).collect(),
        _ => trees.iter().map(|tree| conversation(tree, notices)).collect(),
    };
    let bytes = match format {
        Format::Tree => tree::line(&trees[0]),
        Format::Messages => match messages::line(&trees[0], notices) {
            Some(line) => line,
            None => return Ok(Vec::new()),
        },
        Format::Rows => rows::csv(&trees[0], notices).into_bytes(),
        Format::Parquet => parquet::columns(&trees[0], notices),
        Format::OpenWebui => open_webui::chat(&trees[0], notices),
        Format::Files => return Ok(named_files::write(&trees[0], notices)),
        Format::Json => json::pretty(&chats[0], options).into_bytes(),
        Format::Jsonl => json::line(&chats[0], options),
        Format::Md => markdown::write(&chats, options).into_bytes(),
        Format::Obsidian => obsidian::write(&chats, options).into_bytes(),
        Format::Html => html::write(&chats, options, notices).into_bytes(),
        Format::Txt => text::write(&chats, options).into_bytes(),
        Format::Docx => office::docx(&paged::Document::of(&chats, options, notices))?,
        Format::Odt => office::odt(&paged::Document::of(&chats, options, notices))?,
        Format::Pdf => pdf::write(&paged::Document::of(&chats, options, notices), notices)?,
        Format::Code => return Ok(segment_files(&chats[0], SegmentType::Code)),
        Format::Csv => return Ok(segment_files(&chats[0], SegmentType::Table)),
        Format::Sqlite => return Err(ErrorKind::WrongDestination.into()),
    };
    Ok(vec![Written { suffix: String::new(), extension: format.extension().into(), bytes }])
}

/// A tree of one branch as Markdown. `notices` gets those that arise only as the Markdown is written.
pub(crate) fn conversation(tree: &Tree, notices: &mut Notices) -> Conversation {
    written_by(MarkdownWriter::default(), tree, notices)
}

/// The same with each tool call drawn by its kind. An agent's session, or one chat among several, is headed by its name
/// even if it has no title.
fn for_reading(tree: &Tree, is_among_others: bool, notices: &mut Notices) -> Conversation {
    let mut chat = written_by(MarkdownWriter::drawing_calls(), tree, notices);
    if chat.title.is_empty() && (is_among_others || !chat.project.is_empty()) {
        chat.title = tree.name();
    }
    chat
}

fn written_by<'a>(mut writer: MarkdownWriter<'a>, tree: &'a Tree, notices: &mut Notices) -> Conversation {
    let messages = writer.messages(tree.turns(), Tools::Shown);
    notices.merge(writer.notices());
    Conversation { messages, ..tree.without_messages() }
}

/// Each file is named by its message's index, and its own place among that message's files.
fn segment_files(conversation: &Conversation, kind: SegmentType) -> Vec<Written> {
    let mut parts = Vec::new();
    for (index, message) in conversation.messages.iter().enumerate() {
        let segments = message.segments();
        let files = segments.iter().filter(|segment| segment.kind() == kind).filter_map(segment_files::segment_file);
        for (number, (extension, bytes)) in (1..).zip(files) {
            parts.push(Written { suffix: format!(" {index}-{number}"), extension: extension.into(), bytes });
        }
    }
    parts
}
