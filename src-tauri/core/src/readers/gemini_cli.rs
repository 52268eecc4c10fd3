//! Gemini CLI's logs: `~/.gemini/tmp/PROJECT/chats/session-*.jsonl`, or one object in `.json` before version 0.39.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::shared::content::Content;
use super::shared::images::write_image;
use super::shared::json::{self, Extras, Label, Loose};
use super::shared::wrappers::{self, Wrappers};
use super::shared::{Context, Draft, Head, Stamp, Time};
use super::{Family, Form, Reader};
use crate::{Error, NoticeKind, Role};

pub(super) const READER: Reader = Reader {
    id: "gemini-cli",
    name: "Gemini CLI log",
    family: Family::Agent,
    forms: &[Form::Records { claims, read }],
};

const WRAPPERS: &Wrappers = &[(NoticeKind::HiddenContext, &["session_context", "hook_context", "state_snapshot"])];
const NUDGE: &str = "System: Please continue.";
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
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Thought<'a> {
    #[serde(borrow)]
    subject: Label<'a>,
    description: Content<'a>,
}

/// The messages as a tree, in which a rewind starts a branch.
#[derive(Default)]
struct Session<'a> {
    head: Head,
    is_sub_agent: bool,
    /// Each with the index of its parent.
    messages: Vec<(&'a Line<'a>, Option<usize>)>,
    index_of: HashMap<&'a str, usize>,
    last: Option<usize>,
}

impl<'a> Session<'a> {
    fn replay(&mut self, line: &'a Line<'a>) {
        if let Some(rewound) = self.index_of.get(&*line.rewind_to) {
            self.last = self.messages[*rewound].1;
        } else if line.type_name.get().is_some() {
            self.put(line);
        } else {
            self.update(line.set.as_deref().unwrap_or(line));
        }
    }

    /// A message is written again each time it grows.
    fn put(&mut self, message: &'a Line<'a>) -> usize {
        if let Some(known) = self.index_of.get(&*message.id) {
            self.messages[*known].0 = message;
            return *known;
        }
        let index = self.messages.len();
        self.index_of.extend(message.id.get().map(|id| (id, index)));
        self.messages.push((message, self.last.replace(index)));
        index
    }

    fn update(&mut self, header: &'a Line<'a>) {
        let head = &mut self.head;
        head.id = head.id.take().or(header.session_id.get().map(str::to_owned));
        head.created_at = head.created_at.or(header.start_time.0);
        head.updated_at = head.updated_at.max(header.last_updated.0);
        if let Some(summary) = header.summary.get() {
            head.title = summary.to_owned();
        }
        self.is_sub_agent |= &*header.kind == "subagent";
        if let Some(messages) = &header.messages {
            let mut listed = HashSet::new();
            let mut last = None;
            for message in messages {
                let index = self.put(message);
                if listed.insert(index) {
                    self.messages[index].1 = last.replace(index);
                }
            }
            self.last = last;
        }
    }

    fn emit(mut self, context: &mut Context<'_>) {
        if self.is_sub_agent {
            return context.notices.add(NoticeKind::SubAgents, 1);
        }
        self.head.site = "gemini-cli".into();
        let links = self.messages.iter().map(|(message, parent)| (*parent, message.timestamp.0));
        context.emit_numbered(&self.head, links, self.last, |draft, path| {
            path.iter().for_each(|index| write(self.messages[*index].0, draft));
        });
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

fn write(message: &Line<'_>, draft: &mut Draft) {
    let stamp = Stamp::new(message.timestamp.0, message.model.get());
    match &*message.type_name {
        "user" if message.content.plain().trim() == NUDGE => draft.note(NoticeKind::HiddenContext),
        "user" => {
            draft.turn(Role::User, stamp);
            write_prompt(message, draft);
        }
        "gemini" => {
            draft.turn(Role::Assistant, stamp);
            for thought in message.thoughts.iter() {
                if !thought.subject.trim().is_empty() {
                    draft.thinking(&format!("**{}**", thought.subject.trim()));
                }
                draft.thinking(&thought.description.plain());
            }
            message.content.write(draft, Draft::text);
            draft.notices.add(NoticeKind::ToolMessages, message.tool_calls.0.as_ref().map_or(0, Vec::len));
        }
        "info" | "warning" | "error" => draft.note(NoticeKind::ServiceMessages),
        other => draft.notices.add_named(NoticeKind::UnknownRole, other),
    }
}

fn write_prompt(message: &Line<'_>, draft: &mut Draft) {
    let shown = message.display_content.plain();
    if !shown.is_empty() && shown != message.content.plain() {
        draft.note(NoticeKind::HiddenContext);
        message.content.images().for_each(|image| write_image(draft, "", &image));
        return draft.text(&shown);
    }
    let mut in_files = false;
    message.content.write(draft, |draft, text| {
        if !in_files {
            let typed = text.split_once(REFERENCED_FILES).map(|(typed, _)| typed);
            in_files = typed.is_some();
            let typed = wrappers::strip(typed.unwrap_or(text), WRAPPERS, &mut draft.notices);
            draft.text(typed);
        }
    });
    draft.notices.add(NoticeKind::HiddenContext, usize::from(in_files));
}
