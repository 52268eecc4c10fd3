//! Gemini CLI's logs: `~/.gemini/tmp/PROJECT/chats/session-*.jsonl`, or one object in `.json` before version 0.39.

mod session;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use session::{Message, Session};

use crate::readers::kit::content::Content;
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{self, Extras, Label, List, Loose};
use crate::readers::kit::wrappers::{self, Wrappers};
use crate::readers::kit::{Context, Draft, Stamp, Time};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, Role};

pub(crate) const READER: Reader = Reader {
    id: "gemini-cli",
    name: "Gemini CLI log",
    family: Family::Agent,
    forms: &[Form::Records { rank: Rank::Exact, claims, read }],
};

const WRAPPERS: &Wrappers = &[(NoticeKind::HiddenContext, &["session_context", "hook_context", "state_snapshot"])];
const NUDGE: &str = "System: Please continue.";
/// What the program answers in the model's name to a summary of the chat.
const RECEIPT: &str = "Got it. Thanks for the additional context!";
/// What follows this in a prompt is the text of the files that it names with `@`.
const REFERENCED_FILES: &str = "--- Content from referenced files ---";

fn claims(line: &Value) -> bool {
    (line["sessionId"].is_string() && line.get("projectHash").is_some())
        || (line["type"] == "gemini" && line["id"].is_string() && line.get("content").is_some())
}

/// The header, a message, or a change to what came before.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'a> {
    #[serde(borrow)]
    session_id: Label<'a>,
    kind: Label<'a>,
    summary: Label<'a>,
    start_time: Time,
    last_updated: Time,
    messages: Option<Vec<Line<'a>>>,

    id: Label<'a>,
    #[serde(rename = "type")]
    type_name: Label<'a>,
    timestamp: Time,
    content: Content<'a>,
    /// What was typed, where `content` is what a command expanded to.
    display_content: Content<'a>,
    thoughts: Extras<Thought<'a>>,
    tool_calls: Loose<Vec<IgnoredAny>>,
    model: Label<'a>,

    #[serde(rename = "$set")]
    set: Option<Box<Line<'a>>>,
    #[serde(rename = "$rewindTo")]
    rewind_to: Label<'a>,
    #[serde(rename = "$patch")]
    patch: Option<Box<Line<'a>>>,
    /// These three are a patch's. It may also be an update itself.
    updates: List<Line<'a>>,
    remove_ids: List<Label<'a>>,
    order_ids: List<Label<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Thought<'a> {
    #[serde(borrow)]
    subject: Label<'a>,
    description: Content<'a>,
}

impl Line<'_> {
    fn is_status(&self) -> bool {
        matches!(&*self.type_name, "info" | "warning" | "error")
    }
}

fn read(log: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let lines: Vec<Line<'_>> = json::parse_each(log, context);
    let mut session = Session::default();
    for line in &lines {
        if line.session_id.get().zip(session.head.id.as_deref()).is_some_and(|(next, id)| next != id) {
            std::mem::take(&mut session).emit(context);
        }
        session.replay(line);
    }
    session.emit(context);
    Ok(())
}

fn write(Message { line: message, content, .. }: Message<'_>, draft: &mut Draft) {
    let stamp = Stamp::new(message.timestamp.0, message.model.get());
    match &*message.type_name {
        "user" if content.plain().trim() == NUDGE => draft.note(NoticeKind::HiddenContext),
        // The pictures and text beside a tool's result are the tool's too.
        "user" if content.has_tool_traffic() => draft.note(NoticeKind::ToolMessages),
        "gemini" if content.plain() == RECEIPT => draft.note(NoticeKind::HiddenContext),
        "user" => {
            draft.turn(Role::User, stamp);
            write_prompt(content, &message.display_content.plain(), draft);
        }
        "gemini" => {
            draft.turn(Role::Assistant, stamp);
            for thought in message.thoughts.iter() {
                if !thought.subject.trim().is_empty() {
                    draft.thinking(&format!("**{}**", thought.subject.trim()));
                }
                draft.thinking(&thought.description.plain());
            }
            content.write(draft, Draft::text);
            draft.notices.add(NoticeKind::ToolMessages, message.tool_calls.0.as_ref().map_or(0, Vec::len));
        }
        _ if message.is_status() => draft.note(NoticeKind::ServiceMessages),
        other => draft.notices.add_named(NoticeKind::UnknownRole, other),
    }
}

fn write_prompt(content: &Content<'_>, shown: &str, draft: &mut Draft) {
    if !shown.is_empty() && shown != content.plain() {
        draft.note(NoticeKind::HiddenContext);
        content.images().for_each(|image| write_image(draft, "", &image));
        return draft.text(shown);
    }
    let mut in_files = false;
    content.write(draft, |draft, text| {
        if !in_files {
            let typed = text.split_once(REFERENCED_FILES).map(|(typed, _)| typed);
            in_files = typed.is_some();
            let typed = wrappers::strip(typed.unwrap_or(text), WRAPPERS, &mut draft.notices);
            draft.text(typed);
        }
    });
    draft.notices.add(NoticeKind::HiddenContext, usize::from(in_files));
}
