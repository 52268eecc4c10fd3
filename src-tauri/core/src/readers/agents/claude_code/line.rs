//! One line of the log.

use serde::Deserialize;
use serde_json::Value;

use crate::readers::agents::events::{Event, Follows};
use crate::readers::kit::content::Content;
use crate::readers::kit::json::{Extras, Label, Loose};
use crate::readers::kit::{Time, Usage};

/// The model's name on what Claude Code writes in the assistant's place, such as errors.
const NO_MODEL: &str = "<synthetic>";

/// A reply spans many lines, most `user` lines hold a tool's result, and most types are bookkeeping.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Line<'a> {
    #[serde(borrow, rename = "type")]
    pub type_name: Label<'a>,
    pub subtype: Label<'a>,
    pub uuid: Label<'a>,
    parent_uuid: Label<'a>,
    /// Links across a compaction.
    logical_parent_uuid: Label<'a>,
    pub session_id: Label<'a>,
    session_kind: Label<'a>,
    pub agent_id: Label<'a>,
    pub cwd: Label<'a>,
    pub version: Label<'a>,
    timestamp: Time,
    is_sidechain: Loose<bool>,
    is_meta: Loose<bool>,
    is_compact_summary: Loose<bool>,
    is_api_error_message: Loose<bool>,
    origin: Loose<Origin<'a>>,
    prompt_source: Label<'a>,
    pub message: Loose<Message<'a>>,
    pub attachment: Loose<Attachment<'a>>,
    /// The text of a `system` line.
    pub content: Label<'a>,
    pub custom_title: Label<'a>,
    pub ai_title: Label<'a>,
    summary: Label<'a>,
    /// The last line that `summary` covers.
    pub leaf_uuid: Label<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Message<'a> {
    /// The response's id. Each of its blocks has a line, which repeats this and the usage.
    #[serde(borrow)]
    pub id: Label<'a>,
    pub content: Content<'a>,
    pub model: Label<'a>,
    usage: Loose<Tokens>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tokens {
    iterations: Extras<Value>,
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
}

/// Context for the model, or a prompt that was typed while a tool ran.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Attachment<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    command_mode: Label<'a>,
    is_meta: Loose<bool>,
    origin: Loose<Origin<'a>>,
    pub prompt: Content<'a>,
}

/// Who sent a prompt.
#[derive(Deserialize)]
struct Origin<'a> {
    #[serde(borrow)]
    kind: Label<'a>,
}

fn is_agent(origin: &Loose<Origin<'_>>) -> bool {
    origin.0.as_ref().is_some_and(|origin| matches!(&*origin.kind, "peer" | "coordinator" | "task-notification"))
}

impl Message<'_> {
    /// The counts of the requests that the API made on the way, to an advisor or to compact. [`Self::usage`] lacks them.
    pub fn side_requests(&self) -> impl Iterator<Item = &Value> {
        let all = self.usage.0.iter().flat_map(|tokens| tokens.iterations.iter());
        all.filter(|request| matches!(request["type"].as_str(), Some("advisor_message" | "compaction")))
    }

    pub fn usage(&self) -> Usage {
        let Some(tokens) = &self.usage.0 else { return Usage::default() };
        Usage {
            input_tokens: tokens.input_tokens.unwrap_or(0),
            output_tokens: tokens.output_tokens.unwrap_or(0),
            cache_read_tokens: tokens.cache_read_input_tokens.unwrap_or(0),
            cache_write_tokens: tokens.cache_creation_input_tokens.unwrap_or(0),
        }
    }
}

impl Attachment<'_> {
    pub fn is_typed(&self) -> bool {
        let is_injected = &*self.command_mode == "task-notification" || self.is_meta.is_set() || is_agent(&self.origin);
        &*self.type_name == "queued_command" && !is_injected
    }
}

impl Line<'_> {
    pub fn event(&self) -> Event<'_> {
        let follows = match self.parent_uuid.get() {
            Some(parent) => Follows::Event(parent),
            None if self.is_root() && &*self.type_name == "user" && !self.is_injected() => Follows::Nothing,
            // A compaction takes nothing back, though a second one can link to a line from before the first.
            None => Follows::Latest,
        };
        Event { id: &self.uuid, follows, time: self.timestamp.0 }
    }

    pub fn parent(&self) -> Option<&str> {
        self.parent_uuid.get().or(self.logical_parent_uuid.get())
    }

    pub fn is_sub_agent(&self) -> bool {
        self.is_sidechain.is_set()
    }

    pub fn is_in_background(&self) -> bool {
        &*self.session_kind == "bg"
    }

    pub fn is_root(&self) -> bool {
        !self.uuid.is_empty() && self.parent().is_none() && !self.is_sub_agent()
    }

    pub fn summary(&self) -> Option<&str> {
        if &*self.type_name == "summary" { self.summary.get() } else { None }
    }

    pub fn is_from_agent(&self) -> bool {
        is_agent(&self.origin)
    }

    pub fn is_from_person(&self) -> bool {
        self.origin.0.as_ref().is_some_and(|origin| &*origin.kind == "human")
    }

    pub fn is_injected(&self) -> bool {
        self.is_meta.is_set() || self.is_compact_summary.is_set() || &*self.prompt_source == "system"
    }

    /// Whether Claude Code wrote it in the assistant's place.
    pub fn is_status(&self) -> bool {
        self.is_api_error_message.is_set() || self.message.0.as_ref().is_some_and(|message| &*message.model == NO_MODEL)
    }
}
