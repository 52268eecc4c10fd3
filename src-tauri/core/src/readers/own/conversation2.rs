//! `ai-chat-extractor/conversation@2`, as Chatsift or AI Chat Clipper wrote it.

use serde::Deserialize;
use serde_json::Value;

use crate::model::SCHEMA;
use crate::readers::kit::json::{self, List, Text};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Context, Draft, Head, Stamp, Time, saved_pictures};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind};

pub(crate) const READER: Reader = Reader {
    id: "conversation2",
    name: "conversation@2 JSON",
    family: Family::Data,
    forms: &[
        Form::Record { rank: Rank::Exact, claims: |record| record["schema"] == SCHEMA, read },
        Form::Record {
            rank: Rank::Exact,
            claims: |record| record["schema"] == "ai-chat-extractor/debug-bundle@1",
            read: read_bundle,
        },
    ],
};

#[derive(Deserialize)]
struct Document<'a> {
    #[serde(borrow, default)]
    site: Text<'a>,
    #[serde(default)]
    title: Text<'a>,
    #[serde(default)]
    url: Text<'a>,
    #[serde(default)]
    id: Text<'a>,
    #[serde(default)]
    created_at: Time,
    messages: List<Item<'a, Message<'a>>>,
}

/// `contents` follows from `content`, so it is not read.
#[derive(Default, Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    role: Text<'a>,
    content: Text<'a>,
    #[serde(default)]
    created_at: Time,
    #[serde(default)]
    model: Text<'a>,
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let document: Document<'_> = json::parse(record)?;
    let mut draft = Draft::new(Head {
        site: document.site.to_string(),
        title: document.title.to_string(),
        url: document.url.to_string(),
        id: document.id.get().map(str::to_owned),
        created_at: document.created_at.0,
        ..Head::default()
    });
    for message in document.messages.iter() {
        draft.item("message", message, |draft, message| {
            let Some(role) = draft.speaker(&message.role) else { return };
            draft.separate_turn(role, Stamp::new(message.created_at.0, message.model.get()));
            draft.own_markdown(&message.content);
            saved_pictures::locate_paths(&message.content, draft);
        });
    }
    context.emit(draft);
    Ok(())
}

/// The extension's debug file holds the document as an object or as its text.
fn read_bundle(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    match &json::parse::<Value>(record)?["outputs"]["json"] {
        Value::Null => Err(ErrorKind::NoChat.into()),
        Value::String(text) => {
            read(&json::parse_embedded::<Value>(text).ok_or(ErrorKind::Damaged)?.to_string(), context)
        }
        document => read(&document.to_string(), context),
    }
}
