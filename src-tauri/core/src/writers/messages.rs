//! OpenAI's `{"messages": […]}`, as its API and fine-tuning take it.

use std::borrow::Cow;
use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Value, json};

use super::json::INFALLIBLE;
use crate::model::{MarkdownWriter, Node, Part, Speaker, ToolCall, Tools, Tree, TurnCounter};
use crate::{NoticeKind, Notices};

/// The API refuses longer ones.
const MOST_ID_CHARS: usize = 40;
const MOST_NAME_CHARS: usize = 64;

#[derive(Serialize)]
struct Line<'a> {
    messages: Vec<Message<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Value>,
}

#[derive(Default, Serialize)]
struct Message<'a> {
    role: &'static str,
    /// `null` where a reply only calls tools.
    content: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "String::is_empty")]
    reasoning_content: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<Call<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_call_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weight: Option<u8>,
}

#[derive(Serialize)]
struct Call<'a> {
    id: String,
    r#type: &'static str,
    function: Function<'a>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: String,
    /// A JSON object, as a string.
    arguments: Cow<'a, str>,
}

/// What one speaker says at once: words, and then the calls whose results it waits for.
struct Utterance<'a> {
    node: &'a Node,
    words: Vec<&'a Part>,
    calls: Vec<&'a ToolCall>,
}

fn utterances(tree: &Tree) -> Vec<Utterance<'_>> {
    let (mut utterances, mut turns) = (Vec::<Utterance<'_>>::new(), TurnCounter::default());
    for node in tree.path(tree.current).into_iter().map(|index| &tree.nodes[index]) {
        let starts_turn = turns.pass(node, Tools::Shown) || node.speaker == Speaker::System;
        for (index, part) in node.parts.iter().enumerate() {
            let goes_on = |last: &mut Utterance<'_>| match (index, &last.calls[..]) {
                (0, []) => !starts_turn && (last.node.speaker, last.node.weight) == (node.speaker, node.weight),
                (0, _) => false,
                (_, calls) => calls.is_empty() || part.is_tool(),
            };
            let mut utterance =
                utterances.pop_if(goes_on).unwrap_or(Utterance { node, words: Vec::new(), calls: Vec::new() });
            match part {
                Part::Tool(call) => utterance.calls.push(call),
                words => utterance.words.push(words),
            }
            utterances.push(utterance);
        }
    }
    utterances
}

/// `None` for a conversation without a reply, which is counted.
pub(super) fn line(tree: &Tree, notices: &mut Notices) -> Option<Vec<u8>> {
    let (mut messages, mut writer, mut ids) = (Vec::new(), MarkdownWriter::default(), HashSet::new());
    let assistant = Speaker::Assistant.as_str();
    for Utterance { node, words, calls } in utterances(tree) {
        let is_reply = node.speaker == Speaker::Assistant;
        let (thoughts, words): (Vec<_>, Vec<_>) =
            words.into_iter().partition(|part| is_reply && matches!(part, Part::Thinking(_)));
        let reasoning_content = thoughts.iter().map(|part| part.texts()[0]).collect::<Vec<_>>().join("\n\n");
        let text = writer.write(words.into_iter());
        let mut message =
            Message { role: node.speaker.as_str(), reasoning_content, weight: node.weight, ..Message::default() };
        if !text.is_empty() || (calls.is_empty() && !message.reasoning_content.is_empty()) {
            message.content = Some(text.into());
        }
        // A person can run a command too, but only an assistant's message has calls.
        if !is_reply && !calls.is_empty() {
            let prompt = std::mem::replace(&mut message, Message { role: assistant, ..Message::default() });
            messages.extend(prompt.content.is_some().then_some(prompt));
        }
        let mut results = Vec::new();
        for call in calls {
            let id = free_id(&call.id, &mut ids);
            let function = Function { name: valid_name(&call.name), arguments: arguments(call) };
            message.tool_calls.push(Call { id: id.clone(), r#type: "function", function });
            // The API refuses a call that has no answer.
            let content = Some(call.output.as_deref().unwrap_or("").into());
            results.push(Message { role: "tool", content, tool_call_id: Some(id), ..Message::default() });
        }
        if message.content.is_some() || !results.is_empty() {
            messages.extend([message].into_iter().chain(results));
        }
    }
    if !messages.iter().any(|message| message.role == assistant) {
        notices.add(NoticeKind::Unanswered, 1);
        return None;
    }
    let tools: Vec<Value> = tree.tools.as_deref().and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    let mut line =
        serde_json::to_vec(&Line { messages, tools: tools.into_iter().map(as_function).collect() }).expect(INFALLIBLE);
    line.push(b'\n');
    Some(line)
}

/// Calls and results are paired by id, so one that is missing, too long or taken gives way to a number.
fn free_id(stated: &str, taken: &mut HashSet<String>) -> String {
    let stated = Some(stated.to_owned()).filter(|id| (1..=MOST_ID_CHARS).contains(&id.len()));
    let numbered = (taken.len() + 1..).map(|number| format!("call_{number}"));
    stated.into_iter().chain(numbered).find(|id| taken.insert(id.clone())).unwrap_or_default()
}

fn valid_name(name: &str) -> String {
    let allowed = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    if name.is_empty() { "tool".to_owned() } else { name.chars().map(allowed).take(MOST_NAME_CHARS).collect() }
}

/// An input that is no object, such as a patch, becomes the argument `input`.
fn arguments(call: &ToolCall) -> Cow<'_, str> {
    match call.input.as_deref().map(str::trim) {
        None | Some("null") => "{}".into(),
        Some(object) if object.starts_with('{') => object.into(),
        Some(other) => format!("{{\"input\":{other}}}").into(),
    }
}

/// Anthropic's API and many data sets give a function bare, and OpenAI's wants it wrapped.
fn as_function(mut tool: Value) -> Value {
    if let Some(bare) = tool.as_object_mut().filter(|tool| tool.contains_key("name")) {
        let parameters = bare.remove("input_schema").map(|schema| ("parameters".to_owned(), schema));
        bare.extend(parameters);
        bare.retain(|key, _| ["name", "description", "parameters", "strict"].contains(&key.as_str()));
        tool = json!({"type": "function", "function": tool});
    }
    if let Some(Value::String(name)) = tool.pointer_mut("/function/name") {
        *name = valid_name(name);
    }
    tool
}
