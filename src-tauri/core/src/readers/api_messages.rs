//! OpenAI's and Anthropic's `messages`.

use serde_json::Value;

use super::shared::{Context, Draft, Stamp, json};
use super::{Family, Form, Reader};
use crate::{Error, Role};

pub(super) const READER: Reader = Reader {
    id: "messages",
    name: "API messages",
    family: Family::Data,
    forms: &[Form::Records {
        claims: |record| record["role"].is_string() && record["content"].is_string() && record.get("chatId").is_none(),
        read,
    }],
};

fn read(text: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut draft = Draft::default();
    for message in json::parse_each::<Value>(text, context) {
        draft.turn(if message["role"] == "user" { Role::User } else { Role::Assistant }, Stamp::default());
        draft.text(message["content"].as_str().unwrap_or(""));
    }
    context.emit(draft);
    Ok(())
}
