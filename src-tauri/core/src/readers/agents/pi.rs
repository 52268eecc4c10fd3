//! The sessions of the pi coding agent: a header, then entries that form a tree.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::events::{self, Event, Follows, Session};
use crate::readers::kit::content::{Content, tool_output};
use crate::readers::kit::json::{self, Label, Loose, Text};
use crate::readers::kit::wrappers::{self, Wrappers};
use crate::readers::kit::{Context, Draft, Log, Outcome, Time, Usage};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "pi",
    name: "pi agent",
    family: Family::Agent,
    forms: &[Form::Log { rank: Rank::Exact, claims, read }],
};

/// A skill's text, and a file that was named with `@`, stand before what was typed.
const WRAPPERS: &Wrappers = &[(NoticeKind::HiddenContext, &["skill", "file"])];

fn claims(line: &Value) -> bool {
    line["type"] == "session" && ["id", "cwd", "timestamp"].iter().all(|key| line[key].is_string())
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    /// Version 1 has neither an id nor a parent.
    id: Label<'a>,
    parent_id: Label<'a>,
    timestamp: Time,
    cwd: Label<'a>,
    name: Label<'a>,
    message: Message<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    role: Label<'a>,
    content: Option<&'a RawValue>,
    model: Label<'a>,
    usage: Value,
    error_message: Label<'a>,
    tool_call_id: Label<'a>,
    tool_name: Label<'a>,
    is_error: Loose<bool>,
    /// What the person ran with `!`.
    command: Text<'a>,
    output: Option<&'a RawValue>,
    exit_code: Loose<i64>,
}

fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut session = Session::new("pi-agent", context);
    log.each(context, |line, _| {
        json::parse::<Entry<'_>>(line)?.write(&mut session)?;
        session.end_record("message", line);
        Ok(())
    });
    session.emit(context);
    Ok(())
}

impl Entry<'_> {
    fn write(&self, session: &mut Session) -> Result<(), Error> {
        let first = if self.id.is_empty() { Follows::Latest } else { Follows::Nothing };
        let follows = self.parent_id.get().map_or(first, Follows::Event);
        let event = Event { id: &self.id, follows, time: self.timestamp.0 };
        match &*self.type_name {
            "message" => self.message.write(event, session)?,
            "session" => {
                let head = &mut session.draft.head;
                (head.id, head.project) = (Some(self.id.to_string()), self.cwd.to_string());
                head.created_at = self.timestamp.0;
            }
            "session_info" => session.aside(event).head.title = self.name.to_string(),
            "compaction" | "branch_summary" | "custom_message" => session.aside(event).note(NoticeKind::HiddenContext),
            "model_change" | "thinking_level_change" | "label" | "custom" => _ = session.aside(event),
            unknown => session.aside(event).unknown(unknown),
        }
        Ok(())
    }
}

impl<'a> Message<'a> {
    fn content(&self) -> Result<Content<'a>, Error> {
        json::parse(self.content.map_or("null", RawValue::get))
    }

    fn write(&self, event: Event<'_>, session: &mut Session) -> Result<(), Error> {
        match &*self.role {
            "user" => self.content()?.write(session.prompt(event), |draft, text| {
                let typed = wrappers::strip(text, WRAPPERS, &mut draft.notices);
                draft.verbatim(typed);
            }),
            "assistant" => {
                let draft = session.reply(event, self.model.get());
                self.content()?.write(draft, Draft::text);
                draft.notices.add(NoticeKind::ServiceMessages, usize::from(!self.error_message.is_empty()));
                session
                    .usage("", Usage::of(["input", "output", "cacheRead", "cacheWrite"].map(|key| &self.usage[key])));
            }
            "toolResult" => {
                let outcome = || Outcome { output: tool_output(self.content), is_error: self.is_error.is_set() };
                session.aside(event).tool_result(&self.tool_call_id, &self.tool_name, outcome);
            }
            "bashExecution" => {
                let is_error = self.exit_code.0.is_some_and(|code| code != 0);
                let outcome = || Outcome { output: tool_output(self.output), is_error };
                events::write_shell_command(session.prompt(event), &self.command, outcome);
            }
            "custom" | "hookMessage" | "branchSummary" | "compactionSummary" => {
                session.aside(event).note(NoticeKind::HiddenContext);
            }
            "system" => session.aside(event).note(NoticeKind::SystemMessages),
            unknown => session.aside(event).notices.add_named(NoticeKind::UnknownRole, unknown),
        }
        Ok(())
    }
}
