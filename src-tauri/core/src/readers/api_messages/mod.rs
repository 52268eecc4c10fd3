//! The `messages` of OpenAI's and Anthropic's APIs, in requests, responses and data sets.
//!
//! Apps and coding agents store the same blocks, and read them with [`Content`].

mod block;
mod body;
mod content;
mod message;
pub(super) mod wrappers;

use std::borrow::Cow;

pub(super) use block::{is_tool_traffic, write_image};
pub(super) use body::{LIST_KEYS, read_body, read_messages};
pub(super) use content::{Content, Label};
use serde_json::Value;

use super::{Family, Form, Reader};

pub(super) const READER: Reader = Reader {
    id: "messages",
    name: "API messages",
    family: Family::Data,
    forms: &[
        Form::Record { claims: is_record, read: |record, context| read_body(record, context, unchanged) },
        Form::Records {
            claims: |record| is_message(record) && !is_response(record),
            read: |records, context| read_messages(records, context, unchanged),
        },
    ],
};

/// Keys by which the messages of Le Chat, SaveAI, DeepSeek and Qwen differ from an API's.
const FOREIGN_KEYS: [&str; 5] = ["chatId", "contentChunks", "chatGroupId", "fragments", "content_list"];

fn unchanged(reply: &str) -> Cow<'_, str> {
    reply.into()
}

/// Whether `list` is an array with such an item.
pub(super) fn holds(list: &Value, is_item: fn(&Value) -> bool) -> bool {
    list.as_array().is_some_and(|items| items.iter().any(is_item))
}

pub(super) fn is_message(record: &Value) -> bool {
    let has = |key: &&str| record.get(key).is_some();
    record["role"].is_string() && ["content", "parts", "tool_calls"].iter().any(has) && !FOREIGN_KEYS.iter().any(has)
}

fn is_record(record: &Value) -> bool {
    let is_foreign = record["schema"].as_str().is_some_and(|schema| schema.starts_with("ai-chat-extractor/"))
        || record["history"]["messages"].is_object()
        || record["metadata"]["powered_by"].is_string()
        || super::sharegpt::is_record(record);
    let bodies = ["", "/request", "/params", "/body", "/response", "/response/body", "/result/message"];
    !is_foreign && bodies.iter().filter_map(|path| record.pointer(path)).any(is_body)
}

fn is_body(body: &Value) -> bool {
    let has_answer = ["output", "response", "answer", "completion"].iter().any(|key| body[key].is_string());
    let is_plain_request = body["model"].is_string() && body["input"].is_string() && !has_answer;
    LIST_KEYS.iter().any(|key| holds(&body[key], is_message)) || is_plain_request || is_response(body)
}

fn is_response(body: &Value) -> bool {
    body["choices"][0]["message"].is_object()
        || body["object"] == "response"
        || holds(&body["output"], is_message)
        || (is_message(body) && body.get("stop_reason").is_some() && body["usage"].is_object())
}
