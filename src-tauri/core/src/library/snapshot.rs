//! A library that is open for reading.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rusqlite::Connection;

use super::handle::{HeldPictures, SharedDatabase};
use super::writer::select;
use super::{Glance, ids};
use crate::Error;
use crate::database::{self, Pictures};
use crate::locks::lock;
use crate::model::{DatedChange, Tree};

/// A library at one moment. Its rows mean nothing in another snapshot, since a later chat can get the row of a removed
/// one.
pub(crate) struct Snapshot {
    database: SharedDatabase,
    path: Option<PathBuf>,
    pictures: Option<HeldPictures>,
}

impl Snapshot {
    pub(super) fn of_file(database: SharedDatabase, path: &Path) -> Self {
        Self { database, path: Some(path.to_owned()), pictures: None }
    }

    pub(super) fn in_memory(database: &SharedDatabase, pictures: &HeldPictures) -> Self {
        Self { database: database.clone(), path: None, pictures: Some(pictures.clone()) }
    }

    pub(super) fn read<T>(&self, read: impl FnOnce(&Connection) -> Result<T, Error>) -> Result<T, Error> {
        let path = self.path.as_deref().unwrap_or(Path::new(""));
        read(&lock(&self.database)).map_err(|error| error.in_file(path.display()))
    }

    /// A chat with its owner's changes not yet made.
    pub fn load(&self, row: i64) -> Result<Tree, Error> {
        let stored = self.path.as_deref().map_or(Pictures::None, Pictures::Stored);
        let mut tree = self.read(|database| database::load(database, row, stored))?;
        if let Some(held) = &self.pictures {
            tree.pictures = lock(held).get(&row).cloned().unwrap_or_default();
        }
        Ok(tree)
    }

    pub fn changes(&self, row: i64) -> Result<Vec<DatedChange>, Error> {
        self.read(|database| database::changes(database, row))
    }

    /// The row of the chat with this id, or with the only id that starts so.
    pub fn row_of(&self, id: &str) -> Result<i64, Error> {
        self.read(|database| ids::row_of(database, id))
    }

    /// The row of the chat that has this very id, or has had it.
    pub fn row_with(&self, id: &str) -> Result<Option<i64>, Error> {
        self.read(|database| ids::row_with(database, id))
    }

    /// Each chat's id, by its row.
    pub fn ids(&self) -> Result<HashMap<i64, String>, Error> {
        let rows = self.read(|database| select(database, "SELECT conversation_id, chat_id FROM trees", []))?;
        Ok(rows.into_iter().collect())
    }

    /// The ids of the chats in which a bookmark was ever set.
    pub fn ids_with_bookmarks(&self) -> Result<Vec<String>, Error> {
        let sql = "SELECT DISTINCT chat_id FROM changes JOIN trees USING (conversation_id)
            WHERE json_extract(change, '$.kind') = 'bookmark'";
        Ok(self.read(|database| select(database, sql, []))?.into_iter().map(|(id,)| id).collect())
    }

    /// When each chat that has no date of its own was stored, by its row.
    pub fn times_of_undated(&self) -> Result<HashMap<i64, crate::Timestamp>, Error> {
        let sql = "SELECT id, exported_at FROM conversations WHERE created_at IS NULL AND updated_at IS NULL";
        let rows: Vec<(i64, String)> = self.read(|database| select(database, sql, []))?;
        Ok(rows.into_iter().filter_map(|(row, time)| Some((row, time.parse().ok()?))).collect())
    }

    pub fn count(&self) -> Result<usize, Error> {
        let sql = "SELECT count(*) FROM trees WHERE parent_id IS NULL";
        self.read(|database| Ok(database.query_row(sql, [], |row| row.get::<_, u32>(0))? as usize))
    }

    /// For each sub-agent's row, that of the session that it belongs to, if the library has that.
    pub fn sessions(&self) -> Result<HashMap<i64, i64>, Error> {
        self.read(ids::sessions)
    }

    /// Each chat's row and glance, in the order in which they were added.
    pub fn glances(&self) -> Result<Vec<(i64, Glance)>, Error> {
        self.read(|database| {
            // The join reads each row of `conversations`, so that damage there is an error and not an empty list.
            let sql = "SELECT id, glance FROM conversations CROSS JOIN glances ON id = conversation_id ORDER BY id";
            let mut select = database.prepare(sql)?;
            select.query_and_then([], |row| Ok((row.get(0)?, glance_in(row, 1)?)))?.collect()
        })
    }

    pub fn glance(&self, row: i64) -> Result<Glance, Error> {
        self.read(|database| glance(database, row))
    }
}

pub(super) fn glance(database: &Connection, row: i64) -> Result<Glance, Error> {
    let mut find = database.prepare_cached("SELECT glance FROM glances WHERE conversation_id = ?")?;
    find.query_row([row], |row| Ok(glance_in(row, 0)))?
}

fn glance_in(row: &rusqlite::Row<'_>, column: usize) -> Result<Glance, Error> {
    serde_json::from_str(row.get_ref(column)?.as_str().map_err(database::damaged)?).map_err(database::damaged)
}
