//! Version 2, which has a chat's star and all its changes in one row of `notes`.

use rusqlite::{Connection, OptionalExtension};
use serde_json::{Value, json};

use super::{Pictures, load_head, load_messages};
use crate::Error;
use crate::model::{Change, DatedChange, Tree};

/// The chat whose branch on screen has the row `id`, with its owner's changes not yet made.
pub(crate) fn load(database: &Connection, id: i64, pictures: Pictures<'_>) -> Result<Tree, Error> {
    let mut tree = load_head(database, id)?;
    load_messages(database, id, &mut tree, pictures)?;
    let known = |(id, change)| Some(DatedChange { id, change: serde_json::from_value(change).ok()? });
    tree.changes = changes(database, id)?.into_iter().filter_map(known).collect();
    Ok(tree)
}

/// A chat's changes as they are spelt now, each with an id that is the same whenever the file is read.
pub(crate) fn changes(database: &Connection, id: i64) -> Result<Vec<(i64, Value)>, Error> {
    let mut find = database.prepare_cached("SELECT starred, changes FROM notes WHERE conversation_id = ?")?;
    let (starred, changes): (bool, String) = find.query_row([id], |row| row.try_into()).optional()?.unwrap_or_default();
    let changes =
        if changes.is_empty() { Vec::new() } else { serde_json::from_str(&changes).map_err(super::damaged)? };
    let star = starred.then(|| json!(Change::Star { starred }));
    let with_id = |(place, change): (i64, Value)| {
        (place << 32 | i64::from(xxhash_rust::xxh3::xxh3_64(change.to_string().as_bytes()) as u32), change)
    };
    Ok((1..).zip(changes.into_iter().map(as_spelt_now).chain(star)).map(with_id).collect())
}

/// A message that was unticked becomes private, and of a redacted text only a digest stays.
fn as_spelt_now(change: Value) -> Value {
    match change["kind"].as_str() {
        Some("tick") => {
            json!({"kind": "private", "messages": change["messages"], "private": change["ticked"] == false})
        }
        Some("redact_text") => {
            json!({"kind": "redact_phrase", "phrase": change["text"].as_str().and_then(crate::Phrase::new)})
        }
        _ => change,
    }
}
