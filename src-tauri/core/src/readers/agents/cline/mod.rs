//! Cline, and its forks Roo Code and Kilo Code. A task's folder holds the chat twice: as it was shown, and as it was
//! sent to the model. Since 2026 Cline has one file for a session instead.

mod markup;
mod sent;
mod shown;

use std::sync::LazyLock;

use regex::Regex;
pub(super) use sent::read_task as read_as_sent;
use serde_json::Value;

use super::events::{Saying, Session, Speaking};
use super::store::{self, Location};
use crate::pattern::pattern;
use crate::readers::kit::{Context, Head, json};
use crate::readers::{Family, Form, Rank, Reader};

pub(crate) const READER: Reader = Reader {
    id: "cline",
    name: "Cline, Roo Code or Kilo Code",
    family: Family::Agent,
    forms: &[
        Form::Log { rank: Rank::Exact, claims: shown::claims, read: shown::read },
        Form::Log { rank: Rank::Exact, claims: sent::claims_task, read: sent::read_task },
        Form::Record { rank: Rank::Exact, claims: sent::claims_session, read: sent::read_session },
    ],
};

/// The tools through which the model speaks.
const SPEAKING: &Speaking = &[
    ("attempt_completion", Saying::Argument("result")),
    ("plan_mode_respond", Saying::Argument("response")),
    ("plan_mode_response", Saying::Argument("response")),
    ("act_mode_respond", Saying::Argument("response")),
    ("submit_and_exit", Saying::Argument("summary")),
    ("ask_followup_question", Saying::Questions),
    ("ask_question", Saying::Questions),
];

/// How the name of each fork's own folder starts.
const FORKS: [(&str, &str); 2] = [("rooveterinaryinc.", "roo-code"), ("kilocode.", "kilo-code")];

static WORKING_FOLDER: LazyLock<Regex> = pattern!(r"(?m)^# Current Work(?:ing|space) Directory \((.+)\) Files");

/// A task's files do not name it, so what is known comes from their folder: `EXTENSION/tasks/ID/`.
fn new_task(context: &Context<'_>) -> Session {
    let location = Location::of(context);
    let extension = location.name_around("tasks").unwrap_or("").to_lowercase();
    let fork = FORKS.iter().find_map(|(start, site)| extension.starts_with(start).then_some(*site));
    let mut session = Session::new(fork.unwrap_or("cline"), context);
    let has_own_name = matches!(context.file_name(), Some(shown::FILE_NAME | sent::FILE_NAME));
    let is_in_tasks = location.names().nth(1) == Some("tasks");
    if has_own_name && is_in_tasks {
        session.draft.head.id = location.names().next().map(str::to_owned);
    }
    if let Some(item) = store::sidecar::<Value>(context, "history_item.json") {
        session.draft.head.parent = item["parentTaskId"].as_str().map(str::to_owned);
        session.draft.head.project = json::text(&item["workspace"]).to_owned();
        mark_as_fork(&mut session.draft.head);
    }
    session
}

/// For a file with something that only the forks write. Away from its folder, Kilo Code's passes for Roo Code's.
fn mark_as_fork(head: &mut Head) {
    if head.site == "cline" {
        head.site = "roo-code".into();
    }
}

/// Takes the project from the `<environment_details>` of a request.
fn learn_project(request: &str, head: &mut Head) {
    if head.project.is_empty()
        && let Some(found) = WORKING_FOLDER.captures(request)
    {
        head.project = found[1].to_owned();
    }
}
