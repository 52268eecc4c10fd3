//! A library that is open for reading, which never changes its file.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rusqlite::Connection;
use rusqlite::types::Value;
use tempfile::TempDir;

use super::file::require_library;
use super::sources::{self, Source};
use super::{Scope, version_of};
use crate::input::database::open_read_only;
use crate::model::Tree;
use crate::readers::own::database::{self, Pictures, VERSION};
use crate::{Error, ErrorKind};

/// A database of the current version, open for reading.
pub struct Library {
    connection: Mutex<Connection>,
    pub(crate) path: PathBuf,
    /// Holds a database that was made for this reader alone.
    pub(crate) scratch: Option<TempDir>,
}

impl Library {
    /// `CHATSIFT_LIBRARY`, else a file in the system's data folder. `None` if the system has no such folder.
    pub fn default_path() -> Option<PathBuf> {
        let named = std::env::var_os("CHATSIFT_LIBRARY").filter(|path| !path.is_empty());
        named.map(PathBuf::from).or_else(|| Some(dirs::data_local_dir()?.join("chatsift").join("library.sqlite")))
    }

    /// `None` for a database of an earlier version, which is read like any other input.
    pub(crate) fn open(path: &Path) -> Result<Option<Self>, Error> {
        require_library(path)?;
        Self::connect(path)
    }

    /// The same, but also `None` if there is no library yet.
    pub(crate) fn open_if_any(path: &Path) -> Result<Option<Self>, Error> {
        version_of(path)?.map_or(Ok(None), |_| Self::connect(path))
    }

    fn connect(path: &Path) -> Result<Option<Self>, Error> {
        let open = || {
            let connection = open_read_only(path)?;
            // All that this reader sees is from one moment.
            connection.execute_batch("BEGIN")?;
            match database::version(&connection)? {
                VERSION => Ok(Some(Self { connection: connection.into(), path: path.to_owned(), scratch: None })),
                later if later > VERSION => Err(ErrorKind::LaterDatabase.into()),
                _ => Ok(None),
            }
        };
        open().map_err(|error: Error| error.in_file(path.display()))
    }

    /// The files and folders that a refresh of the library at `path` reads.
    pub fn sources(path: &Path) -> Result<Vec<Source>, Error> {
        let Some(library) = Self::open(path)? else { return Ok(Vec::new()) };
        sources::all(&library.connection()).map_err(|error| library.blame(error))
    }

    pub(super) fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn blame(&self, error: impl Into<Error>) -> Error {
        error.into().in_file(self.path.display())
    }

    /// The rows of the conversations in scope, in the order in which they were added, or the last changed first.
    pub(crate) fn rows(&self, scope: &Scope<'_>, latest_first: bool) -> Result<Vec<i64>, Error> {
        let (condition, values) = scope.condition();
        let order = if latest_first { "updated_at DESC, id DESC" } else { "id" };
        self.ids(
            &format!(
                "SELECT id FROM trees JOIN conversations ON id = conversation_id WHERE {condition} ORDER BY {order}"
            ),
            values,
        )
    }

    pub(super) fn ids(&self, sql: &str, values: Vec<Value>) -> Result<Vec<i64>, Error> {
        let read = || {
            self.connection()
                .prepare(sql)?
                .query_map(rusqlite::params_from_iter(values), |row| row.get(0))?
                .collect::<Result<_, _>>()
        };
        read().map_err(|error: rusqlite::Error| self.blame(error))
    }

    pub(crate) fn count(&self) -> Result<usize, Error> {
        Ok(self.ids("SELECT count(*) FROM trees", Vec::new())?.first().map_or(0, |count| *count as usize))
    }

    pub(crate) fn load(&self, row: i64) -> Result<Tree, Error> {
        database::load(&self.connection(), row, Pictures::Stored(&self.path)).map_err(|error| self.blame(error))
    }
}
