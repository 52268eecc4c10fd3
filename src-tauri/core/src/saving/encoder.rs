//! Takes a conversation through the writer of a format.

use super::{assets, file_stem};
use crate::writers::json;
use crate::{Conversation, Error, Format, Images, Notices, WriteOptions};

/// Turns conversations into what a [`Saver`](super::Saver) writes.
#[derive(Clone, Copy, Debug)]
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
    Parts(Result<Vec<Part>, Error>),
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
        let content = match self.options.images {
            Images::Files if !conversation.pictures.is_empty() => Content::AwaitsName(conversation.into()),
            Images::Embed => {
                assets::embed(&mut conversation, &mut notices);
                Content::Parts(self.parts(&conversation))
            }
            _ => Content::Parts(self.parts(&conversation)),
        };
        Encoded { stem, content, notices }
    }

    pub(super) fn parts(&self, conversation: &Conversation) -> Result<Vec<Part>, Error> {
        let bytes = match self.format {
            Format::Json => json::pretty(conversation, &self.options).into_bytes(),
            Format::Jsonl => json::line(conversation, &self.options),
        };
        Ok(vec![Part { suffix: String::new(), extension: self.format.id(), bytes }])
    }
}

/// The document that saving as JSON gives. With [`Images::Files`], the paths are those beside a file named by
/// [`file_stem`], though no picture is copied.
pub fn to_json(conversation: &Conversation, options: &WriteOptions) -> String {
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
