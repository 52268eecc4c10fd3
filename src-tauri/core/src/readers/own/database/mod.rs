//! Chatsift's own SQLite files, of any version. `library/` has their schema.

pub(crate) mod first_version;
mod pictures;

pub(crate) use pictures::Pictures;
use rusqlite::{Connection, Row};

use crate::model::record::PartRecord;
use crate::model::{Head, Node, Speaker, Tree, Usage};
use crate::readers::kit::Context;
use crate::readers::{Family, Form, Reader};
use crate::{Error, ErrorKind, Timestamp};

pub(crate) const READER: Reader = Reader {
    id: "sqlite",
    name: "Chatsift database",
    family: Family::Data,
    forms: &[Form::Database { claims, list, read }],
};

pub(crate) const APPLICATION_ID: u32 = u32::from_be_bytes(*b"Sift");
/// `user_version`. A change to the schema, to copy keys or to how words are indexed needs a new one and a migration.
pub(crate) const VERSION: u32 = 2;

pub(crate) fn version(database: &Connection) -> rusqlite::Result<u32> {
    database.pragma_query_value(None, "user_version", |row| row.get(0))
}

fn claims(database: &Connection) -> Result<bool, Error> {
    Ok(database.pragma_query_value(None, "application_id", |row| row.get::<_, i64>(0))? == i64::from(APPLICATION_ID))
}

/// A key lists the rows of a conversation in version 1, and is its one row later.
fn list(database: &Connection) -> Result<Vec<String>, Error> {
    let groups = match version(database)? {
        1 => first_version::groups(database)?,
        VERSION => {
            let mut rows = database.prepare("SELECT conversation_id FROM trees ORDER BY 1")?;
            rows.query_map([], |row| Ok(vec![row.get(0)?]))?.collect::<Result<_, _>>()?
        }
        _ => return Err(ErrorKind::LaterDatabase.into()),
    };
    Ok(groups.iter().map(|rows| rows.iter().map(i64::to_string).collect::<Vec<_>>().join(" ")).collect())
}

fn read(database: &Connection, key: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let rows: Vec<i64> = key.split(' ').filter_map(|row| row.parse().ok()).collect();
    let pictures = Pictures::Input(context.file);
    let tree = match (version(database)?, &rows[..]) {
        (VERSION, [row]) => load(database, *row, pictures)?,
        _ => {
            let mut tree = first_version::load(database, &rows)?.unwrap_or_default();
            tree.pictures = pictures.saved_beside(&tree);
            tree
        }
    };
    context.emit_whole(tree);
    Ok(())
}

fn time(row: &Row<'_>, column: &str) -> rusqlite::Result<Option<Timestamp>> {
    Ok(row.get_ref(column)?.as_str_or_null()?.and_then(|time| time.parse().ok()))
}

/// From a row of `conversations`.
fn head(row: &Row<'_>) -> rusqlite::Result<Head> {
    Ok(Head {
        parent: None,
        site: row.get("site")?,
        title: row.get("title")?,
        url: row.get("url")?,
        id: row.get("source_id")?,
        project: String::new(),
        created_at: time(row, "created_at")?,
        updated_at: time(row, "updated_at")?,
    })
}

/// The conversation whose branch on screen has the row `id`.
pub(crate) fn load(database: &Connection, id: i64, pictures: Pictures<'_>) -> Result<Tree, Error> {
    let mut find =
        database.prepare_cached("SELECT * FROM trees JOIN conversations ON id = conversation_id WHERE id = ?")?;
    let mut tree = find.query_row([id], |row| {
        let head = Head { project: row.get("project")?, ..head(row)? };
        Ok(Tree {
            head,
            current: row.get::<_, u32>("current")? as usize,
            preamble: row.get("preamble")?,
            ..Tree::default()
        })
    })?;
    let mut nodes = database.prepare_cached(
        "SELECT parent, source_id, role, created_at, model, separate, parts, input_tokens, output_tokens,
             cache_read_tokens, cache_write_tokens FROM nodes WHERE conversation_id = ? ORDER BY position",
    )?;
    let mut rows = nodes.query([id])?;
    while let Some(row) = rows.next()? {
        let damaged = |error: &dyn std::fmt::Display| Error::from(ErrorKind::DamagedDatabase).because(error);
        let parts = row.get_ref(6)?.as_str().map_err(|error| damaged(&error))?;
        let parts: Vec<PartRecord<'_>> = serde_json::from_str(parts).map_err(|error| damaged(&error))?;
        let parts = parts.into_iter().filter_map(|part| part.into_part(&mut tree.notices)).collect();
        tree.nodes.push(Node { parts, ..node(row, tree.nodes.len())? });
    }
    tree.current = tree.current.min(tree.nodes.len().saturating_sub(1));
    tree.pictures = pictures.of(database, id, &tree)?;
    Ok(tree)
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
