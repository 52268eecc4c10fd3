//! The chats that were dropped or pasted. They live in memory only.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use chatsift_core::Notices;
use chatsift_core::desktop::{Change, CopyKey, Edits, Glance, Tools, Tree};

use super::Chat;
use super::reading::Reading;
use crate::wire::{Failure, Key, Summary};

#[derive(Default)]
pub struct Open {
    pub entries: BTreeMap<Key, Entry>,
    pub readings: Vec<Reading>,
    /// The chats that have changed since the search's index saw them.
    pub unindexed: BTreeSet<Key>,
    by_copy_key: HashMap<CopyKey, Key>,
    /// Keys are never used again, so a late request cannot reach another chat.
    last_key: i64,
}

#[derive(Clone)]
pub struct Entry {
    pub chat: Chat,
    pub glance: Glance,
    notices: Notices,
    /// The text of a paste, which may be the only copy.
    pub pasted: Option<Arc<str>>,
    /// Its copy in the library, which gets its edits too.
    pub kept_as: Option<Key>,
    /// Its changes when it was last saved.
    pub saved: Option<Vec<Change>>,
}

impl Entry {
    /// `None` if no branch has a message.
    pub fn new(mut tree: Tree) -> Option<Self> {
        let (ends, on_screen) = tree.distinct_ends(Tools::Counted);
        tree.current = *ends.get(on_screen)?;
        let (glance, notices, pasted, kept_as, saved) = Default::default();
        let chat = Chat { tree: Arc::new(tree), edits: Edits::default() };
        let mut entry = Self { chat, glance, notices, pasted, kept_as, saved };
        entry.describe();
        (entry.glance.messages > 0).then_some(entry)
    }

    fn describe(&mut self) {
        let view = self.chat.corrected().on_screen(Tools::Counted);
        (self.glance, self.notices) = (Glance::of_view(&view), view.notices);
    }

    fn is_unsaved(&self) -> bool {
        let corrections = |changes: &[Change]| changes.iter().filter(|it| !it.is_tick()).cloned().collect::<Vec<_>>();
        self.kept_as.is_none() && self.saved.as_deref().map(corrections) != Some(corrections(&self.chat.edits.changes))
    }
}

impl Open {
    pub fn entry(&self, key: Key) -> Result<&Entry, Failure> {
        self.entries.get(&key).ok_or(Failure::Gone)
    }

    /// Changes a chat, and what the list and the search know of it.
    pub fn change(&mut self, key: Key, change: impl FnOnce(&mut Chat)) {
        if let Some(entry) = self.entries.get_mut(&key) {
            change(&mut entry.chat);
            entry.describe();
            self.unindexed.insert(key);
        }
    }

    /// The key under which the chat is open, and the tree that was open under it before if it is a copy.
    pub fn add(&mut self, entry: Entry, copy_keys: Vec<CopyKey>) -> (Key, Option<Arc<Tree>>) {
        let mut known = copy_keys.iter().filter_map(|key| self.by_copy_key.get(key));
        let open = known.find_map(|key| Some((*key, self.entries.get(key)?.chat.tree.clone())));
        let key = open.as_ref().map_or(Key(self.last_key + 1), |(key, _)| *key);
        self.by_copy_key.extend(copy_keys.into_iter().map(|copy_key| (copy_key, key)));
        let Some((_, before)) = open else {
            self.last_key += 1;
            self.restore(key, entry);
            return (key, None);
        };
        let merged = Tree::merged(vec![Tree::clone(&before), Arc::unwrap_or_clone(entry.chat.tree)]);
        if let Some(merged) = merged {
            self.change(key, |chat| chat.tree = Arc::new(merged));
        }
        (key, Some(before))
    }

    pub fn restore(&mut self, key: Key, entry: Entry) {
        self.entries.insert(key, entry);
        self.unindexed.insert(key);
    }

    /// For a key of the library, the open copy is no longer kept.
    pub fn remove(&mut self, keys: &[Key]) {
        let keys: BTreeSet<_> = keys.iter().copied().collect();
        self.unindexed.extend(self.entries.extract_if(.., |key, _| keys.contains(key)).map(|(key, _)| key));
        for entry in self.entries.values_mut() {
            entry.kept_as.take_if(|kept| keys.contains(kept));
        }
    }

    pub fn clear(&mut self) {
        *self = Self { last_key: self.last_key, ..Self::default() };
    }

    pub fn has_unsaved_corrections(&self) -> bool {
        self.entries.values().any(|entry| !entry.chat.edits.changes.iter().all(Change::is_tick) && entry.is_unsaved())
    }

    pub fn has_unsaved_pastes(&self) -> bool {
        self.entries.values().any(|entry| entry.pasted.is_some() && entry.is_unsaved())
    }

    pub fn summary(&self, kept: usize) -> Summary {
        let mut notices = Notices::default();
        self.readings.iter().for_each(|reading| notices.merge(&reading.account.file_notices));
        self.entries.values().for_each(|entry| notices.merge(&entry.notices));
        let last = self.readings.last();
        Summary {
            open: self.entries.len(),
            kept,
            is_all_kept: self.readings.iter().all(|reading| reading.is_kept),
            name: last.map(|reading| reading.material.name()).unwrap_or_default(),
            readers: last.map(|reading| reading.account.readers.clone()).unwrap_or_default(),
            notices,
            errors: self.readings.iter().flat_map(|reading| &reading.account.errors).cloned().collect(),
            has_unsaved_corrections: self.has_unsaved_corrections(),
            has_unsaved_pastes: self.has_unsaved_pastes(),
        }
    }
}
