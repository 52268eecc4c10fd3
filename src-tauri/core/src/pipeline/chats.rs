//! The chats of some inputs or of a library, and the ways from there to a file or a list.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::break_on_error;
use super::origin::{Origin, Pass};
use super::reading::{Outbox, Take};
use super::saving::Saver;
use crate::library::Library;
use crate::model::{Head, Tools, Tree, View};
use crate::readers::kit::Wanted;
use crate::{
    Account, Branch, Branches, Choice, Conversation, Destination, Error, ErrorKind, Format, Inputs, NoticeKind,
    Notices, ReadOptions, Saved, WriteOptions, paths,
};

/// The chats of some [`Inputs`], of a [`Library`] or of a list of trees, and what is wanted of them. Copies of a chat
/// are merged. Whatever it gives has passed its `choice`, and the work is done on all cores in little memory.
///
/// ```
/// use chatsift_core::{Chats, Destination, Format, Input, Inputs, SegmentType, WriteOptions};
///
/// let paste = Input::text("paste", "User: How many lines?\nAssistant: Try:\n\n```sh\nwc -l notes.txt\n```");
/// let mut chats = Chats::from(Inputs::open([paste]));
/// chats.choice.selection.dropped = vec![SegmentType::Thinking];
/// chats.choice.redaction.secrets = true;
///
/// let folder = tempfile::tempdir()?;
/// let destination = Destination::Folder { path: folder.path().into(), replace: false };
/// let (saved, account) = chats.save(Format::Md, WriteOptions::default(), destination);
/// assert!(saved?.path.is_some_and(|path| path.ends_with("How many lines.md")) && account.errors.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Chats {
    pub(crate) origin: Origin,
    /// How they are read, and which branches and tool calls are shown.
    pub options: ReadOptions,
    /// Which of them are wanted, and what of those.
    pub choice: Choice,
    /// Canonical paths that no output may replace, besides those of the inputs.
    pub(crate) protected: Vec<PathBuf>,
}

/// A line of a list of chats.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// What `--id` takes.
    pub id: String,
    /// Its title, site and times.
    pub head: Head,
    /// Its title, or its first words if it has none.
    pub name: String,
    /// How many messages it has.
    pub messages: usize,
    /// Whether it has a star in the library.
    pub is_starred: bool,
    /// Its tags in the library.
    pub tags: Vec<String>,
}

impl Summary {
    pub(crate) fn of(tree: &Tree, tools: Tools) -> Self {
        let (messages, tags) = (tree.shown_turns(tree.current, tools).count(), tree.tags.iter().cloned().collect());
        Self { id: tree.id(), head: tree.head.clone(), name: tree.name(), messages, is_starred: tree.is_starred, tags }
    }
}

impl From<Inputs> for Chats {
    fn from(inputs: Inputs) -> Self {
        Self::of(Origin::Inputs(inputs))
    }
}

impl From<Library> for Chats {
    fn from(library: Library) -> Self {
        Self::of(Origin::Library(library))
    }
}

impl From<Vec<Tree>> for Chats {
    fn from(trees: Vec<Tree>) -> Self {
        Self::of(Origin::Listed(trees.len(), Box::new(move |index| Ok(trees[index].clone()))))
    }
}

impl Inputs {
    /// Reads everything into memory, with each message as Markdown. For an export of any size, use [`Chats`].
    pub fn read_all(&self, options: &ReadOptions) -> (Vec<Conversation>, Account) {
        let (choice, mut conversations, mut conversation_notices) = (Choice::default(), Vec::new(), Notices::default());
        let pass = Pass { options, wanted: options.wanted(), filter: &choice.filter, merges_copies: true };
        let view = options.view();
        let take = |tree, outbox: &mut Outbox<'_, _>| {
            each_branch(choice.edited(tree, view), &choice, view, outbox, conversation)
        };
        let account = super::origin::each_of_inputs(self, pass, &take, |conversation| {
            conversation_notices.merge(&conversation.notices);
            conversations.push(conversation);
            ControlFlow::Continue(())
        });
        (conversations, Account { conversation_notices, ..account })
    }
}

impl Chats {
    pub(crate) fn of(origin: Origin) -> Self {
        Self { origin, options: ReadOptions::default(), choice: Choice::default(), protected: Vec::new() }
    }

    /// The canonical paths of the files that are read, which no output may replace.
    pub fn paths(&self) -> HashSet<PathBuf> {
        let own: Vec<_> = match &self.origin {
            Origin::Inputs(inputs) => inputs.paths().map(Into::into).collect(),
            Origin::Library(library) => Vec::from_iter(library.path().and_then(|path| paths::canonical(path).ok())),
            Origin::Listed(..) => Vec::new(),
        };
        own.into_iter().chain(self.protected.iter().cloned()).collect()
    }

    pub(crate) fn each<T: Send>(
        &self,
        mut wanted: Wanted,
        take: &Take<'_, T>,
        consume: impl FnMut(T) -> ControlFlow<()>,
    ) -> Account {
        wanted.tools |= self.choice.filter.file.is_some();
        let wanted = with_places_of_secrets(wanted, &self.choice);
        let pass = Pass { options: &self.options, wanted, filter: &self.choice.filter, merges_copies: true };
        let mut account = self.origin.each(pass, take, consume);
        account.file_notices.add(NoticeKind::NothingRedacted, self.choice.redaction.unfound_texts());
        account
    }

    /// Gives `prepare` each branch that is shown, as a tree that holds only what is shown.
    pub(crate) fn each_branch<T: Send>(
        &self,
        prepare: impl Fn(Tree, Option<Branch>) -> T + Sync,
        consume: impl FnMut(T) -> ControlFlow<()>,
    ) -> Account {
        let (choice, view) = (&self.choice, self.options.view());
        let take =
            |tree, outbox: &mut Outbox<'_, T>| each_branch(choice.edited(tree, view), choice, view, outbox, &prepare);
        self.each(self.options.wanted(), &take, consume)
    }

    /// Calls `consume` with each conversation, in order, until it breaks.
    pub fn conversations(&self, mut consume: impl FnMut(Conversation) -> ControlFlow<()>) -> Account {
        // Some notices arise only as a tree becomes Markdown.
        let mut conversation_notices = Notices::default();
        let account = self.each_branch(conversation, |conversation| {
            conversation_notices.merge(&conversation.notices);
            consume(conversation)
        });
        Account { conversation_notices, ..account }
    }

    /// Calls `consume` with a line for each conversation, in order, until it breaks.
    pub fn list(&self, consume: impl FnMut(Summary) -> ControlFlow<()>) -> Account {
        self.each_branch(|tree, _| Summary::of(&tree, Tools::Shown), consume)
    }

    /// Writes what is chosen. A format that [is for others](Format::is_for_others) gets [less](Choice::for_others). If
    /// the work fails or is cancelled, a single file stays as it was.
    pub fn save(
        &self,
        format: Format,
        options: WriteOptions,
        destination: Destination,
    ) -> (Result<Saved, Error>, Account) {
        let inputs = if matches!(destination, Destination::Stream(_)) { HashSet::new() } else { self.paths() };
        let mut saver = match Saver::new(format, options, destination, inputs) {
            Ok(saver) => saver,
            Err(error) => return (Err(error), Account::default()),
        };
        let choice = if format.is_for_others() { self.choice.clone().for_others() } else { self.choice.clone() };
        let encoder = saver.encoder.clone();
        let mut wanted = self.options.wanted();
        // A refreshed folder must see that a message which is no longer on screen is still in its chat.
        wanted.branches |= format.has_every_branch() || encoder.options.update;
        wanted.tools |= format.has_every_call();
        wanted.tokens |= format.has_details();
        let wanted = with_places_of_secrets(wanted, &choice);
        let take = |tree, outbox: &mut Outbox<'_, _>| encoder.take(tree, &choice, self.options.view(), outbox);
        let mut outcome = Err(ErrorKind::NothingChosen.into());
        let mut account = self.each(wanted, &take, |encoded| {
            outcome = saver.add(encoded);
            break_on_error(&outcome)
        });
        if self.options.progress.is_cancelled() {
            return (Err(ErrorKind::Cancelled.into()), account);
        }
        let mut saved = outcome.and_then(|()| saver.finish(&self.options.progress));
        account.errors.extend(saved.iter_mut().flat_map(|saved| saved.refusals.drain(..)));
        (saved, account)
    }
}

/// Only a call or another branch may show that something in a reply is a secret.
fn with_places_of_secrets(wanted: Wanted, choice: &Choice) -> Wanted {
    if choice.redaction.secrets { Wanted { tools: true, branches: true, ..wanted } } else { wanted }
}

/// Prepares what is chosen of each branch that a view shows, and keeps the account of them. The tree is
/// [edited](Choice::edited).
pub(super) fn each_branch<T>(
    tree: Tree,
    choice: &Choice,
    view: View,
    outbox: &mut Outbox<'_, T>,
    prepare: impl Fn(Tree, Option<Branch>) -> T,
) {
    let shown =
        tree.ends_in(view).into_iter().filter(|end| tree.shown_turns(*end, view.tools).next().is_some()).count();
    if shown == 0 {
        outbox.account.file_notices.merge(&tree.notices_to(tree.current, view.tools));
        return outbox.account.file_notices.add(NoticeKind::EmptyConversations, 1);
    }
    outbox.account.read += shown;
    let Some(tree) = choice.shown(tree, view) else { return };
    let mut push = |tree: Tree, branch| {
        let mut notices = tree.notices_to(tree.current, view.tools);
        if view.has_calls_as_data {
            notices.remove(NoticeKind::SystemMessages);
        }
        outbox.account.conversation_notices.merge(&notices);
        let bytes = tree.text_bytes();
        outbox.push(prepare(tree, branch), bytes);
        outbox.is_wanted()
    };
    if view.branches == Branches::Current {
        push(tree, None);
    } else {
        tree.split(view.tools).all(|(mut tree, branch)| {
            choice.selection.keep_last(&mut tree, view);
            push(tree, branch)
        });
    }
}

fn conversation(tree: Tree, branch: Option<Branch>) -> Conversation {
    Conversation { id: Some(tree.id()), branch, ..tree.on_screen(Tools::Shown) }
}
