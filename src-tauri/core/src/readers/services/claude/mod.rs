//! Claude's export, from 2024 to 2026, and the web app's form of one conversation.

mod artifacts;
mod design;
mod record;
mod tags;
mod thread;

use std::cell::LazyCell;

use serde_json::Value;

use self::artifacts::Workspace;
use self::record::{Message, Project, Record};
use crate::readers::kit::json::Raw;
use crate::readers::kit::{Context, Draft, Head, Link, json};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind};

pub(crate) const READER: Reader = Reader {
    id: "claude",
    name: "Claude export",
    family: Family::Service,
    forms: &[
        Form::Record { rank: Rank::Exact, claims: |record| record["chat_messages"].is_array(), read },
        Form::Record { rank: Rank::Exact, claims: design::claims, read: design::read },
        Form::Record {
            rank: Rank::Exact,
            claims: |record| record["data_files"][0].has("export_url"),
            read: refuse_manifest,
        },
    ],
};

fn read(json: &str, context: &mut Context<'_>) -> Result<(), Error> {
    // Taking the messages apart first would scan every byte once more, so that is done only after damage.
    if let Ok(record) = json::parse_quickly::<Record<'_, Message<'_>>>(json) {
        emit(json, &record, &record.chat_messages, context);
        return Ok(());
    }
    let record: Record<'_, Raw<'_>> = json::parse(json)?;
    let messages: Vec<_> = record.chat_messages.iter().copied().map(Message::salvage).collect();
    emit(json, &record, &messages, context);
    let damaged = messages.iter().filter(|message| message.is_damaged).count();
    context.errors.extend(super::damaged_messages(damaged, &record.name));
    Ok(())
}

fn emit<Entry>(json: &str, record: &Record<'_, Entry>, messages: &[Message<'_>], context: &mut Context<'_>) {
    let unparsed = LazyCell::new(|| json::parse::<Record<'_, Raw<'_>>>(json).map(|record| record.chat_messages));
    let write = |(index, message): (usize, &Message<'_>), artifacts: &mut Workspace, draft: &mut Draft| {
        let start = draft.mark();
        if !message.is_damaged {
            thread::write(message, record.model.get(), artifacts, draft);
            if draft.is_silent_since(start) {
                let json = unparsed.iter().find_map(|messages| messages.get(index));
                draft.unknown_if_silent(start, "message", json.map_or("", |json| json.json()));
            }
        }
    };
    let messages = by_time(messages);
    let (mut draft, mut artifacts) = (context.draft(head(record)), Workspace::default());
    if messages.iter().any(|(_, message)| message.parent().is_some()) {
        let current = record.current_leaf_message_uuid.get();
        context.emit_tree_with(draft, &links(&messages), current, artifacts, |draft, artifacts, step| {
            write(messages[step.index], artifacts, draft);
        });
    } else {
        // Without links, edits and retries cannot be told from the rest, so all are kept.
        for message in messages {
            draft.identify(&message.1.uuid);
            write(message, &mut artifacts, &mut draft);
        }
        context.emit(draft);
    }
}

fn head<Entry>(record: &Record<'_, Entry>) -> Head {
    Head {
        parent: None,
        site: READER.id.to_owned(),
        title: record.name.to_string(),
        url: record.uuid.get().map(|id| format!("https://claude.ai/chat/{id}")).unwrap_or_default(),
        id: record.uuid.get().map(str::to_owned),
        project: record.project.0.as_ref().map_or(&*record.project_uuid, Project::name_or_id).to_owned(),
        created_at: record.created_at.0,
        updated_at: record.updated_at.0,
    }
}

/// Each message with its place in the array, which can be shuffled. A prompt often has the same time as its reply.
fn by_time<'m, 'a>(messages: &'m [Message<'a>]) -> Vec<(usize, &'m Message<'a>)> {
    let mut ordered: Vec<_> = messages.iter().enumerate().collect();
    if messages.iter().all(|message| message.created_at.0.is_some()) {
        ordered.sort_by_key(|(_, message)| message.created_at);
        for tied in ordered.chunk_by_mut(|(_, a), (_, b)| a.created_at == b.created_at).filter(|tied| tied.len() > 1) {
            let is_exchange =
                |pair: &[(usize, &Message<'_>)]| matches!(pair, [(_, a), (_, b)] if a.is_prompt() && !b.is_prompt());
            if !tied.chunks(2).all(is_exchange) {
                tied.sort_by_key(|(_, message)| !message.is_prompt());
            }
        }
    }
    ordered
}

/// A message without the field for its parent follows the one before it.
fn links<'a>(messages: &[(usize, &'a Message<'_>)]) -> Vec<Link<'a>> {
    let previous = std::iter::once(None).chain(messages.iter().map(|(_, message)| message.uuid.get()));
    let link = |((_, message), previous): (&(usize, &'a Message<'_>), _)| Link {
        id: &message.uuid,
        parent: if message.parent_message_uuid.is_some() { message.parent() } else { previous },
        time: message.created_at.0,
    };
    messages.iter().zip(previous).map(link).collect()
}

/// Since August 2026 the download is a list of zips. Its addresses are private and live, so only names are told.
fn refuse_manifest(record: &str, _: &mut Context<'_>) -> Result<(), Error> {
    let manifest: Value = json::parse(record)?;
    let files = json::items(&manifest["data_files"]);
    let names = files.filter(|file| file["category"] == "conversations").filter_map(|file| file["filename"].as_str());
    let names: Vec<_> = names.filter(|name| !name.contains(['/', '?'])).collect();
    let error = Error::from(ErrorKind::DownloadList);
    Err(if names.is_empty() { error } else { error.because(names.join(", ")) })
}
