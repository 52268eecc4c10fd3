//! OpenCode's sessions: its export, its database, and the tree of files that it kept before version 1.2. Kilo Code has
//! had the same since 2026.

mod chat;

use rusqlite::Connection;
use serde::Deserialize;
use serde_json::Value;

use self::chat::{Chat, Info};
use super::store::{self, Location};
use super::sub_agents;
use crate::readers::kit::json::{self, List, Raw};
use crate::readers::kit::{Context, Outline};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind};

pub(crate) const READER: Reader = Reader {
    id: "opencode",
    name: "OpenCode",
    family: Family::Agent,
    forms: &[
        Form::Record { rank: Rank::Exact, claims: claims_export, read: read_export },
        Form::Record { rank: Rank::Exact, claims: is_session, read: read_files },
        Form::Database { claims: claims_database, list, read: read_database },
    ],
};

fn is_session(info: &Outline<'_>) -> bool {
    info["id"].text().starts_with("ses_") && info["time"]["created"].is_number()
}

fn claims_export(export: &Outline<'_>) -> bool {
    is_session(&export["info"]) && export["messages"].is_array()
}

/// Version 2 keeps its sessions in a table of its own. After an upgrade, the older one stays as it was.
const SESSION_TABLES: [&str; 2] = ["session_v2", "session"];

fn session_tables(database: &Connection) -> Result<Vec<&'static str>, Error> {
    let mut tables = Vec::new();
    for table in SESSION_TABLES {
        if store::has_table(database, table, &["id", "directory", "time_created"])? {
            tables.push(table);
        }
    }
    Ok(tables)
}

/// The first engine has a row for each part of a message.
fn has_parts(database: &Connection) -> Result<bool, Error> {
    Ok(store::has_table(database, "message", &["id", "session_id", "data"])?
        && store::has_table(database, "part", &["id", "message_id", "data"])?)
}

/// The second engine keeps each message whole.
fn has_whole_messages(database: &Connection) -> Result<bool, Error> {
    store::has_table(database, "session_message", &["id", "session_id", "type", "seq", "data"])
}

fn claims_database(database: &Connection) -> Result<bool, Error> {
    Ok(!session_tables(database)?.is_empty() && (has_parts(database)? || has_whole_messages(database)?))
}

fn list(database: &Connection) -> Result<Vec<String>, Error> {
    let rows: Vec<_> =
        session_tables(database)?.iter().map(|table| format!("SELECT id, time_created FROM {table}")).collect();
    store::keys(
        database,
        &format!("SELECT id FROM ({}) GROUP BY id ORDER BY min(time_created), id", rows.join(" UNION ALL ")),
    )
}

/// Only the place of a store tells the two programs apart: `kilo/kilo.db`, `kilo/storage/`.
fn site(context: &Context<'_>) -> &'static str {
    let is_kilo = context.file_name().is_some_and(|name| name.starts_with("kilo") && name.ends_with(".db"))
        || Location::of(context).name_around("storage") == Some("kilo");
    if is_kilo { "kilo-code" } else { "opencode" }
}

fn read_export(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Export<'a> {
        info: Value,
        #[serde(borrow)]
        messages: List<Raw<'a>>,
    }
    #[derive(Deserialize)]
    struct Message<'a> {
        #[serde(borrow)]
        info: Option<Info<'a>>,
        parts: Option<Vec<Raw<'a>>>,
    }
    let export: Export<'_> = json::parse_quickly(record)?;
    let mut chat = Chat::new(site(context), &export.info, context);
    for message in export.messages.iter() {
        match json::parse_quickly(message.json())? {
            Message { info: Some(info), parts: Some(parts) } => {
                chat.add(&info.id, &info.role, &info, parts.iter().map(|part| part.json()))?
            }
            Message { info: None, parts: None } => {
                let info: Info<'_> = json::parse(message.json())?;
                chat.add_whole(&info.id, &info.type_name, &info, message.json())?;
            }
            _ => return Err(Error::from(ErrorKind::Damaged).because("a message lacks its `info` or its `parts`")),
        }
    }
    chat.emit(context);
    Ok(())
}

fn read_database(database: &Connection, id: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let Some((table, info)) = session_row(database, id)? else { return Ok(()) };
    if sub_agents::skips(info["parentID"].is_string(), context) {
        return Ok(());
    }
    let mut chat = Chat::new(site(context), &info, context);
    chat.session.shares_its_file = true;
    // The upgrade copies a session's messages. Before it, the second engine's rows only repeat the first one's.
    let is_upgraded = table == SESSION_TABLES[0] && has_whole_messages(database)?;
    let mut has_messages = false;
    if has_parts(database)? {
        let not_copied = "AND NOT EXISTS (SELECT 1 FROM session_message
            WHERE session_id = ?1 AND (id = message.id OR time_created <= message.time_created))";
        let condition = if is_upgraded { not_copied } else { "" };
        let messages =
            format!("SELECT id, data FROM message WHERE session_id = ?1 {condition} ORDER BY time_created, id");
        store::each_row(database, &messages, id, context, |row, context| {
            has_messages = true;
            let (id, data, mut parts) = (row.text("id"), row.json("data")?, Vec::new());
            let query = "SELECT id, data FROM part WHERE message_id = ? ORDER BY id";
            store::each_row(database, query, &id, context, |part, _| {
                parts.push(part.json("data")?);
                Ok(())
            })?;
            let info: Info<'_> = json::parse(&data)?;
            chat.add(&id, &info.role, &info, parts.iter().map(String::as_str))
        })?;
    }
    if is_upgraded || (!has_messages && has_whole_messages(database)?) {
        let messages = "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq";
        store::each_row(database, messages, id, context, |row, _| {
            let data = row.json("data")?;
            chat.add_whole(&row.text("id"), &row.text("type"), &json::parse(&data)?, &data)
        })?;
    }
    chat.emit(context);
    Ok(())
}

/// The newest table that has the session, and its row in the shape of an export's `info`.
fn session_row(database: &Connection, id: &str) -> Result<Option<(&'static str, Value)>, Error> {
    for table in session_tables(database)? {
        let info = store::one_row(database, &format!("SELECT * FROM {table} WHERE id = ?"), id, |row| {
            Ok(serde_json::json!({
                "id": id,
                "parentID": row.filled_text("parent_id"),
                "title": row.text("title"),
                "directory": row.text("directory"),
                "time": {"created": row.count("time_created")},
                "revert": json::parse_embedded::<Value>(&row.text("revert")),
            }))
        })?;
        if let Some(info) = info {
            return Ok(Some((table, info)));
        }
    }
    Ok(None)
}

/// Given `storage/session/PROJECT/SESSION.json`, reads `storage/message/SESSION/*` and `storage/part/MESSAGE/*`.
fn read_files(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let info: Value = json::parse(record)?;
    if context.file.file.disk_path().is_none() {
        return Err(Error::from(ErrorKind::NoChat).because("OpenCode's `storage` is read only as an unpacked folder"));
    }
    let mut chat = Chat::new(site(context), &info, context);
    for message in files_of("message", json::text(&info["id"]), context) {
        let added = json::parse(&message).and_then(|info: Info<'_>| {
            let parts = files_of("part", &info.id, context);
            chat.add(&info.id, &info.role, &info, parts.iter().map(String::as_str))
        });
        context.errors.extend(added.err());
    }
    chat.emit(context);
    Ok(())
}

/// The JSON of the messages or the parts that belong to `owner`. Their names sort by time.
fn files_of(kind: &str, owner: &str, context: &mut Context<'_>) -> Vec<String> {
    let is_plain_name = !owner.is_empty() && owner.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_plain_name {
        return Vec::new();
    }
    let mut files = context.file.neighbours_in(&format!("../../{kind}/{owner}/"), 1, |name| name.ends_with(".json"));
    files.sort_by(|a, b| a.name.cmp(&b.name));
    let mut read = Vec::new();
    for file in &files {
        match store::json_of(file) {
            Ok(json) => read.push(json),
            Err(error) => context.errors.push(error.in_file(&file.name)),
        }
    }
    read
}
