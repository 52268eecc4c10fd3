//! OpenAI's `{"messages": […]}`, as its API and fine-tuning take it.

use serde::Serialize;

use super::json::INFALLIBLE;
use crate::model::{Part, Speaker, Tree};

#[derive(Serialize)]
struct Line<'a> {
    messages: Vec<Message<'a>>,
}

#[derive(Default, Serialize)]
struct Message<'a> {
    role: &'static str,
    /// `null` where a reply only calls tools.
    content: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<Call<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_call_id: Option<String>,
}

#[derive(Serialize)]
struct Call<'a> {
    id: String,
    r#type: &'static str,
    function: Function<'a>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    /// JSON, as a string.
    arguments: &'a str,
}

/// `flat` is one [flattened](Tree::flattened) branch. The format pairs calls and results by id, so a call without one
/// is numbered.
pub(crate) fn line(flat: &Tree) -> Vec<u8> {
    let mut messages: Vec<Message<'_>> = Vec::new();
    for (number, node) in flat.nodes.iter().enumerate() {
        match node.parts.first() {
            Some(Part::Text(text)) => {
                messages.push(Message { role: node.speaker.as_str(), content: Some(text), ..Message::default() })
            }
            Some(Part::Tool(call)) => {
                let id = if call.id.is_empty() { format!("call_{number}") } else { call.id.clone() };
                let role = Speaker::Assistant.as_str();
                let mut reply =
                    messages.pop_if(|last| last.role == role).unwrap_or(Message { role, ..Message::default() });
                let function = Function { name: &call.name, arguments: call.input.as_deref().unwrap_or("{}") };
                reply.tool_calls.push(Call { id: id.clone(), r#type: "function", function });
                messages.push(reply);
                // The API refuses a call that has no answer.
                let content = Some(call.output.as_deref().unwrap_or(""));
                messages.push(Message { role: "tool", content, tool_call_id: Some(id), ..Message::default() });
            }
            _ => {}
        }
    }
    let mut line = serde_json::to_vec(&Line { messages }).expect(INFALLIBLE);
    line.push(b'\n');
    line
}
