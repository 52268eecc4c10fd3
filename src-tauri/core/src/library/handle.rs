//! The handle through which a library is used, whether that is a file or only in memory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rusqlite::Connection;

use super::stamps::size_and_time;
use super::writer::Purpose;
use super::{Glance, Snapshot, Source, Store, Writer, file, migration, version_of};
use crate::database::VERSION;
use crate::input::database::Database;
use crate::locks::lock;
use crate::model::{Change, Tree};
use crate::{Error, ErrorKind, Picture};

pub(super) type SharedDatabase = Arc<Mutex<Database>>;
/// The pictures of a library in memory, by their chat's row. Their files stay in the export.
pub(super) type HeldPictures = Arc<Mutex<HashMap<i64, Vec<Picture>>>>;

/// An archive of chats. Clones are handles on the same one, and other programs may use it meanwhile.
///
/// ```
/// use chatsift_core::{Addition, Chats, Input, Library, Query};
///
/// let folder = tempfile::tempdir()?;
/// let library = Library::open(folder.path().join("library.sqlite"));
/// library.add(&Addition::of([Input::text("paste", "User: Name a kite.\nAssistant: Skylark.")]))?;
///
/// let found = Chats::from(library.clone()).search(&Query::new("kites"), 5)?;
/// library.tag("toys", &[found.hits[0].id.clone()], true)?;
/// assert!(library.get(&found.hits[0].id)?.tags.contains("toys"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Library(Arc<Storage>);

enum Storage {
    File {
        path: PathBuf,
        /// Makes this program's writers queue. SQLite would give up after some seconds, and a refresh can take longer.
        writing: Mutex<()>,
        /// A migrated copy of a file of an earlier version, with the state of the file that it was made from.
        migrated: Mutex<Option<(String, SharedDatabase)>>,
    },
    Transient {
        database: SharedDatabase,
        pictures: HeldPictures,
        purpose: Purpose,
    },
}

impl Library {
    /// `CHATSIFT_LIBRARY`, else a file in the system's data folder. `None` if the system has no such folder.
    pub fn default_path() -> Option<PathBuf> {
        let named = std::env::var_os("CHATSIFT_LIBRARY").filter(|path| !path.is_empty());
        named.map(PathBuf::from).or_else(|| Some(dirs::data_local_dir()?.join("chatsift").join("library.sqlite")))
    }

    /// The library at `path`. Its file is made when chats are first added, and reading never changes it.
    pub fn open(path: impl Into<PathBuf>) -> Self {
        Self(Arc::new(Storage::File { path: path.into(), writing: Mutex::default(), migrated: Mutex::default() }))
    }

    /// A library of which nothing reaches a disk.
    pub fn in_memory() -> Result<Self, Error> {
        let connection = Connection::open_in_memory()?;
        connection.pragma_update(None, "temp_store", "MEMORY")?;
        Self::transient(connection, Purpose::Memory)
    }

    /// One for a single search. What does not fit into memory goes to a file that has no name.
    pub(crate) fn temporary() -> Result<Self, Error> {
        Self::transient(Connection::open("")?, Purpose::Search)
    }

    fn transient(connection: Connection, purpose: Purpose) -> Result<Self, Error> {
        file::tune(&connection)?;
        // One transaction that never ends saves the work of each commit.
        connection.execute_batch("PRAGMA journal_mode = OFF; BEGIN")?;
        migration::create(&connection, false)?;
        let database = Arc::new(Mutex::new(connection.into()));
        Ok(Self(Arc::new(Storage::Transient { database, pictures: HeldPictures::default(), purpose })))
    }

    /// Its file. `None` if it is in memory.
    pub fn path(&self) -> Option<&Path> {
        if let Storage::File { path, .. } = &*self.0 { Some(path) } else { None }
    }

    /// Whether it has been made. It is an error if its path has some other file.
    pub fn exists(&self) -> Result<bool, Error> {
        self.path().map_or(Ok(true), |path| Ok(version_of(path)?.is_some()))
    }

    /// Changes whenever any program writes to its file.
    pub(crate) fn state(&self) -> String {
        self.path().map(size_and_time).unwrap_or_default()
    }

    /// All that is read through it is from one moment, unless the library is in memory.
    pub(crate) fn snapshot(&self) -> Result<Snapshot, Error> {
        let (path, migrated) = match &*self.0 {
            Storage::File { path, migrated, .. } => (path, migrated),
            Storage::Transient { database, pictures, .. } => return Ok(Snapshot::in_memory(database, pictures)),
        };
        let open = || {
            version_of(path)?.ok_or(ErrorKind::NoLibrary)?;
            let state = size_and_time(path);
            let database = Database::open(path)?;
            database.execute_batch("BEGIN")?;
            match crate::database::version(&database)? {
                VERSION => return Ok(Arc::new(Mutex::new(database))),
                later if later > VERSION => return Err(ErrorKind::LaterDatabase.into()),
                _ => {}
            }
            let mut migrated = lock(migrated);
            if let Some((_, copy)) = migrated.as_ref().filter(|(copied, _)| *copied == state) {
                return Ok(copy.clone());
            }
            Ok(migrated.insert((state, migration::migrated_copy(&database)?)).1.clone())
        };
        open().map(|database| Snapshot::of_file(database, path)).map_err(|error: Error| error.in_file(path.display()))
    }

    /// Runs `work` in one transaction, which `work` must commit. With `may_create`, a missing file is made, and is
    /// deleted again if nothing is committed.
    pub(crate) fn with_writer<T>(
        &self,
        may_create: bool,
        work: impl FnOnce(Writer) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match &*self.0 {
            Storage::File { path, writing, .. } => {
                let _writing = lock(writing);
                work(Writer::of_library(path, may_create)?)
            }
            Storage::Transient { database, pictures, purpose } => work(Writer::in_memory(database, pictures, *purpose)),
        }
    }

    /// Makes one change to a library that exists.
    pub(crate) fn write<T>(&self, change: impl FnOnce(&mut Store<'_>) -> Result<T, Error>) -> Result<T, Error> {
        self.with_writer(false, |mut writer| {
            let done = writer.run(change)?;
            writer.commit().map(|()| done)
        })
    }

    /// The chat with this id, or with an id that starts so, with its owner's changes made. Its private messages are
    /// there, and marked; [`Chats`](crate::Chats) leaves them out.
    pub fn get(&self, id: &str) -> Result<Tree, Error> {
        let snapshot = self.snapshot()?;
        Ok(snapshot.load(snapshot.row_of(id)?)?.with_changes_made())
    }

    /// A few facts about each chat, in the order in which they were added. Sub-agents' chats are among them.
    pub fn glances(&self) -> Result<Vec<Glance>, Error> {
        Ok(self.snapshot()?.glances()?.into_iter().map(|(_, glance)| glance).collect())
    }

    /// Gives chats a tag, or takes it off, and returns how many they are. If an id is unknown, nothing changes.
    pub fn tag(&self, name: &str, ids: &[String], tagged: bool) -> Result<usize, Error> {
        let change = Change::Tag { name: crate::markdown::one_line(name), tagged };
        let count = self.write(|store| {
            let rows = store.rows_of(ids)?;
            rows.iter().try_for_each(|row| store.make_change(*row, change.clone()).map(drop))?;
            Ok(rows.len())
        })?;
        // The first change also upgrades an older file, which can leave redacted words in its free space.
        self.wipe().map(|()| count)
    }

    /// Removes chats with their sub-agents, wipes their words from the file, and returns their names. A refresh does
    /// not bring them back. If an id is unknown, nothing is removed.
    pub fn remove(&self, ids: &[String]) -> Result<Vec<String>, Error> {
        let names = self.write(|store| store.remove(ids))?;
        self.wipe().map(|()| names)
    }

    /// Rewrites the file if words that were removed or redacted may still stand in its free space.
    pub fn wipe(&self) -> Result<(), Error> {
        let Storage::File { path, writing, .. } = &*self.0 else { return Ok(()) };
        let _writing = lock(writing);
        file::wipe(path)
    }

    /// What a refresh reads.
    pub fn sources(&self) -> Result<Vec<Source>, Error> {
        self.snapshot()?.read(super::sources::all)
    }

    /// Stops refreshing the sources with these paths, where `None` stands for the agents' folders. Their chats stay. If
    /// one is no source, nothing changes.
    pub fn forget(&self, paths: &[Option<PathBuf>]) -> Result<(), Error> {
        self.write(|store| paths.iter().try_for_each(|path| store.forget(path.as_deref())))
    }
}
