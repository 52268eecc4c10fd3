//! Claude's export, from 2024 to 2026, and the web app's form of one conversation.

mod artifacts;
mod record;
mod tags;
mod thread;

use serde_json::Value;

use self::artifacts::Workspace;
use self::record::{Message, Record};
use crate::readers::kit::{Context, Head, Link, json};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind};

pub(crate) const READER: Reader = Reader {
    id: "claude",
    name: "Claude export",
    family: Family::Service,
    forms: &[
        Form::Record { rank: Rank::Exact, claims: |record| record["chat_messages"].is_array(), read },
        Form::Record {
            rank: Rank::Exact,
            claims: |record| record["data_files"][0].get("export_url").is_some(),
            read: refuse_manifest,
        },
    ],
};

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let record: Record<'_> = json::parse(record)?;
    let head = Head {
        site: READER.id.to_owned(),
        title: record.name.to_string(),
        url: record.uuid.get().map(|id| format!("https://claude.ai/chat/{id}")).unwrap_or_default(),
        id: record.uuid.get().map(str::to_owned),
        created_at: record.created_at.0,
        updated_at: record.updated_at.0,
        ..Head::default()
    };
    let model = record.model.0.as_deref();
    let messages = by_time(&record.chat_messages);
    let (mut draft, mut artifacts) = (context.draft(head), Workspace::default());
    if messages.iter().any(|message| message.parent().is_some()) {
        let current = record.current_leaf_message_uuid.get();
        context.emit_tree_with(draft, &nodes(&messages), current, artifacts, |draft, artifacts, step| {
            thread::write(messages[step.index], model, artifacts, draft);
        });
    } else {
        // Without links, edits and retries cannot be told from the rest, so all are kept.
        for message in messages {
            draft.identify(&message.uuid);
            thread::write(message, model, &mut artifacts, &mut draft);
        }
        context.emit(draft);
    }
    Ok(())
}

/// The array can be shuffled, and a prompt often has the same time as its reply.
fn by_time<'m, 'a>(messages: &'m [Message<'a>]) -> Vec<&'m Message<'a>> {
    let mut ordered: Vec<_> = messages.iter().collect();
    if messages.iter().all(|message| message.created_at.0.is_some()) {
        ordered.sort_by_key(|message| message.created_at);
        for tied in ordered.chunk_by_mut(|a, b| a.created_at == b.created_at) {
            let takes_turns = tied.chunks(2).all(|pair| matches!(pair, [a, b] if a.is_prompt() && !b.is_prompt()));
            if !takes_turns {
                tied.sort_by_key(|message| !message.is_prompt());
            }
        }
    }
    ordered
}

/// A message without the field for its parent follows the one before it.
fn nodes<'a>(messages: &[&'a Message<'_>]) -> Vec<Link<'a>> {
    let previous = std::iter::once(None).chain(messages.iter().map(|message| message.uuid.get()));
    let node = |(message, previous): (&&'a Message<'_>, _)| Link {
        id: &message.uuid,
        parent: if message.parent_message_uuid.is_some() { message.parent() } else { previous },
        time: message.created_at.0,
    };
    messages.iter().zip(previous).map(node).collect()
}

/// Since August 2026 the download is a list of zips. Its addresses are private and live, so only names are told.
fn refuse_manifest(record: &str, _: &mut Context<'_>) -> Result<(), Error> {
    let manifest: Value = json::parse(record)?;
    let files = manifest["data_files"].as_array().into_iter().flatten();
    let names = files.filter(|file| file["category"] == "conversations").filter_map(|file| file["filename"].as_str());
    let names: Vec<_> = names.filter(|name| !name.contains(['/', '?'])).collect();
    let error = Error::from(ErrorKind::DownloadList);
    Err(if names.is_empty() { error } else { error.because(names.join(", ")) })
}
