//! The chats in the library's file. Only their glances are in memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chatsift_core::desktop::{Edits, Glance, Keep, LibraryFile};
use chatsift_core::{Added, Addition, Error, ErrorKind, Progress};
use parking_lot::{Mutex, RwLock};

use super::{Chat, Library};
use crate::wire::{Failure, Key, Tally};

pub struct Kept {
    /// `None` if the system has no folder for it.
    file: Option<LibraryFile>,
    /// Each chat's glance, and whether it has a star.
    pub list: RwLock<BTreeMap<Key, (Glance, bool)>>,
    last_loaded: Mutex<Option<(i64, Chat)>>,
    /// SQLite would give up on a second writer after some seconds, and a refresh can take longer.
    writing: Mutex<()>,
}

impl Kept {
    pub fn new(path: Option<PathBuf>) -> Self {
        let (list, last_loaded, writing) = Default::default();
        Self { file: path.map(LibraryFile), list, last_loaded, writing }
    }

    pub fn file(&self) -> Result<&LibraryFile, Error> {
        self.file.as_ref().ok_or(ErrorKind::NoLibrary.into())
    }

    pub fn path(&self) -> Result<&Path, Error> {
        Ok(&self.file()?.0)
    }

    /// Reads the list anew. It makes no file.
    pub fn reload(&self) -> Result<(), Error> {
        let glances = self.file.as_ref().map(LibraryFile::glances).transpose()?.unwrap_or_default();
        *self.list.write() =
            glances.into_iter().map(|(row, glance, star)| (Key::of_row(row), (glance, star))).collect();
        *self.last_loaded.lock() = None;
        Ok(())
    }

    /// Reads one of many chats, without displacing the one that is shown.
    pub fn load(&self, row: i64) -> Result<Chat, Failure> {
        if !self.list.read().contains_key(&Key::of_row(row)) {
            return Err(Failure::Gone);
        }
        let (tree, edits) = self.file()?.load(row)?;
        Ok(Chat { tree: Arc::new(tree), edits })
    }

    pub fn chat(&self, row: i64) -> Result<Chat, Failure> {
        let mut last = self.last_loaded.lock();
        match &*last {
            Some((loaded, chat)) if *loaded == row => Ok(chat.clone()),
            _ => Ok(last.insert((row, self.load(row)?)).1.clone()),
        }
    }

    pub fn set_edits(&self, row: i64, edits: &Edits) -> Result<(), Failure> {
        let _writing = self.writing.lock();
        let chat = Chat { tree: self.chat(row)?.tree, edits: edits.clone() };
        self.file()?.set_edits(row, edits)?;
        let glance = Glance::of(&chat.corrected());
        self.list.write().insert(Key::of_row(row), (glance, edits.starred));
        *self.last_loaded.lock() = Some((row, chat));
        Ok(())
    }

    /// The list is read anew even after a failure, which may have come after the change was made.
    fn write<T>(&self, write: impl FnOnce(&LibraryFile) -> Result<T, Error>) -> Result<T, Failure> {
        let _writing = self.writing.lock();
        let written = write(self.file()?);
        self.reload()?;
        Ok(written?)
    }

    pub fn remove(&self, rows: &[i64]) -> Result<(), Failure> {
        self.write(|file| file.remove(rows))
    }

    /// Reads what has changed in the sources.
    pub fn refresh(&self) -> Result<Tally, Failure> {
        self.write(|file| chatsift_core::Library::add(&file.0, &Addition::default())).map(Tally::from)
    }

    pub fn sources(&self) -> Result<Vec<PathBuf>, Error> {
        let Some(path) = self.path().ok().filter(|path| path.exists()) else { return Ok(Vec::new()) };
        Ok(chatsift_core::Library::sources(path)?.into_iter().map(|source| source.path).collect())
    }

    pub fn forget(&self, source: PathBuf) -> Result<(), Failure> {
        self.write(|file| chatsift_core::Library::forget(&file.0, &[source]))
    }
}

impl From<Added> for Tally {
    fn from(Added { new, updated, account, .. }: Added) -> Self {
        Self { new, updated, notices: account.file_notices, errors: account.errors }
    }
}

impl Library {
    /// Keeps one open chat, even if it was once removed. Without one, it keeps all, and remembers where they are from.
    pub fn keep(&self, only: Option<Key>, with_sub_agents: bool, progress: &Progress) -> Result<Tally, Failure> {
        let _editing = self.editing.lock();
        let mut keep = Keep { with_sub_agents, force: only.is_some(), ..Keep::default() };
        let mut keys = Vec::new();
        let open = self.open.read();
        for (key, entry) in open.entries.iter().filter(|(key, _)| only.is_none_or(|only| only == **key)) {
            keys.push(*key);
            keep.chats.push((entry.chat.tree.clone(), entry.chat.edits.clone()));
        }
        let unkept = open.readings.iter().filter(|reading| only.is_none() && !reading.is_kept);
        keep.sources = unkept.flat_map(|reading| reading.sources.clone()).collect();
        drop(open);

        let (added, rows) = self.kept.write(|file| file.keep(&keep, progress))?;
        let mut open = self.open.write();
        let is_all_kept = only.is_none() && !rows.is_empty();
        open.readings.iter_mut().for_each(|reading| reading.is_kept |= is_all_kept);
        for (key, (row, edits)) in keys.into_iter().zip(rows).filter_map(|(key, kept)| Some((key, kept?))) {
            let Some(entry) = open.entries.get_mut(&key) else { continue };
            entry.kept_as = Some(Key::of_row(row));
            if entry.chat.edits != edits {
                open.change(key, |chat| chat.edits = edits);
            }
        }
        Ok(added.into())
    }
}
