//! The `messages` of OpenAI's and Anthropic's APIs, in requests, responses and data sets.

use serde_json::Value;

use super::shared::json::holds;
use super::shared::messages::{LIST_KEYS, is_message, is_sharegpt, read_body, read_messages};
use super::{Family, Form, Reader};

pub(super) const READER: Reader = Reader {
    id: "messages",
    name: "API messages",
    family: Family::Data,
    forms: &[
        Form::Record { claims: is_record, read: |record, context| read_body(record, context, None) },
        Form::Records {
            claims: |record| is_message(record) && !is_response(record),
            read: |records, context| read_messages(records, context, None),
        },
    ],
};

fn is_record(record: &Value) -> bool {
    let is_foreign = record["schema"].as_str().is_some_and(|schema| schema.starts_with("ai-chat-extractor/"))
        || record["history"]["messages"].is_object()
        || record["metadata"]["powered_by"].is_string()
        || is_sharegpt(record);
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
