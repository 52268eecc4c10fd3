//! ChatGPT's export, from 2023 to the slim one of 2026. The web app and share pages use the same tree.

mod canvas;
mod canvas_stopped;
mod canvas_update;
mod codex;
mod fields;
mod markers;
mod record;
mod references;
mod searches;
mod thread;
mod tools;
mod wrappers;

use std::borrow::Cow;
use std::cell::LazyCell;

use self::record::{Entry, Record};
use self::thread::Branch;
use crate::readers::kit::json::{Members, Raw};
use crate::readers::kit::{Context, Head, Link, Outline, json};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, Notices};

pub(crate) const READER: Reader = Reader {
    id: "chatgpt",
    name: "ChatGPT export",
    family: Family::Service,
    forms: &[
        Form::Record { rank: Rank::Exact, claims: has_authors, read },
        Form::Record { rank: Rank::Exact, claims: codex::claims, read: codex::read },
        Form::Record { rank: Rank::Likely, claims: has_only_a_head, read },
    ],
};

fn has_authors(record: &Outline<'_>) -> bool {
    record["mapping"]
        .values()
        .chain(record["linear_conversation"].items())
        .any(|node| node["message"]["author"].is_object())
}

/// A conversation without messages.
fn has_only_a_head(record: &Outline<'_>) -> bool {
    record.has("create_time") && (record.has("mapping") || record.has("current_node"))
}

pub(crate) fn read(json: &str, context: &mut Context<'_>) -> Result<(), Error> {
    // Taking the entries apart first would scan every byte twice, so that is done only after damage.
    let (head, current_node, entries) = match json::parse_quickly::<Record<'_, Entry<'_>>>(json) {
        Ok(record) => take_apart(record, |entry| entry),
        Err(_) => take_apart(json::parse(json)?, Entry::salvage),
    };
    let links: Vec<_> = entries.iter().map(link).collect();
    let unparsed = LazyCell::new(|| unparsed_entries(json));
    let title = head.title.clone();

    let mut draft = context.draft(head);
    if entries.iter().all(Entry::is_slim) {
        draft.note(NoticeKind::SlimExport);
    }
    let mut damaged = 0;
    context.emit_tree_with(draft, &links, Some(&current_node), Branch::default(), |draft, branch, step| {
        let (entry, start) = (&entries[step.index], draft.mark());
        let next = step.next.and_then(|next| entries[next].message());
        let failed = entry.message().is_some_and(|message| thread::write(message, next, branch, draft).is_err());
        // The last piece of a continued answer writes the earlier ones, and so is never silent.
        let is_answer = entry.message().is_some_and(|message| message.is_answer_text());
        if failed || entry.is_damaged {
            damaged += 1;
        } else if entry.lacks_known_fields() && (is_answer || draft.is_silent_since(start)) {
            draft.unknown_if_it_has_words("message", unparsed.get(step.index).map_or("", |entry| entry.json()));
        }
    });
    context.errors.extend(super::damaged_messages(damaged, &title));
    Ok(())
}

/// Reads a record of `chat.html`. The page of 2023 sets each string as HTML, and so has them all escaped once. That
/// shows in a record which has none of the five signs unescaped.
pub(crate) fn read_from_page(json: &str, context: &mut Context<'_>) -> Result<(), Error> {
    const ESCAPES: [(&str, &str); 5] =
        [("&lt;", "<"), ("&gt;", ">"), ("&#x27;", "'"), ("&quot;", "\\\""), ("&amp;", "&")];
    let escapes: usize = ESCAPES.iter().map(|(escape, _)| json.matches(escape).count()).sum();
    // A quote inside a string follows an odd number of backslashes.
    let has_quote = || json.replace(r"\\", "").contains("\\\"");
    if escapes == 0 || escapes < json.matches('&').count() || json.contains(['<', '>', '\'']) || has_quote() {
        return read(json, context);
    }
    read(&ESCAPES.iter().fold(json.to_owned(), |json, (escape, sign)| json.replace(escape, sign)), context)
}

/// A reply that another program took from ChatGPT's data still has the private characters of its markers, but nothing
/// that they refer to.
pub(crate) fn without_markers<'a>(text: &'a str, notices: &mut Notices) -> Cow<'a, str> {
    if !text.contains(markers::OPEN) {
        return text.into();
    }
    markers::resolve(text, &Default::default(), &mut Default::default(), notices)
}

/// The head, the id at which the branch on screen ends, and the entries with their ids and parents.
fn take_apart<'a, Node>(record: Record<'a, Node>, entry: fn(Node) -> Entry<'a>) -> (Head, String, Vec<Entry<'a>>) {
    let head = head(&record);
    let listed: Vec<Raw<'a>> = record.linear_conversation.or_default();
    let mut listed: Vec<_> = listed.into_iter().map(Entry::salvage).collect();
    let current = record.current_node.get().or(listed.last().map(|entry| &*entry.id)).unwrap_or("").to_owned();
    let Members(mapped) = record.mapping;
    if mapped.is_empty() {
        let mut parent = Default::default();
        listed.iter_mut().for_each(|entry| entry.parent = std::mem::replace(&mut parent, entry.id.clone()));
        return (head, current, listed);
    }
    let with_id = |(id, node)| {
        let mut entry = entry(node);
        entry.id = id;
        entry
    };
    (head, current, mapped.into_iter().map(with_id).collect())
}

/// The JSON of each entry that [`take_apart`] gives.
fn unparsed_entries(json: &str) -> Vec<Raw<'_>> {
    let record: Record<'_, Raw<'_>> = json::parse(json).unwrap_or_default();
    let mapped: Vec<_> = record.mapping.0.iter().map(|(_, entry)| *entry).collect();
    if mapped.is_empty() { record.linear_conversation.or_default() } else { mapped }
}

fn link<'a>(entry: &'a Entry<'_>) -> Link<'a> {
    Link { id: &entry.id, parent: entry.parent.get(), time: entry.message().and_then(|message| message.create_time.0) }
}

fn head<Node>(record: &Record<'_, Node>) -> Head {
    let id = record.conversation_id.get().or(record.id.get());
    Head {
        parent: None,
        site: READER.id.to_owned(),
        title: record.title.to_string(),
        url: id.map(|id| format!("https://chatgpt.com/c/{id}")).unwrap_or_default(),
        id: id.map(str::to_owned),
        project: record.gizmo_id.get().unwrap_or(&record.conversation_template_id).to_owned(),
        created_at: record.create_time.0,
        updated_at: record.update_time.0,
    }
}
