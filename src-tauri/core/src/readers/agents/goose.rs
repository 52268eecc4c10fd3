//! Goose's sessions: its database, its export, and the logs that it wrote before version 1.10.

use rusqlite::Connection;
use serde::Deserialize;
use serde_json::Value;

use super::blocks::Block;
use super::events::{Event, Session};
use super::store::{self, Row};
use super::sub_agents;
use crate::readers::kit::content::tool_output;
use crate::readers::kit::json::{self, Label, List, Raw};
use crate::readers::kit::{Arguments, Context, Draft, Log, Outcome, Outline, Time, Usage};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "goose",
    name: "Goose",
    family: Family::Agent,
    forms: &[
        Form::Database { claims: claims_database, list, read: read_database },
        Form::Record { rank: Rank::Exact, claims: claims_export, read: read_export },
        Form::Log { rank: Rank::Exact, claims: claims_log, read: read_log },
    ],
};

/// The session's totals, in the order of [`Usage::of`].
const COUNTS: [&str; 4] = [
    "accumulated_input_tokens",
    "accumulated_output_tokens",
    "accumulated_cache_read_tokens",
    "accumulated_cache_write_tokens",
];
const TEXTS: [&str; 8] = [
    "id", "name", "description", "working_dir", "created_at", "session_type", "parent_session_id", "model_config_json",
];

fn claims_database(database: &Connection) -> Result<bool, Error> {
    Ok(store::has_table(database, "sessions", &["id", "working_dir"])?
        && store::has_table(database, "messages", &["session_id", "content_json", "created_timestamp"])?)
}

fn claims_export(session: &Outline<'_>) -> bool {
    session["working_dir"].is_string() && session["conversation"].is_array()
}

fn claims_log(header: &Outline<'_>) -> bool {
    header["working_dir"].is_string() && header["message_count"].is_number() && header["description"].is_string()
}

fn list(database: &Connection) -> Result<Vec<String>, Error> {
    store::keys(database, "SELECT id FROM sessions ORDER BY rowid")
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow, default)]
    id: Label<'a>,
    role: Label<'a>,
    #[serde(default)]
    created: Time,
    content: Raw<'a>,
    #[serde(default)]
    metadata: Value,
}

/// What Goose adds to the blocks of APIs.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Extension<'a> {
    #[serde(borrow, alias = "toolResult")]
    tool_call: Attempt<'a>,
    annotations: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attempt<'a> {
    #[serde(borrow)]
    value: Raw<'a>,
    error: Raw<'a>,
}

/// A call, or a result. Older versions store a result as its content alone.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Traffic<'a> {
    #[serde(borrow)]
    name: Label<'a>,
    arguments: Raw<'a>,
    content: Raw<'a>,
    is_error: Option<bool>,
}

struct Chat {
    session: Session,
    /// The model that was chosen last. Messages do not name theirs.
    model: Option<String>,
    usage: Usage,
}

fn read_database(database: &Connection, id: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let header = store::one_row(database, "SELECT * FROM sessions WHERE id = ?", id, |row| {
        let texts = TEXTS.map(|column| (column, Value::from(row.text(column))));
        Ok(texts.into_iter().chain(COUNTS.map(|column| (column, row.count(column).into()))).collect::<Value>())
    })?;
    let Some(header) = header else { return Ok(()) };
    if sub_agents::skips(is_sub_agent(&header), context) {
        return Ok(());
    }
    let mut chat = Chat::new(&header, context);
    chat.session.shares_its_file = true;
    let messages = "SELECT * FROM messages WHERE session_id = ? ORDER BY created_timestamp, id";
    store::each_row(database, messages, id, context, |row, _| chat.add_row(row))?;
    chat.emit(context);
    Ok(())
}

fn read_export(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Export<'a> {
        #[serde(borrow)]
        conversation: List<Message<'a>>,
    }
    let mut chat = Chat::new(&json::parse(record)?, context);
    json::parse::<Export<'_>>(record)?.conversation.iter().try_for_each(|message| chat.add_message(message))?;
    chat.emit(context);
    Ok(())
}

fn read_log(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut chat = None::<Chat>;
    log.each(context, |line, context| match &mut chat {
        Some(chat) => chat.add_message(&json::parse(line)?),
        None => {
            chat = Some(Chat::new(&json::parse(line)?, context));
            Ok(())
        }
    });
    if let Some(mut chat) = chat {
        // The database gives an imported log this id.
        let stem = context.file_name().and_then(|name| name.strip_suffix(".jsonl"));
        chat.session.draft.head.id = chat.session.draft.head.id.take().or(stem.map(str::to_owned));
        chat.emit(context);
    }
    Ok(())
}

fn is_sub_agent(header: &Value) -> bool {
    header["session_type"] == "sub_agent"
}

impl Chat {
    fn new(header: &Value, context: &Context<'_>) -> Self {
        let text = |key: &str| header[key].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let mut session = Session::new("goose", context);
        let head = &mut session.draft.head;
        head.parent = is_sub_agent(header).then(|| text("parent_session_id").unwrap_or_default());
        (head.id, head.created_at) = (text("id"), Time::of(&header["created_at"]).0);
        head.title = text("name").or(text("description")).unwrap_or_default();
        head.project = text("working_dir").unwrap_or_default();
        let config = json::unpacked(header.get("model_config").unwrap_or(&header["model_config_json"]).clone());
        let usage = Usage::of(COUNTS.map(|key| &header[key])).without_cached_input();
        Self { session, model: config["model_name"].as_str().map(str::to_owned), usage }
    }

    fn add_row(&mut self, row: Row<'_>) -> Result<(), Error> {
        let (id, content) = (row.text("message_id"), row.json("content_json")?);
        let metadata = json::parse_embedded(&row.text("metadata_json")).unwrap_or_default();
        let event = self.session.next_event(&id, row.time("created_timestamp"));
        self.add(event, &row.text("role"), json::parse(&content)?, &metadata)
    }

    fn add_message(&mut self, message: &Message<'_>) -> Result<(), Error> {
        let event = self.session.next_event(&message.id, message.created.0);
        self.add(event, &message.role, message.content, &message.metadata)
    }

    fn add(&mut self, event: Event<'_>, role: &str, content: Raw<'_>, metadata: &Value) -> Result<(), Error> {
        let draft = match role {
            // Such as the summary after a compaction, which leaves the earlier messages in place.
            _ if metadata["userVisible"] == false => {
                self.session.aside(event).note(NoticeKind::HiddenContext);
                return Ok(());
            }
            "user" => self.session.prompt(event),
            "assistant" => self.session.reply(event, self.model.as_deref()),
            other => {
                self.session.aside(event).other_role(other);
                return Ok(());
            }
        };
        Block::all_in(content)?.iter().try_for_each(|block| write_block(block, draft))?;
        self.session.end_record("message", content.json());
        Ok(())
    }

    fn emit(mut self, context: &mut Context<'_>) {
        self.session.usage_apart(self.model.as_deref(), self.usage);
        self.session.emit(context);
    }
}

fn write_block(block: &Block<'_>, draft: &mut Draft) -> Result<(), Error> {
    let Extension { tool_call: Attempt { value, error }, annotations } = json::parse(block.json).unwrap_or_default();
    let traffic = || if value.json().starts_with('{') { value.or_default() } else { Traffic::default() };
    match &*block.type_name {
        _ if !is_for("user", &annotations) => draft.note(NoticeKind::HiddenContext),
        "toolRequest" | "frontendToolRequest" => {
            let call = traffic();
            draft.tool_call(&block.id, &call.name, || Arguments::raw(call.arguments.or(error)));
        }
        "toolResponse" => draft.tool_result(&block.id, "", || {
            let result = traffic();
            let is_error = error.is_present() || result.is_error == Some(true);
            Outcome { output: output(error.or(result.content).or(value)), is_error }
        }),
        "actionRequired" => write_action(&json::parse::<Value>(block.json)?["data"], draft),
        "redactedThinking" => draft.note(NoticeKind::NotExported),
        "document" => draft.attachment(&block.name, ""),
        "toolConfirmationRequest"
        | "systemNotification"
        | "conversationCompacted"
        | "contextLengthExceeded"
        | "summarizationRequested" => draft.note(NoticeKind::ServiceMessages),
        _ => block.write(draft)?,
    }
    Ok(())
}

fn is_for(reader: &str, annotations: &Value) -> bool {
    annotations["audience"].as_array().is_none_or(|audience| audience.iter().any(|name| name == reader))
}

/// A tool often gives its output twice, for the model and for the person.
fn output(content: Raw<'_>) -> String {
    let is_for_model = |block: &&Block<'_>| {
        json::parse::<Extension<'_>>(block.json).map_or(true, |block| is_for("assistant", &block.annotations))
    };
    let Ok(blocks) = Block::all_in(content) else { return tool_output(content) };
    let texts =
        blocks.iter().filter(is_for_model).map(|block| tool_output(json::parse(block.json).unwrap_or_default()));
    texts.collect::<Vec<_>>().join("\n\n")
}

/// A form that a tool puts to the person, or what they filled in. The rest are buttons that allow a tool.
fn write_action(action: &Value, draft: &mut Draft) {
    match (action["message"].as_str(), action.get("user_data").or(action.get("userData"))) {
        (Some(question), _) => draft.text(question),
        (_, Some(answers)) => draft.code("json", &format!("{answers:#}")),
        _ => draft.note(NoticeKind::ServiceMessages),
    }
}
