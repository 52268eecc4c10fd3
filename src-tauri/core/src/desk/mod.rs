//! What a window works on: the chats that are open, which are a library in memory, and those that are kept in the
//! library's file. It knows no toolkit.
#![allow(missing_docs, reason = "only Chatsift's own window uses it, and comments say what a name does not")]

mod bookmarks;
mod catalog;
mod changing;
mod charts;
mod correction;
#[cfg(test)]
mod correction_tests;
mod exposure;
mod history;
mod keeping;
mod listing;
mod loading;
mod opening;
mod passages;
mod picking;
mod preview;
mod rereading;
mod shown;
#[cfg(test)]
mod tests;
mod work;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use bookmarks::Bookmark;
use catalog::Catalog;
pub use catalog::{Key, Shelf};
pub use charts::{Charts, Period, Share};
pub use correction::Correction;
pub use exposure::Exposure;
use history::History;
pub use history::{Action, Deed};
pub use listing::{Facets, List, ListQuery, Month, Row, Sort};
use loading::Visit;
use opening::Reading;
pub use opening::{Material, Opened};
pub use passages::Passage;
pub use picking::Scope;
pub use preview::{Fork, ShownTurn, Spot, Step, Stretch};
use serde::Serialize;
pub use shown::{Hits, Piece, Secret, Shown};
pub use work::{Call, SubAgent};

use crate::locks::lock;
use crate::{Error, Library, Notices, Reader, paths};

/// Each part has a lock of its own, so that the list can be read while a drop or a refresh goes on.
pub struct Desk {
    open: Catalog,
    kept: Catalog,
    session: Mutex<Session>,
    /// Its lock is held for the whole of an action, so that two never cross.
    history: Mutex<History>,
    /// The page asks for one chat again and again as it scrolls.
    last_shown: Mutex<Option<Arc<Shown>>>,
}

/// What lasts until the window closes, besides the chats.
#[derive(Default)]
struct Session {
    /// The inputs that were opened, oldest first.
    readings: Vec<Reading>,
    /// For each open chat that the library has a copy of: that copy. Both get every change.
    twins: HashMap<Key, Key>,
    /// The open chats that went into the library as they are now.
    kept_keys: BTreeSet<Key>,
    /// The text of each paste, which may be the only copy.
    pastes: HashMap<Key, Arc<str>>,
    saved_pastes: BTreeSet<Key>,
    /// The open chats that have changes which are neither saved nor kept, with the id of each change.
    unsaved_changes: BTreeMap<(Key, i64), Needs>,
    visits: HashMap<Key, Visit>,
    /// Counts the changes of `visits`.
    revision: u64,
}

/// What must happen for a change not to be lost when the window closes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    AnySave,
    /// No saved file has a star, a tag or a bookmark.
    Library,
}

impl Session {
    /// Whether the library has all of an open chat. A paste may have more than its twin, unless that was kept from it.
    fn is_kept(&self, key: Key, kept: &catalog::Listed) -> bool {
        self.kept_keys.contains(&key) && self.twins.get(&key).is_some_and(|twin| kept.has(*twin))
    }

    fn open_readings(&self) -> impl Iterator<Item = (usize, &Reading)> {
        self.readings.iter().enumerate().filter(|(_, reading)| !reading.is_closed)
    }

    /// The last input, unless it was closed. Only that can be read another way.
    fn last_reading(&self) -> Option<&Reading> {
        self.readings.last().filter(|reading| !reading.is_closed)
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Failure {
    Fault {
        fault: Error,
    },
    /// The conversation or message was removed or changed in the meantime.
    Gone,
    /// The correction cannot be made there.
    Refused,
    /// The clipboard, the browser or the file manager did not answer.
    System {
        detail: String,
    },
}

impl Failure {
    pub fn system(error: impl ToString) -> Self {
        Self::System { detail: error.to_string() }
    }
}

impl From<Error> for Failure {
    fn from(fault: Error) -> Self {
        Self::Fault { fault }
    }
}

/// The account of all that is open.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub open: usize,
    pub kept: usize,
    /// Whether every input that is open went into the library.
    pub is_all_kept: bool,
    /// The number and the name of each input that is open.
    pub inputs: Vec<(usize, String)>,
    /// What the last input was taken for. Empty if that was closed.
    pub readers: Vec<&'static Reader>,
    pub notices: Notices,
    pub errors: Vec<Error>,
    pub has_unsaved_corrections: bool,
    pub has_unsaved_pastes: bool,
}

impl Desk {
    /// `library` is `None` if the system has no folder for one.
    pub fn new(library: Option<Library>) -> Result<Self, Error> {
        let (open, kept) = (Catalog::new(Shelf::Open, Some(Library::in_memory()?)), Catalog::new(Shelf::Kept, library));
        Ok(Self { open, kept, session: Mutex::default(), history: Mutex::default(), last_shown: Mutex::default() })
    }

    fn catalog(&self, shelf: Shelf) -> &Catalog {
        if shelf == Shelf::Open { &self.open } else { &self.kept }
    }

    /// Closes every open chat, for good.
    pub fn clear(&self) -> Result<(), Error> {
        lock(&self.history).forget_open_chats();
        self.open.replace(Library::in_memory()?);
        let mut session = lock(&self.session);
        let visits = session.visits.drain().filter(|(key, _)| key.shelf() == Shelf::Kept).collect();
        *session = Session { visits, revision: session.revision + 1, ..Session::default() };
        *lock(&self.last_shown) = None;
        Ok(())
    }

    /// Takes what was removed or redacted out of the library's file. Call it before the program ends.
    pub fn close(&self) -> Result<(), Error> {
        match self.kept.library() {
            Ok(library) if library.exists()? => library.wipe(),
            _ => Ok(()),
        }
    }

    /// The canonical paths of the files that no save may replace.
    pub fn input_paths(&self) -> Vec<PathBuf> {
        let library = self.kept.library().ok().and_then(|library| paths::canonical(library.path()?).ok());
        lock(&self.session).readings.iter().flat_map(|reading| reading.paths.clone()).chain(library).collect()
    }

    /// A library that cannot be read counts as empty here. Listing it says why.
    pub fn summary(&self, with_sub_agents: bool) -> Result<Summary, Error> {
        let (open, kept) = (self.open.listed()?, self.kept.listed().unwrap_or_default());
        let session = lock(&self.session);
        let mut notices = Notices::default();
        session.open_readings().for_each(|(_, reading)| notices.merge(&reading.account.file_notices));
        open.chats(with_sub_agents).for_each(|(_, glance)| notices.merge(&glance.notices));
        let shown = open.chats(with_sub_agents).count();
        notices.add(crate::NoticeKind::SubAgents, open.chats(true).count() - shown);

        let would_be_lost = |key: &Key| open.has(*key) && !session.twins.get(key).is_some_and(|twin| kept.has(*twin));
        let is_only_copy =
            |key: &Key| open.has(*key) && !session.saved_pastes.contains(key) && !session.is_kept(*key, &kept);
        Ok(Summary {
            open: shown,
            kept: kept.chats(with_sub_agents).count(),
            is_all_kept: session.open_readings().all(|(_, reading)| reading.is_kept),
            inputs: session.open_readings().map(|(number, reading)| (number, reading.material.name())).collect(),
            readers: session.last_reading().map(|reading| reading.account.readers.clone()).unwrap_or_default(),
            notices,
            errors: session.open_readings().flat_map(|(_, reading)| &reading.account.errors).cloned().collect(),
            has_unsaved_corrections: session.unsaved_changes.keys().any(|(key, _)| would_be_lost(key)),
            has_unsaved_pastes: session.pastes.keys().any(is_only_copy),
        })
    }
}
