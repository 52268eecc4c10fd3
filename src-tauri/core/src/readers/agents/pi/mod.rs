//! The sessions of the pi coding agent: a header, then entries that form a tree.

mod extensions;
pub(super) mod openclaw;

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use self::extensions::Details;
use super::blocks::Block;
use super::events::{self, Event, Follows, Question, Session};
use super::sub_agents;
use crate::readers::kit::content::{Content, tool_output};
use crate::readers::kit::json::{self, Label, Loose, Raw, Text};
use crate::readers::kit::{Context, Draft, Log, Outcome, Outline, Time, Usage, wrappers};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "pi",
    name: "pi agent",
    family: Family::Agent,
    forms: &[
        Form::Log { rank: Rank::Exact, claims: is_header, read },
        Form::Log { rank: Rank::Likely, claims: is_entry, read },
    ],
};

/// A skill's text, and a file that was named with `@`, stand before what was typed.
const OWN_TAGS: &[&str] = &["skill", "file"];

/// Each level scans all below it anew.
const DEEPEST_SUB_AGENT: usize = 8;

fn is_header(line: &Outline<'_>) -> bool {
    line["type"] == "session" && ["id", "cwd", "timestamp"].iter().all(|key| line[*key].is_string())
}

/// An excerpt of a log has no header.
fn is_entry(line: &Outline<'_>) -> bool {
    let has_times = line["timestamp"].is_string() && line["message"]["timestamp"].is_number();
    line["type"] == "message" && line["parentId"].is_string() && line["message"]["role"].is_string() && has_times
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
    custom_type: Label<'a>,
    /// Of a request that gave no reply, such as one for a summary.
    model: Label<'a>,
    usage: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    role: Label<'a>,
    content: Raw<'a>,
    timestamp: Time,
    model: Label<'a>,
    usage: Value,
    error_message: Label<'a>,
    tool_call_id: Label<'a>,
    tool_name: Label<'a>,
    is_error: Loose<bool>,
    details: Loose<Details<'a>>,
    /// What the person ran with `!`.
    command: Text<'a>,
    output: Raw<'a>,
    exit_code: Loose<i64>,
}

struct Chat {
    session: Session,
    /// The questions that await their answers, by the id of the call.
    asked: HashMap<String, Vec<Question>>,
    sub_agents: Vec<Session>,
}

impl Chat {
    fn new(site: &str, context: &Context<'_>) -> Self {
        Self { session: Session::new(site, context), asked: HashMap::new(), sub_agents: Vec::new() }
    }

    /// Reads the chats of the sub-agents that a tool's result holds, or counts them. Theirs belong to the session too.
    fn add_sub_agents(&mut self, result: &Message<'_>, depth: usize, context: &mut Context<'_>) -> Result<(), Error> {
        let runs = result.details.0.iter().flat_map(|details| details.results.iter());
        for (number, run) in runs.filter(|run| !run.task.is_empty() && !run.messages.is_empty()).enumerate() {
            if !context.wanted.sub_agents || depth > DEEPEST_SUB_AGENT {
                context.notices.add(NoticeKind::SubAgents, 1);
                continue;
            }
            let head = &self.session.draft.head;
            let (parent, mut chat) = (head.id.clone().unwrap_or_default(), Self::new(&head.site, context));
            chat.session.shares_its_file = true;
            let own = &mut chat.session.draft.head;
            own.id = Some(sub_agents::id(&parent, &format!("{}-{number}", &*result.tool_call_id)));
            (own.parent, own.project) = (Some(parent), head.project.clone());
            for json in run.messages.iter().filter_map(|message| message.get()) {
                let message: Message<'_> = json::parse(json)?;
                message.write(Event { time: message.timestamp.0, ..Event::default() }, &mut chat)?;
                chat.session.end_record("message", json);
                self.add_sub_agents(&message, depth + 1, context)?;
            }
            self.sub_agents.push(chat.session);
        }
        Ok(())
    }
}

fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut chat = Chat::new(if openclaw::keeps_file(context) { openclaw::SITE } else { "pi-agent" }, context);
    log.each(context, |line, context| {
        let entry: Entry<'_> = json::parse_quickly(line)?;
        entry.write(&mut chat)?;
        chat.session.end_record("message", line);
        chat.add_sub_agents(&entry.message, 1, context)
    });
    chat.session.emit(context);
    chat.sub_agents.into_iter().for_each(|sub_agent| sub_agent.emit(context));
    Ok(())
}

impl Entry<'_> {
    fn write(&self, chat: &mut Chat) -> Result<(), Error> {
        let session = &mut chat.session;
        let first = if self.id.is_empty() { Follows::Latest } else { Follows::Nothing };
        let follows = self.parent_id.get().map_or(first, Follows::Event);
        let event = Event { id: &self.id, follows, time: self.timestamp.0 };
        if self.custom_type.starts_with("openclaw") || &*self.custom_type == "model-snapshot" {
            session.draft.head.site = openclaw::SITE.into();
        }
        match &*self.type_name {
            "message" => self.message.write(event, chat)?,
            "session" => {
                let head = &mut session.draft.head;
                (head.id, head.project) = (Some(self.id.to_string()), self.cwd.to_string());
                head.created_at = self.timestamp.0;
                if openclaw::is_own_folder(&self.cwd) {
                    head.site = openclaw::SITE.into();
                }
            }
            "session_info" => session.aside(event).head.title = self.name.to_string(),
            "usage" => session.usage_at(event, self.model.get(), Usage::stated(&self.usage)),
            "compaction" | "branch_summary" | "custom_message" => {
                session.usage_at(event, self.model.get(), Usage::stated(&self.usage));
                session.draft.note(NoticeKind::HiddenContext);
            }
            "model_change" | "thinking_level_change" | "label" | "custom" | "context_edit" => _ = session.aside(event),
            unknown => session.aside(event).unknown(unknown),
        }
        Ok(())
    }
}

impl<'a> Message<'a> {
    fn content(&self) -> Result<Content<'a>, Error> {
        self.content.parse()
    }

    fn write_with_questions(&self, asked: &mut HashMap<String, Vec<Question>>, draft: &mut Draft) -> Result<(), Error> {
        for block in Block::all_in(self.content)? {
            match extensions::questions(&block) {
                Some(questions) => {
                    questions.iter().for_each(|question| question.write(draft));
                    asked.insert(block.id.to_string(), questions);
                }
                None => block.write(draft)?,
            }
        }
        Ok(())
    }

    fn write(&self, event: Event<'_>, Chat { session, asked, .. }: &mut Chat) -> Result<(), Error> {
        let is_openclaw = session.draft.head.site == openclaw::SITE;
        match &*self.role {
            "user" if is_openclaw => self.content()?.write(session.prompt(event), openclaw::write_prompt),
            "user" => self.content()?.write(session.prompt(event), |draft, text| {
                let typed = wrappers::strip_also(text, OWN_TAGS, &mut draft.notices);
                // A skill that was called without further words leaves only its text.
                let skill = text.strip_prefix("<skill name=\"").and_then(|rest| rest.split_once('"'));
                match skill {
                    Some((name, _)) if typed.trim().is_empty() => draft.verbatim(&format!("/skill:{name}")),
                    _ => draft.verbatim(typed),
                }
            }),
            "assistant" => {
                let draft = session.reply(event, self.model.get());
                if !is_openclaw && extensions::may_ask(self.content.json()) {
                    self.write_with_questions(asked, draft)?;
                } else {
                    self.content()?.write(draft, if is_openclaw { openclaw::write_reply } else { Draft::text });
                }
                if !self.error_message.is_empty() {
                    draft.note(NoticeKind::ServiceMessages);
                }
                session.usage("", Usage::stated(&self.usage));
            }
            "toolResult" if asked.contains_key(&*self.tool_call_id) => {
                let (questions, details) = (asked.remove(&*self.tool_call_id).unwrap_or_default(), &self.details.0);
                if self.is_error.is_set() || details.as_ref().is_some_and(|details| details.cancelled == true) {
                    session.aside(event).note(NoticeKind::ServiceMessages);
                } else {
                    let stated = details.as_ref().and_then(|details| details.answers_to(&questions));
                    session.answer(event).verbatim(&stated.unwrap_or_else(|| tool_output(self.content)));
                }
            }
            "toolResult" => {
                let is_error =
                    self.is_error.is_set() || self.details.0.as_ref().is_some_and(|it| &*it.status == "error");
                let outcome = || Outcome { output: tool_output(self.content), is_error };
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
