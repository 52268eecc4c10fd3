//! SQLite files, ours or other programs', opened so that reading never changes them.

use std::fs::File;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, ErrorCode, OpenFlags};
use tempfile::TempDir;

use super::{ChatFile, StoredFile};
use crate::{Error, ErrorKind, paths};

/// What every SQLite file starts with.
pub(crate) const SIGNATURE: &[u8] = b"SQLite format 3\0";

/// The header's length, and two places in it.
const HEADER_BYTES: u64 = 100;
const WRITE_VERSION: usize = 18;
const APPLICATION_ID: Range<usize> = 68..72;

/// With this write version, the newest rows may stand in a write-ahead log beside the database.
const USES_LOG: u8 = 2;
const LOG_SUFFIX: &str = "-wal";

/// How long to wait while another program writes.
const PATIENCE: Duration = Duration::from_secs(5);

/// A read-only connection.
pub(crate) struct Database {
    connection: Connection,
    /// SQLite reads only files, so a database from an archive or a pipe is copied to one.
    _copy: Option<TempDir>,
}

impl Deref for Database {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

impl ChatFile {
    pub fn database(&self) -> Result<Database, Error> {
        if let Some(path) = self.file.plain_disk_path() {
            return Ok(Database { connection: open_leaving_no_files(path, &self.file)?, _copy: None });
        }
        let folder = tempfile::tempdir().map_err(Error::reading)?;
        let path = folder.path().join("copy");
        copy(&self.file, &path)?;
        if let Some(log) = self.neighbour(&format!("{}{LOG_SUFFIX}", self.file.base_name())) {
            copy(&log, &log_path(&path))?;
        }
        Ok(Database { connection: open_read_only(&path)?, _copy: Some(folder) })
    }
}

fn copy(file: &StoredFile, path: &Path) -> Result<(), Error> {
    let copied = file.with_bytes(|bytes| std::io::copy(bytes, &mut File::create(path)?));
    copied.flatten().map(drop).map_err(Error::reading)
}

fn log_path(database: &Path) -> PathBuf {
    let mut path = database.as_os_str().to_owned();
    path.push(LOG_SUFFIX);
    path.into()
}

/// Whether a file on disk is a database that Chatsift wrote.
pub(crate) fn is_own_on_disk(file: &StoredFile) -> bool {
    file.disk_path().is_some() && is_own(&file.first_bytes(HEADER_BYTES))
}

pub(crate) fn is_own(head: &[u8]) -> bool {
    head.starts_with(SIGNATURE) && head.get(APPLICATION_ID) == Some(b"Sift")
}

/// Even a reader creates a database's log and leaves it behind. Where there is none, no program has the database
/// open, and it can be read as a plain file.
fn open_leaving_no_files(path: &Path, file: &StoredFile) -> Result<Connection, Error> {
    let header = file.first_bytes(HEADER_BYTES);
    let is_at_rest = header.get(WRITE_VERSION) == Some(&USES_LOG) && !log_path(path).exists();
    // Chatsift's own may be written while it is read.
    if !is_at_rest || is_own(&header) {
        return open_read_only(path);
    }
    let connection = open_immutable(path)?;
    wait_for_locks_and_check_pages(&connection)?;
    Ok(connection)
}

/// Takes no lock, and looks at no journal or log.
pub(crate) fn open_immutable(path: &Path) -> rusqlite::Result<Connection> {
    let path = paths::full(path);
    let escaped = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)
}

pub(crate) fn open_read_only(path: &Path) -> Result<Connection, Error> {
    let connection = Connection::open_with_flags(
        paths::full(path),
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX,
    )?;
    wait_for_locks_and_check_pages(&connection)?;
    Ok(connection)
}

/// Waits for other programs, and checks each page as it is read. Unchecked, a damaged one can pass for an empty one.
pub(crate) fn wait_for_locks_and_check_pages(connection: &Connection) -> rusqlite::Result<()> {
    connection.busy_timeout(PATIENCE)?;
    connection.pragma_update(None, "cell_size_check", true)
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let kind = match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => ErrorKind::DatabaseInUse,
            Some(ErrorCode::ReadOnly) => ErrorKind::ReadOnly,
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => ErrorKind::Unwritable,
            Some(ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => ErrorKind::Unreadable,
            _ => ErrorKind::DamagedDatabase,
        };
        Self::from(kind).because(error)
    }
}
