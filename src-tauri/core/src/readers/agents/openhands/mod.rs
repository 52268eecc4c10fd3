//! OpenHands' events: a list of them in one file or in a benchmark's record, or in its own store a file for each.

mod actions;
mod kinds;

use serde::Deserialize;
use serde_json::Value;

use super::store::{self, Location};
use crate::Error;
use crate::input::ChatFile;
use crate::readers::kit::json::{self, Label, Raw};
use crate::readers::kit::{Context, Draft, Head, Log, Usage};
use crate::readers::{Family, Form, Rank, Reader};

pub(crate) const READER: Reader = Reader {
    id: "openhands",
    name: "OpenHands",
    family: Family::Agent,
    forms: &[
        Form::Log {
            rank: Rank::Exact,
            claims: actions::claims,
            read: |log, context| read(log, context, actions::write),
        },
        Form::Log { rank: Rank::Exact, claims: kinds::claims, read: |log, context| read(log, context, kinds::write) },
        Form::Record { rank: Rank::Exact, claims: |run| run["history"].holds(actions::claims), read: read_run },
    ],
};

struct Chat {
    draft: Draft,
    /// The model that the store's settings name.
    model: Option<String>,
    /// The tokens so far.
    counted: Usage,
    /// The id of the response that was counted last.
    last_response: Value,
}

impl Chat {
    fn new(context: &Context<'_>) -> Self {
        let draft = context.draft(Head { site: "openhands".into(), ..Head::default() });
        Self { draft, model: None, counted: Usage::default(), last_response: Value::Null }
    }
}

type WriteEvent = fn(&str, &mut Chat) -> Result<(), Error>;

const STATE: &str = "../base_state.json";

/// The number in `event-00007-ID.json`, or before version 1 in `7.json`.
fn number_of(file_name: &str) -> Option<u64> {
    let stem = file_name.strip_suffix(".json")?;
    stem.strip_prefix("event-").map_or(Some(stem), |rest| rest.split('-').next())?.parse().ok()
}

fn read(log: &mut Log<'_>, context: &mut Context<'_>, write: WriteEvent) -> Result<(), Error> {
    let mut chat = Chat::new(context);
    let location = Location::of(context);
    let is_in_events = location.names().next() == Some("events");
    let name = context.file_name().unwrap_or("");
    match number_of(name) {
        Some(number) if is_in_events || name.starts_with("event-") => {
            // In a folder, the first event's file stands for them all.
            if number > 0 && context.file.in_container && has_first_event(context.file) {
                return Ok(());
            }
            if is_in_events {
                chat.draft.head.id = location.names().nth(1).map(str::to_owned);
            }
            read_files(&mut chat, context, write);
        }
        _ => log.each(context, |json, _| write(json, &mut chat)),
    }
    context.emit(chat.draft);
    Ok(())
}

/// A line of the `output.jsonl` that a benchmark writes. Runs of one task share its name, so that is no id.
fn read_run(json: &str, context: &mut Context<'_>) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Run<'a> {
        #[serde(borrow, default)]
        instance_id: Label<'a>,
        history: Vec<Raw<'a>>,
    }
    let (run, mut chat): (Run<'_>, _) = (json::parse(json)?, Chat::new(context));
    chat.draft.head.title = run.instance_id.to_string();
    for event in run.history.iter().filter_map(|event| event.get()) {
        context.errors.extend(actions::write(event, &mut chat).err());
    }
    context.emit(chat.draft);
    Ok(())
}

/// This is called for each event's file, so the folder is listed only as a last resort.
fn has_first_event(file: &ChatFile) -> bool {
    ["0.json", STATE].iter().any(|name| file.neighbour(name).is_some())
        || !file.neighbours_in("", 1, |name| number_of(name) == Some(0)).is_empty()
}

fn read_files(chat: &mut Chat, context: &mut Context<'_>, write: WriteEvent) {
    let state: Value = store::sidecar(context, STATE).unwrap_or_default();
    chat.model = state["agent"]["llm"]["model"].as_str().map(str::to_owned);
    chat.draft.head.project = json::text(&state["workspace"]["working_dir"]).to_owned();
    let mut files = context.file.neighbours_in("", 1, |name| number_of(name).is_some());
    files.sort_by_key(|file| number_of(file.base_name()));
    for file in files {
        let written = store::json_of(&file).and_then(|json| write(&json, chat));
        context.errors.extend(written.err().map(|error| error.in_file(&file.name)));
    }
    for metrics in state["stats"]["usage_to_metrics"].as_object().into_iter().flat_map(|all| all.values()) {
        chat.draft.usage(Usage::stated(&metrics["accumulated_token_usage"]).without_cached_input());
    }
}
