//! The ids of the stored chats, and which of those are sub-agents of others.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, params};

use super::Store;
use super::writer::select;
use crate::model::{Tree, may_abbreviate_id, record};
use crate::{Error, ErrorKind};

/// The row of the chat that has this id, or has had it.
pub(super) fn row_with(database: &Connection, id: &str) -> Result<Option<i64>, Error> {
    let sql = "SELECT conversation_id FROM trees WHERE chat_id = ?1 UNION ALL SELECT conversation_id FROM chat_ids WHERE id = ?1";
    Ok(database.prepare_cached(sql)?.query_row([id], |row| row.get(0)).optional()?)
}

/// A chat's own id counts first, then one that it has had, then the start of either.
pub(super) fn row_of(database: &Connection, id: &str) -> Result<i64, Error> {
    let rows = |sql| select::<(i64, String, bool)>(database, sql, [id]);
    let mut found = rows("SELECT conversation_id, chat_id, false FROM trees WHERE chat_id = ?")?;
    if found.is_empty() {
        found = rows(
            "SELECT conversation_id, chat_id, false FROM chat_ids JOIN trees USING (conversation_id) WHERE id = ?",
        )?;
    }
    if found.is_empty() && may_abbreviate_id(id) {
        found = rows(
            "SELECT DISTINCT conversation_id, chat_id, parent_id IS NOT NULL FROM chat_ids JOIN trees USING (conversation_id)
             WHERE id > ?1 AND id < ?1 || char(1114111)",
        )?;
    }
    // The id of a sub-agent often starts with that of its session.
    if found.iter().any(|(.., is_sub_agent)| !is_sub_agent) {
        found.retain(|(.., is_sub_agent)| !is_sub_agent);
    }
    match &found[..] {
        [] => Err(Error::from(ErrorKind::UnknownId).because(id)),
        [(row, ..)] => Ok(*row),
        [(_, first, _), (_, second, _), ..] => Err(Error::ambiguous_id(first, second)),
    }
}

/// For each sub-agent's row, that of the session that it belongs to, however deep below that it stands.
pub(super) fn sessions(database: &Connection) -> Result<HashMap<i64, i64>, Error> {
    let parents = select(
        database,
        "SELECT own.id, other.id FROM trees CROSS JOIN chat_ids ON chat_ids.id = parent_id
         CROSS JOIN conversations AS own ON own.id = trees.conversation_id
         CROSS JOIN conversations AS other ON other.id = chat_ids.conversation_id
         WHERE parent_id IS NOT NULL AND own.site = other.site AND own.id != other.id",
        [],
    )?;
    let parents: HashMap<i64, i64> = parents.into_iter().collect();
    // The bound ends a loop, which only a damaged log can have.
    let top = |row: &i64| std::iter::successors(Some(row), |row| parents.get(row)).take(64).last().copied();
    Ok(parents.keys().filter_map(|row| Some((*row, top(row)?))).collect())
}

impl Store<'_> {
    /// The rows of the chats with these ids, each once.
    pub fn rows_of(&self, ids: &[String]) -> Result<Vec<i64>, Error> {
        let mut rows = ids.iter().map(|id| row_of(self.database, id)).collect::<Result<Vec<_>, _>>()?;
        rows.sort_unstable();
        rows.dedup();
        Ok(rows)
    }

    pub fn row_with(&self, id: &str) -> Result<Option<i64>, Error> {
        row_with(self.database, id)
    }

    pub fn sessions(&self) -> Result<HashMap<i64, i64>, Error> {
        sessions(self.database)
    }

    pub fn sub_agents_of(&self, row: i64) -> Result<Vec<i64>, Error> {
        Ok(sessions(self.database)?.into_iter().filter(|(_, session)| *session == row).map(|(row, _)| row).collect())
    }

    /// The row of the chat that started a sub-agent's.
    pub fn parent_of(&self, tree: &Tree) -> Result<Option<i64>, Error> {
        let Some(parent) = &tree.head.parent else { return Ok(None) };
        let mut find = self.database.prepare_cached(
            "SELECT conversation_id FROM chat_ids JOIN conversations ON conversations.id = conversation_id
             WHERE chat_ids.id = ? AND site = ?",
        )?;
        Ok(find.query_row([parent, &tree.head.site], |row| row.get(0)).optional()?)
    }

    pub fn id_of(&self, row: i64) -> Result<String, Error> {
        let mut find = self.database.prepare_cached("SELECT chat_id FROM trees WHERE conversation_id = ?")?;
        Ok(find.query_row([row], |row| row.get(0))?)
    }

    /// The id for a new chat: its own, unless another chat has that, as the rows of two data sets may.
    pub(super) fn free_id(&self, tree: &Tree) -> Result<String, Error> {
        let mut is_taken = self.database.prepare_cached("SELECT 1 FROM trees WHERE chat_id = ?")?;
        let (mut id, mut attempts) = (tree.id(), 0);
        while is_taken.exists([&id])? {
            id = match attempts {
                0 => tree.derived_id(),
                _ => crate::model::derived_id(&record::digest([&*id, &self.database.last_insert_rowid().to_string()])),
            };
            attempts += 1;
        }
        Ok(id)
    }

    /// Stores further ids under which a chat is found.
    pub(super) fn add_ids<'i>(&self, row: i64, ids: impl IntoIterator<Item = &'i String>) -> Result<(), Error> {
        let mut insert = self.database.prepare_cached("INSERT OR IGNORE INTO chat_ids VALUES (?, ?)")?;
        ids.into_iter().try_for_each(|id| insert.execute(params![id, row]).map(drop))?;
        Ok(())
    }
}
