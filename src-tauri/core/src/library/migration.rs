//! Makes a new database, and brings one of an earlier version to the current one.

use std::path::Path;
use std::sync::{Arc, Mutex};

use rusqlite::backup::Backup;
use rusqlite::{Connection, params};

use super::handle::SharedDatabase;
use super::readings::Reading;
use super::writer::{Purpose, State};
use super::{Entry, Layout, Store, file, search};
use crate::database::{self, APPLICATION_ID, Pictures, VERSION, first_version, second_version};
use crate::model::{CopyKeys, KeyKind, Tools, Tree, is_derived_id};
use crate::{Error, ErrorKind};

const NODES: &str = include_str!("schema/nodes.sql");
const LIBRARY: &str = include_str!("schema/library.sql");

pub(super) fn create(database: &Connection, has_flat_rows: bool) -> Result<(), Error> {
    let flat = if has_flat_rows { include_str!("schema/flat.sql") } else { "" };
    database.execute_batch(&[include_str!("schema/conversations.sql"), flat, NODES, LIBRARY].concat())?;
    database.pragma_update(None, "application_id", APPLICATION_ID)?;
    Ok(database.pragma_update(None, "user_version", VERSION)?)
}

pub(super) fn has_flat_rows(database: &Connection) -> Result<bool, Error> {
    Ok(database.table_exists(None, "messages")?)
}

/// Runs inside the writer's transaction, so a failure leaves the file as it was.
pub(super) fn to_current(store: &mut Store<'_>) -> Result<(), Error> {
    let version = database::version(store.database)?;
    match version {
        0 => create(store.database, store.state.purpose == Purpose::Output)?,
        2 if is_library_of_version_2(store.database)? => drop_flat_rows(store.database)?,
        1..=VERSION => {}
        _ => return Err(ErrorKind::LaterDatabase.into()),
    }
    store.state.has_flat_rows = has_flat_rows(store.database)?;
    match version {
        1 => from_first_version(store)?,
        2 => from_second_version(store)?,
        _ => return Ok(()),
    }
    Ok(store.database.pragma_update(None, "user_version", VERSION)?)
}

/// A copy in a file without a name, for reading a database that must not be changed.
pub(super) fn migrated_copy(original: &Connection) -> Result<SharedDatabase, Error> {
    let mut copy = Connection::open("")?;
    Backup::new(original, &mut copy)?.step(-1)?;
    file::tune(&copy)?;
    copy.execute_batch("BEGIN")?;
    let mut store = Store { database: &copy, state: &mut State::new(Purpose::Search, Path::new("")) };
    to_current(&mut store)?;
    search::store_new_words(&mut store)?;
    Ok(Arc::new(Mutex::new(copy.into())))
}

/// The rows of version 1 stay as they are, and each chat gets the tree that its branches form.
fn from_first_version(store: &mut Store<'_>) -> Result<(), Error> {
    store.database.execute_batch(&[NODES, LIBRARY].concat())?;
    for rows in first_version::groups(store.database)? {
        let tree = first_version::load(store.database, &rows)?;
        for branch in &rows[1..] {
            store.execute("INSERT INTO branches VALUES (?, ?)", [*branch, rows[0]])?;
        }
        adopt(store, rows[0], tree, Layout { has_branch_rows: true, ..store.state.layout() })?;
    }
    Ok(())
}

/// Version 2 has the same tables in a library and in a database from `convert`. Only a library uses a log, or has been
/// given files.
fn is_library_of_version_2(database: &Connection) -> Result<bool, Error> {
    let journal: String = database.pragma_query_value(None, "journal_mode", |row| row.get(0))?;
    Ok(journal == "wal" || database.prepare("SELECT 1 FROM source_files UNION ALL SELECT 1 FROM notes")?.exists([])?)
}

fn drop_flat_rows(database: &Connection) -> Result<(), Error> {
    Ok(database.execute_batch(
        "DROP TRIGGER conversations_deleted; DROP TABLE messages_fts; DROP TABLE segments; DROP TABLE messages;
         DELETE FROM conversations WHERE id IN (SELECT branch_id FROM branches);
         UPDATE trees SET has_branch_rows = false, shows_tools = false;",
    )?)
}

/// Version 2 does not say which file gave which words, so each chat becomes one reading that no file gives. The next
/// refresh reads every source again, and replaces that where nothing would be lost.
fn from_second_version(store: &mut Store<'_>) -> Result<(), Error> {
    let database = store.database;
    let trees: Vec<(i64, bool, bool)> =
        store.select("SELECT conversation_id, has_branch_rows, shows_tools FROM trees", [])?;
    let keys: Vec<(String, Option<i64>)> = store.select("SELECT key, conversation_id FROM copy_keys", [])?;
    let sources: Vec<(String,)> = store.select("SELECT path FROM sources", [])?;
    let found_in: Vec<(String, i64)> =
        store.select("SELECT path, conversation_id FROM source_files JOIN found_in ON id = file_id", [])?;
    let mut chats = Vec::new();
    for (row, has_branch_rows, shows_tools) in trees {
        let tools = Tools::shown_if(shows_tools);
        let layout = Layout { has_branch_rows, tools, ..store.state.layout() };
        chats.push((row, database::load_head(database, row)?, second_version::changes(database, row)?, layout));
    }
    database.execute_batch(
        "DROP TRIGGER trees_deleted; DROP VIEW tool_calls; DROP TABLE trees; DROP TABLE copy_keys; DROP TABLE notes;
         DROP TABLE sources; DROP TABLE source_files; DROP TABLE found_in; DROP TABLE search_index;",
    )?;
    database.flush_prepared_statement_cache();
    database.execute_batch(LIBRARY)?;

    for (row, mut tree, changes, layout) in chats {
        for (id, change) in changes {
            store.execute("INSERT INTO changes VALUES (?, ?, ?)", params![row, id, change.to_string()])?;
        }
        database::load_messages(database, row, &mut tree, Pictures::None)?;
        tree.changes = database::changes(database, row)?;
        adopt(store, row, tree, layout)?;
    }
    for (key, row) in keys {
        store.add_key(row.map_or_else(|| store.new_removed_row(), Ok)?, &key, KeyKind::Words)?;
    }
    for (path, row) in found_in {
        store.note_found_by_second_version(Path::new(&path), row)?;
    }
    for (path,) in sources {
        store.execute("INSERT INTO sources VALUES (?, '{}')", [path])?;
    }
    // Redacted words, and the tables that were dropped, are still in the file.
    store.execute("INSERT INTO unwiped VALUES ('')", []).map(drop)
}

/// Fills the tables of version 3 for a chat that has its row in `conversations`.
fn adopt(store: &mut Store<'_>, row: i64, mut tree: Tree, layout: Layout) -> Result<(), Error> {
    let stored_id = tree.id();
    let id = store.free_id(&tree)?;
    store.add_ids(row, [&id, &stored_id].into_iter().chain(&tree.head.id))?;
    store.add_keys(row, &CopyKeys::of(&tree))?;
    if is_derived_id(&stored_id) {
        // Version 2 printed an id that it derived from the chat with its changes made.
        store.add_ids(row, [&tree.clone().with_changes_made().derived_id()])?;
    }
    tree.lasting_id = Some(id);
    let with_redactions = tree.changes.iter().any(|dated| dated.change.is_redaction()).then(|| tree.clone());
    let entry = Entry::without_keys(tree, layout);
    let digest = entry.digest.clone();
    store.write_only_reading(row, &digest)?;
    store.write_tree(row, entry)?;
    if let Some(chat) = with_redactions {
        store.rewrite(row, vec![Reading { digest, tree: chat.clone(), has_file: false }], &[chat], layout)?;
    }
    Ok(())
}
