//! Removes conversations, so that their words are gone from the file.

use std::path::Path;

use rusqlite::Connection;

use super::Writer;
use crate::input::database::wait_for_locks_and_check_pages;
use crate::{Error, ErrorKind, Library, paths};

impl Library {
    /// Removes the conversations with these ids from the library at `path`, and returns their titles. A refresh does
    /// not bring them back. If an id is unknown, nothing is removed.
    pub fn remove(path: &Path, ids: &[String]) -> Result<Vec<String>, Error> {
        let writer = Writer::of_library(path)?;
        let titles = writer.remove(ids).map_err(|error| writer.blame(error))?;
        writer.commit_without_trace().map(|()| titles)
    }
}

impl Writer {
    fn remove(&self, chat_ids: &[String]) -> Result<Vec<String>, Error> {
        let mut found = std::collections::BTreeMap::new();
        for chat_id in chat_ids {
            let sql = "SELECT id, title FROM trees JOIN conversations ON id = conversation_id WHERE chat_id = ?";
            let rows: Vec<(i64, String)> =
                self.connection.prepare(sql)?.query_map([chat_id], |row| row.try_into())?.collect::<Result<_, _>>()?;
            if rows.is_empty() {
                return Err(Error::from(ErrorKind::UnknownId).because(chat_id));
            }
            found.extend(rows);
        }

        self.remove_rows(&Vec::from_iter(found.keys().copied()))?;
        Ok(found.into_values().collect())
    }

    /// Their keys stay, so that they are not added again.
    pub(crate) fn remove_rows(&self, rows: &[i64]) -> rusqlite::Result<()> {
        for row in rows {
            self.connection.execute("UPDATE copy_keys SET conversation_id = NULL WHERE conversation_id = ?", [row])?;
        }
        self.delete(rows)
    }

    /// Commits, and leaves nothing of what was deleted in the file.
    pub(crate) fn commit_without_trace(self) -> Result<(), Error> {
        let path = self.path.clone();
        self.rewrite_indexes().map_err(|error| self.blame(error))?;
        self.commit()?;
        scrub(&path).map_err(|error| error.in_file(path.display()))
    }

    /// An index only marks deleted words, until it is written anew.
    fn rewrite_indexes(&self) -> rusqlite::Result<()> {
        self.connection.execute_batch(
            "DELETE FROM search_index WHERE rowid NOT IN (SELECT conversation_id FROM trees);
             INSERT INTO search_index (search_index) VALUES ('optimize');
             INSERT INTO messages_fts (messages_fts) VALUES ('optimize');",
        )
    }
}

/// Earlier updates left words in free pages, and the write-ahead log has old pages too.
fn scrub(path: &Path) -> Result<(), Error> {
    let connection = Connection::open(paths::full(path))?;
    wait_for_locks_and_check_pages(&connection)?;
    connection.execute_batch("VACUUM")?;
    let is_blocked: bool = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    let blocked = Error::from(ErrorKind::DatabaseInUse)
        .because("the change is made, but old words stay in the file until that program closes it");
    if is_blocked { Err(blocked) } else { Ok(()) }
}
