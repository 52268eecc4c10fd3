//! The chats that the window has: those that are open in memory, and those that are kept in the library's file.

mod chosen;
mod editing;
mod kept;
mod listing;
mod open;
mod reading;
mod searching;
mod shown;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use chatsift_core::desktop::{Change, Edited, Edits, Index, MessageKey, Tree, canonical};
pub use chosen::Chosen;
use kept::Kept;
use open::Open;
use parking_lot::{Mutex, RwLock};
pub use reading::Material;
pub use searching::as_typed;
pub use shown::{Piece, Shown};

use crate::wire::{Failure, Key, Summary};

/// Each part has a lock of its own, so that the list can be read while a drop or a refresh goes on.
pub struct Library {
    pub open: RwLock<Open>,
    pub kept: Kept,
    /// Of the open chats. It is made at the first need.
    index: Mutex<Option<Index>>,
    visits: Mutex<HashMap<Key, Visit>>,
    /// The page asks for one chat again and again as it scrolls.
    last_shown: Mutex<Option<Arc<Shown>>>,
    /// Held from reading a chat's edits to writing them back.
    editing: Mutex<()>,
}

/// A chat as it was read, and what was changed in it.
#[derive(Clone)]
pub struct Chat {
    pub tree: Arc<Tree>,
    pub edits: Edits,
}

impl Chat {
    /// Its tree with every change but the ticks.
    fn corrected(&self) -> Arc<Tree> {
        Edited::tree_of(self.tree.clone(), &self.edits.changes)
    }
}

/// What lasts of a look at a chat until the window closes.
#[derive(Default)]
struct Visit {
    /// The last message of the branch that was switched to.
    branch: Option<MessageKey>,
    /// The last to be undone is last.
    undone: Vec<Change>,
}

impl Library {
    pub fn new(file: Option<PathBuf>) -> Self {
        let (open, index, visits, last_shown, editing) = Default::default();
        Self { open, kept: Kept::new(file), index, visits, last_shown, editing }
    }

    fn chat(&self, key: Key) -> Result<Chat, Failure> {
        match key.row() {
            Some(row) => self.kept.chat(row),
            None => Ok(self.open.read().entry(key)?.chat.clone()),
        }
    }

    /// The same, without displacing the kept chat that is shown.
    fn one_of_many(&self, key: Key) -> Result<Chat, Failure> {
        key.row().map_or_else(|| self.chat(key), |row| self.kept.load(row))
    }

    fn branch(&self, key: Key) -> Option<MessageKey> {
        self.visits.lock().get(&key)?.branch.clone()
    }

    /// The branch that is shown, with all changes made.
    pub fn shown(&self, key: Key) -> Result<Arc<Shown>, Failure> {
        let mut last = self.last_shown.lock();
        let (chat, branch) = (self.chat(key)?, self.branch(key));
        last.take_if(|shown| !shown.is_of(&chat, branch.as_ref()));
        Ok(last.get_or_insert_with(|| Arc::new(Shown::new(chat, branch))).clone())
    }

    /// Closes every open chat.
    pub fn clear(&self) {
        let mut index = self.index.lock();
        self.open.write().clear();
        *index = None;
        *self.last_shown.lock() = None;
        self.visits.lock().retain(|key, _| key.row().is_some());
    }

    /// Closes the open chats among these, and removes the kept ones from the library.
    pub fn remove(&self, keys: &[Key]) -> Result<(), Failure> {
        let rows: Vec<_> = keys.iter().filter_map(|key| key.row()).collect();
        // A later chat can get the row of a removed one.
        self.visits.lock().retain(|key, _| !keys.contains(key));
        self.open.write().remove(keys);
        if rows.is_empty() { Ok(()) } else { self.kept.remove(&rows) }
    }

    /// The files that no save may replace.
    pub fn input_paths(&self) -> Vec<PathBuf> {
        let library = self.kept.path().ok().and_then(|path| canonical(path).ok());
        self.open.read().readings.iter().flat_map(|reading| reading.paths.clone()).chain(library).collect()
    }

    pub fn summary(&self) -> Summary {
        let kept = self.kept.list.read().len();
        self.open.read().summary(kept)
    }
}
