//! Opens, refreshes and commits a SQLite file of ours, and refuses any other.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use tempfile::NamedTempFile;

use super::rows::{Outcome, Rows, SCHEMA, VERSION};
use crate::pipeline::saving::files::{failed, temporary_beside};
use crate::{Error, ErrorKind};

const APPLICATION_ID: [u8; 4] = *b"Sift";

/// Whether a database of ours is at `path`. The header alone is read, since SQLite would change a foreign file that
/// has a journal to replay.
pub(crate) fn exists(path: &Path) -> Result<bool, Error> {
    let mut header = Vec::new();
    match File::open(path).and_then(|file| file.take(72).read_to_end(&mut header)) {
        Ok(0) if path.is_file() => Ok(false),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(failed(path)(error)),
        Ok(72) if header[60..64] == VERSION.to_be_bytes() && header[68..] == APPLICATION_ID => Ok(true),
        Ok(_) => Err(Error::from(ErrorKind::ForeignDatabase).in_file(path.display())),
    }
}

/// One open transaction. Dropped without a commit, it changes nothing.
pub(crate) struct Database {
    connection: Connection,
    /// A new database gets its name only when it is complete.
    new: Option<NamedTempFile>,
    path: PathBuf,
    /// The digest under each key of this save.
    stored: HashMap<String, String>,
}

impl Database {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let new = if exists(path)? { None } else { Some(temporary_beside(path).map_err(failed(path))?) };
        let mut start = "PRAGMA foreign_keys = ON; BEGIN IMMEDIATE;".to_owned();
        if new.is_some() {
            let id = u32::from_be_bytes(APPLICATION_ID);
            start = format!(
                "PRAGMA journal_mode = MEMORY; {start} PRAGMA application_id = {id}; PRAGMA user_version = {VERSION};
                 {SCHEMA}"
            );
        }
        // A relative name that starts with `file:` would be read as a URI.
        let file = Path::new(".").join(new.as_ref().map_or(path, NamedTempFile::path));
        let connection = Connection::open(file).map_err(failed(path))?;
        connection.execute_batch(&start).map_err(failed(path))?;
        Ok(Self { connection, new, path: path.to_owned(), stored: HashMap::new() })
    }

    pub fn store(&mut self, rows: &Rows) -> Result<Outcome, Error> {
        // Two different conversations of one save never replace each other.
        let key = match self.stored.get(&rows.key) {
            Some(digest) if *digest == rows.digest => return Ok(Outcome::Outdated),
            Some(_) => format!("{}{}", rows.key, rows.digest),
            None => rows.key.clone(),
        };
        let outcome = rows.store(&key, &self.connection).map_err(failed(&self.path))?;
        self.stored.insert(key, rows.digest.clone());
        Ok(outcome)
    }

    pub fn commit(self) -> Result<(), Error> {
        let Self { connection, new, path, .. } = self;
        connection.execute_batch("COMMIT").map_err(failed(&path))?;
        drop(connection);
        new.map_or(Ok(()), |file| file.persist(&path).map(drop).map_err(failed(&path)))
    }
}
