//! The conversations that are open. They live in memory only.

mod chosen;
mod entry;
mod reading;
#[cfg(test)]
mod tests;
mod version;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chatsift_core::desktop::CopyKey;
use chatsift_core::{Filter, NoticeKind, Notices, Search};
pub use chosen::Chosen;
pub use entry::{Entry, Snapshot};
use parking_lot::Mutex;
use rayon::prelude::*;
use reading::Reading;
pub use reading::{Material, read, read_again};
pub use version::{Glance, Version, excerpt};

use crate::wire::{Edit, Failure, Key, Query, Sort, Summary};

#[derive(Default)]
pub struct Library {
    entries: BTreeMap<Key, Entry>,
    by_copy_key: HashMap<CopyKey, Key>,
    /// The last version that was asked for, since the page asks for one again and again as it scrolls.
    last_version: Mutex<Option<Arc<Version>>>,
    readings: Vec<Reading>,
    /// Keys are never used again, so a late request cannot reach another conversation.
    next_key: Key,
}

impl Library {
    pub fn entry(&self, key: Key) -> Result<&Entry, Failure> {
        self.entries.get(&key).ok_or(Failure::Gone)
    }

    pub fn entry_mut(&mut self, key: Key) -> Result<&mut Entry, Failure> {
        self.entries.get_mut(&key).ok_or(Failure::Gone)
    }

    /// The branch that is shown.
    pub fn version(&self, key: Key) -> Result<Arc<Version>, Failure> {
        let entry = self.entry(key)?;
        let (snapshot, mut last) = (entry.snapshot(entry.shown), self.last_version.lock());
        last.take_if(|version| version.revision != snapshot.revision);
        Ok(last.get_or_insert_with(|| snapshot.version()).clone())
    }

    pub fn edit(&mut self, key: Key, edit: &Edit) -> Result<(), Failure> {
        let shown = self.version(key)?;
        self.entry_mut(key)?.edit(edit, &shown).ok_or(Failure::Gone)
    }

    pub fn clear(&mut self) {
        *self = Self { next_key: self.next_key, ..Self::default() };
    }

    pub fn has_unsaved_corrections(&self) -> bool {
        self.entries.values().any(Entry::has_unsaved_corrections)
    }

    /// The files that were read, which no save may replace.
    pub fn input_paths(&self) -> impl Iterator<Item = &Path> {
        self.readings.iter().flat_map(|reading| &reading.paths).map(PathBuf::as_path)
    }

    /// The key under which the conversation is open, and whether it was merged with an open copy. A merge would move
    /// the messages from under their corrections, so a copy that adds to a corrected one opens beside it.
    fn add(&mut self, entry: Entry, copy_keys: Vec<CopyKey>) -> (Key, bool) {
        let known = copy_keys
            .iter()
            .filter_map(|key| self.by_copy_key.get(key))
            .find(|key| self.entries.contains_key(key))
            .copied();
        let mut added = entry;
        if let Some((key, open)) = known.and_then(|key| Some((key, self.entries.get_mut(&key)?))) {
            self.by_copy_key.extend(copy_keys.iter().map(|copy_key| (copy_key.clone(), key)));
            match open.merged(&added.tree) {
                Some(mut merged) if open.is_corrected() => {
                    merged.reading = added.reading;
                    added = merged;
                }
                merged => {
                    merged.into_iter().for_each(|merged| *open = merged);
                    return (key, true);
                }
            }
        }
        self.next_key += 1;
        self.by_copy_key.extend(copy_keys.into_iter().map(|copy_key| (copy_key, self.next_key)));
        self.entries.insert(self.next_key, added);
        (self.next_key, false)
    }

    pub fn list(&self, query: &Query) -> Vec<Key> {
        let (mut filter, search) = (Filter::default(), Search::new(&query.search));
        filter.site.clone_from(&query.site);
        (filter.since, filter.until) = (query.since, query.until);
        let accepts = |entry: &Entry| {
            query.has.iter().all(|kind| entry.glance.counts.contains_key(kind))
                && filter.accepts(&entry.glance.head)
                && search.as_ref().is_none_or(|search| entry.has(search))
        };
        let all: Vec<_> = self.entries.iter().collect();
        let mut found: Vec<_> =
            all.into_par_iter().filter(|(_, entry)| accepts(entry)).map(|(key, entry)| (*key, &entry.glance)).collect();
        // A paste has no date, and counts as the newest.
        let age = |glance: &Glance| (glance.head.created_at.is_none(), glance.head.created_at);
        match query.sort {
            Sort::Newest => found.sort_by_key(|(_, glance)| Reverse(age(glance))),
            Sort::Oldest => found.sort_by_key(|(_, glance)| age(glance)),
            Sort::Longest => found.sort_by_key(|(_, glance)| Reverse(glance.messages)),
            Sort::Title => {
                found.sort_by_cached_key(|(_, glance)| (glance.head.title.is_empty(), glance.head.title.to_lowercase()))
            }
        }
        found.into_iter().map(|(key, _)| key).collect()
    }

    pub fn summary(&self) -> Summary {
        let mut notices = Notices::default();
        let mut sites = BTreeSet::new();
        self.readings.iter().for_each(|reading| notices.merge(&reading.account.file_notices));
        for entry in self.entries.values() {
            notices.merge(&entry.glance.head.notices);
            notices.add(NoticeKind::OtherBranches, entry.ends.len() - 1);
            sites.insert(&entry.glance.head.site);
        }
        let last = self.readings.last();
        Summary {
            conversations: self.entries.len(),
            sites: sites.into_iter().filter(|site| !site.is_empty()).cloned().collect(),
            name: last.map(|reading| reading.material.name()).unwrap_or_default(),
            readers: last.map(|reading| reading.account.readers.clone()).unwrap_or_default(),
            notices,
            errors: self.readings.iter().flat_map(|reading| &reading.account.errors).cloned().collect(),
            has_unsaved_corrections: self.has_unsaved_corrections(),
        }
    }
}
