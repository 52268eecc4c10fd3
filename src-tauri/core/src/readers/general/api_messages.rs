//! The `messages` of OpenAI's and Anthropic's APIs, in requests, responses and data sets.

use serde_json::Value;

use crate::Role;
use crate::readers::general::messages::{LIST_KEYS, is_message, read_body, read_messages};
use crate::readers::general::names;
use crate::readers::kit::json::holds;
use crate::readers::{Family, Form, Rank, Reader};

pub(crate) const READER: Reader = Reader {
    id: "messages",
    name: "API messages",
    family: Family::Data,
    forms: &[
        Form::Record {
            rank: Rank::Likely,
            claims: is_record,
            read: |record, context| read_body(record, context, None),
        },
        Form::Records {
            rank: Rank::Likely,
            claims: |record| is_message(record) && !is_response(record),
            read: |records, context| read_messages(records, context, None),
        },
    ],
};

fn is_record(record: &Value) -> bool {
    let bodies =
        ["", "/request", "/request/body", "/params", "/body", "/response", "/response/body", "/result/message"];
    bodies.iter().filter_map(|path| record.pointer(path)).any(is_body)
}

fn is_body(body: &Value) -> bool {
    let is_answer = |key: &str| names::side(&names::plain(key)).is_some_and(|(role, _)| role == Role::Assistant);
    let has_answer = body.as_object().into_iter().flatten().any(|(key, value)| value.is_string() && is_answer(key));
    let is_plain_request = body["model"].is_string() && body["input"].is_string() && !has_answer;
    LIST_KEYS.iter().any(|key| holds(&body[key], is_message)) || is_plain_request || is_response(body)
}

fn is_response(body: &Value) -> bool {
    body["choices"][0]["message"].is_object()
        || body["object"] == "response"
        || holds(&body["output"], is_message)
        || (is_message(body) && body.get("stop_reason").is_some() && body["usage"].is_object())
}
