//! Takes a conversation through the writer of a format.

use super::{assets, file_stem};
use crate::writers::{html, json, markdown, office, segment_files, sqlite, text};
use crate::{Conversation, Error, Format, Images, Notices, SegmentType, WriteOptions};

/// Turns conversations into what a [`Saver`](super::Saver) writes.
#[derive(Clone, Debug)]
pub struct Encoder {
    pub(super) format: Format,
    pub(super) options: WriteOptions,
}

/// One conversation, ready for [`Saver::add`](super::Saver::add).
pub struct Encoded {
    pub(super) stem: String,
    pub(super) content: Content,
    pub(super) notices: Notices,
}

pub(super) enum Content {
    Files(Result<Vec<Part>, Error>),
    Rows(Box<sqlite::Rows>),
    /// Its pictures' paths depend on the file's name, which is settled in order.
    AwaitsName(Box<Conversation>),
}

/// The bytes of one file, or of one line of a file for all.
pub(super) struct Part {
    /// Tells the files of one conversation apart.
    pub suffix: String,
    pub extension: &'static str,
    pub bytes: Vec<u8>,
}

impl Encoder {
    /// Does all but the writing.
    pub fn encode(&self, mut conversation: Conversation) -> Encoded {
        let mut notices = Notices::default();
        let stem = if self.format.holds_many() { String::new() } else { file_stem(&conversation) };
        let has_pointers = self.format.points_to_pictures() && !conversation.pictures.is_empty();
        if has_pointers && self.options.images == Images::Embed {
            assets::embed(&mut conversation, &mut notices);
        }
        let content = if has_pointers && self.options.images == Images::Files {
            Content::AwaitsName(conversation.into())
        } else {
            self.content(conversation)
        };
        Encoded { stem, content, notices }
    }

    pub(super) fn content(&self, conversation: Conversation) -> Content {
        let options = &self.options;
        let bytes = match self.format {
            Format::Json => Ok(json::pretty(&conversation, options).into_bytes()),
            Format::Jsonl => Ok(json::line(&conversation, options)),
            Format::Md => Ok(markdown::write(&conversation).into_bytes()),
            Format::Html => Ok(html::to_html(&conversation, options).into_bytes()),
            Format::Txt => Ok(text::write(&conversation, options).into_bytes()),
            Format::Docx => office::docx(&conversation, options),
            Format::Odt => office::odt(&conversation, options),
            Format::Sqlite => return Content::Rows(sqlite::Rows::of(conversation, options).into()),
            Format::Code => return segment_parts(&conversation, SegmentType::Code),
            Format::Csv => return segment_parts(&conversation, SegmentType::Table),
        };
        Content::Files(bytes.map(|bytes| vec![Part { suffix: String::new(), extension: self.format.id(), bytes }]))
    }
}

/// Each file is named by its message's index, and its own place among that message's files.
fn segment_parts(conversation: &Conversation, kind: SegmentType) -> Content {
    let mut parts = Vec::new();
    for (index, message) in conversation.messages.iter().enumerate() {
        let segments = message.segments();
        let files = segments.iter().filter(|segment| segment.kind() == kind).filter_map(segment_files::segment_file);
        for (number, (extension, bytes)) in (1..).zip(files) {
            parts.push(Part { suffix: format!(" {index}-{number}"), extension, bytes });
        }
    }
    Content::Files(Ok(parts))
}

/// A conversation@2 document. A string has no folder beside it, so [`Images::Files`] is [`Images::Keep`] here.
pub fn to_json(conversation: &Conversation, options: &WriteOptions) -> String {
    if options.images == Images::Embed {
        preview_json(conversation, options)
    } else {
        json::pretty(conversation, options)
    }
}

/// The document that saving under the name [`file_stem`] would give, though no picture is copied.
pub fn preview_json(conversation: &Conversation, options: &WriteOptions) -> String {
    if conversation.pictures.is_empty() {
        return json::pretty(conversation, options);
    }
    let mut conversation = conversation.clone();
    match options.images {
        Images::Files => assets::point_beside(&file_stem(&conversation), &mut conversation),
        Images::Embed => assets::embed(&mut conversation, &mut Notices::default()),
        Images::Keep => {}
    }
    json::pretty(&conversation, options)
}
