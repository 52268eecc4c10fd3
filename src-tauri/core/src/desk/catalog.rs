//! One of the window's two libraries, with its list in memory and a number for each chat.

use std::collections::HashMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use crate::library::{Ranked, Snapshot};
use crate::locks::lock;
use crate::{Error, ErrorKind, Glance, Library, Query, Sought, Timestamp};

/// Stands for a chat's id, so it can never come to mean another chat. It is negative for a chat that is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Key(i32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Shelf {
    #[default]
    Open,
    Kept,
}

impl Key {
    pub fn shelf(self) -> Shelf {
        if self.0 < 0 { Shelf::Kept } else { Shelf::Open }
    }
}

pub(super) struct Catalog {
    shelf: Shelf,
    library: Mutex<Option<Library>>,
    ids: Mutex<(HashMap<String, Key>, HashMap<Key, String>)>,
    own_writes: AtomicU64,
    listed: Mutex<Option<(State, Arc<Listed>)>>,
    searched: Mutex<Option<(State, String, Arc<Searched>)>>,
}

/// Changes whenever a library does, whichever program wrote to it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct State(u64, pub String);

/// The chats of a library at one moment.
#[derive(Default)]
pub(super) struct Listed {
    /// In the order in which they were added.
    keys: Vec<Key>,
    glances: HashMap<Key, Glance>,
    /// For each sub-agent whose session is there: that session.
    sessions: HashMap<Key, Key>,
    /// For each kept chat without a date, such as a paste.
    pub kept_at: HashMap<Key, Timestamp>,
}

/// What a search found.
#[derive(Default)]
pub(super) struct Searched {
    pub sought: Sought,
    /// Best first.
    pub keys: Vec<Key>,
    pub ranks: HashMap<Key, Ranked>,
}

impl Listed {
    pub fn chats(&self, with_sub_agents: bool) -> impl DoubleEndedIterator<Item = (Key, &Glance)> {
        let keys = self.keys.iter().filter(move |key| with_sub_agents || !self.sessions.contains_key(key));
        keys.map(|key| (*key, &self.glances[key]))
    }

    pub fn glance(&self, key: Key) -> Option<&Glance> {
        self.glances.get(&key)
    }

    pub fn has(&self, key: Key) -> bool {
        self.glances.contains_key(&key)
    }

    /// In the order in which they were added.
    pub fn sub_agents(&self, session: Key) -> impl Iterator<Item = (Key, &Glance)> {
        self.chats(true).filter(move |(key, _)| self.sessions.get(key) == Some(&session))
    }

    /// The session that a sub-agent belongs to, or else the chat itself.
    pub fn session(&self, key: Key) -> Key {
        self.sessions.get(&key).copied().unwrap_or(key)
    }
}

impl Catalog {
    pub fn new(shelf: Shelf, library: Option<Library>) -> Self {
        let (ids, own_writes, listed, searched) = Default::default();
        Self { shelf, library: Mutex::new(library), ids, own_writes, listed, searched }
    }

    pub fn library(&self) -> Result<Library, Error> {
        lock(&self.library).clone().ok_or(ErrorKind::NoLibrary.into())
    }

    pub fn replace(&self, library: Library) {
        *lock(&self.library) = Some(library);
        (*lock(&self.listed), *lock(&self.searched)) = (None, None);
        self.note_write();
    }

    /// `None` until the library is made.
    pub fn snapshot(&self) -> Result<Option<Snapshot>, Error> {
        match self.library().and_then(|library| library.snapshot()) {
            Err(error) if error.kind == ErrorKind::NoLibrary => Ok(None),
            snapshot => snapshot.map(Some),
        }
    }

    pub fn write<T>(&self, write: impl FnOnce(&Library) -> Result<T, Error>) -> Result<T, Error> {
        let written = write(&self.library()?);
        self.note_write();
        written
    }

    /// A file's time is too coarse to tell two quick writes apart, and a library in memory has none.
    pub fn note_write(&self) {
        self.own_writes.fetch_add(1, SeqCst);
    }

    pub fn state(&self) -> State {
        State(self.own_writes.load(SeqCst), self.library().map(|library| library.state()).unwrap_or_default())
    }

    pub fn key(&self, id: &str) -> Key {
        let (keys, ids) = &mut *lock(&self.ids);
        if let Some(key) = keys.get(id) {
            return *key;
        }
        let number = keys.len() as i32 + 1;
        let key = Key(if self.shelf == Shelf::Open { number } else { -number });
        keys.insert(id.to_owned(), key);
        ids.insert(key, id.to_owned());
        key
    }

    pub fn id(&self, key: Key) -> String {
        lock(&self.ids).1.get(&key).cloned().unwrap_or_default()
    }

    pub fn listed(&self) -> Result<Arc<Listed>, Error> {
        let (mut last, state) = (lock(&self.listed), self.state());
        if let Some((_, listed)) = last.as_ref().filter(|(of, _)| *of == state) {
            return Ok(listed.clone());
        }
        let mut listed = Listed::default();
        if let Some(snapshot) = self.snapshot()? {
            let mut keys = HashMap::new();
            for (row, glance) in snapshot.glances()? {
                let key = *keys.entry(row).or_insert(self.key(&glance.id));
                listed.keys.push(key);
                listed.glances.insert(key, glance);
            }
            let of_rows = |(row, session)| Some((*keys.get(&row)?, *keys.get(&session)?));
            listed.sessions = snapshot.sessions()?.into_iter().filter_map(of_rows).collect();
            // A session is counted and filtered with its sub-agents.
            for (key, session) in &listed.sessions {
                let models = listed.glances[key].models.clone();
                listed.glances.entry(*session).and_modify(|glance| glance.models.extend(models));
            }
            if self.shelf == Shelf::Kept {
                let times = snapshot.times_of_undated()?.into_iter();
                listed.kept_at = times.filter_map(|(row, time)| Some((*keys.get(&row)?, time))).collect();
            }
        }
        Ok(last.insert((state, Arc::new(listed))).1.clone())
    }

    /// The owner finds private messages too. A session is found by the words of its sub-agents.
    pub fn search(&self, typed: &str) -> Result<Arc<Searched>, Error> {
        let query = Query::as_typed(typed);
        if query.is_empty() {
            return Ok(Arc::default());
        }
        let (mut last, state) = (lock(&self.searched), self.state());
        if let Some((.., searched)) = last.as_ref().filter(|(of, words, _)| *of == state && words == typed) {
            return Ok(searched.clone());
        }
        let mut searched = Searched::default();
        if let Some(snapshot) = self.snapshot()? {
            self.library()?.index_new_chats()?;
            searched.sought = snapshot.sought(&query)?;
            let ids = snapshot.ids()?;
            for ranked in snapshot.rank(&mut searched.sought, true, false)? {
                let Some(key) = ids.get(&ranked.row).map(|id| self.key(id)) else { continue };
                searched.keys.push(key);
                searched.ranks.insert(key, ranked);
            }
        }
        Ok(last.insert((state, typed.to_owned(), Arc::new(searched))).2.clone())
    }
}
