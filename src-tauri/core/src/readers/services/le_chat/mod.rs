//! Mistral Le Chat's export: for each chat, a bare array of messages in no order, and a folder of its uploads.

mod chunks;

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use self::chunks::Chunk;
use crate::input::Locator;
use crate::markdown::languages;
use crate::readers::kit::images::write_exported;
use crate::readers::kit::json::{self, Extras, Label, Loose, Raw, Text};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Context, Draft, Head, Page, Stamp, Time, Usage};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "le-chat",
    name: "Mistral Le Chat export",
    family: Family::Service,
    forms: &[Form::Records {
        rank: Rank::Exact,
        claims: |part| part["chatId"].is_string() && part.has("contentChunks"),
        read,
    }],
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    version: Loose<u64>,
    chat_id: Text<'a>,
    role: Label<'a>,
    created_at: Time,
    /// Repeats the chunks' text.
    content: Raw<'a>,
    /// [`Chunk`]s.
    content_chunks: Raw<'a>,
    references: Extras<Page<'a>>,
    files: Extras<File<'a>>,
    /// [`Canvas`]es.
    canvas: Raw<'a>,
    /// Has the tokens of a reply.
    context: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File<'a> {
    #[serde(borrow)]
    name: Text<'a>,
    #[serde(rename = "type")]
    kind: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Canvas<'a> {
    #[serde(borrow)]
    title: Text<'a>,
    #[serde(rename = "type")]
    kind: Text<'a>,
    language: Text<'a>,
    content: Text<'a>,
}

fn read(records: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut messages: Vec<Item<'_, Message<'_>>> = json::parse_each(records, context);
    let is_dated = messages.iter().all(|message| message.created_at.0.is_some());
    let time = |message: &Message<'_>| if is_dated { message.created_at.0 } else { None };
    messages.sort_by(|a, b| (&*a.chat_id, time(a)).cmp(&(&*b.chat_id, time(b))));
    messages.chunk_by(|a, b| a.chat_id == b.chat_id).for_each(|chat| emit(chat, context));
    Ok(())
}

/// The chat runs through the highest version of each message. A lower one is a branch that ends with it.
fn emit(chat: &[Item<'_, Message<'_>>], context: &mut Context<'_>) {
    let mut highest = HashMap::new();
    for message in chat {
        let version = highest.entry(&*message.id).or_default();
        *version = message.version.0.max(*version);
    }
    let is_replaced = |message: &Message<'_>| message.id.get().is_some_and(|id| highest[id] > message.version.0);
    let mut parents = vec![None; chat.len()];
    let mut parent_by_id = HashMap::new();
    let mut last = None;
    for (index, message) in chat.iter().enumerate().filter(|(_, message)| !is_replaced(message)) {
        parents[index] = last.replace(index);
        parent_by_id.insert(&*message.id, parents[index]);
    }
    for (index, message) in chat.iter().enumerate().filter(|(_, message)| is_replaced(message)) {
        parents[index] = parent_by_id.get(&*message.id).copied().flatten();
    }

    let id = chat.first().and_then(|message| message.chat_id.get());
    let draft = context.draft(Head {
        site: "mistral".into(),
        url: id.map(|id| format!("https://chat.mistral.ai/chat/{id}")).unwrap_or_default(),
        id: id.map(str::to_owned),
        ..Head::default()
    });
    let links = parents.into_iter().zip(chat.iter().map(|message| message.created_at.0));
    context.emit_numbered(draft, links, last, |draft, index| {
        draft.identify(&chat[index].id_with_version());
        draft.item("message", &chat[index], |draft, message| message.write(draft));
    });
}

impl Message<'_> {
    /// The versions of a message share its id, so a later one is `ID@VERSION`.
    fn id_with_version(&self) -> String {
        match (self.id.get(), self.version.0) {
            (Some(id), Some(version @ 1..)) => format!("{id}@{version}"),
            _ => self.id.to_string(),
        }
    }

    fn write(&self, draft: &mut Draft) {
        let Some(role) = draft.speaker(&self.role) else { return };
        draft.turn(role, Stamp::new(self.created_at.0, None));
        for File { name, kind } in self.files.iter() {
            if kind.starts_with("image") && !name.is_empty() {
                let path = format!("chat-{}-files/{}", &*self.chat_id, &**name);
                write_exported(draft, name, &path, Locator::Path);
            } else {
                draft.attachment(name, "");
            }
        }
        let chunks = draft.items::<Chunk<'_>>("contentChunks", self.content_chunks);
        chunks::write(&chunks, &self.references, draft);
        if !chunks.iter().any(|chunk| chunk.is_answer()) {
            let content: Text<'_> = draft.field("content", self.content);
            if chunks.iter().all(|chunk| chunk.text != content) {
                draft.text(&content);
            }
        }
        let start = draft.mark();
        for canvas in draft.items::<Canvas<'_>>("canvas", self.canvas) {
            let Canvas { title, kind, language, content } = &*canvas;
            let of_kind = kind.rsplit('/').next().filter(|kind| languages::extension(kind).is_some());
            draft.document(title, language.get().or(of_kind).unwrap_or(""), content);
            if content.is_empty() {
                draft.unknown_if_it_has_words("canvas", canvas.json);
            }
        }
        if chunks.iter().any(|chunk| chunk.names_canvas()) && draft.is_silent_since(start) {
            draft.note(NoticeKind::NotExported);
        }
        let tokens = self.context["completionTiming"]["generationStats"]["outputTokens"].as_u64();
        draft.usage(Usage { output_tokens: tokens.unwrap_or(0), ..Usage::default() });
    }
}
