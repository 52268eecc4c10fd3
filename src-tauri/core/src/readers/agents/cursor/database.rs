//! The editor's `state.vscdb`. It calls a chat a composer, and a message a bubble. Only the rows of those two are read:
//! the same file holds settings and the account's keys.

use rusqlite::Connection;
use serde::Deserialize;
use serde_json::Value;

use crate::readers::agents::events::{self, Question, Session};
use crate::readers::agents::{store, sub_agents};
use crate::readers::kit::content::tool_output;
use crate::readers::kit::json::{self, Extras, Label, List, Loose, Raw, Text};
use crate::readers::kit::{Context, Draft, Outcome, Time, Usage};
use crate::{Error, NoticeKind};

/// A deleted chat leaves its keys behind, without a value.
const VALUE: &str = "SELECT key AS id, value FROM cursorDiskKV WHERE key = ? AND value IS NOT NULL";

pub(super) fn claims(database: &Connection) -> Result<bool, Error> {
    store::has_table(database, "cursorDiskKV", &["key", "value"])
}

pub(super) fn list(database: &Connection) -> Result<Vec<String>, Error> {
    store::keys(
        database,
        "SELECT substr(key, 14) AS id FROM cursorDiskKV WHERE key GLOB 'composerData:*' ORDER BY rowid",
    )
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Composer<'a> {
    #[serde(borrow)]
    name: Label<'a>,
    created_at: Time,
    last_updated_at: Time,
    workspace_identifier: Value,
    subagent_info: Value,
    /// Set on one of several models' answers to the person's own prompt.
    is_best_of_n_subcomposer: Loose<bool>,
    /// Until early 2025 the bubbles stand here.
    conversation: List<Bubble<'a>>,
    /// Later this gives their order, and each has a row of its own.
    full_conversation_headers_only: List<Bubble<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Bubble<'a> {
    /// 1 for the person, 2 for the model.
    #[serde(borrow, rename = "type")]
    speaker: Label<'a>,
    bubble_id: Label<'a>,
    created_at: Time,
    timing_info: Value,
    model_info: Value,
    token_count: Value,
    text: Text<'a>,
    is_thought: Loose<bool>,
    thinking: Option<Thinking<'a>>,
    /// These repeat the text's fences, where there is a text.
    code_blocks: Extras<CodeBlock<'a>>,
    images: Extras<Value>,
    tool_former_data: Option<Tool<'a>>,
    error_details: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Thinking<'a> {
    #[serde(borrow)]
    text: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CodeBlock<'a> {
    #[serde(borrow)]
    content: Label<'a>,
    language_id: Label<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Tool<'a> {
    #[serde(borrow)]
    name: Label<'a>,
    tool_call_id: Label<'a>,
    status: Label<'a>,
    /// The arguments as the model wrote them, and as the editor understood them. Both are JSON in a string.
    raw_args: Raw<'a>,
    params: Raw<'a>,
    result: Raw<'a>,
    error: Raw<'a>,
}

struct Chat {
    session: Session,
    /// A prompt's bubble names the model that answers it.
    model: Option<String>,
}

pub(super) fn read(database: &Connection, id: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let Some(composer) = store::one_row(database, VALUE, &format!("composerData:{id}"), |row| row.json("value"))?
    else {
        return Ok(());
    };
    let composer: Composer<'_> = json::parse(&composer)?;
    let parent = composer.subagent_info["parentComposerId"].as_str();
    let is_sub_agent = (id.starts_with("task-") || parent.is_some()) && !composer.is_best_of_n_subcomposer.is_set();
    if sub_agents::skips(is_sub_agent, context) {
        return Ok(());
    }
    let mut chat = Chat { session: Session::new("cursor", context), model: None };
    chat.session.shares_its_file = true;
    let head = &mut chat.session.draft.head;
    head.parent = is_sub_agent.then(|| parent.unwrap_or("").to_owned());
    (head.id, head.title) = (Some(id.to_owned()), composer.name.to_string());
    (head.created_at, head.updated_at) = (composer.created_at.0, composer.last_updated_at.0);
    head.project = json::text(&composer.workspace_identifier["uri"]["fsPath"]).to_owned();

    composer.conversation.iter().for_each(|bubble| chat.add(bubble));
    let headers = if composer.conversation.is_empty() { &*composer.full_conversation_headers_only } else { &[] };
    for header in headers {
        let mut is_stored = false;
        store::each_row(database, VALUE, &format!("bubbleId:{id}:{}", &*header.bubble_id), context, |row, _| {
            is_stored = true;
            chat.add(&json::parse(&row.json("value")?)?);
            Ok(())
        })?;
        if !is_stored {
            chat.session.draft.note(NoticeKind::NotExported);
        }
    }
    chat.session.emit(context);
    Ok(())
}

impl Chat {
    fn add(&mut self, bubble: &Bubble<'_>) {
        let time = bubble.created_at.0.or(Time::of(&bubble.timing_info["clientRpcSendTime"]).0);
        let event = self.session.next_event(&bubble.bubble_id, time);
        if let Some(model) = bubble.model_info["modelName"].as_str() {
            self.model = if model == "default" { None } else { Some(model.to_owned()) };
        }
        match &*bubble.speaker {
            "1" if super::is_button_text(&bubble.text) => self.session.aside(event).note(NoticeKind::ServiceMessages),
            "1" => {
                let draft = self.session.prompt(event);
                bubble.images.iter().for_each(|_| draft.attachment("", ""));
                draft.verbatim(&bubble.text);
            }
            "2" => {
                let draft = self.session.reply(event, self.model.as_deref());
                bubble.write_words(draft);
                let answer = bubble.tool_former_data.as_ref().and_then(|tool| tool.write(draft));
                self.session.usage("", Usage::stated(&bubble.token_count));
                if let Some(answer) = answer {
                    self.session.answer_to(event, &answer);
                }
            }
            unknown => self.session.aside(event).notices.add_named(NoticeKind::UnknownRole, unknown),
        }
    }
}

impl Bubble<'_> {
    fn write_words(&self, draft: &mut Draft) {
        if let Some(thinking) = &self.thinking {
            draft.thinking(&thinking.text);
        }
        if self.is_thought.is_set() {
            draft.thinking(&self.text)
        } else {
            draft.text(&self.text)
        }
        if self.text.is_empty() && self.tool_former_data.as_ref().is_none_or(|tool| tool.name.is_empty()) {
            self.code_blocks.iter().for_each(|block| draft.code(&block.language_id, &block.content));
        }
        if self.error_details.is_present() {
            draft.note(NoticeKind::ServiceMessages);
        }
    }
}

impl Tool<'_> {
    /// Adds the call to the reply. If it was a question, gives the person's answer.
    fn write(&self, draft: &mut Draft) -> Option<String> {
        // Bubbles without a call can have this object too, with only a status in it.
        let name = self.name.get()?;
        let input = if matches!(self.raw_args.json(), "" | r#""""# | r#""{}""#) { self.params } else { self.raw_args };
        if events::write_call(draft, super::SPEAKING, &self.tool_call_id, name, input) {
            return Some(answers(&events::arguments(input), &events::arguments(self.result)));
        }
        let result = self.result.or(self.error);
        if result.is_present() {
            let outcome = || Outcome { output: tool_output(result), is_error: &*self.status == "error" };
            draft.tool_result(&self.tool_call_id, name, outcome);
        }
        None
    }
}

/// From `{"answers": [{"questionId": "q", "selectedOptionIds": ["b"], "freeformText": "…"}]}`.
fn answers(arguments: &Value, result: &Value) -> String {
    let questions = Question::all_in(arguments).unwrap_or_default();
    let mut words = Vec::new();
    for answer in json::items(&result["answers"]) {
        let question = questions.iter().find(|question| answer["questionId"] == question.id);
        let chosen = json::items(&answer["selectedOptionIds"]).filter_map(Value::as_str);
        words.extend(chosen.map(|id| question.map_or(id, |question| question.label_of(id))));
        words.extend(answer["freeformText"].as_str().filter(|typed| !typed.is_empty()));
    }
    words.join("\n\n")
}
