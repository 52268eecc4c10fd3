//! The library's search, for conversations that are only in memory.

use rusqlite::{Connection, params};

use super::query::expression;
use super::search::RANK;
use super::{Query, words};
use crate::Error;
use crate::model::Tree;

/// Finds and ranks as the library does. Nothing of it reaches a disk.
pub struct Index(Connection);

/// A conversation's words, which can be gathered on any thread.
pub struct Words([String; 3]);

impl Words {
    /// Of the title, every branch and the tool calls.
    pub fn of(tree: &Tree) -> Self {
        Self(words::columns(tree))
    }

    pub(super) fn store(&self, database: &Connection, row: i64) -> rusqlite::Result<()> {
        let [title, shown, other] = &self.0;
        // Plain statements, since any that may need undoing makes FTS5 write out all that it holds in memory.
        if database.prepare_cached("SELECT 1 FROM search_index WHERE rowid = ?")?.exists([row])? {
            Self::remove(database, row)?;
        }
        let sql = "INSERT INTO search_index (rowid, title, shown, other) VALUES (?, ?, ?, ?)";
        database.prepare_cached(sql)?.execute(params![row, title, shown, other]).map(drop)
    }

    pub(super) fn remove(database: &Connection, row: i64) -> rusqlite::Result<()> {
        database.prepare_cached("DELETE FROM search_index WHERE rowid = ?")?.execute([row]).map(drop)
    }
}

impl Index {
    /// An empty one.
    pub fn new() -> Result<Self, Error> {
        let database = Connection::open_in_memory()?;
        database.execute_batch("PRAGMA temp_store = MEMORY")?;
        database.execute_batch(concat!(include_str!("schema-1.sql"), include_str!("schema-2.sql")))?;
        Ok(Self(database))
    }

    /// Adds or replaces conversations, each under a number. One without words is taken out.
    pub fn put(&mut self, chats: &[(i64, Option<Words>)]) -> Result<(), Error> {
        let transaction = self.0.transaction()?;
        for (row, words) in chats {
            match words {
                Some(words) => words.store(&transaction, *row)?,
                None => Words::remove(&transaction, *row)?,
            }
        }
        Ok(transaction.commit()?)
    }

    /// The numbers of the conversations that fit the query, best first.
    pub fn ranked(&self, query: &Query) -> Result<Vec<i64>, Error> {
        let rows = |sql: &str, terms: Option<String>| -> rusqlite::Result<Vec<i64>> {
            self.0.prepare(sql)?.query_map(rusqlite::params_from_iter(terms), |row| row.get(0))?.collect()
        };
        let matching = "SELECT rowid FROM search_index(?)";
        let mut found = if query.wanted.is_empty() {
            rows("SELECT rowid FROM search_index", None)?
        } else {
            rows(&format!("{matching} ORDER BY {RANK}"), Some(expression(&query.wanted, " AND ")))?
        };
        if !query.unwanted.is_empty() {
            let unwanted = rows(matching, Some(expression(&query.unwanted, " OR ")))?;
            let unwanted: std::collections::HashSet<_> = unwanted.into_iter().collect();
            found.retain(|row| !unwanted.contains(row));
        }
        Ok(found)
    }
}
