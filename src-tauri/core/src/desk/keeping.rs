//! Moves open chats into the library, and looks after its sources.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::catalog::Listed;
use super::{Desk, History, Key, Shelf};
use crate::library::{Entry, Store, Writer};
use crate::locks::lock;
use crate::pipeline::adding::Tally;
use crate::pipeline::break_on_error;
use crate::pipeline::reading::{Outbox, each_of};
use crate::{Added, Addition, Error, ErrorKind, Library, Progress, Source};

impl Desk {
    /// Keeps one open chat, even if it was once removed. Without one, it keeps all, and remembers where they are from.
    pub fn keep(&self, only: Option<Key>, progress: &Progress) -> Result<Added, Error> {
        self.share_with_outdated()?;
        let (history, listed) = (lock(&self.history), self.open.listed()?);
        let is_wanted = |key: &Key| only.is_none_or(|only| only == *key || only == listed.session(*key));
        let keys: Vec<_> = listed.chats(true).map(|(key, _)| key).filter(is_wanted).collect();
        let readings = lock(&self.session).readings.len();

        let (outdated, heirs) = self.outdated_by(only, &listed);

        let (mut twins, mut has_unnamed) = (Vec::new(), false);
        let keep = |mut writer: Writer| {
            let (layout, mut tally, mut stored) = (writer.layout(), Tally::default(), Ok(()));
            let open = self.open.snapshot()?.ok_or(ErrorKind::NoLibrary)?;
            writer.run(|store| {
                outdated.iter().try_for_each(|id| store.row_with(id)?.map_or(Ok(()), |row| store.discard(row)))
            })?;
            let load = |key, outbox: &mut Outbox<'_, _>| {
                let mut tree = open.load(open.row_with(&self.open.id(key))?.ok_or(ErrorKind::UnknownId)?)?;
                tree.lasting_id = heirs.get(&key).cloned().or(tree.lasting_id);
                // Chats of one origin never merge, but two forms of a kept chat may be open.
                if lock(&self.session).twins.contains_key(&key) {
                    tree.origin = self.open.id(key);
                }
                let bytes = tree.text_bytes();
                outbox.push((key, Entry::new(tree, layout).prepared()), bytes);
                Ok(())
            };
            let account = each_of(keys, progress, load, |(key, entry)| {
                has_unnamed |= !entry.has_name();
                stored = writer.run(|store| {
                    let outcome = store.store(entry, None, only.is_some())?;
                    tally.count(outcome);
                    twins.extend(outcome.row().map(|row| store.id_of(row)).transpose()?.map(|id| (key, id)));
                    Ok(())
                });
                break_on_error(&stored)
            });
            stored?;
            if progress.is_cancelled() {
                return Err(ErrorKind::Cancelled.into());
            }
            // Nothing is committed, so an outdated chat stays if what was to replace it could not be loaded.
            if let Some(error) = account.errors.first()
                && !outdated.is_empty()
            {
                return Err(error.clone());
            }
            if only.is_none() {
                writer.run(|store| self.remember_sources(readings, &history, store))?;
            }
            tally.account.merge(account);
            let added = tally.finish(&mut writer)?;
            writer.commit().map(|()| added)
        };
        let added = self.kept.write(|library| library.with_writer(true, keep))?;

        let mut session = lock(&self.session);
        if only.is_none() {
            session.readings.iter_mut().take(readings).for_each(|reading| reading.is_kept |= !reading.is_closed);
        }
        for reading in &mut session.readings {
            reading.outdated.retain(|key| only.is_some() && !outdated.contains(&self.kept.id(*key)));
        }
        session.kept_keys.extend(twins.iter().map(|(key, _)| *key));
        session.twins.extend(twins.into_iter().map(|(key, id)| (key, self.kept.key(&id))));
        let sources = session.open_readings().flat_map(|(_, reading)| &reading.sources);
        let paths: Vec<_> =
            sources.flat_map(|it| it.path.clone().map_or_else(Library::agents_folders, |it| vec![it])).collect();
        drop((session, history));
        // A chat without an id is known by its file once that is rewritten, and only a refresh ties the two together.
        if has_unnamed && only.is_none() {
            self.refresh_near(paths, &self.sources().unwrap_or_default(), progress);
        }
        Ok(added)
    }

    /// Makes sources of the first `readings` inputs, without the chats that were closed.
    fn remember_sources(&self, readings: usize, history: &History, store: &mut Store<'_>) -> Result<(), Error> {
        let session = lock(&self.session);
        let unkept = session.readings.iter().take(readings).filter(|it| !it.is_kept && !it.is_closed);
        let sources: Vec<_> = unkept.flat_map(|reading| reading.sources.clone()).collect();
        // The library has an earlier reading of these. If it refused them, a refresh would take that away.
        let replacing = session.open_readings().filter(|(_, reading)| !reading.outdated.is_empty());
        let spared: HashSet<_> = replacing.flat_map(|(_, it)| &it.keys).map(|key| self.open.id(*key)).collect();
        drop(session);
        sources.iter().try_for_each(|source| store.remember(source))?;
        let mut closed = history.closed().filter(|chat| !spared.contains(&chat.id()));
        closed.try_for_each(|chat| store.refuse(&Entry::new(chat.clone(), store.layout())))
    }

    /// The ids of the kept chats that are read another way now, if these open chats are kept. Where one chat takes the
    /// place of one, it inherits the id. A reading of which a chat was closed lacks words, and so replaces nothing.
    fn outdated_by(&self, only: Option<Key>, open: &Listed) -> (HashSet<String>, HashMap<Key, String>) {
        let (session, mut outdated, mut heirs) = (lock(&self.session), HashSet::new(), HashMap::new());
        for (_, reading) in session.open_readings() {
            let single = if reading.keys.len() == 1 { reading.keys.first().copied() } else { None };
            if (only.is_some() && only != single) || !reading.keys.iter().all(|key| open.has(*key)) {
                continue;
            }
            let twins: HashSet<_> = reading.keys.iter().filter_map(|key| session.twins.get(key)).collect();
            let ids: HashSet<_> =
                reading.outdated.iter().filter(|key| !twins.contains(key)).map(|key| self.kept.id(*key)).collect();
            if ids.len() == 1 {
                heirs.extend(single.zip(ids.iter().next().cloned()));
            }
            outdated.extend(ids);
        }
        (outdated, heirs)
    }

    /// Whether the library has all of a chat.
    pub fn is_kept(&self, key: Key) -> bool {
        let (kept, session) = (self.kept.listed().unwrap_or_default(), lock(&self.session));
        key.shelf() == Shelf::Kept || session.is_kept(key, &kept)
    }

    /// Changes whenever any program writes to the library.
    pub fn library_state(&self) -> String {
        self.kept.state().1
    }

    /// The id by which a kept chat is found in the next run.
    pub fn lasting_id(&self, key: Key) -> Option<String> {
        (key.shelf() == Shelf::Kept).then(|| self.kept.id(key))
    }

    pub fn kept_with(&self, id: &str) -> Result<Option<Key>, Error> {
        Ok(self.kept.listed()?.chats(true).find(|(_, glance)| glance.id == id).map(|(key, _)| key))
    }

    /// Reads what has changed in the sources.
    pub fn refresh(&self) -> Result<Added, Error> {
        self.kept.write(|library| library.add(&Addition::default()))
    }

    /// Refreshes the sources at these paths, if there are any. If that fails, the next refresh tells why.
    pub(super) fn refresh_near(&self, paths: Vec<PathBuf>, sources: &[Source], progress: &Progress) {
        let addition = Addition { near: Some(paths), progress: progress.clone(), ..Addition::default() };
        if sources.iter().any(|source| !addition.places_of(source).is_empty()) {
            let _ = self.kept.write(|library| library.add(&addition));
        }
    }

    pub fn sources(&self) -> Result<Vec<Source>, Error> {
        match self.kept.library() {
            Ok(library) if library.exists()? => library.sources(),
            _ => Ok(Vec::new()),
        }
    }

    /// `None` stands for the agents' folders.
    pub fn forget(&self, source: Option<PathBuf>) -> Result<(), Error> {
        self.kept.write(|library| library.forget(&[source]))
    }
}
