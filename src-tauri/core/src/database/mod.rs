//! Loads chats from Chatsift's own SQLite files, of any version. `library/schema/` describes the current one.

pub(crate) mod first_version;
mod pictures;
pub(crate) mod second_version;

use std::ops::Range;

pub(crate) use pictures::Pictures;
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

use crate::model::record::PartRecord;
use crate::model::{DatedChange, Head, KeyKind, Node, Speaker, Tree, Usage};
use crate::{Error, ErrorKind, Notices, Timestamp};

pub(crate) const APPLICATION_ID: u32 = u32::from_be_bytes(*b"Sift");
/// `user_version`. A change to the schema, to copy keys or to how words are indexed needs a new one and a migration.
pub(crate) const VERSION: u32 = 3;

pub(crate) fn version(database: &Connection) -> rusqlite::Result<u32> {
    database.pragma_query_value(None, "user_version", |row| row.get(0))
}

fn time(row: &Row<'_>, column: &str) -> rusqlite::Result<Option<Timestamp>> {
    Ok(row.get_ref(column)?.as_str_or_null()?.and_then(|time| time.parse().ok()))
}

/// From a row of `conversations`.
fn head(row: &Row<'_>) -> rusqlite::Result<Head> {
    Ok(Head {
        site: row.get("site")?,
        title: row.get("title")?,
        url: row.get("url")?,
        id: row.get("source_id")?,
        created_at: time(row, "created_at")?,
        updated_at: time(row, "updated_at")?,
        ..Head::default()
    })
}

/// A tree's notices as `trees.notices` has them.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredNotices {
    #[serde(skip_serializing_if = "Notices::is_empty")]
    whole: Notices,
    /// With the position of the node that ends a branch.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    branches: Vec<(usize, Notices)>,
}

impl StoredNotices {
    pub fn of(tree: &Tree) -> Self {
        let branches = tree.nodes.iter().enumerate().filter(|(_, node)| !node.notices.is_empty());
        Self { whole: tree.notices.clone(), branches: branches.map(|(at, node)| (at, node.notices.clone())).collect() }
    }

    pub fn give_to(self, tree: &mut Tree) {
        tree.notices.merge(&self.whole);
        for (position, notices) in self.branches {
            if let Some(node) = tree.nodes.get_mut(position) {
                node.notices = notices;
            }
        }
    }
}

/// What only training data has, as `trees.training` holds it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct StoredTraining {
    tools: Option<String>,
    /// Each with the position of its node.
    weights: Vec<(usize, u8)>,
}

impl StoredTraining {
    pub fn of(tree: &Tree) -> Option<Self> {
        let weights: Vec<_> = (0..).zip(&tree.nodes).filter_map(|(at, node)| Some((at, node.weight?))).collect();
        (tree.tools.is_some() || !weights.is_empty()).then(|| Self { tools: tree.tools.clone(), weights })
    }

    pub fn give_to(self, tree: &mut Tree) {
        tree.tools = self.tools;
        for (position, weight) in self.weights {
            if let Some(node) = tree.nodes.get_mut(position) {
                node.weight = Some(weight);
            }
        }
    }
}

/// The chat whose branch on screen has the row `id`, with its owner's changes not yet made.
pub(crate) fn load(database: &Connection, id: i64, pictures: Pictures<'_>) -> Result<Tree, Error> {
    let mut tree = load_head(database, id)?;
    load_messages(database, id, &mut tree, pictures)?;
    let mut find = database.prepare_cached("SELECT notices, training FROM trees WHERE conversation_id = ?")?;
    let (notices, training): (String, Option<String>) = find.query_row([id], |row| row.try_into())?;
    serde_json::from_str::<StoredNotices>(&notices).unwrap_or_default().give_to(&mut tree);
    if let Some(json) = training {
        serde_json::from_str::<StoredTraining>(&json).map_err(damaged)?.give_to(&mut tree);
    }
    tree.changes = changes(database, id)?;
    if tree.changes.iter().any(|dated| dated.change.is_redaction()) {
        let mut keys = database.prepare_cached("SELECT key, kind FROM copy_keys WHERE conversation_id = ?")?;
        let keys = keys.query_map([id], |row| Ok((row.get(0)?, KeyKind::of_number(row.get(1)?))))?;
        tree.earlier_keys = keys.collect::<Result<_, _>>()?;
    }
    Ok(tree)
}

/// A chat without its messages.
pub(crate) fn load_head(database: &Connection, id: i64) -> Result<Tree, Error> {
    let mut find =
        database.prepare_cached("SELECT * FROM trees JOIN conversations ON id = conversation_id WHERE id = ?")?;
    Ok(find.query_row([id], |row| {
        // Version 2 has no sub-agents.
        let parent = row.as_ref().column_index("parent_id").map_or(Ok(None), |column| row.get(column))?;
        Ok(Tree {
            head: Head { project: row.get("project")?, parent, ..head(row)? },
            lasting_id: row.get("chat_id")?,
            current: row.get::<_, u32>("current")? as usize,
            preamble: row.get("preamble")?,
            is_from_database: true,
            ..Tree::default()
        })
    })?)
}

pub(crate) fn load_messages(
    database: &Connection,
    id: i64,
    tree: &mut Tree,
    pictures: Pictures<'_>,
) -> Result<(), Error> {
    tree.nodes = nodes(database, id, 0..i64::MAX, &mut tree.notices)?;
    tree.current = tree.current.min(tree.nodes.len().saturating_sub(1));
    tree.pictures = pictures.of(database, id, tree)?;
    Ok(())
}

/// The nodes at some positions. Their parents are right only if those start at 0.
pub(crate) fn nodes(
    database: &Connection,
    id: i64,
    positions: Range<i64>,
    notices: &mut Notices,
) -> Result<Vec<Node>, Error> {
    let mut select = database.prepare_cached(
        "SELECT parent, source_id, role, created_at, model, separate, parts, input_tokens, output_tokens,
             cache_read_tokens, cache_write_tokens
         FROM nodes WHERE conversation_id = ? AND position >= ? AND position < ? ORDER BY position",
    )?;
    let mut rows = select.query(params![id, positions.start, positions.end])?;
    let mut nodes = Vec::new();
    while let Some(row) = rows.next()? {
        let parts = row.get_ref(6)?.as_str().map_err(damaged)?;
        let parts: Vec<PartRecord<'_>> = serde_json::from_str(parts).map_err(damaged)?;
        let parts = parts.into_iter().filter_map(|part| part.into_part(notices)).collect();
        nodes.push(Node { parts, ..node(row, nodes.len())? });
    }
    Ok(nodes)
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::from(ErrorKind::DamagedDatabase).because(cause)
}

/// Oldest first. One of a kind that a later Chatsift wrote is passed over, and stays in its row.
pub(crate) fn changes(database: &Connection, id: i64) -> Result<Vec<DatedChange>, Error> {
    let mut select = database.prepare_cached("SELECT id, change FROM changes WHERE conversation_id = ? ORDER BY id")?;
    let rows: Vec<(i64, String)> = select.query_map([id], |row| row.try_into())?.collect::<Result<_, _>>()?;
    let known = |(id, json): (i64, String)| Some(DatedChange { id, change: serde_json::from_str(&json).ok()? });
    Ok(rows.into_iter().filter_map(known).collect())
}

/// Other programs can change the file, so a parent is checked to stand before its child.
fn node(row: &Row<'_>, position: usize) -> rusqlite::Result<Node> {
    let parent = row.get::<_, Option<u32>>(0)?.map(|parent| parent as usize).filter(|parent| *parent < position);
    let speaker = match row.get_ref(2)?.as_str()? {
        "user" => Speaker::User,
        Speaker::SYSTEM => Speaker::System,
        _ => Speaker::Assistant,
    };
    let count = |column: usize| row.get::<_, Option<i64>>(column).map(|count| count.map(i64::unsigned_abs));
    let usage = match [count(7)?, count(8)?, count(9)?, count(10)?] {
        [Some(input_tokens), Some(output_tokens), Some(cache_read_tokens), Some(cache_write_tokens)] => {
            Some(Usage { input_tokens, output_tokens, cache_read_tokens, cache_write_tokens })
        }
        _ => None,
    };
    let (id, created_at, model) = (row.get(1)?, time(row, "created_at")?, row.get(4)?);
    Ok(Node { id, created_at, model, usage, stands_apart: row.get(5)?, ..Node::new(speaker, parent) })
}
