//! Amazon Q's command line and its successor, Kiro CLI: the file of `/save`, the same JSON in their databases, and
//! Kiro's logs and exports. The databases also hold the account's keys, in tables that are never read.

use rusqlite::Connection;
use serde::Deserialize;
use serde_json::Value;

use super::store::{self, Location};
use crate::readers::kit::content::PICTURE_IN_OUTPUT;
use crate::readers::kit::json::{self, Label, Raw, items, text};
use crate::readers::kit::{Arguments, Context, Draft, Head, Log, Outcome, Outline, Stamp, Time};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, Role};

pub(crate) const READER: Reader = Reader {
    id: "amazon-q",
    name: "Amazon Q or Kiro CLI",
    family: Family::Agent,
    forms: &[
        Form::Record { rank: Rank::Exact, claims, read },
        Form::Record { rank: Rank::Exact, claims: claims_export, read: read_export },
        Form::Database { claims: claims_database, list, read: read_database },
        Form::Log { rank: Rank::Exact, claims: claims_log, read: read_log },
    ],
};

/// Each table of chats with the column that names one. Amazon Q keeps only the last chat of each folder.
const TABLES: [(&str, &str); 2] = [("conversations", "key"), ("conversations_v2", "conversation_id")];

fn claims(chat: &Outline<'_>) -> bool {
    chat["conversation_id"].is_string() && chat["history"].is_array() && chat["transcript"].is_array()
}

fn claims_database(database: &Connection) -> Result<bool, Error> {
    Ok(store::has_table(database, "auth_kv", &["key"])? && !tables(database)?.is_empty())
}

fn claims_log(line: &Outline<'_>) -> bool {
    matches!(line["kind"].text(), "Prompt" | "AssistantMessage") && line["data"]["content"].is_array()
}

fn claims_export(export: &Outline<'_>) -> bool {
    export["format"].text().starts_with("kiro-session-export") && export["log_entries"].is_array()
}

fn tables(database: &Connection) -> Result<Vec<(&'static str, &'static str)>, Error> {
    let mut found = Vec::new();
    for (table, key) in TABLES {
        if store::has_table(database, table, &[key, "value"])? {
            found.push((table, key));
        }
    }
    Ok(found)
}

fn list(database: &Connection) -> Result<Vec<String>, Error> {
    let queries: Vec<_> =
        tables(database)?.iter().map(|(table, key)| format!("SELECT {key} AS id FROM {table}")).collect();
    store::keys(database, &queries.join(" UNION "))
}

fn read_database(database: &Connection, id: &str, context: &mut Context<'_>) -> Result<(), Error> {
    for (table, key) in tables(database)? {
        let query = format!("SELECT {key} AS id, value FROM {table} WHERE {key} = ?");
        store::each_row(database, &query, id, context, |row, context| read(&row.json("value")?, context))?;
    }
    Ok(())
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Saved<'a> {
        #[serde(borrow)]
        conversation_id: Label<'a>,
        history: Vec<Value>,
        #[serde(default)]
        model: Label<'a>,
        #[serde(default)]
        model_info: Value,
        latest_summary: Option<Value>,
        /// Only Kiro writes it.
        user_turn_metadata: Option<Value>,
    }
    let saved: Saved<'_> = json::parse(record)?;
    let is_kiro = saved.user_turn_metadata.is_some() || Location::of(context).names().next() == Some("kiro-cli");
    let site = if is_kiro { "kiro" } else { "amazon-q" };
    let mut draft =
        context.draft(Head { site: site.into(), id: Some(saved.conversation_id.to_string()), ..Head::default() });
    if saved.latest_summary.is_some() {
        draft.note(NoticeKind::HiddenContext);
    }
    for exchange in &saved.history {
        // Older versions write a pair in place of an object.
        let [sent, answer] =
            [("user", 0), ("assistant", 1)].map(|(key, at)| exchange.get(key).unwrap_or(&exchange[at]));
        write_sent(sent, &mut draft);
        let request = &exchange["request_metadata"];
        let model = request["model_id"].as_str().or(saved.model_info["model_id"].as_str()).or(saved.model.get());
        write_answer(answer, Stamp::new(Time::of(&request["stream_end_timestamp_ms"]).0, model), &mut draft);
    }
    context.emit(draft);
    Ok(())
}

/// The name of the only key, which tells what kind of thing an object is, and what it holds.
fn variant(value: &Value) -> (&str, &Value) {
    value.as_object().and_then(|members| members.iter().next()).map_or(("", value), |(kind, inner)| (kind, inner))
}

fn write_sent(sent: &Value, draft: &mut Draft) {
    if draft.head.project.is_empty() {
        draft.head.project = text(&sent["env_context"]["env_state"]["current_working_directory"]).to_owned();
    }
    draft.identify("");
    draft.turn(Role::User, Stamp::new(Time::of(&sent["timestamp"]).0, None));
    let (kind, content) = variant(&sent["content"]);
    items(&content["tool_use_results"]).for_each(|result| write_result(text(&result["tool_use_id"]), result, draft));
    match (kind, content["prompt"].as_str()) {
        ("Prompt" | "CancelledToolUses", Some(typed)) => {
            items(&sent["images"]).for_each(|_| draft.attachment("", ""));
            draft.prompt(typed);
        }
        ("ToolUseResults", None) => {}
        ("CancelledToolUses", None) if content["prompt"].is_null() => {}
        (unknown, _) => draft.unknown(unknown),
    }
}

fn write_answer(answer: &Value, stamp: Stamp, draft: &mut Draft) {
    let (kind, answer) = variant(answer);
    let ("Response" | "ToolUse", Some(words)) = (kind, answer["content"].as_str()) else { return draft.unknown(kind) };
    draft.identify(text(&answer["message_id"]));
    draft.turn(Role::Assistant, stamp);
    draft.text(words);
    for call in items(&answer["tool_uses"]) {
        draft.tool_call(text(&call["id"]), text(&call["name"]), || Arguments::value(&call["args"]));
    }
}

/// Its content is a list of `{"Text": …}` and `{"Json": …}`, or in a log of `{"kind": "text", "data": …}`.
fn write_result(id: &str, result: &Value, draft: &mut Draft) {
    let piece = |piece: &Value| match piece.get("data").unwrap_or(variant(piece).1) {
        _ if piece["kind"] == "image" => PICTURE_IN_OUTPUT.to_owned(),
        Value::String(words) => words.clone(),
        other => other.to_string(),
    };
    draft.tool_result(id, "", || Outcome {
        output: items(&result["content"]).map(piece).collect::<Vec<_>>().join("\n\n"),
        is_error: text(&result["status"]).eq_ignore_ascii_case("error"),
    });
}

/// `ID.jsonl` has the messages, and `ID.json` describes the session.
fn read_log(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let stem = context.file_name().and_then(|name| name.strip_suffix(".jsonl"));
    let about: Value = stem.and_then(|stem| store::sidecar(context, &format!("{stem}.json"))).unwrap_or_default();
    let mut draft = context.draft(head_of_session(&about));
    log.each(context, |json, _| add_line(json, &mut draft));
    context.emit(draft);
    Ok(())
}

/// Both of those files in one.
fn read_export(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Export<'a> {
        #[serde(default)]
        metadata: Value,
        #[serde(borrow)]
        log_entries: Vec<Raw<'a>>,
    }
    let export: Export<'_> = json::parse(record)?;
    let mut draft = context.draft(head_of_session(&export.metadata));
    export.log_entries.iter().try_for_each(|line| add_line(line.json(), &mut draft))?;
    context.emit(draft);
    Ok(())
}

fn head_of_session(about: &Value) -> Head {
    Head {
        site: "kiro".into(),
        id: about["session_id"].as_str().map(str::to_owned),
        title: text(&about["title"]).to_owned(),
        project: text(&about["cwd"]).to_owned(),
        created_at: Time::of(&about["created_at"]).0,
        updated_at: Time::of(&about["updated_at"]).0,
        ..Head::default()
    }
}

fn add_line(json: &str, draft: &mut Draft) -> Result<(), Error> {
    let line = json::parse(json)?;
    draft.or_unknown("message", json, |draft| write_line(&line, draft));
    Ok(())
}

fn write_line(line: &Value, draft: &mut Draft) {
    let role = match text(&line["kind"]) {
        "Prompt" => Role::User,
        "AssistantMessage" | "ToolResults" => Role::Assistant,
        "Compaction" => return draft.note(NoticeKind::HiddenContext),
        unknown => return draft.unknown(unknown),
    };
    draft.identify(text(&line["data"]["message_id"]));
    draft.turn(role, Stamp::new(Time::of(&line["data"]["meta"]["timestamp"]).0, None));
    for block in items(&line["data"]["content"]) {
        let data = &block["data"];
        match (text(&block["kind"]), data.as_str().or(data["text"].as_str())) {
            ("text", Some(words)) => draft.text(words),
            ("thinking", Some(words)) => draft.thinking(words),
            ("image", _) => draft.attachment("", ""),
            ("toolUse", _) => {
                draft.tool_call(text(&data["toolUseId"]), text(&data["name"]), || Arguments::value(&data["input"]))
            }
            ("toolResult", _) => write_result(text(&data["toolUseId"]), data, draft),
            (unknown, _) => draft.unknown(unknown),
        }
    }
}
