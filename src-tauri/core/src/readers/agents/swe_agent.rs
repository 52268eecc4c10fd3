//! The trajectories of SWE-agent and mini-swe-agent. Without function calls, a command's output has the user's role.

use serde::Deserialize;
use serde_json::Value;

use crate::readers::general::write_message;
use crate::readers::kit::content::tool_output;
use crate::readers::kit::json::{self, Extras, Label, Loose, Raw};
use crate::readers::kit::{Arguments, Context, Head, Outcome, Outline, Usage};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "swe-agent",
    name: "SWE-agent trajectory",
    family: Family::Agent,
    forms: &[
        Form::Record { rank: Rank::Exact, claims, read },
        Form::Records { rank: Rank::Exact, claims: opens_bare_list, read: read_bare_list },
    ],
};

const TOOL: &str = "bash";

fn claims(record: &Outline<'_>) -> bool {
    record["trajectory_format"].text().starts_with("mini-swe-agent")
        || record["history"]
            .holds(|message| message["role"].is_string() && matches!(message["agent"].text(), "main" | "primary"))
}

/// mini-swe-agent once saved nothing but the messages, which only its system prompt tells from any others.
fn opens_bare_list(message: &Outline<'_>) -> bool {
    let opening = "You are a helpful assistant that can interact with a computer";
    message["role"] == "system" && message["content"].text().starts_with(opening)
}

#[derive(Deserialize)]
struct Trajectory<'a> {
    #[serde(borrow)]
    history: Option<Vec<Raw<'a>>>,
    /// mini-swe-agent's name for it.
    messages: Option<Vec<Raw<'a>>>,
    #[serde(default)]
    info: Loose<Info>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Info {
    model_stats: Value,
    config: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    #[serde(borrow)]
    role: Label<'a>,
    content: Raw<'a>,
    /// The command in a reply.
    action: Label<'a>,
    tool_calls: Extras<Value>,
    tool_call_id: Label<'a>,
    /// Set on an example that the model is shown first.
    is_demo: Loose<bool>,
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let trajectory: Trajectory<'_> = json::parse(record)?;
    let messages = trajectory.history.or(trajectory.messages).ok_or(ErrorKind::Damaged)?;
    write(&messages, &trajectory.info.0.unwrap_or_default(), context)
}

fn read_bare_list(records: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let messages: Vec<Raw<'_>> = json::parse_each(records, context);
    write(&messages, &Info::default(), context)
}

fn outcome(content: Raw<'_>) -> Outcome {
    let output = tool_output(content);
    Outcome { is_error: output.strip_prefix("<returncode>").is_some_and(|code| !code.starts_with("0<")), output }
}

fn write(messages: &[Raw<'_>], info: &Info, context: &mut Context<'_>) -> Result<(), Error> {
    let mut draft = context.draft(Head { site: "swe-agent".into(), ..Head::default() });
    // Nobody types while the agent runs.
    let mut has_begun = false;
    // The submission answers the last call, without naming it.
    let mut unanswered = String::new();
    for json in messages.iter().map(|message| message.json()) {
        let message: Message<'_> = json::parse(json)?;
        match &*message.role {
            _ if message.is_demo.is_set() => draft.note(NoticeKind::HiddenContext),
            "user" | "exit" if has_begun => {
                draft.tool_result(&std::mem::take(&mut unanswered), TOOL, || outcome(message.content))
            }
            "tool" if !message.tool_call_id.is_empty() => {
                unanswered.clear();
                draft.tool_result(&message.tool_call_id, TOOL, || outcome(message.content));
            }
            role => {
                has_begun |= role == "assistant";
                unanswered = message.tool_calls.last().and_then(|call| call["id"].as_str()).unwrap_or("").to_owned();
                write_message(json, None, info.config["model"]["model_name"].as_str(), &mut draft)?;
                if let Some(command) = message.action.get()
                    && message.tool_calls.is_empty()
                {
                    draft.tool_call("", TOOL, || Arguments::value(&serde_json::json!({"command": command.trim_end()})));
                }
            }
        }
    }
    draft.usage(Usage::stated(&info.model_stats));
    context.emit(draft);
    Ok(())
}
