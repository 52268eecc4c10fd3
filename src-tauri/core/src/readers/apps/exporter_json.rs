//! The JSON of browser exporters: ChatGPT, Claude and Gemini Exporter, revivalstack's and SaveAI.

use serde::Deserialize;

use crate::readers::kit::json::{self, Label, List, Loose, Text};
use crate::readers::kit::markup::Markup;
use crate::readers::kit::{Context, Draft, Head, Outline, Stamp, Time};
use crate::readers::sites::{self, exporters};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, Role, markdown};

pub(crate) const READER: Reader = Reader {
    id: "exporter-json",
    name: "Browser exporter's JSON",
    family: Family::Paste,
    forms: &[
        Form::Record { rank: Rank::Exact, claims: is_chat, read: read_chat },
        Form::Records {
            rank: Rank::Exact,
            claims: |record| record.has("chatGroupId") && record["contents"].is_array(),
            read: read_saveai,
        },
    ],
};

fn is_chat(record: &Outline<'_>) -> bool {
    let first = &record["messages"][0];
    let is_revivalstack = record.has("exporter") && first["author"].is_string();
    is_revivalstack || (first["role"].is_string() && first.has("say"))
}

/// The Exporter family describes the chat under `metadata`, and revivalstack at the top.
#[derive(Deserialize)]
struct Chat<'a> {
    #[serde(borrow, default)]
    metadata: Loose<About<'a>>,
    messages: List<Message<'a>>,
}

#[derive(Deserialize)]
struct About<'a> {
    #[serde(borrow, default)]
    title: Label<'a>,
    #[serde(default, alias = "link")]
    url: Label<'a>,
    /// `claude`, or `Claude Exporter (address)`.
    #[serde(default, alias = "powered_by")]
    author: Label<'a>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow, alias = "author")]
    role: Text<'a>,
    #[serde(alias = "say")]
    content: Text<'a>,
    /// Mostly a local date, which is not read.
    #[serde(default)]
    time: Time,
}

/// SaveAI writes an array of these, without a title.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedMessage<'a> {
    #[serde(borrow)]
    role: Text<'a>,
    #[serde(default)]
    chat_group_id: Label<'a>,
    /// Names the site, not a model.
    #[serde(default)]
    model: Label<'a>,
    #[serde(default, rename = "created_at", alias = "createdAt")]
    created_at: Time,
    contents: Vec<Part<'a>>,
}

#[derive(Deserialize)]
struct Part<'a> {
    #[serde(borrow, default, rename = "type")]
    kind: Text<'a>,
    #[serde(default)]
    content: Loose<Text<'a>>,
}

fn read_chat(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let chat: Chat<'_> = json::parse(record)?;
    let rules: &[_] = if chat.metadata.0.is_some() { &exporters::EXPORTER_RULES } else { &[] };
    let about = match chat.metadata.0 {
        Some(about) => about,
        None => json::parse(record)?,
    };
    let named = about.author.split(' ').next().and_then(sites::named);
    let mut draft = context.draft(Head::default());
    draft.head.title = about.title.to_string();
    draft.head.url = about.url.to_string();
    draft.head.site = sites::of_url(&draft.head.url).map(|site| site.id).or(named).unwrap_or("").to_owned();
    for message in chat.messages.iter() {
        if let Some(role) = start_turn(&message.role, message.time, &mut draft) {
            Markup::new(rules).write(&markdown::unix_lines(&message.content), role, &mut draft);
        }
    }
    context.emit(draft);
    Ok(())
}

fn read_saveai(records: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let messages = json::parse_each::<SavedMessage<'_>>(records, context);
    for chat in messages.chunk_by(|a, b| *a.chat_group_id == *b.chat_group_id) {
        let mut draft = context.draft(Head::default());
        draft.head.id = Some(chat[0].chat_group_id.to_string());
        draft.head.site = sites::named(&chat[0].model).unwrap_or("").to_owned();
        for message in chat {
            let Some(role) = start_turn(&message.role, message.created_at, &mut draft) else { continue };
            for part in message.contents.iter() {
                match (&*part.kind, &part.content.0) {
                    ("text" | "markdown", Some(text)) => {
                        Markup::new(&exporters::SAVEAI_RULES).write(text, role, &mut draft)
                    }
                    ("thinking", Some(text)) => draft.thinking(text),
                    (kind, _) => draft.unknown(kind),
                }
            }
        }
        context.emit(draft);
    }
    Ok(())
}

/// `None` for a message that is left out.
fn start_turn(name: &str, time: Time, draft: &mut Draft) -> Option<Role> {
    let role = draft.speaker(name)?;
    draft.turn(role, Stamp::new(time.0, None));
    Some(role)
}
