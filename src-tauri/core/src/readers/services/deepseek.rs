//! DeepSeek's export: one `conversations.json`, or from its version 3 a file for each chat.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::results;
use crate::input::Locator;
use crate::pattern::pattern;
use crate::readers::kit::images::write_exported;
use crate::readers::kit::json::{self, Extras, Label, List, Loose, Members, Raw, Text};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Arguments, Context, Draft, Head, Link, Outline, Page, Stamp, Time, markers};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, Role};

pub(crate) const READER: Reader = Reader {
    id: "deepseek",
    name: "DeepSeek export",
    family: Family::Service,
    forms: &[Form::Record { rank: Rank::Exact, claims, read }],
};

/// Only the numbers of a `citation` are captured. What those of a `reference` point to is not known.
static MARKER: LazyLock<Regex> = pattern!(r"\[(?:citation: ?([0-9]+(?:, ?[0-9]+)*)|reference: ?[0-9]+)\]");

/// A chat without messages has no fragments, but still has `inserted_at`.
fn claims(record: &Outline<'_>) -> bool {
    let is_dated = record.has("inserted_at");
    match (&record["mapping"], &record["messages"]) {
        (mapping @ Outline::Object(_), _) => is_dated || mapping.values().any(|node| node["message"].has("fragments")),
        (_, Outline::Array(messages)) => messages.first().map_or(is_dated, |first| first.has("fragments")),
        _ => false,
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Chat<'a> {
    #[serde(borrow)]
    id: Text<'a>,
    title: Label<'a>,
    inserted_at: Time,
    updated_at: Time,
    /// The tree before version 3.
    mapping: Members<'a, Option<Item<'a, Place<'a>>>>,
    current_node: Text<'a>,
    /// The tree from version 3.
    messages: List<Item<'a, Message<'a>>>,
    current_message_id: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Place<'a> {
    #[serde(borrow)]
    parent: Label<'a>,
    message: Option<Item<'a, Message<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    parent_id: Label<'a>,
    /// Absent before version 3, when only the fragments tell.
    role: Label<'a>,
    status: Label<'a>,
    model: Label<'a>,
    inserted_at: Time,
    files: Extras<File<'a>>,
    /// [`Fragment`]s.
    fragments: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fragment<'a> {
    #[serde(borrow, rename = "type")]
    kind: Text<'a>,
    /// A string only in the fragments that hold text.
    content: Raw<'a>,
    files: Extras<File<'a>>,
    results: Extras<Page<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File<'a> {
    #[serde(borrow)]
    file_name: Text<'a>,
    /// The upload's text.
    content: Raw<'a>,
    is_image: Loose<bool>,
    /// Null for a file that the export lacks.
    export_path: Text<'a>,
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let mut chat: Chat<'_> = json::parse(record)?;
    // Ids count up, while a reply's time is often earlier than its question's.
    chat.messages.0.sort_by_key(|message| message.id.parse::<u64>().ok());
    let listed = chat.messages.iter().map(|message| {
        (Link { id: &message.id, parent: message.parent_id.get(), time: None }, (message.json, Some(message)))
    });
    let mapped = chat.mapping.0.iter().filter_map(|(id, place)| {
        let place = place.as_ref()?;
        let time = place.message.as_ref().and_then(|message| message.inserted_at.0);
        Some((Link { id, parent: place.parent.get(), time }, (place.json, place.message.as_ref())))
    });
    let (links, messages): (Vec<_>, Vec<_>) = listed.chain(mapped).unzip();
    let head = Head {
        site: "deepseek".into(),
        title: chat.title.to_string(),
        url: chat.id.get().map(|id| format!("https://chat.deepseek.com/a/chat/s/{id}")).unwrap_or_default(),
        id: Some(chat.id.to_string()),
        created_at: chat.inserted_at.0,
        updated_at: chat.updated_at.0,
        ..Head::default()
    };
    let current = chat.current_message_id.get().unwrap_or(&chat.current_node);
    context.emit_tree(context.draft(head), &links, Some(current), |draft, index| {
        let (json, message) = messages[index];
        draft.or_unknown("message", json, |draft| {
            if let Some(message) = message {
                message.write(draft);
            }
        });
    });
    Ok(())
}

impl Message<'_> {
    fn write(&self, draft: &mut Draft) {
        let stamp = Stamp::new(self.inserted_at.0, self.model.get());
        let fragments = draft.items::<Fragment<'_>>("fragments", self.fragments);
        let is_prompt = |fragment: &Item<'_, Fragment<'_>>| matches!(&*fragment.kind, "REQUEST" | "FILE");
        let by_fragments = if fragments.first().is_none_or(is_prompt) { Role::User } else { Role::Assistant };
        let Some(mut role) = self.role.get().map_or(Some(by_fragments), |name| draft.speaker(name)) else { return };
        draft.turn(role, stamp.clone());
        let in_fragments = fragments.iter().flat_map(|fragment| fragment.files.iter());
        self.files.iter().chain(in_fragments).for_each(|file| file.write(draft));

        let results = fragments.iter().flat_map(|fragment| fragment.results.iter());
        let sources: HashMap<_, _> = results.filter_map(|result| Some((result.cite_index.get()?, result))).collect();
        let source = |key: &str| sources.get(key)?.citation();
        for (place, fragment) in (1_usize..).zip(&fragments) {
            let kind = &*fragment.kind;
            let is_tool = matches!(kind, "SEARCH" | "READ_LINK") || kind.starts_with("TOOL_");
            let is_reply = is_tool || matches!(kind, "THINK" | "RESPONSE" | "TEMPLATE_RESPONSE");
            if is_reply && role == Role::User {
                role = Role::Assistant;
                draft.turn(role, stamp.clone());
            }
            let start = draft.mark();
            match (kind, fragment.content.parse::<Text<'_>>()) {
                _ if is_tool => write_tool(&place.to_string(), fragment, draft),
                ("REQUEST", Ok(text)) => draft.text(&text),
                (_, Ok(text)) if is_reply => {
                    let text = markers::link(&text, &MARKER, draft, source);
                    if kind == "THINK" { draft.thinking(&text) } else { draft.text(&text) }
                }
                ("FILE", _) if !fragment.files.is_empty() => continue,
                ("TIP" | "CONTENT_RISK" | "PARTIAL_FILE_READ", _) => draft.note(NoticeKind::ServiceMessages),
                _ => draft.unknown(kind),
            }
            draft.unknown_if_silent(start, kind, fragment.json);
        }
        if self.status.get().is_some_and(|status| status != "FINISHED") {
            draft.note(NoticeKind::ServiceMessages);
        }
    }
}

/// One fragment holds both a call's arguments, such as `queries` or a `url`, and what it found. Its place in
/// the message serves as the call's id.
fn write_tool(id: &str, fragment: &Item<'_, Fragment<'_>>, draft: &mut Draft) {
    let members = || json::parse::<Map<String, Value>>(fragment.json).unwrap_or_default();
    draft.tool_call(id, &fragment.kind, || {
        let mut arguments = members();
        arguments.retain(|key, value| !matches!(key.as_str(), "type" | "id" | "results") && !value.is_null());
        Arguments::value(&arguments.into())
    });
    if !fragment.results.is_empty() {
        draft
            .tool_result(id, &fragment.kind, || members().get("results").map(results::text).unwrap_or_default().into());
    }
}

impl File<'_> {
    fn write(&self, draft: &mut Draft) {
        match self.export_path.get() {
            Some(path) if self.is_image.is_set() => write_exported(draft, &self.file_name, path, Locator::Path),
            _ => {
                let text: Text<'_> = draft.field("files", self.content);
                draft.attachment(&self.file_name, &text);
            }
        }
    }
}
