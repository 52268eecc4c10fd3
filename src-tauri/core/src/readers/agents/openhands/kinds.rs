//! The events since version 1, each of which names its kind.

use serde::Deserialize;
use serde_json::Value;

use super::Chat;
use crate::readers::general::write_message;
use crate::readers::kit::content::{Content, tool_output};
use crate::readers::kit::json::{self, Label, Loose, Raw, Text};
use crate::readers::kit::{Arguments, Draft, Outcome, Outline, Stamp, Time};
use crate::{Error, NoticeKind, Role};

pub(super) fn claims(event: &Outline<'_>) -> bool {
    let is_kind = |kind: &str| ["Event", "Observation", "Condensation"].iter().any(|ending| kind.ends_with(ending));
    is_kind(event["kind"].text())
        && event["id"].is_string()
        && matches!(event["source"].text(), "user" | "agent" | "environment")
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event<'a> {
    #[serde(borrow)]
    kind: Label<'a>,
    id: Label<'a>,
    timestamp: Time,
    llm_message: Raw<'a>,
    thought: Content<'a>,
    reasoning_content: Text<'a>,
    tool_name: Label<'a>,
    tool_call_id: Label<'a>,
    action: Raw<'a>,
    observation: Loose<Observation<'a>>,
    error: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Observation<'a> {
    #[serde(borrow)]
    content: Raw<'a>,
    is_error: Loose<bool>,
}

pub(super) fn write(json: &str, chat: &mut Chat) -> Result<(), Error> {
    let (draft, model) = (&mut chat.draft, chat.model.as_deref());
    let event: Event<'_> = json::parse(json)?;
    draft.identify(&event.id);
    match (&*event.kind, event.llm_message.get()) {
        ("MessageEvent", Some(message)) => write_message(message, event.timestamp.0, model, draft)?,
        ("ActionEvent", _) => {
            draft.turn(Role::Assistant, Stamp::new(event.timestamp.0, model));
            event.write_action(draft);
        }
        ("ObservationEvent", _) if matches!(&*event.tool_name, "finish" | "think") => {}
        ("ObservationEvent" | "AgentErrorEvent" | "UserRejectObservation", _) => {
            let observation = event.observation.0.as_ref();
            draft.tool_result(&event.tool_call_id, &event.tool_name, || Outcome {
                output: tool_output(observation.map_or(event.error, |observation| observation.content.or(event.error))),
                is_error: observation.is_none_or(|observation| observation.is_error.is_set()),
            });
        }
        ("SystemPromptEvent", _) => draft.note(NoticeKind::SystemMessages),
        ("Condensation" | "CondensationSummaryEvent", _) => draft.note(NoticeKind::HiddenContext),
        ("ConversationErrorEvent" | "PauseEvent", _) => draft.note(NoticeKind::ServiceMessages),
        ("ConversationStateUpdateEvent" | "CondensationRequest" | "TokenEvent" | "HookExecutionEvent", None) => {}
        (unknown, _) => draft.unknown(unknown),
    }
    Ok(())
}

impl Event<'_> {
    /// The agent's closing words, and its thoughts, are each the argument of a tool.
    fn write_action(&self, draft: &mut Draft) {
        draft.thinking(&self.reasoning_content);
        self.thought.write(draft, Draft::text);
        let argument = |key: &str| Some(self.action.or_default::<Value>()[key].as_str()?.to_owned());
        if &*self.tool_name == "finish"
            && let Some(words) = argument("message")
        {
            draft.text(&words);
        } else if &*self.tool_name == "think"
            && let Some(thought) = argument("thought")
        {
            draft.thinking(&thought);
        } else {
            draft.tool_call(&self.tool_call_id, &self.tool_name, || Arguments::raw(self.action));
        }
    }
}
