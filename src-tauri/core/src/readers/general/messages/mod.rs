//! Lists of messages, as APIs and data sets write them. ShareGPT's keys and items mix freely with theirs.

mod body;
mod list;
mod scraped;

use serde_json::Value;

use self::body::{read_body, read_messages};
pub(crate) use self::list::write_message;
use super::names::{self, Naming};
use crate::Role;
use crate::readers::kit::json::holds;
use crate::readers::{Family, Form, Rank, Reader};

/// The `messages` of OpenAI's and Anthropic's APIs, in requests, responses and data sets.
pub(super) const API: Reader = Reader {
    id: "messages",
    name: "API messages",
    family: Family::Data,
    forms: &[
        Form::Record { rank: Rank::Likely, claims: holds_body, read: read_body },
        Form::Records {
            rank: Rank::Likely,
            claims: |record| is_message(record) && !is_response(record),
            read: read_messages,
        },
    ],
};

/// `conversations` of `from` and `value`.
pub(super) const SHAREGPT: Reader = Reader {
    id: "sharegpt",
    name: "ShareGPT",
    family: Family::Data,
    forms: &[
        Form::Record { rank: Rank::Likely, claims: is_sharegpt, read: read_body },
        Form::Records { rank: Rank::Likely, claims: is_turn, read: read_messages },
    ],
};

/// Keys under which a request or a row keeps its messages.
const LIST_KEYS: [&str; 5] = ["messages", "conversations", "conversation", "items", "input"];

fn is_message(record: &Value) -> bool {
    let has = |key: &&str| record.get(key).is_some();
    record["role"].is_string() && ["content", "parts", "tool_calls"].iter().any(has)
}

fn is_sharegpt(record: &Value) -> bool {
    holds(&record["conversations"], is_message) || LIST_KEYS.iter().any(|key| holds(&record[key], is_turn))
}

/// A transfer has a `from` and a `value` too, but also a `to`.
fn is_turn(item: &Value) -> bool {
    item["from"].is_string() && item["value"].is_string() && item.get("to").is_none() && !is_message(item)
}

/// A response beside a prompt is one half of a home-made row.
fn holds_body(record: &Value) -> bool {
    let has_body_at = |paths: &[&str]| paths.iter().filter_map(|path| record.pointer(path)).any(is_body);
    let has_prompt = || sides(record).any(|side| matches!(side, (Role::User, Naming::Side | Naming::PartysText)));
    has_body_at(&["", "/request", "/request/body", "/params", "/body"])
        || (has_body_at(&["/response", "/response/body", "/result/message"]) && !has_prompt())
}

/// Whose texts stand in an object, as far as its keys tell.
fn sides(record: &Value) -> impl Iterator<Item = (Role, Naming)> {
    let texts = record.as_object().into_iter().flatten().filter(|(_, value)| value.is_string());
    texts.filter_map(|(key, _)| names::side(&names::plain(key)))
}

fn is_body(body: &Value) -> bool {
    let has_answer = sides(body).any(|(role, _)| role == Role::Assistant);
    let is_plain_request = body["model"].is_string() && body["input"].is_string() && !has_answer;
    LIST_KEYS.iter().any(|key| holds(&body[key], is_message)) || is_plain_request || is_response(body)
}

fn is_response(body: &Value) -> bool {
    body["choices"][0]["message"].is_object()
        || body["object"] == "response"
        || holds(&body["output"], is_message)
        || (is_message(body) && body.get("stop_reason").is_some() && body["usage"].is_object())
}
