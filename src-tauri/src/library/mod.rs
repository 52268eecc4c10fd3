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

use chatsift_core::{Filter, Identity, NoticeKind, Notices, Search};
pub use chosen::Chosen;
pub use entry::Entry;
use rayon::prelude::*;
use reading::Reading;
pub use reading::{Material, read, read_again};
pub use version::Version;

use crate::wire::{Failure, Key, Query, Sort, Summary};

#[derive(Default)]
pub struct Library {
    entries: BTreeMap<Key, Entry>,
    by_identity: HashMap<Identity, Key>,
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
        Ok(self.entry(key)?.version().clone())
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

    /// The key under which the conversation is open, and whether a copy of it gave way. A corrected copy never does.
    fn add(&mut self, entry: Entry) -> (Key, bool) {
        let identity = entry.version().head.identity();
        let known = identity.as_ref().and_then(|identity| self.by_identity.get(identity).copied());
        if let Some((key, open)) = known.and_then(|key| Some((key, self.entries.get_mut(&key)?))) {
            if entry.version().head.updated_at <= open.version().head.updated_at {
                return (key, true);
            }
            if !open.is_corrected() {
                *open = entry;
                return (key, true);
            }
        }
        self.next_key += 1;
        self.by_identity.extend(identity.map(|identity| (identity, self.next_key)));
        self.entries.insert(self.next_key, entry);
        (self.next_key, false)
    }

    pub fn list(&self, query: &Query) -> Vec<Key> {
        let mut filter = Filter::default();
        filter.search = Search::new(&query.search);
        filter.site.clone_from(&query.site);
        (filter.since, filter.until) = (query.since, query.until);
        let accepts = |version: &Version| {
            query.has.iter().all(|kind| version.counts.contains_key(kind))
                && filter.accepts_with(&version.head, version.messages.iter().map(Arc::as_ref))
        };
        let all: Vec<_> = self.entries.iter().map(|(key, entry)| (*key, entry.version())).collect();
        let mut found: Vec<_> = all.into_par_iter().filter(|(_, version)| accepts(version)).collect();
        // A paste has no date, and counts as the newest.
        let age = |version: &Version| (version.head.created_at.is_none(), version.head.created_at);
        match query.sort {
            Sort::Newest => found.sort_by_key(|(_, version)| Reverse(age(version))),
            Sort::Oldest => found.sort_by_key(|(_, version)| age(version)),
            Sort::Longest => found.sort_by_key(|(_, version)| Reverse(version.messages.len())),
            Sort::Title => found
                .sort_by_cached_key(|(_, version)| (version.head.title.is_empty(), version.head.title.to_lowercase())),
        }
        found.into_iter().map(|(key, _)| key).collect()
    }

    pub fn summary(&self) -> Summary {
        let mut notices = Notices::default();
        let mut sites = BTreeSet::new();
        self.readings.iter().for_each(|reading| notices.merge(&reading.account.file_notices));
        for entry in self.entries.values() {
            notices.merge(&entry.version().head.notices);
            notices.add(NoticeKind::OtherBranches, entry.branches.len() - 1);
            sites.insert(&entry.version().head.site);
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
