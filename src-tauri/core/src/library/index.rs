//! The library's search, for conversations that are only in memory.

use rusqlite::{Connection, params, params_from_iter};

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
        let (select, values) = query.select();
        let mut ranked = self.0.prepare(&format!("SELECT fitting FROM ({select}) ORDER BY score, fitting"))?;
        Ok(ranked.query_map(params_from_iter(values), |row| row.get(0))?.collect::<Result<_, _>>()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_counts_most_and_an_unwanted_word_excludes() {
        let chat = |title: &str, shown: &str| Some(Words([title.into(), shown.into(), String::new()]));
        let mut index = Index::new().unwrap();
        index.put(&[(1, chat("", "oak oak elm")), (2, chat("oak", "yew fir")), (3, chat("", "fir"))]).unwrap();
        let ranked = |query| index.ranked(&Query::new(query)).unwrap();
        assert_eq!([ranked("oak"), ranked("oak -yew"), ranked("-elm")], [vec![2, 1], vec![1], vec![2, 3]]);
    }
}
