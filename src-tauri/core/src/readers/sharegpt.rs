//! ShareGPT's data sets: `conversations` of `from` and `value`. They mix freely with the keys and items of API
//! messages, and are read in the same way.

use std::borrow::Cow;

use serde_json::Value;

use super::api_messages::{LIST_KEYS, holds, is_message, read_body, read_messages};
use super::{Family, Form, Reader};

pub(super) const READER: Reader = Reader {
    id: "sharegpt",
    name: "ShareGPT",
    family: Family::Data,
    forms: &[
        Form::Record { claims: is_record, read: |record, context| read_body(record, context, reply_markdown) },
        Form::Records { claims: is_turn, read: |records, context| read_messages(records, context, reply_markdown) },
    ],
};

pub(super) fn is_record(record: &Value) -> bool {
    holds(&record["conversations"], is_message) || LIST_KEYS.iter().any(|key| holds(&record[key], is_turn))
}

/// A transfer has a `from` and a `value` too, but also a `to`.
fn is_turn(item: &Value) -> bool {
    item["from"].is_string() && item["value"].is_string() && item.get("to").is_none() && !is_message(item)
}

/// An assistant's `value` as Markdown.
fn reply_markdown(value: &str) -> Cow<'_, str> {
    value.into()
}
