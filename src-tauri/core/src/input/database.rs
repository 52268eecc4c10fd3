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
const JOURNAL_SUFFIX: &str = "-journal";

/// How long to wait while another program writes.
const PATIENCE: Duration = Duration::from_secs(5);

/// A connection, with the copy of the file that it reads if that is one.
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
        match self.file.plain_disk_path() {
            Some(path) => Database::open_input(path, &self.file),
            None => Database::of_copy(&self.file, self.neighbour(&format!("{}{LOG_SUFFIX}", self.file.base_name()))),
        }
    }
}

impl Database {
    /// Even a read-only connection creates a write-ahead log and leaves it behind. If there is no log, no program has
    /// the database open, so it is read without one. Chatsift's own is opened as usual, since it may be written
    /// meanwhile.
    fn open_input(path: &Path, file: &StoredFile) -> Result<Self, Error> {
        let header = file.first_bytes(HEADER_BYTES);
        if is_own(&header) {
            return Self::open(path);
        }
        let is_at_rest = header.get(WRITE_VERSION) == Some(&USES_LOG) && !log_path(path).exists();
        if is_at_rest { Self::as_plain_file(path) } else { Self::in_place_or_copied(path) }
    }

    /// Opens a database of Chatsift's own. If a write to it was killed, that is taken back first.
    pub fn open(path: &Path) -> Result<Self, Error> {
        if with_suffix(path, JOURNAL_SUFFIX).exists()
            && read_only(path).is_err_and(|error| error.kind == ErrorKind::ReadOnly)
        {
            let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            first_read(Connection::open_with_flags(paths::full(path), flags)?)?;
        }
        Self::in_place_or_copied(path)
    }

    /// SQLite reads a database that uses a log only where it can make a third file beside it, which it cannot on a
    /// read-only drive.
    fn in_place_or_copied(path: &Path) -> Result<Self, Error> {
        match read_only(path) {
            Err(error) if matches!(error.kind, ErrorKind::ReadOnly | ErrorKind::Unreadable) => {
                match StoredFile::on_disk(&log_path(path)).ok().filter(|log| log.size > 0) {
                    Some(log) => Self::of_copy(&StoredFile::on_disk(path).map_err(Error::reading)?, Some(log)),
                    None if with_suffix(path, JOURNAL_SUFFIX).exists() => Err(error),
                    None => Self::as_plain_file(path),
                }
            }
            opened => Ok(opened?.into()),
        }
    }

    fn as_plain_file(path: &Path) -> Result<Self, Error> {
        Ok(first_read(open_immutable(path)?)?.into())
    }

    fn of_copy(file: &StoredFile, log: Option<StoredFile>) -> Result<Self, Error> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("chatsift-").tempdir().map_err(Error::reading)?;
        let path = folder.path().join("copy");
        copy(file, &path)?;
        log.map_or(Ok(()), |log| copy(&log, &log_path(&path)))?;
        Ok(Self { connection: read_only(&path)?, _copy: Some(folder) })
    }
}

impl From<Connection> for Database {
    fn from(connection: Connection) -> Self {
        Self { connection, _copy: None }
    }
}

fn copy(file: &StoredFile, path: &Path) -> Result<(), Error> {
    let copied = file.with_bytes(|bytes| std::io::copy(bytes, &mut File::create(path)?));
    copied.flatten().map(drop).map_err(Error::reading)
}

/// Where the newest rows of a database that is in use stand.
pub(crate) fn log_path(database: &Path) -> PathBuf {
    with_suffix(database, LOG_SUFFIX)
}

/// SQLite keeps its other files beside the target of a link.
fn with_suffix(database: &Path, suffix: &str) -> PathBuf {
    let target = if database.is_symlink() { paths::canonical(database).ok() } else { None };
    let mut path = target.unwrap_or_else(|| database.to_owned()).into_os_string();
    path.push(suffix);
    path.into()
}

/// Whether a file on disk is a database that Chatsift wrote.
pub(crate) fn is_own_on_disk(file: &StoredFile) -> bool {
    file.disk_path().is_some() && is_own(&file.first_bytes(HEADER_BYTES))
}

pub(crate) fn is_own(head: &[u8]) -> bool {
    head.starts_with(SIGNATURE) && head.get(APPLICATION_ID) == Some(b"Sift")
}

/// Takes no lock, and looks at no journal or log.
pub(crate) fn open_immutable(path: &Path) -> rusqlite::Result<Connection> {
    let path = paths::full(path);
    let escaped = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)
}

fn read_only(path: &Path) -> Result<Connection, Error> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    first_read(Connection::open_with_flags(paths::full(path), flags)?)
}

/// SQLite touches a file only at the first statement that reads it.
fn first_read(connection: Connection) -> Result<Connection, Error> {
    wait_for_locks_and_check_pages(&connection)?;
    connection.pragma_query_value(None, "user_version", |_| Ok(()))?;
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
