//! Claude Code's logs: `~/.claude/projects/PROJECT/SESSION.jsonl`.

mod background;
mod dialogue;
mod line;
mod prompt;
mod thread;

use line::Line;
use thread::Thread;

use super::events::Session;
use super::sub_agents;
use crate::readers::kit::{Context, Log, Outline, json};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "claude-code",
    name: "Claude Code log",
    family: Family::Agent,
    forms: &[Form::Log { rank: Rank::Exact, claims, read }],
};

/// iFlow writes the same format.
pub(crate) const IFLOW: Reader = Reader {
    id: "iflow",
    name: "iFlow",
    family: Family::Agent,
    forms: &[Form::Log {
        rank: Rank::Exact,
        claims: |line| claims(line) && is_iflow_id(line["sessionId"].text()) && line["version"] == "1.0.0",
        read,
    }],
};

/// Claude Code's ids are bare UUIDs.
fn is_iflow_id(session_id: &str) -> bool {
    session_id.starts_with("session-")
}

/// A log can open with hundreds of summaries or snapshots.
fn claims(line: &Outline<'_>) -> bool {
    (line.has("parentUuid") && line["sessionId"].is_string())
        || (line["type"] == "summary" && line["leafUuid"].is_string())
        || line["type"] == "file-history-snapshot"
}

fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut chat = Chat::new(context);
    log.each(context, |json, context| {
        let line: Line<'_> = json::parse_quickly(json)?;
        if chat.ends_before(&line) {
            std::mem::replace(&mut chat, Chat::new(context)).emit(context);
        }
        chat.add(&line, json, context);
        Ok(())
    });
    chat.emit(context);
    Ok(())
}

/// The lines of one session: the person's own thread, and those of sub-agents.
struct Chat {
    main: Thread,
    has_main_lines: bool,
    sub_agents: Vec<SubAgent>,
    sub_agent_lines: usize,
    id: Option<String>,
    /// The session of which this is a copy.
    original_id: Option<String>,
    titles: Titles,
}

struct SubAgent {
    name: String,
    thread: Thread,
}

/// Sub-agents run side by side, but never more than this many.
const MOST_RUNNING_SUB_AGENTS: usize = 64;

impl Chat {
    fn new(context: &Context<'_>) -> Self {
        Self {
            main: Thread::new(context),
            has_main_lines: false,
            sub_agents: Vec::new(),
            sub_agent_lines: 0,
            id: None,
            original_id: None,
            titles: Titles::default(),
        }
    }

    /// Logs may have been joined. A resumed session changes its id too, but links to the lines before it.
    fn ends_before(&self, line: &Line<'_>) -> bool {
        line.is_root() && self.id.as_deref().is_some_and(|id| id != &*line.session_id)
    }

    fn add(&mut self, line: &Line<'_>, json: &str, context: &Context<'_>) {
        if let Some(id) = line.session_id.get().filter(|id| self.id.as_deref() != Some(id)) {
            self.id = Some(id.to_owned());
        }
        self.titles.add(line);
        if !line.is_sub_agent() {
            if !self.has_main_lines && line.is_in_background() && !line.uuid.is_empty() {
                self.original_id = background::original_id(&line.uuid, context.file);
            }
            self.has_main_lines |= !line.uuid.is_empty();
            return self.main.add(line, json);
        }
        self.sub_agent_lines += 1;
        if self.shows_sub_agents(context) {
            self.thread_of_sub_agent(line, context).add(line, json);
        }
    }

    /// A sub-agent's own log can be given by name. Version 1 has their lines in the parent's log.
    fn shows_sub_agents(&self, context: &Context<'_>) -> bool {
        if self.has_main_lines { context.wanted.sub_agents } else { sub_agents::are_wanted(context) }
    }

    /// Version 1 does not name sub-agents, so the links tell them apart, and the first line's id names one.
    fn thread_of_sub_agent(&mut self, line: &Line<'_>, context: &Context<'_>) -> &mut Thread {
        let owns_line = |agent: &SubAgent| match line.agent_id.get() {
            Some(name) => agent.name == name,
            None => line.parent().is_some_and(|parent| agent.thread.session.has(parent)),
        };
        let mut recent = self.sub_agents.iter().enumerate().rev().take(MOST_RUNNING_SUB_AGENTS);
        let index = recent.find(|(_, agent)| owns_line(agent)).map_or(self.sub_agents.len(), |(index, _)| index);
        if index == self.sub_agents.len() {
            let name = line.agent_id.get().unwrap_or(&line.uuid).to_owned();
            self.sub_agents.push(SubAgent { name, thread: Thread::new(context) });
        }
        &mut self.sub_agents[index].thread
    }

    fn emit(self, context: &mut Context<'_>) {
        let shows_sub_agents = self.shows_sub_agents(context);
        let (mut session, id) = (self.main.session, self.original_id.or(self.id.clone()));
        if self.has_main_lines || self.sub_agent_lines == 0 {
            session.draft.head.title = self.titles.best(&session);
            session.draft.head.id.clone_from(&id);
            if !shows_sub_agents {
                session.notices.add(NoticeKind::SubAgents, self.sub_agent_lines);
            }
            session.emit(context);
        } else if !shows_sub_agents {
            context.notices.add(NoticeKind::SubAgents, 1);
        }
        if !shows_sub_agents {
            return;
        }
        for SubAgent { name, thread } in self.sub_agents {
            let mut session = thread.session;
            session.shares_its_file = self.has_main_lines;
            session.draft.head.parent = Some(id.clone().unwrap_or_default());
            session.draft.head.id = Some(sub_agents::id(self.id.as_deref().unwrap_or(""), &name));
            session.emit(context);
        }
    }
}

/// The newest title of each kind.
#[derive(Default)]
struct Titles {
    typed: Option<String>,
    generated: Option<String>,
    /// Each with the id of the last line that it covers.
    summaries: Vec<(String, String)>,
}

impl Titles {
    fn add(&mut self, line: &Line<'_>) {
        if let Some(title) = line.custom_title.get() {
            self.typed = Some(title.to_owned());
        }
        if let Some(title) = line.ai_title.get() {
            self.generated = Some(title.to_owned());
        }
        if let Some(summary) = line.summary() {
            self.summaries.push((summary.to_owned(), line.leaf_uuid.to_string()));
        }
    }

    /// A log also holds the summaries of other sessions.
    fn best(self, session: &Session) -> String {
        let own_summary = self.summaries.into_iter().rfind(|(_, last)| last.is_empty() || session.has(last));
        self.typed.or(self.generated).or(own_summary.map(|(summary, _)| summary)).unwrap_or_default()
    }
}
