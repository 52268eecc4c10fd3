//! Mistral Le Chat's export: for each chat, a bare array of messages in no order, and a folder of its uploads.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::input::Locator;
use crate::markdown::citations::{self};
use crate::markdown::languages;
use crate::readers::kit::Page;
use crate::readers::kit::images::without_key;
use crate::readers::kit::json::{self, Extras, List, Loose, Members, Text};
use crate::readers::kit::{Context, Draft, Head, Stamp, Time};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "le-chat",
    name: "Mistral Le Chat export",
    family: Family::Service,
    forms: &[Form::Records {
        rank: Rank::Exact,
        claims: |part| part["chatId"].is_string() && part.get("contentChunks").is_some(),
        read,
    }],
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    id: Text<'a>,
    version: Loose<u64>,
    chat_id: Text<'a>,
    role: Text<'a>,
    created_at: Time,
    /// Repeats the chunks' text.
    content: Text<'a>,
    content_chunks: List<&'a RawValue>,
    references: Extras<Page<'a>>,
    files: Extras<File<'a>>,
    canvas: Extras<Canvas<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Chunk<'a> {
    #[serde(borrow, rename = "type")]
    kind: Text<'a>,
    text: Text<'a>,
    /// Its `type` marks reasoning.
    #[serde(rename = "_context")]
    context: Value,
    reference_ids: List<Text<'a>>,
    /// A search's results, under the ids that references use.
    public_result: Loose<Members<'a, Loose<Page<'a>>>>,
    image_url: Value,
    file_reference: Text<'a>,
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
    let mut messages: Vec<Message<'_>> = json::parse_each(records, context);
    let is_dated = messages.iter().all(|message| message.created_at.0.is_some());
    let time = |message: &Message<'_>| is_dated.then_some(message.created_at);
    messages.sort_by(|a, b| (&*a.chat_id, time(a)).cmp(&(&*b.chat_id, time(b))));
    for chat in messages.chunk_by(|a, b| a.chat_id == b.chat_id) {
        let id = chat.first().and_then(|message| message.chat_id.get());
        let mut draft = Draft::new(Head {
            site: "mistral".into(),
            url: id.map(|id| format!("https://chat.mistral.ai/chat/{id}")).unwrap_or_default(),
            id: id.map(str::to_owned),
            ..Head::default()
        });
        let mut newest = HashMap::new();
        for message in chat {
            let version = newest.entry(&message.id).or_default();
            *version = message.version.0.max(*version);
        }
        for message in chat {
            match newest.get(&message.id) {
                Some(version) if *version > message.version.0 => draft.note(NoticeKind::OtherBranches),
                _ => message.write(&mut draft),
            }
        }
        context.emit(draft);
    }
    Ok(())
}

impl Message<'_> {
    fn write(&self, draft: &mut Draft) {
        let Some(role) = draft.speaker(&self.role) else { return };
        draft.turn(role, Stamp::new(self.created_at.0, None));
        for File { name, kind } in self.files.iter() {
            if kind.starts_with("image") && !name.is_empty() {
                let path = format!("chat-{}-files/{}", &*self.chat_id, &**name);
                draft.image(name, &path);
                draft.locate(&path, Locator::Path(path.clone()));
            } else {
                draft.attachment(name, "");
            }
        }
        let chunks: Vec<_> = self.content_chunks.iter().map(|chunk| Chunk::parse(chunk)).collect();
        write_chunks(&chunks, &self.references, draft);
        let repeats_content = |chunk: &Chunk<'_>| chunk.is_answer() || chunk.text == self.content;
        if !chunks.iter().any(repeats_content) {
            draft.text(&self.content);
        }
        for Canvas { title, kind, language, content } in self.canvas.iter() {
            let of_kind = kind.rsplit('/').next().filter(|kind| languages::extension(kind).is_some());
            draft.document(title, language.get().or(of_kind).unwrap_or(""), content);
        }
    }
}

impl<'a> Chunk<'a> {
    /// A chunk of an unexpected shape keeps only a name to be reported by.
    fn parse(raw: &'a RawValue) -> Self {
        json::parse(raw.get()).unwrap_or_else(|_| Self { kind: Text("contentChunks".into()), ..Self::default() })
    }

    fn is_reasoning(&self) -> bool {
        self.context["type"] == "reasoning"
    }

    fn is_answer(&self) -> bool {
        &*self.kind == "text" && !self.text.is_empty() && !self.is_reasoning()
    }
}

fn write_chunks(chunks: &[Chunk<'_>], references: &[Page<'_>], draft: &mut Draft) {
    let results = chunks.iter().filter_map(|chunk| chunk.public_result.0.as_ref()).flat_map(|results| &results.0);
    let results = results.filter_map(|(id, page)| Some((&**id, page.0.as_ref()?)));
    let sources: HashMap<_, _> =
        results.chain(references.iter().filter_map(|page| Some((page.id.get()?, page)))).collect();
    let source = |id: &Text<'_>| sources.get(&**id)?.citation();
    // A reference or a widget stands in mid-sentence, so the text around it is one passage.
    let is_inline = |chunk: &Chunk<'_>| matches!(&*chunk.kind, "reference" | "custom_element");
    let mut in_reasoning = false;
    let continues = |before: &Chunk<'_>, chunk: &Chunk<'_>| {
        in_reasoning = if is_inline(before) { in_reasoning } else { before.is_reasoning() };
        is_inline(chunk) || (is_inline(before) && chunk.is_reasoning() == in_reasoning)
    };
    for passage in chunks.chunk_by(continues) {
        let write = if passage.first().is_some_and(Chunk::is_reasoning) { Draft::thinking } else { Draft::text };
        let mut text = String::new();
        for chunk in passage {
            match &*chunk.kind {
                "text" => text.push_str(&chunk.text),
                "reference" => {
                    let links: Vec<_> = chunk.reference_ids.iter().filter_map(source).collect();
                    draft.notices.add(NoticeKind::Citations, chunk.reference_ids.len() - links.len());
                    citations::push_links(&mut text, &links);
                }
                "custom_element" => draft.note(NoticeKind::Widgets),
                "tool_call" => draft.note(NoticeKind::ToolMessages),
                // The document itself is in the message's `canvas`.
                "canva" => {}
                "file_reference" => {
                    write(draft, &std::mem::take(&mut text));
                    draft.attachment(&chunk.file_reference, "");
                }
                "image_url" => {
                    write(draft, &std::mem::take(&mut text));
                    match chunk.image_url.as_str().or(chunk.image_url["url"].as_str()) {
                        Some(url) => draft.image("", without_key(url)),
                        None => draft.note(NoticeKind::NotExported),
                    }
                }
                other => draft.unknown(other),
            }
        }
        write(draft, &text);
    }
}
