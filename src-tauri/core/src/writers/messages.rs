//! OpenAI's `{"messages": […]}`, as its API and fine-tuning take it.

use std::borrow::Cow;

use serde::Serialize;

use super::json::INFALLIBLE;
use crate::model::{MarkdownWriter, Part, Speaker, ToolCall, Tools, Tree, TurnCounter};

#[derive(Serialize)]
struct Line<'a> {
    messages: Vec<Message<'a>>,
}

#[derive(Default, Serialize)]
struct Message<'a> {
    role: &'static str,
    /// `null` where a reply only calls tools.
    content: Option<Cow<'a, str>>,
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

/// A tool call, or words of one speaker with no call between them.
enum Piece<'a> {
    Words(Speaker, Vec<&'a Part>),
    Call(&'a ToolCall),
}

fn pieces(tree: &Tree) -> Vec<Piece<'_>> {
    let (mut pieces, mut turns) = (Vec::new(), TurnCounter::default());
    for node in tree.path(tree.current).into_iter().map(|index| &tree.nodes[index]) {
        let mut starts_message = turns.pass(node, Tools::Shown) || node.speaker == Speaker::System;
        for part in &node.parts {
            match (part, pieces.last_mut()) {
                (Part::Tool(call), _) => pieces.push(Piece::Call(call)),
                (_, Some(Piece::Words(speaker, parts))) if *speaker == node.speaker && !starts_message => {
                    parts.push(part)
                }
                _ => pieces.push(Piece::Words(node.speaker, vec![part])),
            }
            starts_message = false;
        }
    }
    pieces
}

/// The format pairs calls and results by id, so a call without one is numbered.
pub(crate) fn line(tree: &Tree) -> Vec<u8> {
    let (mut messages, mut writer) = (Vec::<Message<'_>>::new(), MarkdownWriter::default());
    for (number, piece) in pieces(tree).into_iter().enumerate() {
        match piece {
            Piece::Words(speaker, parts) => {
                let text = writer.write(parts.into_iter());
                if !text.is_empty() {
                    messages.push(Message { role: speaker.as_str(), content: Some(text.into()), ..Message::default() });
                }
            }
            Piece::Call(call) => {
                let id = if call.id.is_empty() { format!("call_{number}") } else { call.id.clone() };
                let role = Speaker::Assistant.as_str();
                let mut reply =
                    messages.pop_if(|last| last.role == role).unwrap_or(Message { role, ..Message::default() });
                let function = Function { name: &call.name, arguments: call.input.as_deref().unwrap_or("{}") };
                reply.tool_calls.push(Call { id: id.clone(), r#type: "function", function });
                messages.push(reply);
                // The API refuses a call that has no answer.
                let content = Some(call.output.as_deref().unwrap_or("").into());
                messages.push(Message { role: "tool", content, tool_call_id: Some(id), ..Message::default() });
            }
        }
    }
    let mut line = serde_json::to_vec(&Line { messages }).expect(INFALLIBLE);
    line.push(b'\n');
    line
}
