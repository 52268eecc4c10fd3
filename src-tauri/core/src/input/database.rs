//! SQLite files, ours or other programs', opened so that reading never changes them.

use std::io::Write;
use std::ops::Deref;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags};
use tempfile::TempPath;

use super::ChatFile;
use crate::{Error, ErrorKind};

/// What every SQLite file starts with.
pub(crate) const SIGNATURE: &[u8] = b"SQLite format 3\0";

/// How long to wait while another program writes.
pub(crate) const PATIENCE: Duration = Duration::from_secs(5);

/// A read-only connection.
pub(crate) struct Database {
    connection: Connection,
    /// SQLite reads only files, so a database from an archive or a pipe is copied to one.
    _copy: Option<TempPath>,
}

impl Deref for Database {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

impl ChatFile {
    pub fn database(&self) -> Result<Database, Error> {
        if let Some(path) = self.file.disk_path() {
            return Ok(Database { connection: open_read_only(path)?, _copy: None });
        }
        let mut copy = tempfile::NamedTempFile::new().map_err(Error::reading)?;
        let copied = self.file.with_bytes(|bytes| std::io::copy(bytes, &mut copy).and_then(|_| copy.flush()));
        copied.flatten().map_err(Error::reading)?;
        Ok(Database { connection: open_read_only(copy.path())?, _copy: Some(copy.into_temp_path()) })
    }
}

pub(crate) fn open_read_only(path: &Path) -> Result<Connection, Error> {
    let connection =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(PATIENCE)?;
    Ok(connection)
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
