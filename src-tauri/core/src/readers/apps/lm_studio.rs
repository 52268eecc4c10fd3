//! LM Studio's `*.conversation.json`.

use serde::Deserialize;

use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{self, Label, List, Loose, Text, holds};
use crate::readers::kit::{Context, Draft, Head, Stamp, Time};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "lm-studio",
    name: "LM Studio",
    family: Family::App,
    forms: &[Form::Record {
        rank: Rank::Exact,
        claims: |record| {
            holds(&record["messages"], |message| message["versions"].is_array() && message.get("role").is_none())
                || (record["messages"].is_array() && record.get("perChatPredictionConfig").is_some())
        },
        read,
    }],
};

/// How the `prefix` of a step marks the reasoning of gpt-oss.
const ANALYSIS: &str = "<|channel|>analysis";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Chat<'a> {
    #[serde(borrow, default)]
    name: Label<'a>,
    #[serde(default)]
    created_at: Time,
    #[serde(default)]
    system_prompt: Label<'a>,
    messages: List<Message<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    versions: List<Version<'a>>,
    #[serde(default)]
    currently_selected: Loose<usize>,
}

/// A prompt has `content`, and a reply has `steps`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Version<'a> {
    #[serde(borrow)]
    role: Label<'a>,
    content: List<Part<'a>>,
    steps: List<Step<'a>>,
    sender_info: Loose<Sender<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sender<'a> {
    #[serde(borrow)]
    sender_name: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Step<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    content: Loose<List<Part<'a>>>,
    style: Loose<Style<'a>>,
    prefix: Label<'a>,
}

#[derive(Deserialize)]
struct Style<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Part<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    text: Text<'a>,
    /// Marks the syntax of the model's template.
    is_structural: Loose<bool>,
    name: Label<'a>,
    file_identifier: Label<'a>,
    file_type: Label<'a>,
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let chat: Chat<'_> = json::parse(record)?;
    let head = Head {
        site: "lm-studio".into(),
        title: chat.name.to_string(),
        created_at: chat.created_at.0,
        ..Head::default()
    };
    // The chat goes on from the selected version, and each other version ends a branch.
    let mut versions = Vec::new();
    let mut selected = None;
    for message in chat.messages.iter() {
        let Some(newest) = message.versions.len().checked_sub(1) else { continue };
        let first = versions.len();
        versions.extend(message.versions.iter().map(|version| (version, selected)));
        selected = Some(first + message.currently_selected.0.map_or(newest, |index| index.min(newest)));
    }
    let links = versions.iter().map(|(_, parent)| (*parent, None));
    let mut draft = context.draft(head);
    draft.system_prompt(&chat.system_prompt);
    context.emit_numbered(draft, links, selected, |draft, index| write(versions[index].0, draft));
    Ok(())
}

fn write(version: &Version<'_>, draft: &mut Draft) {
    let Some(role) = draft.speaker(&version.role) else { return };
    draft.turn(role, Stamp::new(None, version.sender_info.0.as_ref().map(|sender| &*sender.sender_name)));
    write_parts(&version.content, draft, Draft::text);
    for step in version.steps.iter() {
        let is_reasoning = step.style.0.as_ref().is_some_and(|style| &*style.type_name == "thinking")
            || step.prefix.contains(ANALYSIS);
        match (&*step.type_name, &step.content.0) {
            ("contentBlock", Some(parts)) if is_reasoning => write_parts(parts, draft, Draft::thinking),
            ("contentBlock", Some(parts)) => write_parts(parts, draft, Draft::text),
            ("toolStatus" | "requestConfirmToolCall", _) => draft.note(NoticeKind::ToolMessages),
            ("status" | "debugInfoBlock", _) => draft.note(NoticeKind::ServiceMessages),
            ("citationBlock", _) => draft.note(NoticeKind::Citations),
            (other, _) => draft.unknown(other),
        }
    }
}

/// Text is stored in the pieces in which it was generated.
fn write_parts(parts: &[Part<'_>], draft: &mut Draft, write_text: fn(&mut Draft, &str)) {
    let mut text = String::new();
    for part in parts.iter().filter(|part| !part.is_structural.is_set()) {
        match &*part.type_name {
            "text" => text.push_str(&part.text),
            "file" if &*part.file_type == "image" => write_image(draft, &part.name, &part.file_identifier),
            "file" => draft.attachment(part.name.get().unwrap_or(&part.file_identifier), ""),
            "toolCallRequest" | "toolCallResult" => draft.note(NoticeKind::ToolMessages),
            other => draft.unknown(other),
        }
    }
    write_text(draft, &text);
}
