//! The Markdown that Cline and its forks export. It is the chat as it was sent to the model, with each message's blocks
//! joined. The blocks are taken apart again, and go to the reader of that file.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::sections::{self, Section};
use super::{Layout, top};
use crate::input::json::Layout as JsonLayout;
use crate::pattern::{Rare, pattern, rare};
use crate::readers::agents::cline;
use crate::readers::kit::{Context, Log};
use crate::{Error, ErrorKind, NoticeKind, markdown};

pub(super) const LAYOUT: Layout = Layout { claims, read };

const ENVIRONMENT: &str = "\n<environment_details>";

static SIGNATURE: Rare = rare!(["<task>", "<user_message>"], r"(?m)^\*\*User:\*\*\s+<(?:task|user_message)>");
static LABEL: LazyLock<Regex> = pattern!(r"(?m)(?:\A|^--- *\n\s*)\*\*(?:(?<user>User)|Assistant):\*\* *$");
static USERS_BLOCK: LazyLock<Regex> = pattern!(
    r"(?mx) ^(?: \[Tool(?<failed>\ \(Error\))?\]\ *$\n? | (?<image>\[Image\])\ *$
        | (?<text> <environment_details>\ *$ | \[[a-z_]+(?:\ .*)?\]\ Result: | \[TASK\ RESUMPTION\] | \[ERROR\]\ You\ did ) )"
);
static ASSISTANTS_BLOCK: LazyLock<Regex> = pattern!(r"(?m)^\[(?:Tool Use: (?<tool>[\w.-]+)|Reasoning)\] *$\n?");
/// A native call's arguments stand as `Path: a.txt`. These are the ones that hold what the person was shown.
static SPOKEN_ARGUMENT: LazyLock<Regex> = pattern!(
    r"(?m)^(?<key>Result|Response|Question|Options|Follow_up|Command|Path|Task_progress|Needs_more_exploration): "
);

fn claims(text: &str) -> bool {
    top::signature(text, &SIGNATURE).is_some() && text.contains(ENVIRONMENT)
}

fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let start = top::signature(text, &SIGNATURE).ok_or(ErrorKind::NoChat)?.start();
    context.notices.add(NoticeKind::Preamble, usize::from(!markdown::is_blank(&text[..start])));
    let (_, sections) = sections::anywhere(&text[start..], &LABEL);
    let lines: String = sections.iter().map(|section| format!("{}\n", message(section))).collect();
    cline::read_as_sent(&mut Log::new(&mut lines.as_bytes(), JsonLayout::Values), context)
}

fn message(section: &Section<'_>) -> Value {
    let is_users = section.group("user").is_some();
    let (first, others) =
        sections::anywhere(section.body.trim(), if is_users { &USERS_BLOCK } else { &ASSISTANTS_BLOCK });
    let first = (!first.trim().is_empty()).then(|| text_block(first));
    let others =
        others.iter().flat_map(|block| if is_users { users_blocks(block) } else { vec![assistants_block(block)] });
    json!({ "role": if is_users { "user" } else { "assistant" }, "content": first.into_iter().chain(others).collect::<Value>() })
}

fn text_block(text: &str) -> Value {
    json!({ "type": "text", "text": text.trim() })
}

fn users_blocks(block: &Section<'_>) -> Vec<Value> {
    if let Some(opening) = block.group("text") {
        vec![text_block(&[opening, block.body].concat())]
    } else if block.group("image").is_some() {
        let text = (!block.body.trim().is_empty()).then(|| text_block(block.body));
        std::iter::once(json!({ "type": "image" })).chain(text).collect()
    } else if block.body.trim().is_empty() {
        // The result opens with a header of its own, and so is the next block.
        Vec::new()
    } else {
        let is_error = block.group("failed").is_some();
        vec![
            json!({ "type": "tool_result", "tool_use_id": "call", "content": block.body.trim(), "is_error": is_error }),
        ]
    }
}

fn assistants_block(block: &Section<'_>) -> Value {
    let Some(name) = block.group("tool") else { return json!({ "type": "thinking", "thinking": block.body }) };
    let (before, arguments) = sections::outside_code(block.body, &SPOKEN_ARGUMENT);
    let named = arguments.iter().map(|argument| (argument.opening["key"].to_lowercase(), argument.body.trim()));
    let others = Some(before.trim()).filter(|others| !others.is_empty()).map(|others| ("arguments".to_owned(), others));
    // A list of choices is written as JSON.
    let value = |text: &str| serde_json::from_str(text).ok().filter(Value::is_array).unwrap_or_else(|| text.into());
    let input: serde_json::Map<_, _> = others.into_iter().chain(named).map(|(key, text)| (key, value(text))).collect();
    json!({ "type": "tool_use", "id": "call", "name": name, "input": input })
}
