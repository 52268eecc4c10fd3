//! Opens a database of ours for one transaction, and refuses any other file untouched.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rusqlite::{Connection, ErrorCode};
use tempfile::NamedTempFile;

use super::migration;
use crate::files::{self, failed};
use crate::input::database::{open_immutable, wait_for_locks_and_check_pages};
use crate::readers::own::database::{APPLICATION_ID, VERSION};
use crate::{Error, ErrorKind, paths};

/// The version that the header of the database at `path` states, or `None` if there is no such file yet.
///
/// It is opened as immutable, since SQLite would otherwise replay the journal of a file that is not ours. We cannot
/// read the header ourselves: closing our own handle would release the locks of this program's other connections.
pub(crate) fn version_of(path: &Path) -> Result<Option<u32>, Error> {
    let read_header = || {
        let connection = open_immutable(path)?;
        // While another program writes, the header may count pages that the file does not have yet.
        connection.pragma_update(None, "writable_schema", true)?;
        let number = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
        Ok::<_, rusqlite::Error>((number("application_id")?, number("user_version")?))
    };
    let version = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::reading(error)),
        Ok(file) if !file.is_file() => Err(ErrorKind::ForeignDatabase.into()),
        Ok(file) if file.len() == 0 => Ok(None),
        Ok(_) => match read_header() {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => {
                Err(ErrorKind::ForeignDatabase.into())
            }
            Err(error) => Err(error.into()),
            Ok((application, _)) if application != i64::from(APPLICATION_ID) => Err(ErrorKind::ForeignDatabase.into()),
            Ok((_, version)) => {
                let known = u32::try_from(version).ok().filter(|version| *version <= VERSION);
                known.map(Some).ok_or(ErrorKind::LaterDatabase.into())
            }
        },
    };
    version.map_err(|error: Error| error.in_file(path.display()))
}

/// It is an error if there is no library at `path`.
pub(super) fn require_library(path: &Path) -> Result<(), Error> {
    version_of(path)?.map(drop).ok_or_else(|| Error::from(ErrorKind::NoLibrary).in_file(path.display()))
}

/// How a database is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// An output: one plain file that can be passed on.
    Output,
    /// The library: only its owner can read it, and others read while one writes.
    Library,
    /// Made for one search, and deleted after it.
    Scratch,
}

/// One open transaction. Dropped without a commit, it changes nothing.
pub(crate) struct Writer {
    pub(super) connection: Connection,
    /// A new database gets its name only when it is complete.
    new: Option<NamedTempFile>,
    pub(super) path: PathBuf,
    pub(super) access: Access,
}

impl Writer {
    /// A database of version 1 is migrated within the transaction.
    pub fn open(path: &Path, access: Access) -> Result<Self, Error> {
        let create =
            || if access == Access::Output { files::temporary_beside(path) } else { files::private_beside(path) };
        let new = version_of(path)?.is_none().then(create).transpose().map_err(failed(path))?;
        Self::connect(path, new, access)
    }

    /// Opens a library that exists already.
    pub fn of_library(path: &Path) -> Result<Self, Error> {
        require_library(path)?;
        Self::connect(path, None, Access::Library)
    }

    fn connect(path: &Path, new: Option<NamedTempFile>, access: Access) -> Result<Self, Error> {
        let file = paths::full(new.as_ref().map_or(path, NamedTempFile::path));
        let connection = Connection::open(file).map_err(failed(path))?;
        let writer = Self { connection, new, path: path.to_owned(), access };
        writer.begin().map_err(|error| writer.blame(error))?;
        Ok(writer)
    }

    fn begin(&self) -> Result<(), Error> {
        wait_for_locks_and_check_pages(&self.connection)?;
        self.connection.set_prepared_statement_cache_capacity(32);
        let journal = if self.new.is_some() { "PRAGMA journal_mode = MEMORY;" } else { "" };
        // With a lesser lock, a viewer's open query would make each later write wait anew.
        self.connection.execute_batch(&format!(
            "{journal} PRAGMA foreign_keys = OFF; PRAGMA cache_size = -16000; BEGIN EXCLUSIVE;"
        ))?;
        migration::to_current(self)
    }

    /// Names the file in an error.
    pub fn blame(&self, error: impl Into<Error>) -> Error {
        error.into().in_file(self.path.display())
    }

    pub fn commit(self) -> Result<(), Error> {
        self.connection.execute_batch("COMMIT").map_err(|error| self.blame(error))?;
        if self.access == Access::Library {
            // The switch changes the file at once, so it waits for a write that succeeded. If a viewer's open query
            // is in its way, the next write tries again.
            let _ = self.connection.execute_batch("PRAGMA busy_timeout = 0; PRAGMA journal_mode = WAL");
        }
        let Some(new) = self.new else { return Ok(()) };
        drop(self.connection);
        // An empty file stands for a new database, as it does to SQLite.
        if fs::metadata(&self.path).is_ok_and(|existing| existing.len() == 0) {
            fs::remove_file(&self.path).map_err(failed(&self.path))?;
        }
        if files::name_if_free(new, &self.path)? {
            return Ok(());
        }
        let error = Error::from(ErrorKind::DatabaseInUse).because("it made the file meanwhile, and nothing was added");
        Err(error.in_file(self.path.display()))
    }
}
