//! One module for each output format. A writer turns a conversation into bytes; it opens no file.

mod format;
mod heading;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod markdown;
pub(crate) mod office;
pub(crate) mod segment_files;

pub(crate) mod text;
pub(crate) mod tree;

use chrono::Utc;
pub use format::Format;
pub use html::to_html;
pub use json::json_schema;
pub use segment_files::segment_file;
use serde::{Deserialize, Serialize};
pub use tree::tree_schema;

use crate::model::Tree;
use crate::{Conversation, Error, SegmentType, Timestamp};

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

/// The bytes of one file, or of one line of a file for all.
pub(crate) struct Written {
    /// Tells the files of one conversation apart.
    pub suffix: String,
    pub extension: &'static str,
    pub bytes: Vec<u8>,
}

/// What a format makes of one branch. A database has rows and no bytes, so it gives nothing here.
pub(crate) fn write(format: Format, conversation: Conversation, options: &WriteOptions) -> Result<Vec<Written>, Error> {
    let bytes = match format {
        Format::Json => json::pretty(&conversation, options).into_bytes(),
        Format::Jsonl => json::line(&conversation, options),
        Format::Md => markdown::write(&conversation).into_bytes(),
        Format::Html => html::to_html(&conversation, options).into_bytes(),
        Format::Txt => text::write(&conversation, options).into_bytes(),
        Format::Docx => office::docx(&conversation, options)?,
        Format::Odt => office::odt(&conversation, options)?,
        Format::Tree => return Ok(Tree::of_branches([conversation]).iter().map(write_tree).collect()),
        Format::Code => return Ok(segment_files(&conversation, SegmentType::Code)),
        Format::Csv => return Ok(segment_files(&conversation, SegmentType::Table)),
        Format::Sqlite => return Ok(Vec::new()),
    };
    Ok(vec![Written { suffix: String::new(), extension: format.extension(), bytes }])
}

pub(crate) fn write_tree(whole: &Tree) -> Written {
    Written { suffix: String::new(), extension: Format::Tree.extension(), bytes: tree::line(whole) }
}

/// Each file is named by its message's index, and its own place among that message's files.
fn segment_files(conversation: &Conversation, kind: SegmentType) -> Vec<Written> {
    let mut parts = Vec::new();
    for (index, message) in conversation.messages.iter().enumerate() {
        let segments = message.segments();
        let files = segments.iter().filter(|segment| segment.kind() == kind).filter_map(segment_files::segment_file);
        for (number, (extension, bytes)) in (1..).zip(files) {
            parts.push(Written { suffix: format!(" {index}-{number}"), extension, bytes });
        }
    }
    parts
}
