//! Cursor's chats: the transcripts of its agent, and the editor's database.

mod database;
mod text;
mod transcript;

use super::events::{Saying, Speaking};
use crate::readers::{Family, Form, Rank, Reader};

pub(crate) const READER: Reader = Reader {
    id: "cursor",
    name: "Cursor",
    family: Family::Agent,
    forms: &[
        Form::Log { rank: Rank::Likely, claims: transcript::claims, read: transcript::read },
        Form::Text { rank: Rank::Exact, claims: text::claims, read: text::read },
        Form::Database { claims: database::claims, list: database::list, read: database::read },
    ],
};

/// Transcripts and the database spell the same tools differently.
const SPEAKING: &Speaking = &[
    ("AskQuestion", Saying::Questions),
    ("ask_question", Saying::Questions),
    ("CreatePlan", Saying::Argument("plan")),
    ("create_plan", Saying::Argument("plan")),
];

/// Whether a prompt is what a plan's Build button sends after the plan's name, or what a button of the diff's tab sends.
fn is_button_text(prompt: &str) -> bool {
    let opening = "Implement the plan as specified, it is attached for your reference.";
    let action =
        prompt.trim().strip_prefix("Execute the selected diff-tab ").and_then(|it| it.strip_suffix(" action."));
    action.is_some_and(|action| !action.contains(char::is_whitespace))
        || prompt.trim_start().lines().take(3).any(|line| line.starts_with(opening))
}
