//! Lists of messages, as APIs and data sets write them. ShareGPT's keys and items mix freely with theirs.

mod body;
mod list;
mod scraped;

use self::body::{read_body, read_messages};
pub(crate) use self::list::write_message;
use super::names::{self, Naming};
use crate::Role;
use crate::readers::kit::Outline;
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

fn is_message(record: &Outline<'_>) -> bool {
    let has = |key: &&str| record.has(key);
    record["role"].is_string() && ["content", "parts", "tool_calls"].iter().any(has)
}

fn is_sharegpt(record: &Outline<'_>) -> bool {
    record["conversations"].holds(is_message) || LIST_KEYS.iter().any(|key| record[*key].holds(is_turn))
}

/// A transfer has a `from` and a `value` too, but also a `to`.
fn is_turn(item: &Outline<'_>) -> bool {
    item["from"].is_string() && item["value"].is_string() && !item.has("to") && !is_message(item)
}

/// A response beside a prompt is one half of a home-made row.
fn holds_body(record: &Outline<'_>) -> bool {
    let (request, response) = (&record["request"], &record["response"]);
    let has_prompt = || sides(record).any(|side| matches!(side, (Role::User, Naming::Side | Naming::PartysText)));
    [record, request, &request["body"], &record["params"], &record["body"]].into_iter().any(is_body)
        || ([response, &response["body"], &record["result"]["message"]].into_iter().any(is_body) && !has_prompt())
}

/// Whose texts stand in an object, as far as its keys tell.
fn sides(record: &Outline<'_>) -> impl Iterator<Item = (Role, Naming)> {
    let texts = record.members().filter(|(_, value)| value.is_string());
    texts.filter_map(|(key, _)| names::side(&names::plain(key)))
}

fn is_body(body: &Outline<'_>) -> bool {
    let has_answer = sides(body).any(|(role, _)| role == Role::Assistant);
    let is_plain_request = body["model"].is_string() && body["input"].is_string() && !has_answer;
    LIST_KEYS.iter().any(|key| body[*key].holds(is_message)) || is_plain_request || is_response(body)
}

fn is_response(body: &Outline<'_>) -> bool {
    body["choices"][0]["message"].is_object()
        || body["object"] == "response"
        || body["output"].holds(is_message)
        || (is_message(body) && body.has("stop_reason") && body["usage"].is_object())
}
