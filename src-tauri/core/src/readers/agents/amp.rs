//! Amp's threads: one file each, with Anthropic's messages. Its `~debug` repeats the last request, and is not read.

use serde::Deserialize;
use serde_json::Value;

use super::store;
use crate::readers::general::write_message;
use crate::readers::kit::json::{self, Label, Raw};
use crate::readers::kit::{Context, Head, Outline, Time};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "amp",
    name: "Amp",
    family: Family::Agent,
    forms: &[Form::Record { rank: Rank::Exact, claims, read }],
};

fn claims(thread: &Outline<'_>) -> bool {
    thread["id"].text().starts_with("T-") && thread["created"].is_number() && thread["messages"].is_array()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Thread<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    #[serde(default)]
    title: Label<'a>,
    #[serde(default)]
    created: Time,
    #[serde(default)]
    env: Value,
    messages: Vec<Raw<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    role: Label<'a>,
    message_id: Label<'a>,
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let thread: Thread<'_> = json::parse(record)?;
    let mut draft = context.draft(Head {
        site: "amp".into(),
        id: Some(thread.id.to_string()),
        title: thread.title.to_string(),
        project: store::path_of_address(json::text(&thread.env["initial"]["trees"][0]["uri"])),
        created_at: thread.created.0,
        ..Head::default()
    });
    for json in thread.messages.iter().map(|message| message.json()) {
        let message: Message<'_> = json::parse(json)?;
        draft.identify(&message.message_id);
        match &*message.role {
            // Such as the summary after a compaction.
            "info" => draft.note(NoticeKind::HiddenContext),
            _ => write_message(json, None, None, &mut draft)?,
        }
    }
    context.emit(draft);
    Ok(())
}
