//! The file of a database of ours. Any other file is refused untouched.

use std::path::Path;
use std::{fs, io};

use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::database::{APPLICATION_ID, VERSION};
use crate::input::database::{open_immutable, wait_for_locks_and_check_pages};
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

/// Whether `path` is a library, or a database from `convert`, of any version.
pub(crate) fn is_own_database(path: &Path) -> bool {
    version_of(path).map_or_else(|error| error.kind == ErrorKind::LaterDatabase, |version| version.is_some())
}

/// Opens a file that exists, for writing.
pub(super) fn connect(path: &Path) -> Result<Connection, Error> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(paths::full(path), flags)?;
    tune(&connection)?;
    Ok(connection)
}

pub(super) fn tune(connection: &Connection) -> rusqlite::Result<()> {
    wait_for_locks_and_check_pages(connection)?;
    connection.set_prepared_statement_cache_capacity(64);
    connection.execute_batch("PRAGMA foreign_keys = OFF; PRAGMA cache_size = -16000")
}

/// Leaves nothing in the file of what was removed or redacted. The file says that this is due until it is done, so a
/// later run finishes what was cut short.
pub(super) fn wipe(path: &Path) -> Result<(), Error> {
    if version_of(path)?.is_none() {
        return Ok(());
    }
    let connection = connect(path).map_err(|error| error.in_file(path.display()))?;
    let due = "SELECT max(rowid) FROM unwiped";
    // An earlier version has no such table.
    let Ok(Some(last_due)) = connection.query_row(due, [], |row| row.get::<_, Option<i64>>(0)) else { return Ok(()) };
    let wipe = || {
        connection.execute_batch("BEGIN EXCLUSIVE")?;
        super::search::rewrite_index(&connection)?;
        if super::migration::has_flat_rows(&connection)? {
            connection.execute_batch("INSERT INTO messages_fts (messages_fts) VALUES ('optimize')")?;
        }
        // Earlier updates left words in free pages, and the write-ahead log has old pages too.
        connection.execute_batch("COMMIT; VACUUM")?;
        empty_log(&connection)?;
        connection.pragma_update(None, "secure_delete", true)?;
        connection.execute("DELETE FROM unwiped WHERE rowid <= ?", [last_due])?;
        Ok(())
    };
    wipe().map_err(|error: Error| {
        Error::from(ErrorKind::NotWiped).because(error.detail.unwrap_or_default()).in_file(path.display())
    })
}

fn empty_log(connection: &Connection) -> Result<(), Error> {
    let is_blocked: bool = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    if is_blocked {
        Err(Error::from(ErrorKind::DatabaseInUse).because("another program is reading it"))
    } else {
        Ok(())
    }
}
