//! Codex CLI's logs: `~/.codex/sessions/YYYY/MM/DD/rollout-*.jsonl`.

mod line;
mod prompt;

use std::collections::{HashMap, HashSet};

use line::{Channel, Entry, Line, Payload, Voice, Words};
use serde_json::Value;

use crate::readers::kit::images::write_image;
use crate::readers::kit::{Context, Draft, Head, json};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, Notices, Role};

pub(crate) const READER: Reader = Reader {
    id: "codex",
    name: "Codex CLI log",
    family: Family::Agent,
    forms: &[
        Form::Records { rank: Rank::Exact, claims, read },
        Form::Records { rank: Rank::Exact, claims: is_early_header, read: read_early },
    ],
};

fn claims(line: &Value) -> bool {
    line["payload"].is_object() && matches!(line["type"].as_str(), Some("session_meta" | "response_item" | "event_msg"))
}

fn is_early_header(line: &Value) -> bool {
    let is_known = |key: &String| ["id", "timestamp", "instructions", "git"].contains(&key.as_str());
    line["id"].is_string()
        && line.get("instructions").is_some()
        && line.as_object().is_some_and(|header| header.keys().all(is_known))
}

fn read(log: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let lines: Vec<Line<'_>> = json::parse_each(log, context);
    // Logs may have been joined. A fork has its own header first, then a copy of its parent's log.
    let mut id = None;
    let sessions = lines.chunk_by(|before, line| {
        id = before.header().map(|header| header.id.to_string()).or(id.take());
        before.header().is_some() || line.header().is_none_or(|header| id.as_deref() == Some(&header.id))
    });
    sessions.for_each(|lines| emit(lines, context));
    Ok(())
}

/// The first versions wrote a header and then bare items.
fn read_early(log: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let payloads = json::parse_each::<Payload<'_>>(log, context).into_iter().enumerate();
    emit(&payloads.map(|(index, payload)| Line::bare(payload, index == 0)).collect::<Vec<_>>(), context);
    Ok(())
}

fn emit(lines: &[Line<'_>], context: &mut Context<'_>) {
    let header = lines.iter().find_map(Line::header);
    if header.is_some_and(Payload::is_sub_agent) {
        return context.notices.add(NoticeKind::SubAgents, 1);
    }
    let head = Head {
        site: "codex".into(),
        title: lines.iter().rev().find_map(Line::title).unwrap_or("").into(),
        id: header.map(|header| header.id.to_string()),
        created_at: header.and_then(|header| header.timestamp.0),
        updated_at: lines.iter().filter_map(|line| line.timestamp.0).max(),
        ..Head::default()
    };
    let mut notices = Notices::default();
    let mut entries = line::entries(lines, &mut notices);
    drop_injected(&mut entries, &mut notices);
    let (exchanges, current) = exchanges(&entries);
    let links = exchanges.iter().map(|exchange| (exchange.parent, None));
    let mut draft = context.draft(head);
    draft.notices = notices;
    context.emit_numbered(draft, links, Some(current), |draft, index| {
        exchanges[index].words.iter().for_each(|words| write(words, draft));
    });
}

/// While a log has events for prompts, a user item without one was not typed. A later version may resume the log
/// and write no more events.
fn drop_injected(entries: &mut Vec<Entry>, notices: &mut Notices) {
    let events = entries.iter().map(|entry| entry.words().filter(|words| words.channel != Channel::Item));
    let prompts = events.clone().flatten().filter(|words| words.voice == Voice::Prompt);
    let typed: HashSet<_> = prompts.map(|words| words.text.trim().to_owned()).collect();
    let last_event = events.clone().rposition(|event| event.is_some()).filter(|_| !typed.is_empty());
    let mut era_of_events = 0..last_event.unwrap_or(0);
    entries.retain(|entry| {
        let is_untyped = |words: &Words| words.voice == Voice::Prompt && !typed.contains(words.text.trim());
        let is_injected = era_of_events.next().is_some() && entry.words().is_some_and(is_untyped);
        notices.add(NoticeKind::HiddenContext, usize::from(is_injected));
        !is_injected
    });
}

/// A prompt and its reply.
#[derive(Default)]
struct Exchange<'a> {
    parent: Option<usize>,
    words: Vec<&'a Words>,
}

/// The exchanges, after one for what precedes any prompt, and the index of the last on screen.
fn exchanges(entries: &[Entry]) -> (Vec<Exchange<'_>>, usize) {
    let mut exchanges = vec![Exchange::default()];
    let mut current = 0;
    // Words were said as often as the channel that has them most often says.
    let mut copies: HashMap<(Voice, &str), [usize; Channel::COUNT]> = HashMap::new();
    for entry in entries {
        let words = match entry {
            Entry::Words(words) => words,
            Entry::Rollback(turns) => {
                let earlier = std::iter::successors(Some(current), |index| exchanges[*index].parent).nth(*turns);
                current = earlier.unwrap_or(0);
                copies = HashMap::new();
                continue;
            }
        };
        let key = (words.voice, words.text.trim());
        let counts = copies.get(&key).copied().unwrap_or_default();
        if counts.iter().all(|count| *count <= counts[words.channel as usize]) {
            if words.voice == Voice::Prompt {
                exchanges.push(Exchange { parent: Some(current), words: Vec::new() });
                current = exchanges.len() - 1;
                copies = HashMap::new();
            }
            exchanges[current].words.push(words);
        }
        copies.entry(key).or_default()[words.channel as usize] += 1;
    }
    (exchanges, current)
}

fn write(words: &Words, draft: &mut Draft) {
    draft.turn(if words.voice == Voice::Prompt { Role::User } else { Role::Assistant }, words.stamp.clone());
    words.files.iter().for_each(|name| draft.attachment(name, ""));
    words.images.iter().for_each(|image| write_image(draft, "", image));
    if words.voice == Voice::Reasoning { draft.thinking(&words.text) } else { draft.text(&words.text) }
}
