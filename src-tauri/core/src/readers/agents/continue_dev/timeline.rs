//! Continue's sessions of 2023: a list of steps, each with the messages that it adds to the chat.

use serde::Deserialize;

use crate::readers::agents::store;
use crate::readers::kit::json::{self, Label, List, Loose, Text};
use crate::readers::kit::{Context, Head, Outline, Stamp, Time};
use crate::{Error, NoticeKind, Role};

pub(super) fn claims(session: &Outline<'_>) -> bool {
    session["history"]["timeline"].is_array() && session["history"]["current_index"].is_number()
}

#[derive(Deserialize)]
struct Stored<'a> {
    #[serde(borrow)]
    history: History<'a>,
    session_info: Option<Info<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Info<'a> {
    #[serde(borrow)]
    session_id: Label<'a>,
    title: Label<'a>,
    date_created: Time,
    workspace_directory: Label<'a>,
}

#[derive(Deserialize)]
struct History<'a> {
    #[serde(borrow)]
    timeline: Vec<Entry<'a>>,
}

#[derive(Deserialize)]
struct Entry<'a> {
    #[serde(borrow)]
    step: Step<'a>,
    #[serde(default)]
    deleted: Loose<bool>,
}

#[derive(Deserialize)]
struct Step<'a> {
    #[serde(default)]
    hide: Loose<bool>,
    #[serde(borrow)]
    chat_context: List<Message<'a>>,
}

/// Its `summary` is a caption or a copy.
#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    role: Label<'a>,
    content: Text<'a>,
}

pub(super) fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let Stored { history, session_info } = json::parse(record)?;
    let info = session_info.unwrap_or_default();
    let mut draft = context.draft(Head {
        site: "continue".into(),
        id: info.session_id.get().map(String::from),
        title: info.title.to_string(),
        project: store::path_of_address(&info.workspace_directory),
        created_at: info.date_created.0,
        ..Head::default()
    });
    for Entry { step, deleted } in &history.timeline {
        if deleted.is_set() {
            draft.note(NoticeKind::DeletedMessages);
            continue;
        }
        // Such as a welcome, or the report of an edit.
        draft.notices.add(NoticeKind::ServiceMessages, (step.chat_context.is_empty() && !step.hide.is_set()).into());
        for Message { role, content } in step.chat_context.iter() {
            let Some(role) = [Role::User, Role::Assistant].into_iter().find(|known| known.as_str() == &**role) else {
                draft.other_role(role);
                continue;
            };
            draft.turn(role, Stamp::default());
            draft.text(&content.0);
        }
    }
    context.emit(draft);
    Ok(())
}
