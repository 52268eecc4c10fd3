//! Takes a conversation through the writer of a format.

use std::borrow::Cow;

use super::names::Name;
use super::refresh::Version;
use super::{assets, file_stem};
use crate::library::{self, Entry, Keeping, StoredCopy};
use crate::model::{Tools, Tree};
use crate::pipeline::reading::Outbox;
use crate::writers::{self, Written, json};
use crate::{Branches, Choice, Conversation, Error, Format, Images, NoticeKind, Notices, ReadOptions, WriteOptions};

/// Turns conversations into what a [`Saver`](super::Saver) writes.
#[derive(Clone, Debug)]
pub struct Encoder {
    pub(super) format: Format,
    pub(super) options: WriteOptions,
}

/// One conversation, ready for [`Saver::add`](super::Saver::add).
pub struct Encoded {
    pub(super) name: Name,
    /// Only for a folder that is refreshed.
    pub(super) version: Option<Version>,
    pub(super) content: Content,
    pub(super) notices: Notices,
}

/// What a format is given of a tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    Views,
    /// Each branch, with its system prompts and tool calls as data.
    FlatBranches,
    /// A tree with the branches and tool calls that were asked for.
    Trees,
    WholeTrees,
}

/// What is written.
#[derive(Clone)]
pub(super) enum Subject {
    Branch(Conversation),
    Tree(Tree),
    /// A tree for a database, with the keys by which its stored copy is found.
    Stored(Tree, Keeping, Vec<String>),
}

pub(super) enum Content {
    Files(Result<Vec<Written>, Error>),
    Entry(Box<Entry>),
    /// Its pictures' paths depend on the file's name, which is settled in order.
    AwaitsName(Box<Subject>),
    /// It goes into one document with the others.
    Chapter(Box<Conversation>),
}

impl Encoder {
    /// Does all but the writing.
    pub fn encode(&self, conversation: Conversation) -> Encoded {
        if self.takes() == Takes::Views {
            return self.encode_subject(Subject::Branch(conversation));
        }
        let on_screen = conversation.branch.as_ref().map(|branch| branch.on_screen);
        let tree = Tree::of_branches([conversation]).unwrap_or_default();
        let stored_copy = on_screen.map_or(StoredCopy::Merge, |on_screen| StoredCopy::MergeBranch { on_screen });
        let keys = if self.format == Format::Sqlite { library::keys_of(&tree) } else { Vec::new() };
        self.encode_tree(tree, Tools::Counted, stored_copy, keys)
    }

    pub(crate) fn takes(&self) -> Takes {
        match self.format {
            Format::Tree => Takes::WholeTrees,
            Format::Sqlite => Takes::Trees,
            Format::Messages => Takes::FlatBranches,
            _ => Takes::Views,
        }
    }

    /// Encodes what is chosen of a tree, in the form that the format takes.
    pub(crate) fn take(
        &self,
        mut tree: Tree,
        options: &ReadOptions,
        choice: &Choice,
        outbox: &mut Outbox<'_, Encoded>,
    ) {
        let mut push = |chosen: Option<Tree>, stored_copy, keys| {
            outbox.account.read += 1;
            if let Some(tree) = chosen {
                outbox.account.conversation_notices.merge(&tree.all_notices());
                let bytes = tree.text_bytes();
                outbox.push(self.encode_tree(tree, options.shown_tools(), stored_copy, keys), bytes);
            }
        };
        match self.takes() {
            Takes::Views => choice.take_views(&tree, options, outbox, |view| Some(self.encode(view))),
            Takes::FlatBranches => {
                choice.flat_branches(&tree, options).for_each(|flat| push(flat, StoredCopy::Merge, Vec::new()))
            }
            Takes::WholeTrees => push(choice.apply_to_tree(tree, options), StoredCopy::Merge, Vec::new()),
            Takes::Trees => {
                tree.reduce(options.branches == Branches::All, options.shown_tools());
                // A merge would keep what was redacted, and could not tell a selection from the whole.
                let is_whole = choice.selection.keeps_everything() && choice.redaction.is_empty();
                let unless_whole = if self.options.replace_stored { StoredCopy::Replace } else { StoredCopy::Keep };
                let keys = library::keys_of(&tree);
                push(
                    choice.apply_to_tree(tree, options),
                    if is_whole { StoredCopy::Merge } else { unless_whole },
                    keys,
                );
            }
        }
    }

    fn encode_tree(&self, tree: Tree, tools: Tools, stored_copy: StoredCopy, keys: Vec<String>) -> Encoded {
        let keeping =
            Keeping { branch_rows: true, tools, pictures: false, stored_copy, exported_at: self.options.exported_at };
        self.encode_subject(if self.format == Format::Sqlite {
            Subject::Stored(tree, keeping, keys)
        } else {
            Subject::Tree(tree)
        })
    }

    fn encode_subject(&self, mut subject: Subject) -> Encoded {
        let (mut name, mut version) = (Name::default(), None);
        if let (Subject::Branch(conversation), false) = (&subject, self.format.holds_many()) {
            name = Name::of(conversation, self.format, &self.options);
            version = self.options.update.then(|| Version::of(conversation, self.format, &self.options));
        }
        if self.options.no_source {
            subject.url().clear();
        }
        let mut notices = Notices::default();
        let has_pointers = self.format.points_to_pictures() && !subject.pictures().is_empty();
        match self.options.images {
            Images::Embed if has_pointers => assets::embed(&mut subject, &mut notices),
            Images::Files if has_pointers => {}
            _ => notices.add(NoticeKind::MissingImages, assets::count_missing(&mut subject)),
        }
        let content = match subject {
            Subject::Branch(conversation) if self.options.combine => Content::Chapter(conversation.into()),
            subject if has_pointers && self.options.images == Images::Files => Content::AwaitsName(subject.into()),
            subject => self.content(subject, &mut notices),
        };
        Encoded { name, version, content, notices }
    }

    pub(super) fn content(&self, subject: Subject, notices: &mut Notices) -> Content {
        match subject {
            Subject::Branch(conversation) => {
                Content::Files(writers::write(self.format, &[conversation], &self.options, notices))
            }
            Subject::Tree(tree) => Content::Files(Ok(vec![writers::write_tree(self.format, &tree)])),
            Subject::Stored(tree, keeping, keys) => Content::Entry(Entry::new(tree, keeping).known_by(keys).into()),
        }
    }
}

/// A conversation@2 document. A string has no folder beside it, so [`Images::Files`] is [`Images::Keep`] here.
pub fn to_json(conversation: &Conversation, options: &WriteOptions) -> String {
    let images = if options.images == Images::Embed { Images::Embed } else { Images::Keep };
    json::pretty(&as_saved(conversation, &WriteOptions { images, ..options.clone() }), options)
}

/// Writes the document that saving under the name [`file_stem`] would give, though no picture is copied.
pub fn preview_json(
    conversation: &Conversation,
    options: &WriteOptions,
    output: impl std::io::Write,
) -> std::io::Result<()> {
    json::write_pretty(&as_saved(conversation, options), options, output)
}

/// With its pictures' addresses and its own as the options want them.
fn as_saved<'a>(conversation: &'a Conversation, options: &WriteOptions) -> Cow<'a, Conversation> {
    if !options.no_source && (conversation.pictures.is_empty() || options.images == Images::Keep) {
        return Cow::Borrowed(conversation);
    }
    let mut subject = Subject::Branch(conversation.clone());
    match options.images {
        Images::Files => assets::point_beside(&file_stem(conversation), &mut subject),
        Images::Embed => assets::embed(&mut subject, &mut Notices::default()),
        Images::Keep => {}
    }
    if options.no_source {
        subject.url().clear();
    }
    if let Subject::Branch(changed) = subject { Cow::Owned(changed) } else { Cow::Borrowed(conversation) }
}
