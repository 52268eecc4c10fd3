//! A thread of the agent panel: JSON, packed with Zstandard, in one row. Its messages have no times.

use rusqlite::Connection;
use ruzstd::decoding::StreamingDecoder;
use serde_json::Value;

use crate::readers::agents::events::Session;
use crate::readers::agents::store::{self, Row};
use crate::readers::agents::sub_agents;
use crate::readers::kit::content::PICTURE_IN_OUTPUT;
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{self, text};
use crate::readers::kit::{Arguments, Context, Draft, Outcome, Usage};
use crate::{Error, ErrorKind, NoticeKind};

pub(super) fn claims(database: &Connection) -> Result<bool, Error> {
    store::has_table(database, "threads", &["id", "summary", "updated_at", "data_type", "data"])
}

pub(super) fn list(database: &Connection) -> Result<Vec<String>, Error> {
    store::keys(database, "SELECT id FROM threads ORDER BY updated_at, id")
}

pub(super) fn read(database: &Connection, id: &str, context: &mut Context<'_>) -> Result<(), Error> {
    store::one_row(database, "SELECT * FROM threads WHERE id = ?", id, |row| read_row(row, context)).map(drop)
}

fn read_row(row: Row<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    if sub_agents::skips(!row.text("parent_id").is_empty(), context) {
        return Ok(());
    }
    let thread: Value = json::parse(&decompressed(row)?)?;
    let mut session = Session::new("zed", context);
    session.shares_its_file = true;
    let head = &mut session.draft.head;
    head.parent = row.filled_text("parent_id");
    (head.id, head.title) = (Some(row.text("id").into()), super::given_title(&row.text("summary")));
    (head.created_at, head.updated_at) = (row.time("created_at"), row.time("updated_at"));
    let first_worktree = text(&thread["initial_project_snapshot"]["worktree_snapshots"][0]["worktree_path"]);
    head.project = row.text("folder_paths").lines().next().unwrap_or(first_worktree).to_owned();

    // The thread names only the model that was chosen last.
    let model = thread["model"]["model"].as_str();
    for message in thread["messages"].as_array().ok_or(ErrorKind::Damaged)? {
        add_message(message, model, &mut session);
    }
    session.usage_apart(model, usage(&thread));
    session.emit(context);
    Ok(())
}

fn decompressed(row: Row<'_>) -> Result<String, Error> {
    if row.text("data_type") != "zstd" {
        return row.json("data");
    }
    store::framed(
        StreamingDecoder::new(row.bytes("data")).map_err(|error| Error::from(ErrorKind::Damaged).because(error))?,
    )
}

/// The values of a list or of a map.
fn values(value: &Value) -> impl Iterator<Item = &Value> {
    json::items(value).chain(value.as_object().into_iter().flat_map(|map| map.values()))
}

/// The kind of a message or a piece, and its fields. Version 0.3 writes `{"Text": …}` or `"Resume"`, and earlier ones
/// `{"type": "text", …}` or `{"role": "user", …}`.
fn variant(value: &Value) -> (&str, &Value) {
    match (value.as_str().or(value["type"].as_str()).or(value["role"].as_str()), value.as_object()) {
        (None, Some(map)) => map.iter().next().map_or(("", value), |(name, fields)| (name, fields)),
        (name, _) => (name.unwrap_or(""), value),
    }
}

fn add_message(message: &Value, model: Option<&str>, session: &mut Session) {
    let (kind, fields) = variant(message);
    let event = session.next_event(text(&fields["id"]), None);
    let draft = match kind {
        _ if fields["is_hidden"] == true => return session.aside(event).note(NoticeKind::HiddenContext),
        "User" | "user" => session.prompt(event),
        "Agent" | "assistant" => session.reply(event, model),
        "Compaction" => return session.aside(event).note(NoticeKind::HiddenContext),
        "Resume" => return session.aside(event).note(NoticeKind::ServiceMessages),
        "system" => return session.aside(event).note(NoticeKind::SystemMessages),
        unknown => return session.aside(event).unknown(unknown),
    };
    // The oldest threads have one text in place of pieces.
    let mut passage = text(&fields["text"]).to_owned();
    for piece in values(&fields["content"]).chain(values(&fields["segments"])) {
        add_piece(piece, &mut passage, draft);
    }
    draft.text(&passage);
    if !text(&fields["context"]).is_empty() {
        draft.note(NoticeKind::HiddenContext);
    }
    values(&fields["tool_uses"]).for_each(|call| write_call(call, draft));
    for result in values(&fields["tool_results"]) {
        let outcome = || Outcome { output: output(&result["content"]), is_error: result["is_error"] == true };
        draft.tool_result(text(&result["tool_use_id"]), text(&result["tool_name"]), outcome);
    }
}

/// A mention cuts its sentence into pieces, so text gathers in `passage` until something else comes.
fn add_piece(piece: &Value, passage: &mut String, draft: &mut Draft) {
    let (kind, fields) = variant(piece);
    let words = fields.as_str().or(fields["text"].as_str());
    if !matches!(kind, "Text" | "text" | "Mention") {
        draft.text(&std::mem::take(passage));
    }
    match (kind, words) {
        ("Text" | "text", Some(words)) => passage.push_str(words),
        ("Thinking" | "thinking", Some(words)) => draft.thinking(words),
        ("Mention", _) => {
            passage.extend(["@", mentioned_name(&fields["uri"])]);
            draft.note(NoticeKind::HiddenContext);
        }
        ("RedactedThinking", _) => draft.note(NoticeKind::NotExported),
        ("Image", _) => write_image(draft, "", text(&fields["source"])),
        ("ToolUse", _) => write_call(fields, draft),
        (unknown, _) => draft.unknown(unknown),
    }
}

/// `gate.rs` for `{"File": {"abs_path": "/shop/gate.rs"}}`.
fn mentioned_name(uri: &Value) -> &str {
    let (kind, fields) = variant(uri);
    let name = fields["name"].as_str().or(fields["url"].as_str());
    name.or(fields["abs_path"].as_str().map(store::file_name)).unwrap_or(kind)
}

fn write_call(call: &Value, draft: &mut Draft) {
    let input = &call["input"];
    // Since 2026 the arguments stand in `{"type": "json", "value": …}`.
    let inner = if input["type"] == "json" || input["type"] == "text" { input.get("value") } else { None };
    draft.tool_call(text(&call["id"]), text(&call["name"]), || Arguments::value(inner.unwrap_or(input)));
}

/// A result is a string, `{"Text": …}`, `{"Image": …}` or a list of those.
fn output(content: &Value) -> String {
    match (content, content["Text"].as_str()) {
        (Value::Array(pieces), _) => pieces.iter().map(output).collect::<Vec<_>>().join("\n\n"),
        (Value::String(words), _) => words.clone(),
        (_, Some(words)) => words.to_owned(),
        _ if content["Image"].is_object() => PICTURE_IN_OUTPUT.to_owned(),
        _ => content.to_string(),
    }
}

/// The thread's total. Versions that leave it at zero have the last request of each prompt.
fn usage(thread: &Value) -> Usage {
    let total = Usage::stated(&thread["cumulative_token_usage"]);
    if total != Usage::default() {
        return total;
    }
    values(&thread["request_token_usage"]).map(Usage::stated).fold(Usage::default(), |sum, usage| sum + usage)
}
