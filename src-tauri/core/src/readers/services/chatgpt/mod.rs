//! ChatGPT's export, from 2023 to the slim one of 2026. The web app and share pages use the same tree.

mod canvas;
mod canvas_update;
mod markers;
mod record;
mod references;
mod searches;
mod thread;
mod wrappers;

use serde_json::Value;

use self::record::{Entry, Record};
use self::thread::Branch;
use crate::readers::kit::{Context, Head, Link, json};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "chatgpt",
    name: "ChatGPT export",
    family: Family::Service,
    forms: &[Form::Record { rank: Rank::Exact, claims, read }],
};

/// DeepSeek's old export has a `mapping` too, but neither authors nor a `create_time`.
fn claims(record: &Value) -> bool {
    let mapped = record["mapping"].as_object().into_iter().flat_map(|mapping| mapping.values());
    let listed = record["linear_conversation"].as_array().into_iter().flatten();
    let mut messages = mapped.chain(listed).map(|node| &node["message"]).filter(|node| node.is_object()).peekable();
    let has = |key| record.get(key).is_some();
    match messages.peek() {
        Some(_) => messages.any(|message| message["author"].is_object() && message.get("fragments").is_none()),
        None => has("create_time") && (has("mapping") || has("current_node")) && !has("messages"),
    }
}

pub(crate) fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let record: Record<'_> = json::parse(record)?;
    let listed: Vec<Entry<'_>> = record.linear_conversation.or_default();
    let (entries, nodes): (Vec<_>, Vec<_>) = if record.mapping.0.is_empty() {
        let parents = std::iter::once(None).chain(listed.iter().map(|entry| entry.id.get()));
        listed.iter().zip(parents).map(|(entry, parent)| (entry, node(&entry.id, parent, entry))).unzip()
    } else {
        record.mapping.0.iter().map(|(id, entry)| (entry, node(id, entry.parent.get(), entry))).unzip()
    };
    let current = record.current_node.get().or(listed.last().map(|entry| &*entry.id)).unwrap_or("");
    let is_slim = entries.iter().all(|entry| entry.is_slim());

    let mut draft = context.draft(head(&record));
    draft.notices.add(NoticeKind::SlimExport, usize::from(is_slim));
    let mut damage = None;
    context.emit_tree_with(draft, &nodes, Some(current), Branch::default(), |draft, branch, step| {
        let Some(message) = &entries[step.index].message else { return };
        let next = step.next.and_then(|next| entries[next].message.as_ref());
        damage = thread::write(message, next, branch, draft).err().or(damage.take());
    });
    context.errors.extend(damage.map(|error| Error { title: record.title.get().map(str::to_owned), ..error }));
    Ok(())
}

fn node<'a>(id: &'a str, parent: Option<&'a str>, entry: &Entry<'_>) -> Link<'a> {
    Link { id, parent, time: entry.message.as_ref().and_then(|message| message.create_time.0) }
}

fn head(record: &Record<'_>) -> Head {
    let id = record.conversation_id.get().or(record.id.get());
    Head {
        site: READER.id.to_owned(),
        title: record.title.to_string(),
        url: id.map(|id| format!("https://chatgpt.com/c/{id}")).unwrap_or_default(),
        id: id.map(str::to_owned),
        created_at: record.create_time.0,
        updated_at: record.update_time.0,
        ..Head::default()
    }
}
