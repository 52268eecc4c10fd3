//! Qwen Code's logs. Their lines are linked like Claude Code's, and hold Gemini's parts.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::blocks::Block;
use super::events::{self, Event, Follows, Saying, Session, Speaking};
use super::sub_agents;
use crate::pattern::pattern;
use crate::readers::kit::content::tool_output;
use crate::readers::kit::json::{self, Label, Loose, Raw};
use crate::readers::kit::{Context, Log, Outcome, Outline, Time, Usage};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "qwen-code",
    name: "Qwen Code",
    family: Family::Agent,
    forms: &[Form::Log { rank: Rank::Exact, claims, read }],
};

const SPEAKING: &Speaking = &[("ask_user_question", Saying::Questions), ("exit_plan_mode", Saying::Argument("plan"))];
/// From this part of a prompt on, all is the text of files that were named with `@`.
const FILES_FOLLOW: &str = "--- Content from referenced files ---";
const ANSWERS_FOLLOW: &str = "User has provided the following answers:";
/// Each answer stands after its question's header: `**Runner**: The built-in one`.
static ANSWER_HEADER: LazyLock<Regex> = pattern!(r"\n+\*\*[^\n]*?\*\*: ");

fn claims(line: &Outline<'_>) -> bool {
    let is_linked = line["uuid"].is_string() && line["sessionId"].is_string();
    is_linked && (line["message"]["parts"].is_array() || line["systemPayload"].is_object())
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    subtype: Label<'a>,
    provenance: Label<'a>,
    uuid: Label<'a>,
    parent_uuid: Label<'a>,
    session_id: Label<'a>,
    agent_id: Label<'a>,
    is_sidechain: Loose<bool>,
    timestamp: Time,
    cwd: Label<'a>,
    model: Label<'a>,
    message: Option<Message<'a>>,
    usage_metadata: Value,
    system_payload: Option<Payload<'a>>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    parts: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Payload<'a> {
    /// A prompt as it was typed, before commands and files were expanded in it.
    #[serde(borrow)]
    display_text: Label<'a>,
    custom_title: Label<'a>,
    phase: Label<'a>,
    raw_command: Label<'a>,
    sent_to_model: Loose<bool>,
    hidden_invocation: Loose<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ToolPart<'a> {
    #[serde(borrow)]
    function_call: Option<Function<'a>>,
    function_response: Option<Function<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Function<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    name: Label<'a>,
    args: Raw<'a>,
    response: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Response<'a> {
    #[serde(borrow)]
    output: Raw<'a>,
    error: Raw<'a>,
}

struct Chat {
    session: Session,
    /// Set after a slash command whose expansion is the next prompt.
    awaits_expansion: bool,
}

fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut chat = Chat { session: Session::new("qwen-code", context), awaits_expansion: false };
    log.each(context, |line, _| chat.add(line));
    chat.session.emit(context);
    Ok(())
}

impl Chat {
    fn add(&mut self, json: &str) -> Result<(), Error> {
        let line: &Line<'_> = &json::parse_quickly(json)?;
        if self.session.draft.head.id.is_none() {
            self.describe(line);
        }
        let starts_anew = &*line.type_name == "user" || &*line.subtype == "rewind";
        let without_parent = if starts_anew { Follows::Nothing } else { Follows::Latest };
        let follows = line.parent_uuid.get().map_or(without_parent, Follows::Event);
        let event = Event { follows, ..self.session.next_event(&line.uuid, line.timestamp.0) };
        let parts = Block::all_in(line.message.as_ref().map(|message| message.parts).unwrap_or_default())?;
        match &*line.type_name {
            "user" => self.add_prompt(line, event, &parts)?,
            "assistant" | "tool_result" => {
                self.awaits_expansion = false;
                self.session.reply(event, line.model.get());
                parts.iter().try_for_each(|part| self.add_part(part, line, event))?;
                self.session.usage(&line.uuid, usage(&line.usage_metadata));
            }
            "system" => self.add_system(line, event),
            unknown => self.session.aside(event).unknown(unknown),
        }
        self.session.end_record(&line.type_name, json);
        Ok(())
    }

    fn describe(&mut self, line: &Line<'_>) {
        let agent = if line.is_sidechain.is_set() { line.agent_id.get() } else { None };
        let head = &mut self.session.draft.head;
        head.parent = line.is_sidechain.is_set().then(|| line.session_id.to_string());
        head.id = line.session_id.get().map(|id| agent.map_or(id.to_owned(), |agent| sub_agents::id(id, agent)));
        head.project = line.cwd.to_string();
    }

    fn add_prompt(&mut self, line: &Line<'_>, event: Event<'_>, parts: &[Block<'_>]) -> Result<(), Error> {
        // Notifications, timers and other agents also write in the person's name, each under a subtype.
        let is_typed = matches!(&*line.subtype, "" | "mid_turn_user_message" | "realtime_message")
            && (matches!(&*line.provenance, "" | "real_user") || self.session.is_sub_agent());
        if !is_typed || std::mem::take(&mut self.awaits_expansion) {
            self.session.aside(event).note(NoticeKind::HiddenContext);
            return Ok(());
        }
        let draft = self.session.prompt(event);
        let shown = line.system_payload.as_ref().and_then(|payload| payload.display_text.get());
        let typed_parts = parts.iter().take_while(|part| part.text.trim() != FILES_FOLLOW).count();
        if typed_parts < parts.len() {
            draft.note(NoticeKind::HiddenContext);
        }
        parts.iter().filter(|part| !part.is_text()).try_for_each(|part| part.write(draft))?;
        match shown {
            Some(shown) => draft.verbatim(shown),
            None => parts[..typed_parts].iter().filter(|part| part.is_text()).for_each(|part| draft.prompt(&part.text)),
        }
        Ok(())
    }

    fn add_part(&mut self, part: &Block<'_>, line: &Line<'_>, event: Event<'_>) -> Result<(), Error> {
        let draft = &mut self.session.draft;
        match json::parse(part.json).unwrap_or_default() {
            ToolPart { function_call: Some(call), .. } => {
                events::write_call(draft, SPEAKING, &call.id, &call.name, call.args);
            }
            ToolPart { function_response: Some(result), .. } => self.add_result(&result, event),
            _ if &*line.type_name == "tool_result" => draft.note(NoticeKind::ToolMessages),
            _ => part.write(draft)?,
        }
        Ok(())
    }

    fn add_result(&mut self, result: &Function<'_>, event: Event<'_>) {
        let Response { output, error } = result.response.or_default();
        let text = || tool_output(error.or(output).or(result.response));
        if Saying::of(&result.name, SPEAKING).is_none() {
            let outcome = || Outcome { output: text(), is_error: error.is_present() };
            return self.session.draft.tool_result(&result.id, &result.name, outcome);
        }
        match text().strip_prefix(ANSWERS_FOLLOW) {
            Some(answers) => self.session.answer_to(event, &ANSWER_HEADER.replace_all(answers, "\n\n")),
            None => self.session.draft.note(NoticeKind::ServiceMessages),
        }
    }

    /// Most of these lines are telemetry, or the state of the session.
    fn add_system(&mut self, line: &Line<'_>, event: Event<'_>) {
        let draft = self.session.aside(event);
        match (&*line.subtype, &line.system_payload) {
            ("custom_title", Some(payload)) => draft.head.title = payload.custom_title.to_string(),
            ("chat_compression", _) => draft.note(NoticeKind::HiddenContext),
            ("slash_command", Some(command)) if command.hidden_invocation.is_set() => {}
            ("slash_command", Some(command)) if &*command.phase == "invocation" && !command.raw_command.is_empty() => {
                self.awaits_expansion = command.sent_to_model.is_set();
                self.session.prompt(event).verbatim(&command.raw_command);
            }
            ("slash_command", _) => draft.note(NoticeKind::ServiceMessages),
            (unknown, Some(command)) if !command.raw_command.is_empty() => draft.unknown(unknown),
            _ => {}
        }
    }
}

/// Whether the candidates' count has the thoughts in it depends on the provider, so the total decides.
fn usage(counts: &Value) -> Usage {
    let keys = ["promptTokenCount", "candidatesTokenCount", "cachedContentTokenCount"];
    let [input, output, cached] = keys.map(|key| &counts[key]);
    let mut usage = Usage::of([input, output, cached, &Value::Null]);
    let after_input = counts["totalTokenCount"].as_u64().unwrap_or(0).saturating_sub(usage.input_tokens);
    usage.output_tokens = usage.output_tokens.max(after_input);
    usage.without_cached_input()
}
