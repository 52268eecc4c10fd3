//! The files and folders that the library was filled from, and which of their files have changed since.

use std::collections::HashMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use rusqlite::{Connection, params};

use super::Writer;
use crate::Error;

/// A file or folder that is read again at each refresh.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// Its absolute path.
    pub path: PathBuf,
    /// Whether its sub-agents' logs are kept too.
    pub with_sub_agents: bool,
}

/// Changes whenever a file does, or how it would be read.
pub(crate) fn stamp(path: &Path, file: &Metadata, with_sub_agents: bool) -> String {
    let size_and_time = |file: &Metadata| {
        let modified = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        format!("{} {}", file.len(), modified.unwrap_or_default().as_nanos())
    };
    // A database that is in use has its latest rows in a second file.
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    let log = std::fs::metadata(log).ok().filter(|log| log.len() > 0).map(|log| size_and_time(&log));
    format!("{} {} {with_sub_agents} {}", size_and_time(file), env!("CARGO_PKG_VERSION"), log.unwrap_or_default())
}

pub(super) fn all(database: &Connection) -> rusqlite::Result<Vec<Source>> {
    let source =
        |row: &rusqlite::Row<'_>| Ok(Source { path: row.get::<_, String>(0)?.into(), with_sub_agents: row.get(1)? });
    database.prepare("SELECT path, with_sub_agents FROM sources ORDER BY path")?.query_map([], source)?.collect()
}

impl Writer {
    pub fn sources(&self) -> Result<Vec<Source>, Error> {
        all(&self.connection).map_err(|error| self.blame(error))
    }

    pub fn remember(&self, Source { path, with_sub_agents }: &Source) -> Result<(), Error> {
        let sql = "INSERT INTO sources VALUES (?1, ?2) ON CONFLICT DO UPDATE SET with_sub_agents = 1 WHERE ?2 > with_sub_agents";
        self.connection
            .execute(sql, params![path.to_string_lossy(), with_sub_agents])
            .map(drop)
            .map_err(|error| self.blame(error))
    }

    /// Whether it was a source. Its conversations stay.
    pub fn forget(&self, source: &Path) -> Result<bool, Error> {
        let forgotten = self.connection.execute("DELETE FROM sources WHERE path = ?", [source.to_string_lossy()]);
        forgotten.map(|count| count > 0).map_err(|error| self.blame(error))
    }

    /// The id and the stamp of each file that was read, by its path.
    pub fn stamps(&self) -> Result<HashMap<String, (i64, String)>, Error> {
        let read = || {
            let mut all = self.connection.prepare("SELECT path, id, stamp FROM source_files")?;
            all.query_map([], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?.collect::<rusqlite::Result<_>>()
        };
        read().map_err(|error| self.blame(error))
    }

    /// Returns the file's id.
    pub fn set_stamp(&self, file: &str, stamp: &str) -> Result<i64, Error> {
        let sql =
            "INSERT INTO source_files (path, stamp) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET stamp = ?2 RETURNING id";
        let set = || self.connection.prepare_cached(sql)?.query_row([file, stamp], |row| row.get(0));
        set().map_err(|error| self.blame(error))
    }

    pub fn note_found(&self, file: i64, conversation: i64) -> Result<(), Error> {
        let note = || {
            self.connection
                .prepare_cached("INSERT OR IGNORE INTO found_in VALUES (?, ?)")?
                .execute([file, conversation])
        };
        note().map(drop).map_err(|error| self.blame(error))
    }

    /// The conversations that were found in a file.
    pub fn found_in(&self, file: i64) -> Result<Vec<i64>, Error> {
        let read = || {
            let mut found = self.connection.prepare_cached("SELECT conversation_id FROM found_in WHERE file_id = ?")?;
            found.query_map([file], |row| row.get(0))?.collect::<rusqlite::Result<_>>()
        };
        read().map_err(|error| self.blame(error))
    }
}
