//! Lists of messages, as APIs and data sets write them. ShareGPT's keys and items mix freely with theirs.

mod body;
mod list;
mod message;

pub(crate) use body::{read_body, read_messages};
pub(crate) use list::Scraped;
pub(crate) use message::write_message;
use serde_json::Value;

use crate::readers::kit::json::holds;

/// Keys under which a request or a row keeps its messages.
pub(crate) const LIST_KEYS: [&str; 5] = ["messages", "conversations", "conversation", "items", "input"];

pub(crate) fn is_message(record: &Value) -> bool {
    let has = |key: &&str| record.get(key).is_some();
    record["role"].is_string() && ["content", "parts", "tool_calls"].iter().any(has)
}

pub(crate) fn is_sharegpt(record: &Value) -> bool {
    holds(&record["conversations"], is_message) || LIST_KEYS.iter().any(|key| holds(&record[key], is_turn))
}

/// A transfer has a `from` and a `value` too, but also a `to`.
pub(crate) fn is_turn(item: &Value) -> bool {
    item["from"].is_string() && item["value"].is_string() && item.get("to").is_none() && !is_message(item)
}
