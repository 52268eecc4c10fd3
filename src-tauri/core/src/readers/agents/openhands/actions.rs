//! The events before version 1. Each is an action or an observation, and its `message` is only a caption.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::Chat;
use crate::readers::kit::content::tool_output;
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{self, Label, Raw};
use crate::readers::kit::{Arguments, Draft, Outcome, Outline, Stamp, Time, Usage};
use crate::{Error, NoticeKind, Role};

pub(super) fn claims(event: &Outline<'_>) -> bool {
    let is_action = event["action"].is_string() && event["args"].is_object();
    let is_observation = event["observation"].is_string() && event["extras"].is_object();
    event["id"].is_number() && event["source"].is_string() && (is_action || is_observation)
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    timestamp: Time,
    source: Label<'a>,
    action: Label<'a>,
    args: Map<String, Value>,
    observation: Label<'a>,
    content: Raw<'a>,
    /// The id of the action that an observation answers.
    cause: Label<'a>,
    tool_call_metadata: Value,
    llm_metrics: Value,
}

pub(super) fn write(json: &str, Chat { draft, counted, last_response, .. }: &mut Chat) -> Result<(), Error> {
    let mut event: Event<'_> = json::parse(json)?;
    let response = &event.tool_call_metadata["model_response"];
    let stamp = Stamp::new(event.timestamp.0, response["model"].as_str());
    // Early versions have no totals, and repeat a response's tokens in each of its events.
    let mut own = Usage::default();
    if !event.action.is_empty() && *last_response != response["id"] {
        *last_response = response["id"].clone();
        own = Usage::stated(&response["usage"]);
    }
    draft.identify(&event.id);
    match (&*event.action, &*event.observation) {
        ("system", _) => draft.note(NoticeKind::SystemMessages),
        ("condensation", _) | (_, "recall" | "condense") => draft.note(NoticeKind::HiddenContext),
        ("recall" | "change_agent_state" | "initialize" | "null" | "condensation_request", _) => {}
        (_, "null" | "agent_state_changed" | "think") => {}
        ("", "") => draft.unknown("event"),
        ("", kind) => {
            let outcome = || Outcome { output: tool_output(event.content), is_error: kind == "error" };
            draft.tool_result(&event.cause, "", outcome);
        }
        _ => draft.or_unknown("action", json, |draft| event.write_action(stamp, draft)),
    }
    // An action has the totals so far.
    let totals = &event.llm_metrics["accumulated_token_usage"];
    let added = if totals.is_object() { Usage::stated(totals).without_cached_input().since(*counted) } else { own };
    *counted += added;
    draft.usage(added);
    Ok(())
}

impl Event<'_> {
    fn write_action(&mut self, stamp: Stamp, draft: &mut Draft) {
        let mut take = |key: &str| self.args.remove(key).unwrap_or_default();
        let words = |value: Value, draft: &mut Draft, write: fn(&mut Draft, &str)| match value {
            Value::String(words) => write(draft, &words),
            Value::Null => {}
            _ => draft.unknown("args"),
        };
        if (&*self.action, &*self.source) == ("message", "user") {
            draft.turn(Role::User, stamp);
            let images = take("image_urls");
            json::items(&images).filter_map(Value::as_str).for_each(|image| write_image(draft, "", image));
            return words(take("content"), draft, Draft::prompt);
        }
        draft.turn(Role::Assistant, stamp);
        words(take("thought"), draft, if &*self.action == "think" { Draft::thinking } else { Draft::text });
        match &*self.action {
            "message" => words(take("content"), draft, Draft::text),
            "finish" => words(take("final_thought"), draft, Draft::text),
            "think" => {}
            action => {
                self.args.retain(|_, value| !value.is_null());
                draft.tool_call(&self.id, action, || Arguments::value(&std::mem::take(&mut self.args).into()));
            }
        }
    }
}
