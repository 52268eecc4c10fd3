//! What the logs of all coding agents share, so that a reader is only its format's field names and quirks.
//!
//! A reader makes a [`Session`] and hands it each event of the log in order. It says whose the event is, and gets the
//! [`Draft`] to write the event's parts into. Nothing of the line itself is kept, so this works inside
//! [`Log::each`](crate::readers::kit::Log::each) for a log of any size.
//!
//! ```text
//! let mut session = Session::new("site", context);
//! session.draft.head.project = folder.into();
//! let event = Event { id: &line.id, time: line.time.0, ..Event::default() };
//! session.prompt(event).text(typed);                      // `kit::wrappers` finds what was typed
//! session.reply(event, model).tool_call(id, name, || …);  // or `text`, `thinking`
//! session.usage(response_id, usage);
//! session.aside(event).tool_result(id, "", || …);         // or `note`, `unknown`
//! session.end_record(&line.type_name, json);              // counts words that nothing above took
//! session.emit(context);
//! ```
//!
//! | in the log | becomes | by |
//! |---|---|---|
//! | a question or a plan that a tool puts to the person | a reply | [`Session::reply`], then [`write_call`] |
//! | their answer, or what they type when they refuse a tool | a prompt | [`Session::answer`] |
//! | a command that they run with `!` | a prompt | [`write_shell_command`] |
//! | a button's own text | neither | [`Session::aside`], then `note` |
//! | a prompt that was taken back | another branch | [`Event::follows`], or [`Session::rewind`] |
//! | a sub-agent's log | a count, or a conversation if one is wanted | [`Session::is_sub_agent`] |

mod fingerprint;
mod question;
mod session;

pub(super) use fingerprint::Fingerprint;
pub(super) use question::{Question, Saying, Speaking, arguments, write_call};
pub(super) use session::{Event, Follows, Session};

use crate::readers::kit::{Draft, Outcome};

/// Adds a command that the person ran with `!` to their prompt, with its output as a tool's result.
pub(super) fn write_shell_command(draft: &mut Draft, command: &str, outcome: impl FnOnce() -> Outcome) {
    draft.verbatim(&format!("!{command}"));
    draft.tool_result("", SHELL, outcome);
}

/// The tool's name for the output of such a command.
pub(super) const SHELL: &str = "shell";
