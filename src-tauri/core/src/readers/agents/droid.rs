//! The sessions of Factory's Droid: a header, then Anthropic's messages. The model and the tokens are in a file beside.

use serde::Deserialize;
use serde_json::Value;

use super::{store, sub_agents};
use crate::readers::general::write_message;
use crate::readers::kit::json::{self, Label, Loose, Raw};
use crate::readers::kit::{Context, Draft, Head, Log, Outline, Time, Usage};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "droid",
    name: "Droid",
    family: Family::Agent,
    forms: &[Form::Log { rank: Rank::Exact, claims, read }],
};

fn claims(line: &Outline<'_>) -> bool {
    line["type"] == "session_start" && line["id"].is_string() && line["title"].is_string()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    id: Label<'a>,
    timestamp: Time,
    message: Raw<'a>,
    /// The first prompt's start, until a model has written a `session_title`.
    title: Label<'a>,
    session_title: Label<'a>,
    cwd: Label<'a>,
    calling_session_id: Label<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Visibility<'a> {
    #[serde(borrow)]
    visibility: Label<'a>,
    hidden_from_user_views: Loose<bool>,
}

fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let stem = context.file_name().and_then(|name| name.strip_suffix(".jsonl"));
    let settings: Value =
        stem.and_then(|stem| store::sidecar(context, &format!("{stem}.settings.json"))).unwrap_or_default();
    let mut draft = context.draft(Head { site: "droid".into(), ..Head::default() });
    log.each(context, |json, _| add(json, settings["model"].as_str(), &mut draft));
    draft.usage(Usage::stated(&settings["tokenUsage"]));
    sub_agents::emit_log(draft, context);
    Ok(())
}

fn add(json: &str, model: Option<&str>, draft: &mut Draft) -> Result<(), Error> {
    let line: Line<'_> = json::parse(json)?;
    match (&*line.type_name, line.message.get()) {
        ("session_start", _) => {
            let head = &mut draft.head;
            (head.id, head.project) = (Some(line.id.to_string()), line.cwd.to_string());
            head.parent = line.calling_session_id.get().map(str::to_owned);
            let title =
                line.session_title.get().into_iter().chain(line.title.get()).find(|title| *title != "New Session");
            head.title = title.unwrap_or("").to_owned();
        }
        ("message", Some(message)) => {
            let shown: Visibility<'_> = json::parse(message)?;
            draft.identify(&line.id);
            match &*shown.visibility {
                _ if shown.hidden_from_user_views.is_set() => draft.note(NoticeKind::HiddenContext),
                "llm_only" => draft.note(NoticeKind::HiddenContext),
                "user_only" => draft.note(NoticeKind::ServiceMessages),
                _ => write_message(message, line.timestamp.0, model, draft)?,
            }
        }
        ("compaction_state", _) => draft.note(NoticeKind::HiddenContext),
        ("todo_state" | "agent_turn_outcome" | "session_end", None) => {}
        (unknown, _) => draft.unknown(unknown),
    }
    Ok(())
}
