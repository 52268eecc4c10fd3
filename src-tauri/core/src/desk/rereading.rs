//! Reads the last input in another way. What was hidden in it stays hidden.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use super::opening::{file_of_reading, with_messages};
use super::{Desk, Key, Opened};
use crate::choosing::PrivateLines;
use crate::locks::lock;
use crate::model::{Change, Tree};
use crate::pipeline::reading::Outbox;
use crate::readers::kit::Wanted;
use crate::{Error, Inputs, ReadOptions};

/// What fits however an input is read.
#[derive(Default)]
struct Lasting {
    /// The redactions, star and tags of each of its chats, by the chat's id.
    changes: HashMap<String, Vec<Change>>,
    private: PrivateLines,
}

impl Lasting {
    fn add(&mut self, id: String, tree: Tree) {
        let changes = tree.changes.iter().map(|dated| &dated.change);
        self.changes.entry(id).or_default().extend(changes.filter(|it| it.is_redaction() || it.is_label()).cloned());
        self.private.add(tree);
    }

    /// For a chat whose id is new. It may have the words of any chat that is gone, so it gets all their redactions.
    fn of_chats_gone(&self, present: &HashSet<&str>) -> Vec<Change> {
        let gone = self.changes.iter().filter(|(id, _)| !present.contains(id.as_str())).flat_map(|(_, all)| all);
        gone.filter(|change| change.is_redaction() || self.changes.len() == 1).cloned().collect()
    }
}

impl Desk {
    /// Takes back what the last input brought, and reads it anew. If that gives nothing, the earlier reading stays.
    pub fn read_again(&self, options: &ReadOptions) -> Result<Option<Opened>, Error> {
        let Some(material) = lock(&self.session).last_reading().map(|it| it.material.clone()) else { return Ok(None) };
        let mut errors = Vec::new();
        let gives_chat = material.attempts(options).into_iter().any(|(inputs, reader)| {
            let (options, mut has_chat) =
                (ReadOptions { reader, labels: options.labels.clone(), ..ReadOptions::default() }, false);
            let take =
                |tree, outbox: &mut Outbox<'_, ()>| with_messages(tree).into_iter().for_each(|_| outbox.push((), 0));
            let account = Inputs::open(inputs).read_trees(&options, Wanted::EVERYTHING, false, &take, |()| {
                has_chat = true;
                ControlFlow::Break(())
            });
            errors = account.errors;
            has_chat
        });
        if !gives_chat {
            return Ok(Some(Opened { keys: Vec::new(), errors, cancelled: false }));
        }
        let (lasting, outdated) = self.lasting_and_outdated()?;
        let had_unsaved = self.summary(true)?.has_unsaved_corrections;
        let mut session = lock(&self.session);
        let keys = session.readings.pop().map(|reading| reading.keys).unwrap_or_default();
        let file = file_of_reading(session.readings.len());
        session.visits.retain(|key, _| !keys.contains(key));
        session.unsaved_changes.retain(|(key, _), _| !keys.contains(key));
        drop(session);
        lock(&self.history).forget(&keys);
        self.open.write(|library| library.write(|store| store.take_back(&file)))?;
        let opened = self.read_as_given(material, options)?;
        if !opened.keys.is_empty()
            && let Some(reading) = lock(&self.session).readings.last_mut()
        {
            reading.outdated = outdated;
        }
        self.restore(&lasting, &opened.keys)?;
        if !had_unsaved {
            lock(&self.session).unsaved_changes.retain(|(key, _), _| !opened.keys.contains(key));
        }
        Ok(Some(opened))
    }

    /// What was hidden in the chats of the last input, and the library's chats that hold a reading of it and nothing
    /// from elsewhere.
    fn lasting_and_outdated(&self) -> Result<(Lasting, Vec<Key>), Error> {
        let last = lock(&self.session).last_reading().map(|it| (it.keys.clone(), it.outdated.clone()));
        let ((keys, mut outdated), mut lasting) = (last.unwrap_or_default(), Lasting::default());
        let (open, kept) = (self.open.listed()?, self.kept.listed().unwrap_or_default());
        for key in keys.into_iter().filter(|key| open.has(*key)) {
            let own = self.load(key)?;
            let twin = lock(&self.session).twins.get(&key).copied().filter(|twin| kept.has(*twin));
            if let Some(twin) = twin {
                let stored = self.load(twin)?;
                // The input may have grown since.
                let script = |tree: &Tree| tree.clone().with_changes_made().script();
                if stored.nodes.len() <= own.nodes.len() && script(&own).starts_with(&script(&stored)) {
                    outdated.push(twin);
                }
                // Another program may have changed the library's copy.
                lasting.add(self.open.id(key), stored);
            }
            lasting.add(self.open.id(key), own);
        }
        Ok((lasting, outdated))
    }

    /// Hands on what was hidden in an outdated chat of the library since its input was read again. If a chat of the new
    /// reading was closed, the outdated ones stay, and so they get what is hidden in the new ones.
    pub(super) fn share_with_outdated(&self) -> Result<(), Error> {
        let session = lock(&self.session);
        let replacing = session.open_readings().filter(|(_, reading)| !reading.outdated.is_empty());
        let readings: Vec<_> = replacing.map(|(_, it)| (it.outdated.clone(), it.keys.clone())).collect();
        drop(session);
        for (mut outdated, keys) in readings {
            let (open, kept) = (self.open.listed()?, self.kept.listed()?);
            outdated.retain(|key| kept.has(*key));
            let still_open = Vec::from_iter(keys.iter().copied().filter(|key| open.has(*key)));
            self.restore(&self.lasting_of(&outdated)?, &still_open)?;
            if still_open.len() < keys.len() {
                self.restore(&self.lasting_of(&still_open)?, &outdated)?;
            }
        }
        Ok(())
    }

    fn lasting_of(&self, keys: &[Key]) -> Result<Lasting, Error> {
        let mut lasting = Lasting::default();
        for key in keys {
            lasting.add(self.catalog(key.shelf()).id(*key), self.load(*key)?);
        }
        Ok(lasting)
    }

    fn restore(&self, lasting: &Lasting, keys: &[Key]) -> Result<(), Error> {
        let ids: Vec<_> = keys.iter().map(|key| self.catalog(key.shelf()).id(*key)).collect();
        let inherited = lasting.of_chats_gone(&ids.iter().map(String::as_str).collect());
        for (key, id) in keys.iter().zip(&ids) {
            self.carry_over(&[*key], lasting.changes.get(id).unwrap_or(&inherited))?;
        }
        if lasting.private.is_empty() {
            return Ok(());
        }
        keys.iter()
            .try_for_each(|key| self.carry_over(&[*key], lasting.private.change_for(self.load(*key)?).as_slice()))
    }
}
