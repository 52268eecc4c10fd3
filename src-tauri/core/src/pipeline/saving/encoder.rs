//! Takes a conversation through the writer of a format.

use super::{assets, file_stem};
use crate::library::rows::Rows;
use crate::model::Tree;
use crate::readers::kit::Wanted;
use crate::writers::{self, Written, json};
use crate::{Conversation, Error, Format, Images, Notices, ReadOptions, WriteOptions};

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

/// What is written.
pub(crate) enum Subject {
    Branch(Conversation),
    Whole(Tree),
}

pub(super) enum Content {
    Files(Result<Vec<Written>, Error>),
    Rows(Box<Rows>),
    /// Its pictures' paths depend on the file's name, which is settled in order.
    AwaitsName(Box<Subject>),
}

impl Encoder {
    /// Does all but the writing.
    pub fn encode(&self, conversation: Conversation) -> Encoded {
        self.encode_subject(Subject::Branch(conversation))
    }

    /// Whether the format holds whole trees, not single branches.
    pub(crate) fn takes_trees(&self) -> bool {
        self.format == Format::Tree
    }

    /// What readers must give for a format that takes trees.
    pub(crate) fn wanted(&self, options: &ReadOptions) -> Wanted {
        Wanted { branches: true, tools: true, ..options.wanted() }
    }

    pub(crate) fn encode_subject(&self, mut subject: Subject) -> Encoded {
        let mut notices = Notices::default();
        let stem = match &subject {
            Subject::Branch(conversation) if !self.format.holds_many() => file_stem(conversation),
            _ => String::new(),
        };
        let has_pointers = self.format.points_to_pictures() && !subject.pictures().is_empty();
        if has_pointers && self.options.images == Images::Embed {
            assets::embed(&mut subject, &mut notices);
        }
        let content = if has_pointers && self.options.images == Images::Files {
            Content::AwaitsName(subject.into())
        } else {
            self.content(subject)
        };
        Encoded { stem, content, notices }
    }

    pub(super) fn content(&self, subject: Subject) -> Content {
        match subject {
            Subject::Branch(conversation) if self.format == Format::Sqlite => {
                Content::Rows(Rows::of(conversation, &self.options).into())
            }
            Subject::Branch(conversation) => Content::Files(writers::write(self.format, conversation, &self.options)),
            Subject::Whole(tree) => Content::Files(Ok(vec![writers::write_tree(&tree)])),
        }
    }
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
    let mut subject = Subject::Branch(conversation.clone());
    match options.images {
        Images::Files => assets::point_beside(&file_stem(conversation), &mut subject),
        Images::Embed => assets::embed(&mut subject, &mut Notices::default()),
        Images::Keep => {}
    }
    match &subject {
        Subject::Branch(conversation) => json::pretty(conversation, options),
        Subject::Whole(_) => unreachable!("pictures leave a branch a branch"),
    }
}
