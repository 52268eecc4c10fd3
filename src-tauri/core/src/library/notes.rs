//! What the library holds about a conversation besides its messages: its glance, its star and its owner's changes.

use rusqlite::{Connection, OptionalExtension, params};
use serde_json::{Value, json};

use super::{Library, Words, Writer};
use crate::Error;
use crate::model::{Glance, Tree};
use crate::readers::own::database;

/// A row of `notes`. The changes are JSON, which the pipeline makes and replays.
pub(crate) struct Notes {
    pub starred: bool,
    pub changes: Vec<Value>,
}

fn notes(database: &Connection, row: i64) -> rusqlite::Result<Notes> {
    let mut find = database.prepare_cached("SELECT starred, changes FROM notes WHERE conversation_id = ?")?;
    let found: Option<(bool, String)> = find.query_row([row], |row| row.try_into()).optional()?;
    let (starred, changes) = found.unwrap_or_default();
    Ok(Notes { starred, changes: serde_json::from_str(&changes).unwrap_or_default() })
}

pub(super) fn store_glance(database: &Connection, row: i64, glance: &Glance) -> rusqlite::Result<()> {
    let json = json!(glance).to_string();
    database.prepare_cached("INSERT OR REPLACE INTO glances VALUES (?, ?)")?.execute(params![row, json]).map(drop)
}

impl Library {
    pub(crate) fn notes(&self, row: i64) -> Result<Notes, Error> {
        notes(&self.connection(), row).map_err(|error| self.blame(error))
    }

    /// Each conversation's row, its glance if that is stored, and whether it has a star.
    pub(crate) fn glances(&self) -> Result<Vec<(i64, Option<Glance>, bool)>, Error> {
        let sql = "SELECT conversation_id, glance, coalesce(starred, 0)
                   FROM trees LEFT JOIN glances USING (conversation_id) LEFT JOIN notes USING (conversation_id)";
        let glance = |row: &rusqlite::Row<'_>| {
            let glance = row.get_ref(1)?.as_str_or_null()?.and_then(|json| serde_json::from_str(json).ok());
            Ok((row.get(0)?, glance, row.get(2)?))
        };
        let read = || self.connection().prepare(sql)?.query_map([], glance)?.collect::<rusqlite::Result<_>>();
        read().map_err(|error| self.blame(error))
    }
}

impl Writer {
    pub fn notes(&self, row: i64) -> Result<Notes, Error> {
        notes(&self.connection, row).map_err(|error| self.blame(error))
    }

    pub fn set_notes(&self, row: i64, Notes { starred, changes }: &Notes) -> Result<(), Error> {
        let changes = json!(changes).to_string();
        let set =
            self.connection.execute("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", params![row, starred, changes]);
        set.map(drop).map_err(|error| self.blame(error))
    }

    /// Gives a conversation the star and the changes of a copy that is merged into it.
    pub(super) fn add_notes_of(&self, copy: i64, row: i64) -> Result<(), Error> {
        let (mut own, added) = (self.notes(row)?, self.notes(copy)?);
        own.starred |= added.starred;
        own.changes.extend(added.changes);
        if own.starred || !own.changes.is_empty() { self.set_notes(row, &own) } else { Ok(()) }
    }

    pub fn load(&self, row: i64) -> Result<Tree, Error> {
        database::load(&self.connection, row, database::Pictures::Stored(&self.path)).map_err(|error| self.blame(error))
    }

    /// Makes the list and the search go by `changed`, which is the conversation with its owner's changes.
    pub fn describe(&self, row: i64, changed: &Tree) -> Result<(), Error> {
        let stored = store_glance(&self.connection, row, &Glance::of(changed));
        stored.and_then(|()| Words::of(changed).store(&self.connection, row)).map_err(|error| self.blame(error))
    }
}
