//! One transaction on a database of ours.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rusqlite::Connection;
use tempfile::NamedTempFile;

use super::handle::{HeldPictures, SharedDatabase};
use super::{Guarded, Layout, file, migration, search, version_of};
use crate::files::{self, failed};
use crate::locks::lock;
use crate::{Error, ErrorKind, Timestamp};

/// What a database is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// One plain file that can be passed on. Its pictures are beside it.
    Output,
    /// Only its owner can read it, and others read while one writes. It holds its pictures.
    Library,
    /// The chats that a window has open. They are indexed only when that is asked for, so that they show at once.
    Memory,
    /// A single search.
    Search,
}

/// Dropped without a commit, it changes nothing in a file.
pub(crate) struct Writer {
    database: SharedDatabase,
    state: State,
    /// A new output gets its name only when it is complete.
    new_output: Option<NamedTempFile>,
    /// Declared after `database`, since the connection must close before the file is deleted.
    new_library: Option<UnusedFile>,
}

/// What lasts from one step of a transaction to the next.
pub(super) struct State {
    pub purpose: Purpose,
    pub path: PathBuf,
    /// Whether the database has `messages` and `segments`.
    pub has_flat_rows: bool,
    pub held_pictures: Option<HeldPictures>,
    pub exported_at: Timestamp,
    /// Indexed words that the vocabulary may lack.
    pub new_words: foldhash::HashSet<Box<str>>,
    /// The chats that each [file](crate::Tree::container) has given so far.
    pub chats_by_origin: HashMap<String, HashSet<i64>>,
    /// The [digests](super::SourceFile::digest) of the files that the sources have now. Listing them is seldom needed.
    pub files_in_sources: OnceCell<HashSet<String>>,
    /// As they were when the first chat without an id came.
    pub guarded: Option<Guarded>,
}

/// The database, for one step.
pub(crate) struct Store<'a> {
    pub(super) database: &'a Connection,
    pub(super) state: &'a mut State,
}

/// A library that was made for a transaction, and is deleted again unless that is committed.
struct UnusedFile(Option<PathBuf>);

impl Drop for UnusedFile {
    fn drop(&mut self) {
        // An empty library that stays does no harm.
        let _ = self.0.take().map(fs::remove_file);
    }
}

impl State {
    pub fn new(purpose: Purpose, path: &Path) -> Self {
        let (new_words, chats_by_origin, files_in_sources, guarded) = Default::default();
        let (path, exported_at) = (path.to_owned(), chrono::Utc::now());
        Self {
            purpose,
            path,
            has_flat_rows: false,
            held_pictures: None,
            exported_at,
            new_words,
            chats_by_origin,
            files_in_sources,
            guarded,
        }
    }

    pub fn layout(&self) -> Layout {
        Layout { has_flat_rows: self.has_flat_rows, is_indexed: self.purpose != Purpose::Memory, ..Layout::default() }
    }
}

impl Writer {
    /// Opens or makes a database from `convert`. If the file is a library, it stays one, and is never emptied.
    pub fn of_output(path: &Path, is_emptied: bool, exported_at: Timestamp) -> Result<Self, Error> {
        let is_new = version_of(path)?.is_none();
        let new_output = is_new.then(|| files::temporary_beside(path)).transpose().map_err(failed(path))?;
        let mut writer = Self::begin(path, new_output, Purpose::Output)?;
        writer.state.exported_at = exported_at;
        if !writer.state.has_flat_rows {
            writer.state.purpose = Purpose::Library;
        } else if is_emptied && !is_new {
            writer.run(|store| store.discard_all())?;
        }
        Ok(writer)
    }

    /// A new library is named while it is still empty. A killed run would otherwise leave chats in a hidden file.
    pub(super) fn of_library(path: &Path, may_create: bool) -> Result<Self, Error> {
        let mut is_new = false;
        if version_of(path)?.is_none() {
            if !may_create {
                return Err(Error::from(ErrorKind::NoLibrary).in_file(path.display()));
            }
            let empty = files::private_beside(path).map_err(failed(path))?;
            is_new = Self::begin(path, Some(empty), Purpose::Library)?.finish()?;
        }
        let mut writer = Self::begin(path, None, Purpose::Library)?;
        // Another program may have been quicker to fill it.
        let is_empty = |store: &mut Store<'_>| Ok(!store.database.prepare("SELECT 1 FROM trees")?.exists([])?);
        if is_new && writer.run(is_empty)? {
            writer.new_library = Some(UnusedFile(Some(path.to_owned())));
        }
        Ok(writer)
    }

    pub(super) fn in_memory(database: &SharedDatabase, pictures: &HeldPictures, purpose: Purpose) -> Self {
        let state = State { held_pictures: Some(pictures.clone()), ..State::new(purpose, Path::new("")) };
        Self { database: database.clone(), state, new_output: None, new_library: None }
    }

    /// A database of an earlier version is migrated within the transaction.
    fn begin(path: &Path, new_output: Option<NamedTempFile>, purpose: Purpose) -> Result<Self, Error> {
        let open = || {
            let connection = file::connect(new_output.as_ref().map_or(path, NamedTempFile::path))?;
            if new_output.is_some() {
                connection.execute_batch("PRAGMA journal_mode = MEMORY")?;
            }
            // With a lesser lock, a viewer's open query would make each later write wait anew.
            connection.execute_batch("BEGIN EXCLUSIVE")?;
            Ok(Arc::new(Mutex::new(connection.into())))
        };
        let database = open().map_err(|error: Error| error.in_file(path.display()))?;
        let mut writer = Self { database, state: State::new(purpose, path), new_output, new_library: None };
        writer.run(migration::to_current)?;
        Ok(writer)
    }

    /// What a worker should prepare for a chat that is probably new.
    pub fn layout(&self) -> Layout {
        self.state.layout()
    }

    pub fn run<T>(&mut self, step: impl FnOnce(&mut Store<'_>) -> Result<T, Error>) -> Result<T, Error> {
        let database = lock(&self.database);
        let done = step(&mut Store { database: &database, state: &mut self.state });
        done.map_err(|error| error.in_file(self.state.path.display()))
    }

    pub fn commit(self) -> Result<(), Error> {
        let (path, is_output) = (self.state.path.clone(), self.state.purpose == Purpose::Output);
        if !self.finish()? {
            let error =
                Error::from(ErrorKind::DatabaseInUse).because("it made the file meanwhile, and nothing was added");
            return Err(error.in_file(path.display()));
        }
        if is_output { file::wipe(&path) } else { Ok(()) }
    }

    /// False if the database is new and its name was taken meanwhile.
    fn finish(mut self) -> Result<bool, Error> {
        self.run(search::store_new_words)?;
        if self.state.held_pictures.is_some() {
            return Ok(true);
        }
        self.run(|store| Ok(store.database.execute_batch("COMMIT")?))?;
        if let Some(unused) = &mut self.new_library {
            unused.0 = None;
        }
        let Self { database, state: State { path, purpose, .. }, new_output, .. } = self;
        let Some(new) = new_output else {
            if purpose == Purpose::Library {
                // The switch changes the file at once, so it waits for a write that succeeded. If a viewer's open query
                // is in its way, the next write tries again.
                let _ = lock(&database).execute_batch("PRAGMA busy_timeout = 0; PRAGMA journal_mode = WAL");
            }
            return Ok(true);
        };
        drop(database);
        // An empty file stands for a new database, as it does to SQLite.
        if fs::metadata(&path).is_ok_and(|existing| existing.len() == 0) {
            fs::remove_file(&path).map_err(failed(&path))?;
        }
        files::name_if_free(new, &path)
    }
}

impl Store<'_> {
    pub fn layout(&self) -> Layout {
        self.state.layout()
    }

    /// Runs a statement that is used again and again.
    pub(super) fn execute(&self, sql: &str, values: impl rusqlite::Params) -> Result<usize, Error> {
        Ok(self.database.prepare_cached(sql)?.execute(values)?)
    }

    /// The rows that such a statement gives, each as a tuple.
    pub(super) fn select<T>(&self, sql: &str, values: impl rusqlite::Params) -> Result<Vec<T>, Error>
    where
        T: for<'a> TryFrom<&'a rusqlite::Row<'a>, Error = rusqlite::Error>,
    {
        select(self.database, sql, values)
    }
}

pub(super) fn select<T>(database: &Connection, sql: &str, values: impl rusqlite::Params) -> Result<Vec<T>, Error>
where
    T: for<'a> TryFrom<&'a rusqlite::Row<'a>, Error = rusqlite::Error>,
{
    Ok(database.prepare_cached(sql)?.query_map(values, |row| T::try_from(row))?.collect::<Result<_, _>>()?)
}
