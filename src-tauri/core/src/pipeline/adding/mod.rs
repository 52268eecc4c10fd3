//! Adds inputs to a library, and refreshes those that it remembers.

mod run;

use std::collections::HashMap;
use std::path::PathBuf;

use crate::library::{Library, Outcome, Source, Writer};
use crate::{Account, Error, ErrorKind, Filter, Input, Labels, NoticeKind, Progress, Reader};

/// What to add, and how. The default is a refresh of the remembered sources.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Addition {
    /// Files and folders among them become sources.
    pub inputs: Vec<Input>,
    /// Also the folders in which the coding agents on this computer keep their chats, now and at each refresh.
    pub agents: bool,
    /// The format to take the inputs for, instead of recognising it. A source remembers it.
    pub reader: Option<&'static Reader>,
    /// How the lines of a text begin that start a turn. A source remembers them.
    pub labels: Labels,
    /// Which chats. A source remembers it.
    pub filter: Filter,
    /// Reads unchanged files too, and takes back chats that were removed.
    pub force: bool,
    /// Shows how far adding is, and can stop it.
    pub progress: Progress,
    /// Limits a refresh to the sources that are, hold or lie in one of these paths.
    pub(crate) near: Option<Vec<PathBuf>>,
}

impl Addition {
    /// All chats of these inputs.
    pub fn of(inputs: impl IntoIterator<Item = Input>) -> Self {
        Self { inputs: inputs.into_iter().collect(), ..Self::default() }
    }

    /// The files and folders of a source that a refresh reads.
    pub(crate) fn places_of(&self, source: &Source) -> Vec<PathBuf> {
        let mut places = source.path.clone().map_or_else(Library::agents_folders, |path| vec![path]);
        if let Some(near) = &self.near {
            places.retain(|place| near.iter().any(|path| path.starts_with(place) || place.starts_with(path)));
        }
        places
    }

    fn is_refresh(&self) -> bool {
        self.inputs.is_empty() && !self.agents
    }
}

/// What adding did. A sub-agent counts with its session.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Added {
    /// How many chats the library did not have.
    pub new: usize,
    /// How many changed.
    pub updated: usize,
    /// How many it had in full.
    pub unchanged: usize,
    /// What was left out, and what could not be read.
    pub account: Account,
}

/// What has become of each chat, by its row. If several copies of it are stored, the greatest outcome counts.
#[derive(Default)]
pub(crate) struct Tally {
    outcomes: HashMap<i64, Outcome>,
    pub account: Account,
}

impl Tally {
    pub fn count(&mut self, outcome: Outcome) {
        match outcome.row() {
            Some(row) => {
                _ = self.outcomes.entry(row).and_modify(|known| *known = outcome.max(*known)).or_insert(outcome)
            }
            None => self.account.file_notices.add(NoticeKind::RemovedChats, 1),
        }
    }

    pub fn finish(mut self, writer: &mut Writer) -> Result<Added, Error> {
        for (sub_agent, session) in writer.run(|store| store.sessions())? {
            if let Some(Outcome::New(_) | Outcome::Updated(_)) = self.outcomes.remove(&sub_agent) {
                self.count(Outcome::Updated(session));
            }
        }
        let mut added = Added { account: self.account, ..Added::default() };
        for outcome in self.outcomes.into_values() {
            match outcome {
                Outcome::New(_) => added.new += 1,
                Outcome::Updated(_) => added.updated += 1,
                Outcome::Unchanged(_) | Outcome::Removed => added.unchanged += 1,
            }
        }
        Ok(added)
    }
}

impl Library {
    /// The files and folders in which the coding agents on this computer keep their chats.
    pub fn agents_folders() -> Vec<PathBuf> {
        crate::readers::usual_folders()
    }

    /// Adds chats with every branch, tool call and sub-agent. It is one transaction: if it fails or is cancelled, the
    /// library stays as it was.
    pub fn add(&self, addition: &Addition) -> Result<Added, Error> {
        let mut added = self.with_writer(!addition.is_refresh(), |mut writer| {
            let tally = run::run(self, &mut writer, addition)?;
            // Even a refresh that finds no source has upgraded the file.
            let has_failed = !addition.is_refresh() && tally.outcomes.is_empty() && !tally.account.errors.is_empty();
            let added = tally.finish(&mut writer)?;
            if addition.progress.is_cancelled() {
                return Err(ErrorKind::Cancelled.into());
            }
            if has_failed { Ok(added) } else { writer.commit().map(|()| added) }
        })?;
        added.account.errors.extend(self.wipe().err());
        Ok(added)
    }
}
