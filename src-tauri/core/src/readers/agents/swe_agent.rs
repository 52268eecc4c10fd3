//! The trajectories of SWE-agent and mini-swe-agent. Without function calls, a command's output has the user's role.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::readers::general::write_message;
use crate::readers::kit::content::tool_output;
use crate::readers::kit::json::{self, Extras, Label, Loose, holds};
use crate::readers::kit::{Arguments, Context, Head, Usage};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "swe-agent",
    name: "SWE-agent trajectory",
    family: Family::Agent,
    forms: &[Form::Record { rank: Rank::Exact, claims, read }],
};

const TOOL: &str = "bash";

fn claims(record: &Value) -> bool {
    record["trajectory_format"].as_str().is_some_and(|format| format.starts_with("mini-swe-agent"))
        || holds(&record["history"], |message| {
            message["role"].is_string() && matches!(message["agent"].as_str(), Some("main" | "primary"))
        })
}

#[derive(Deserialize)]
struct Trajectory<'a> {
    #[serde(borrow)]
    history: Option<Vec<&'a RawValue>>,
    /// mini-swe-agent's name for it.
    messages: Option<Vec<&'a RawValue>>,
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
    content: Option<&'a RawValue>,
    /// The command in a reply.
    action: Label<'a>,
    tool_calls: Extras<Value>,
    /// Set on an example that the model is shown first.
    is_demo: Loose<bool>,
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let trajectory: Trajectory<'_> = json::parse(record)?;
    let messages = trajectory.history.or(trajectory.messages).ok_or(ErrorKind::Damaged)?;
    let info = trajectory.info.0.unwrap_or_default();
    let mut draft = context.draft(Head { site: "swe-agent".into(), ..Head::default() });
    // Nobody types while the agent runs.
    let mut has_begun = false;
    for json in messages.iter().map(|message| message.get()) {
        let message: Message<'_> = json::parse(json)?;
        match &*message.role {
            _ if message.is_demo.is_set() => draft.note(NoticeKind::HiddenContext),
            "user" | "exit" if has_begun => draft.tool_result("", TOOL, || tool_output(message.content).into()),
            role => {
                has_begun |= role == "assistant";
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
