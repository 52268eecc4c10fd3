//! Changes and removes chats on both shelves, and takes that back.

use std::collections::{BTreeMap, HashMap};

use super::{Desk, Key, Needs, Shelf};
use crate::library::{Entry, Store, Unredacted};
use crate::locks::lock;
use crate::model::{Change, DatedChange, Tree};
use crate::{Error, Source};

/// What undoing needs.
pub(super) enum Trace {
    Tick {
        key: Key,
        id: i64,
    },
    Change {
        key: Key,
        id: i64,
        unredacted: Vec<Unredacted>,
    },
    /// Removing the chats of a file forgets that as a source.
    Removal {
        shelf: Shelf,
        chats: Vec<Tree>,
        sources: Vec<Source>,
    },
}

impl Desk {
    /// Makes changes that are no step of their own for Undo.
    pub(super) fn carry_over(&self, keys: &[Key], changes: &[Change]) -> Result<(), Error> {
        changes.iter().try_for_each(|change| self.change(keys, change).map(drop))
    }

    pub(super) fn tick(&self, key: Key, tick: &Change) -> Result<Trace, Error> {
        let mut tree = self.load(key)?;
        let dated = DatedChange::after(&tree.changes, tick.clone());
        let id = dated.id;
        tree.changes.push(dated);
        let mut session = lock(&self.session);
        session.visits.entry(key).or_default().ticked = Some(tree);
        session.unsaved_changes.insert((key, id), Needs::AnySave);
        session.revision += 1;
        Ok(Trace::Tick { key, id })
    }

    /// The library's file comes first, since only that can refuse a change.
    pub(super) fn change(&self, keys: &[Key], change: &Change) -> Result<Vec<Trace>, Error> {
        let twins = lock(&self.session).twins.clone();
        let kept_as = |key: Key| twins.get(&key).copied().unwrap_or(key);
        let mut made: HashMap<Key, Option<DatedChange>> = keys.iter().map(|key| (kept_as(*key), None)).collect();
        let of_twins = twins.iter().filter(|(_, kept)| made.contains_key(kept)).map(|(open, _)| *open);
        let copies: Vec<_> = made.keys().copied().chain(of_twins).collect();

        let is_only_in_library = change.is_label() || matches!(change, Change::Bookmark { .. });
        let needs = if is_only_in_library { Needs::Library } else { Needs::AnySave };
        let mut traces = Vec::new();
        for shelf in [Shelf::Kept, Shelf::Open] {
            self.with_each(shelf, &copies, |store, key, row| {
                let made = made.entry(kept_as(key)).or_default();
                let (id, unredacted) = match made {
                    Some(dated) => (dated.id, store.add_changes(row, std::slice::from_ref(dated))?),
                    None => store.make_change(row, change.clone()).map(|(dated, it)| (made.insert(dated).id, it))?,
                };
                lock(&self.session).unsaved_changes.insert((key, id), needs);
                traces.push(Trace::Change { key, id, unredacted });
                Ok(())
            })?;
        }
        Ok(traces)
    }

    /// Calls `change` in one transaction for those of `keys` that the shelf still has.
    fn with_each(
        &self,
        shelf: Shelf,
        keys: &[Key],
        mut change: impl FnMut(&mut Store<'_>, Key, i64) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let catalog = self.catalog(shelf);
        let keys: Vec<_> = keys.iter().filter(|key| key.shelf() == shelf).collect();
        if keys.is_empty() {
            return Ok(());
        }
        let change_all = |store: &mut Store<'_>| {
            keys.into_iter()
                .try_for_each(|key| store.row_with(&catalog.id(*key))?.map_or(Ok(()), |row| change(store, *key, row)))
        };
        catalog.write(|library| library.write(change_all))
    }

    pub(super) fn remove(&self, keys: &[Key]) -> Result<Vec<Trace>, Error> {
        let mut traces = Vec::new();
        for shelf in [Shelf::Kept, Shelf::Open].into_iter().filter(|shelf| keys.iter().any(|key| key.shelf() == *shelf))
        {
            let catalog = self.catalog(shelf);
            let remove = |store: &mut Store<'_>| {
                let (mut ids, mut rows, mut sources) = (Vec::new(), Vec::new(), store.sources()?);
                for id in keys.iter().filter(|key| key.shelf() == shelf).map(|key| catalog.id(*key)) {
                    let Some(row) = store.row_with(&id)? else { continue };
                    rows.push(row);
                    ids.push(id);
                }
                let chats = store.whole_copies(&rows)?;
                store.remove(&ids)?;
                let remaining = store.sources()?;
                sources.retain(|source| remaining.iter().all(|it| it.path != source.path));
                Ok(Trace::Removal { shelf, chats, sources })
            };
            traces.push(catalog.write(|library| library.write(remove))?);
        }
        Ok(traces)
    }

    pub(super) fn take_back(&self, traces: &[Trace]) -> Result<(), Error> {
        let mut changes: HashMap<Key, BTreeMap<i64, &[Unredacted]>> = HashMap::new();
        for trace in traces {
            match trace {
                Trace::Tick { key, id } => {
                    let mut session = lock(&self.session);
                    let ticked = session.visits.get_mut(key).and_then(|visit| visit.ticked.as_mut());
                    if let Some(tree) = ticked {
                        tree.changes.retain(|dated| dated.id != *id);
                    }
                    session.unsaved_changes.remove(&(*key, *id));
                    session.revision += 1;
                }
                Trace::Change { key, id, unredacted } => {
                    changes.entry(*key).or_default().insert(*id, unredacted);
                    // The chat may have been kept since.
                    if let Some(twin) = lock(&self.session).twins.get(key) {
                        changes.entry(*twin).or_default().entry(*id).or_insert(unredacted);
                    }
                }
                Trace::Removal { shelf, chats, sources } => {
                    let restore = |store: &mut Store<'_>| {
                        for chat in chats {
                            store.store(Entry::new(chat.clone(), store.layout()), None, true)?;
                        }
                        sources.iter().try_for_each(|source| store.remember(source))
                    };
                    self.catalog(*shelf).write(|library| library.write(restore))?;
                }
            }
        }
        let keys: Vec<_> = changes.keys().copied().collect();
        for shelf in [Shelf::Kept, Shelf::Open] {
            self.with_each(shelf, &keys, |store, key, row| {
                changes[&key].iter().rev().try_for_each(|(id, unredacted)| {
                    lock(&self.session).unsaved_changes.remove(&(key, *id));
                    store.drop_change(row, *id, unredacted)
                })
            })?;
        }
        // What a source has gained since a redaction was stored without the words, so it must be read again.
        let was_redacted = |changes: &BTreeMap<_, &[Unredacted]>| changes.values().any(|chats| !chats.is_empty());
        if changes.iter().any(|(key, changes)| key.shelf() == Shelf::Kept && was_redacted(changes)) {
            // If this fails, the next refresh does it.
            let _ = self.refresh();
        }
        Ok(())
    }
}
