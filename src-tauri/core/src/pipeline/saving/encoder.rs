//! Takes a tree through the choice and the writer of a format. That needs no order, so any thread does it.

use std::borrow::Cow;

use super::version::{Original, Version};
use super::{assets, file_stem, names};
use crate::library::{Entry, Layout};
use crate::model::{CopyKeys, Head, Tree, View};
use crate::pipeline::chats::each_branch;
use crate::pipeline::reading::Outbox;
use crate::writers::{self, Written, json};
use crate::{Branch, Branches, Choice, Conversation, Error, Format, Images, NoticeKind, Notices, WriteOptions};

#[derive(Clone, Debug)]
pub(crate) struct Encoder {
    pub format: Format,
    pub options: WriteOptions,
}

/// One conversation, ready for [`Saver::add`](super::Saver::add).
pub(crate) struct Encoded {
    /// Its file's path in a folder, without an extension.
    pub(super) name: String,
    /// Only for a folder that is refreshed.
    pub(super) version: Option<Version>,
    pub(super) content: Content,
    pub(super) notices: Notices,
}

pub(super) enum Content {
    Files(Result<Vec<Written>, Error>),
    Stored(Box<ForDatabase>),
    /// Its pictures' paths depend on the file's name, which is settled in order.
    AwaitsName(Box<Tree>),
    /// It goes into one document with the others.
    Chapter(Box<Tree>),
}

pub(super) struct ForDatabase {
    pub entry: Entry,
    /// Whether it is only a selection of its chat.
    pub is_abridged: bool,
    /// Whether words were taken out of it that must leave a stored copy too.
    pub hides_words: bool,
    /// Whether it is wholly private, and so only empties a stored copy.
    pub is_withheld: bool,
}

impl Encoder {
    /// Encodes what is chosen of a tree.
    pub fn take(&self, mut tree: Tree, choice: &Choice, asked: View, outbox: &mut Outbox<'_, Encoded>) {
        let reach = self.format.reach(asked);
        let view = View { has_calls_as_data: reach.has_calls_as_data, ..asked };
        if self.options.details || self.format.has_details() {
            tree.fix_id();
        }
        // A stored copy or an earlier file must be found whatever the choice makes of the chat.
        let keys = (self.format == Format::Sqlite).then(|| CopyKeys::of(&tree));
        let original = self.options.update.then(|| Original::of(&tree, &choice.redaction));
        let tree = choice.edited(tree, view);
        // In a database, even an empty chat must replace the stored one.
        if keys.is_none() && tree.is_wholly_private(reach) {
            return self.withhold(&tree, original, outbox);
        }
        if keys.is_none() && !self.format.has_every_branch() {
            return each_branch(tree, choice, reach, outbox, |tree, branch| {
                self.encode(tree, branch, original.clone())
            });
        }
        outbox.account.read += 1;
        let chosen = match keys {
            Some(_) => choice.shown(tree, view),
            None => choice.filter.apply(tree, view).and_then(|tree| choice.after_filter(tree, view)),
        };
        let Some(mut tree) = chosen else { return };
        if self.format.has_every_branch() {
            tree.reduce_to(reach);
        }
        outbox.account.conversation_notices.merge(&tree.all_notices());
        let bytes = tree.text_bytes();
        let encoded = match keys {
            Some(keys) => self.for_database(tree, keys, choice, view),
            None => self.encode(tree, None, None),
        };
        outbox.push(encoded, bytes);
    }

    /// Of a chat that is wholly private, not even the title goes out, and a refreshed folder loses its files.
    fn withhold(&self, tree: &Tree, original: Option<Original>, outbox: &mut Outbox<'_, Encoded>) {
        outbox.account.file_notices.merge(&tree.notices);
        outbox.account.file_notices.add(NoticeKind::EmptyConversations, 1);
        if let Some(original) = original {
            let version = Some(Version::of(tree, original, None, self.format, &self.options));
            let (name, notices) = Default::default();
            outbox.push(Encoded { name, version, content: Content::Files(Ok(Vec::new())), notices }, 0);
        }
    }

    fn encode(&self, mut tree: Tree, branch: Option<Branch>, original: Option<Original>) -> Encoded {
        let Self { format, options } = self;
        let name = if format.holds_many() { String::new() } else { names::in_folder(&tree, *format, options) };
        let version = original.map(|original| Version::of(&tree, original, branch.as_ref(), *format, options));
        let mut notices = self.prepare(&mut tree);
        let content = if options.combine {
            Content::Chapter(tree.into())
        } else if self.copies_pictures(&tree) {
            Content::AwaitsName(tree.into())
        } else {
            Content::Files(self.write(&[tree], &mut notices))
        };
        Encoded { name, version, content, notices }
    }

    fn for_database(&self, mut tree: Tree, keys: CopyKeys, choice: &Choice, view: View) -> Encoded {
        let (notices, is_withheld) = (self.prepare(&mut tree), tree.is_wholly_private(self.format.reach(view)));
        if is_withheld {
            tree.head = Head { site: tree.head.site, id: tree.head.id, ..Head::default() };
            tree.preamble = None;
        }
        let is_forced_redaction = self.options.replace_stored && !choice.redaction.is_empty();
        let hides_words = is_forced_redaction || tree.has_withheld_words();
        let layout = Layout { has_flat_rows: true, has_branch_rows: true, tools: view.tools, is_indexed: true };
        // What this save leaves out, a later one may bring.
        tree.notices.remove(NoticeKind::ToolMessages);
        if view.branches == Branches::Current {
            tree.notices.remove(NoticeKind::OtherBranches);
        }
        let (is_abridged, awaits_pictures) = (tree.is_abridged, self.copies_pictures(&tree));
        let entry = Entry::with_keys(tree, keys, layout);
        let entry = if awaits_pictures { entry } else { entry.prepared() };
        let content = Content::Stored(ForDatabase { entry, is_abridged, hides_words, is_withheld }.into());
        Encoded { name: String::new(), version: None, content, notices }
    }

    /// Gives the tree and its pictures the addresses that the options want, as far as those need no file's name.
    pub fn prepare(&self, tree: &mut Tree) -> Notices {
        if self.options.no_source {
            tree.fix_id();
            tree.head.url.clear();
        }
        let mut notices = Notices::default();
        if self.options.images == Images::Embed && self.format.points_to_pictures() {
            assets::embed(tree, &mut notices);
        } else if !self.copies_pictures(tree) {
            notices.add(NoticeKind::MissingImages, assets::count_missing(tree));
        }
        notices
    }

    pub(super) fn copies_pictures(&self, tree: &Tree) -> bool {
        self.options.images == Images::Files && self.format.points_to_pictures() && !tree.pictures.is_empty()
    }

    pub fn write(&self, trees: &[Tree], notices: &mut Notices) -> Result<Vec<Written>, Error> {
        writers::write(self.format, trees, &self.options, notices)
    }
}

/// A conversation@2 document. A string has no folder beside it, so [`Images::Files`] is [`Images::Keep`] here.
pub fn to_json(conversation: &Conversation, options: &WriteOptions) -> String {
    let mut conversation = Cow::Borrowed(conversation);
    if options.no_source {
        conversation.to_mut().url.clear();
    }
    if options.images == Images::Embed && !conversation.pictures.is_empty() {
        assets::embed_in_markdown(conversation.to_mut());
    }
    json::pretty(&conversation, options)
}

/// Writes the document that saving a tree of one branch under the name [`file_stem`] would give, though no picture is
/// copied.
pub fn preview_json(mut tree: Tree, options: &WriteOptions, output: impl std::io::Write) -> std::io::Result<()> {
    let encoder = Encoder { format: Format::Json, options: options.clone() };
    let mut notices = encoder.prepare(&mut tree);
    if encoder.copies_pictures(&tree) {
        assets::point_beside(&file_stem(&tree), &mut tree);
    }
    json::write_pretty(&writers::conversation(&tree, &mut notices), options, output)
}
