//! Kimi CLI. `SESSION/wire.jsonl` has what was shown, and `context.jsonl` what the model still sees of that.

use serde::Deserialize;
use serde_json::Value;

use super::SITE;
use crate::readers::agents::store::{self, Location};
use crate::readers::agents::sub_agents;
use crate::readers::general::write_message;
use crate::readers::kit::content::{Content, tool_output, write_blocks};
use crate::readers::kit::json::{self, Label, Loose, Raw, Text};
use crate::readers::kit::{Arguments, Context, Draft, Head, Log, Outcome, Outline, Stamp, Time, Usage};
use crate::{Error, NoticeKind, Role};

/// Events that hold the program's state, or repeat a tool's call.
const BOOKKEEPING: &str = "TurnEnd StepBegin CompactionBegin CompactionEnd HookTriggered HookResolved HookRequest \
    MCPLoadingBegin MCPLoadingEnd ApprovalRequest QuestionRequest ToolCallRequest";

const LOG_NAME: &str = "wire.jsonl";
/// A log up to this size has only its header.
const HEADER_BYTES: u64 = 100;

pub(super) fn claims(line: &Outline<'_>) -> bool {
    line["message"]["type"] == "TurnBegin" && line["message"]["payload"].is_object()
}

pub(super) fn is_bookkeeping(line: &Outline<'_>) -> bool {
    matches!(line["role"].text(), "_checkpoint" | "_usage" | "_system_prompt")
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line<'a> {
    timestamp: Time,
    #[serde(borrow)]
    message: Option<Envelope<'a>>,
}

#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    payload: Raw<'a>,
}

/// The fields of all types of event.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload<'a> {
    #[serde(borrow)]
    user_input: Content<'a>,
    id: Label<'a>,
    function: Function<'a>,
    arguments_part: Text<'a>,
    tool_call_id: Label<'a>,
    return_value: Returned<'a>,
    token_usage: Value,
    /// What the person typed when they refused a tool.
    feedback: Text<'a>,
    /// A plan.
    content: Label<'a>,
    /// A question on the side, and its answer.
    question: Text<'a>,
    response: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Function<'a> {
    #[serde(borrow)]
    name: Label<'a>,
    arguments: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Returned<'a> {
    #[serde(borrow)]
    output: Raw<'a>,
    message: Label<'a>,
    is_error: Loose<bool>,
}

/// A call whose arguments are still arriving.
struct OpenCall {
    id: String,
    name: String,
    arguments: String,
}

/// A session's id is its folder's name. A sub-agent's folder is `SESSION/subagents/AGENT/`.
fn new_draft(context: &Context<'_>) -> Draft {
    let mut head = Head { site: SITE.into(), ..Head::default() };
    let location = Location::of(context);
    let names: Vec<_> = location.names().take(3).collect();
    match names[..] {
        [agent, "subagents", session] => {
            (head.id, head.parent) = (Some(sub_agents::id(session, agent)), Some(session.into()))
        }
        [session, _, "sessions"] => head.id = Some(session.to_owned()),
        _ => {}
    }
    if let Some(state) = store::sidecar::<Value>(context, "state.json") {
        head.title = json::text(&state["custom_title"]).to_owned();
    }
    context.draft(head)
}

pub(super) fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let (mut draft, mut call) = (new_draft(context), None);
    log.each(context, |json, _| {
        let line: Line<'_> = json::parse(json)?;
        match line.message {
            Some(event) => add(&event, Stamp::new(line.timestamp.0, None), &mut call, &mut draft)?,
            None => draft.unknown_if_it_has_words("message", json),
        }
        Ok(())
    });
    close(&mut call, &mut draft);
    sub_agents::emit_log(draft, context);
    Ok(())
}

fn close(call: &mut Option<OpenCall>, draft: &mut Draft) {
    if let Some(OpenCall { id, name, arguments }) = call.take() {
        draft.tool_call(&id, &name, || Arguments::text(&arguments));
    }
}

fn add(event: &Envelope<'_>, stamp: Stamp, call: &mut Option<OpenCall>, draft: &mut Draft) -> Result<(), Error> {
    let (name, json) = (&*event.type_name, event.payload.json());
    let payload = || json::parse::<Payload<'_>>(json);
    if let ("ToolCallPart", Some(call)) = (name, &mut *call) {
        call.arguments.push_str(&payload()?.arguments_part);
        return Ok(());
    }
    // Other calls' results, and requests for approval, can arrive while a call's arguments do.
    let is_own_result = name == "ToolResult" && call.as_ref().is_some_and(|call| json.contains(&call.id));
    if is_own_result || matches!(name, "ToolCall" | "ContentPart" | "StepBegin" | "TurnBegin" | "SteerInput") {
        close(call, draft);
    }
    match name {
        "TurnBegin" | "SteerInput" => {
            draft.turn(Role::User, stamp);
            let typed = payload()?.user_input;
            draft.or_unknown(name, json, |draft| typed.write(draft, Draft::prompt));
        }
        "ContentPart" => {
            draft.turn(Role::Assistant, stamp);
            draft.or_unknown(name, json, |draft| write_blocks(draft, name, json, Draft::text));
        }
        "ToolCall" => {
            let Payload { id, function, .. } = payload()?;
            draft.turn(Role::Assistant, stamp);
            *call = Some(OpenCall {
                id: id.to_string(),
                name: function.name.to_string(),
                arguments: function.arguments.to_string(),
            });
        }
        "ToolResult" => {
            let Payload { tool_call_id, return_value: Returned { output, message, is_error }, .. } = payload()?;
            draft.tool_result(&tool_call_id, "", || {
                let output = tool_output(output);
                Outcome {
                    output: if output.is_empty() { message.to_string() } else { output },
                    is_error: is_error.is_set(),
                }
            });
        }
        "StatusUpdate" => draft.usage(Usage::stated(&payload()?.token_usage)),
        "ApprovalResponse" | "ApprovalRequestResolved" => say(Role::User, stamp, &payload()?.feedback, draft),
        "BtwBegin" => say(Role::User, stamp, &payload()?.question, draft),
        "BtwEnd" => say(Role::Assistant, stamp, &payload()?.response, draft),
        "PlanDisplay" => say(Role::Assistant, stamp, &payload()?.content, draft),
        "SubagentEvent" => draft.note(NoticeKind::SubAgents),
        "StepInterrupted" | "StepRetry" | "Notification" => draft.note(NoticeKind::ServiceMessages),
        _ if BOOKKEEPING.split(' ').any(|known| known == name) => {}
        unknown => draft.unknown(unknown),
    }
    Ok(())
}

fn say(role: Role, stamp: Stamp, text: &str, draft: &mut Draft) {
    if !text.is_empty() {
        draft.turn(role, stamp);
        draft.verbatim(text);
    }
}

pub(super) fn read_context(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Message<'a> {
        #[serde(borrow, default)]
        role: Label<'a>,
        #[serde(default)]
        content: Content<'a>,
    }
    if context.file.in_container && context.file.neighbour(LOG_NAME).is_some_and(|log| log.size > HEADER_BYTES) {
        context.notices.add(NoticeKind::OlderCopies, 1);
        return Ok(());
    }
    let mut draft = new_draft(context);
    log.each(context, |json, _| {
        let message: Message<'_> = json::parse(json)?;
        match &*message.role {
            "_checkpoint" | "_usage" => {}
            "_system_prompt" => draft.note(NoticeKind::SystemMessages),
            "user" if message.content.plain().starts_with("<system>") => draft.note(NoticeKind::HiddenContext),
            _ => write_message(json, None, None, &mut draft)?,
        }
        Ok(())
    });
    sub_agents::emit_log(draft, context);
    Ok(())
}
