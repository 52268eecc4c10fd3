//! What one save or copy takes. It holds no lock, so the window stays usable meanwhile.

use chatsift_core::desktop::{Edited, Picked, Sharing, Tools, telling_stem, unknown_field};
use chatsift_core::{
    Branches, Choice, Conversation, Error, ErrorKind, Format, Progress, ReadOptions, Saved, Saver, WriteOptions,
};

use super::Library;
use crate::wire::{Choices, Failure, Key, Scope};

const USUAL_NAME: &str = "{date} {title}";

/// The chats in a scope, and which of their messages if only one.
pub struct Chosen<'a> {
    library: &'a Library,
    keys: Vec<Key>,
    message: Option<usize>,
    options: ReadOptions,
    choice: Choice,
    pub write_options: WriteOptions,
}

impl<'a> Chosen<'a> {
    pub fn new(library: &'a Library, scope: Scope, choices: &Choices) -> Self {
        let settings = &choices.settings;
        let (keys, message, is_ticked) = match scope {
            Scope::Conversation { key } => (vec![key], None, false),
            Scope::Message { key, index } => (vec![key], Some(index), false),
            Scope::Ticked { keys } => (keys, None, true),
        };
        let mut options = ReadOptions::default();
        options.tools = choices.tools;
        options.branches = if is_ticked && settings.all_branches { Branches::All } else { Branches::Current };

        let mut choice = Choice::default();
        choice.selection.dropped.clone_from(&choices.dropped);
        choice.selection.languages.clone_from(&choices.code_languages);
        choice.selection.role = choices.role.filter(|_| message.is_none());
        choice.redaction = choices.redaction();

        let mut write = WriteOptions::default();
        (write.details, write.images, write.no_source) = (settings.details, settings.images, settings.no_source);
        (write.combine, write.replace_stored) = (is_ticked && settings.combine, choices.replace);
        write.update = is_ticked && settings.update && !settings.combine;
        let name = Some(settings.name.trim()).filter(|name| !name.is_empty() && unknown_field(name).is_none());
        write.name = Some(name.unwrap_or(USUAL_NAME).to_owned());
        Self { library, keys, message, options, choice, write_options: write }
    }

    /// Whether a format gives a file for each of several chats, branches or segments.
    pub fn needs_folder(&self, format: Format) -> bool {
        let is_one_file = format.holds_many() || (self.write_options.combine && format.is_document());
        format.needs_folder() || (self.may_be_several() && !is_one_file)
    }

    pub fn may_be_several(&self) -> bool {
        self.keys.len() > 1 || self.options.branches == Branches::All || self.write_options.update
    }

    /// One message is taken whether or not it is ticked.
    fn pick(&self, key: Key) -> Result<Picked, Failure> {
        let chat = if self.keys.len() == 1 { self.library.chat(key) } else { self.library.one_of_many(key) }?;
        let (changes, branch) = (&chat.edits.changes, self.library.branch(key));
        let is_changed = !changes.is_empty() || self.message.is_some();
        if !is_changed && branch.is_none() {
            return Ok(Picked { tree: std::sync::Arc::unwrap_or_clone(chat.tree), is_changed });
        }
        let edited = Edited::new(chat.tree, changes);
        let (end, tools) =
            (edited.end_through(branch.as_ref()), if self.options.tools { Tools::Shown } else { Tools::Counted });
        let mut tree = match self.message {
            Some(index) => edited.only(self.library.shown(key)?.turn(index)?, tools),
            None => edited.ticked(tools),
        };
        if self.options.branches != Branches::All {
            tree.current = end;
        }
        Ok(Picked { tree, is_changed })
    }

    fn share<T>(&self, options: &ReadOptions, progress: &Progress, act: impl FnOnce(Sharing<'_, Key>) -> T) -> T {
        let mut options = options.clone();
        options.progress = progress.clone();
        let load = |key: &Key| {
            self.pick(*key).map_err(|failure| match failure {
                Failure::Fault { fault } => fault,
                _ => ErrorKind::UnknownId.into(),
            })
        };
        act(Sharing { items: &self.keys, load: &load, options: &options, choice: &self.choice })
    }

    /// Calls `consume` with each branch that is chosen, in order.
    pub fn each(
        &self,
        progress: &Progress,
        consume: impl FnMut(Conversation) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.share(&self.options, progress, |sharing| sharing.each(consume))
    }

    pub fn first(&self) -> Result<Conversation, Error> {
        let (mut first, progress) = (None, Progress::default());
        self.each(&progress, |conversation| {
            first.get_or_insert(conversation);
            progress.cancel();
            Ok(())
        })?;
        first.ok_or(ErrorKind::NothingToWrite.into())
    }

    /// A name for the file. That of an untitled chat has its first words, which must be among those that are saved.
    pub fn stem(&self) -> Result<String, Error> {
        let first = telling_stem(&self.first()?);
        Ok(match self.message {
            _ if self.keys.len() > 1 => "conversations".to_owned(),
            Some(index) => format!("{first} {}", index + 1),
            None => first,
        })
    }

    /// How many of the chats would go out with a key or a password.
    pub fn count_with_secrets(&self, format: Option<Format>, progress: &Progress) -> Result<usize, Error> {
        let mut options = self.options.clone();
        if format == Some(Format::Tree) {
            (options.branches, options.tools) = (Branches::All, true);
        }
        self.share(&options, progress, |sharing| sharing.count_with_secrets())
    }

    /// `None` if it was cancelled.
    pub fn write(&self, mut saver: Saver, progress: &Progress) -> Result<Option<Saved>, Error> {
        self.share(&self.options, progress, |sharing| sharing.save(&mut saver))?;
        if progress.is_cancelled() { Ok(None) } else { saver.finish().map(Some) }
    }

    /// Runs a save of whole chats. If that gives something, closing no longer asks about them.
    pub fn marking_saved<T>(&self, save: impl FnOnce() -> Result<Option<T>, Error>) -> Result<Option<T>, Error> {
        let changes = |key: &Key| Some((*key, self.library.open.read().entry(*key).ok()?.chat.edits.changes.clone()));
        let before: Vec<_> = self.keys.iter().filter(|_| self.message.is_none()).filter_map(changes).collect();
        let saved = save()?;
        let mut open = self.library.open.write();
        for (key, changes) in before.into_iter().filter(|_| saved.is_some()) {
            open.entries.entry(key).and_modify(|entry| entry.saved = Some(changes));
        }
        Ok(saved)
    }
}
