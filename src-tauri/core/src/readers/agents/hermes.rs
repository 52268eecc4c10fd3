//! Hermes Agent's sessions: its database, and the files that it wrote beside that. All hold OpenAI's messages.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use rusqlite::Connection;
use serde::Deserialize;
use serde_json::{Value, json};

use super::events::{Fingerprint, Question};
use super::store::{self, Row};
use super::sub_agents;
use crate::pattern::pattern;
use crate::readers::general::write_message;
use crate::readers::kit::content::Content;
use crate::readers::kit::json::{self, Label, Raw};
use crate::readers::kit::{Context, Draft, Head, Log, Outline, Stamp, Time, Usage};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, Role};

pub(crate) const READER: Reader = Reader {
    id: "hermes",
    name: "Hermes Agent",
    family: Family::Agent,
    forms: &[
        Form::Database { claims: claims_database, list, read: read_database },
        Form::Record { rank: Rank::Exact, claims: claims_session, read: read_session },
        Form::Log { rank: Rank::Exact, claims: |line| line["role"] == "session_meta", read: read_log },
    ],
};

/// How the notes start that Hermes writes as messages: a compaction's summary, a skill's text, a job's status.
const OPENINGS_OF_NOTES: [&str; 6] = [
    "[CONTEXT COMPACTION",
    "[CONTEXT SUMMARY]",
    "[SYSTEM: ",
    "[System: ",
    "[IMPORTANT: ",
    "[Your active task list was preserved",
];
/// In a skill's note, what was typed stands between these.
const BESIDE_SKILL: (&str, &str) =
    ("The user has provided the following instruction alongside the skill invocation: ", "\n\n[Runtime note:");
/// Stands above the prompt of a scheduled job.
static JOB_NOTE: LazyLock<Regex> = pattern!(r"(?s)\A\[\w+: You are running as a scheduled cron job\..*?\]\n\n");
/// In the database, this marks content that is a list of blocks.
const BLOCKS_FOLLOW: &str = "\0json:";

fn claims_database(database: &Connection) -> Result<bool, Error> {
    Ok(store::has_table(database, "sessions", &["id", "source", "started_at", "parent_session_id"])?
        && store::has_table(database, "messages", &["session_id", "role", "content", "tool_calls", "timestamp"])?)
}

fn claims_session(session: &Outline<'_>) -> bool {
    ["session_id", "session_start", "platform"].iter().all(|key| session.has(key)) && session["messages"].is_array()
}

fn list(database: &Connection) -> Result<Vec<String>, Error> {
    store::keys(database, "SELECT id FROM sessions ORDER BY started_at, id")
}

fn head(id: Option<&str>) -> Head {
    Head { site: "hermes".into(), id: id.map(str::to_owned), ..Head::default() }
}

fn read_database(database: &Connection, id: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let session = store::one_row(database, "SELECT * FROM sessions WHERE id = ?", id, |row| {
        // A session that goes on after a compaction names a parent too.
        let is_sub_agent = row.text("source") == "subagent" || row.text("model_config").contains("\"_delegate_from\"");
        let head = Head {
            title: row.text("title").into(),
            project: row.text("cwd").into(),
            parent: is_sub_agent.then(|| row.text("parent_session_id").into()),
            created_at: row.time("started_at"),
            ..head(Some(id))
        };
        let counts = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"];
        let usage = Usage::stated(&counts.into_iter().map(|column| (column, row.count(column))).collect());
        Ok((head, row.filled_text("model"), usage))
    })?;
    let Some((head, model, usage)) = session else { return Ok(()) };
    if sub_agents::skips(head.parent.is_some(), context) {
        return Ok(());
    }
    let (mut draft, mut compacted) = (context.draft(head), HashSet::new());
    store::each_row(database, "SELECT * FROM messages WHERE session_id = ? ORDER BY id", id, context, |row, _| {
        // A compaction marks all rows, and then writes those that the model still sees again.
        let message = Fingerprint::of(["role", "timestamp", "content", "tool_calls"].map(|column| row.text(column)));
        if compacted.contains(&message) {
            return Ok(());
        } else if row.count("compacted") > 0 {
            compacted.insert(message);
        } else if row.text("active") == "0" {
            draft.note(NoticeKind::DeletedMessages);
            return Ok(());
        }
        draft.identify(&row.text("id"));
        add(&message_in(row).to_string(), model.as_deref(), &mut draft)
    })?;
    draft.usage(usage);
    context.emit(draft);
    Ok(())
}

fn message_in(row: Row<'_>) -> Value {
    let content = row.text("content");
    let blocks = content.strip_prefix(BLOCKS_FOLLOW).and_then(json::parse_embedded::<Value>);
    json!({
        "role": row.text("role"),
        "content": blocks.unwrap_or_else(|| content.into()),
        "reasoning": row.filled_text("reasoning").or(row.filled_text("reasoning_content")),
        "tool_calls": row.filled_text("tool_calls"),
        "tool_call_id": row.text("tool_call_id"),
        "name": row.text("tool_name"),
        "timestamp": row.text("timestamp"),
    })
}

fn read_session(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Stored<'a> {
        #[serde(borrow)]
        session_id: Label<'a>,
        #[serde(default)]
        model: Label<'a>,
        session_start: Time,
        #[serde(default)]
        last_updated: Time,
        #[serde(default)]
        system_prompt: Label<'a>,
        messages: Vec<Raw<'a>>,
    }
    let stored: Stored<'_> = json::parse(record)?;
    let (created_at, updated_at) = (stored.session_start.0, stored.last_updated.0);
    let mut draft = context.draft(Head { created_at, updated_at, ..head(stored.session_id.get()) });
    draft.notices.add(NoticeKind::SystemMessages, stored.system_prompt.get().is_some().into());
    stored.messages.iter().try_for_each(|message| add(message.json(), stored.model.get(), &mut draft))?;
    context.emit(draft);
    Ok(())
}

fn read_log(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    // Hermes names the file after the session, whose id starts with its date.
    let stem = context.file_name().and_then(|name| name.strip_suffix(".jsonl"));
    let mut draft = context.draft(head(stem.filter(|stem| stem.starts_with(|c: char| c.is_ascii_digit()))));
    let mut model = None;
    log.each(context, |json, _| {
        let line: Message<'_> = json::parse(json)?;
        if &*line.role == "session_meta" {
            model = line.model.get().map(str::to_owned);
            return Ok(());
        }
        add(json, model.as_deref(), &mut draft)
    });
    context.emit(draft);
    Ok(())
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    #[serde(borrow)]
    role: Label<'a>,
    content: Label<'a>,
    model: Label<'a>,
    timestamp: Time,
}

fn add(json: &str, model: Option<&str>, draft: &mut Draft) -> Result<(), Error> {
    let message: Message<'_> = json::parse(json)?;
    match &*message.role {
        "session_meta" => return Ok(()),
        "tool" => return write_message(json, None, model, draft).map(|()| add_clarification(json, draft)),
        _ => {}
    }
    if !OPENINGS_OF_NOTES.iter().any(|opening| message.content.starts_with(opening)) {
        return write_message(json, None, model, draft);
    }
    draft.note(NoticeKind::HiddenContext);
    let beside_skill = message.content.rsplit_once(BESIDE_SKILL.0).and_then(|(_, it)| it.split(BESIDE_SKILL.1).next());
    let text = beside_skill.unwrap_or(&message.content);
    if let Some(typed) = JOB_NOTE.find(text).map(|note| &text[note.end()..]).or(beside_skill) {
        draft.turn(Role::User, Stamp::new(message.timestamp.0, None));
        draft.verbatim(typed);
    }
    Ok(())
}

/// The result of the tool `clarify` repeats its question, beside the person's answer.
fn add_clarification(result: &str, draft: &mut Draft) {
    #[derive(Deserialize)]
    struct Clarification {
        question: String,
        choices_offered: Option<Vec<Value>>,
        user_response: String,
    }
    #[derive(Deserialize)]
    struct Stored<'a> {
        #[serde(borrow)]
        content: Content<'a>,
    }
    if !result.contains("user_response") {
        return;
    }
    let Ok(Stored { content }) = json::parse(result) else { return };
    let output = content.plain();
    let Ok(Clarification { question, choices_offered, user_response }) = serde_json::from_str(&output) else { return };
    draft.turn(Role::Assistant, Stamp::default());
    Question { text: question, options: choices_offered.unwrap_or_default(), ..Question::default() }.write(draft);
    if user_response.starts_with("[user did not respond") {
        return draft.note(NoticeKind::ServiceMessages);
    }
    draft.turn(Role::User, Stamp::default());
    draft.verbatim(&user_response);
}
