//! Gemini CLI's logs: `~/.gemini/tmp/PROJECT/chats/session-*.jsonl`, or one object in `.json` before version 0.39.

mod history;
mod line;
mod message;
mod prompt;
mod written;

use history::History;
use line::Line;

use super::store::Location;
use super::sub_agents;
use crate::readers::kit::{Context, Head, Log, Outline, json};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "gemini-cli",
    name: "Gemini CLI log",
    family: Family::Agent,
    forms: &[Form::Log { rank: Rank::Exact, claims, read }],
};

/// The file beside `chats/` that names the folder in which the sessions ran.
const PROJECT_FILE: &str = "../.project_root";

fn claims(line: &Outline<'_>) -> bool {
    (line["sessionId"].is_string() && line.has("projectHash"))
        || (line["type"] == "gemini" && line["id"].is_string() && line.has("content"))
}

fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut chat = Chat::new(context);
    log.each(context, |json, context| {
        let line: Line<'_> = json::parse_quickly(json)?;
        // Logs may have been joined.
        if line.session_id.get().zip(chat.head().id.as_deref()).is_some_and(|(next, id)| next != id) {
            std::mem::replace(&mut chat, Chat::new(context)).emit(context);
        }
        chat.add(&line);
        Ok(())
    });
    chat.emit(context);
    Ok(())
}

struct Chat {
    history: History,
    is_sub_agent: bool,
}

impl Chat {
    fn new(context: &Context<'_>) -> Self {
        let draft = context.draft(Head { site: "gemini-cli".into(), ..Head::default() });
        Self { history: History::new(draft, context.wanted), is_sub_agent: false }
    }

    fn head(&mut self) -> &mut Head {
        &mut self.history.draft.head
    }

    fn add(&mut self, line: &Line<'_>) {
        if let Some(id) = line.rewind_to.get() {
            self.history.rewind_to(id);
        } else if let Some(patch) = &line.patch {
            self.history.patch(patch);
        } else if line.is_message() {
            self.history.record(line);
        } else {
            self.update(line.set.as_deref().unwrap_or(line));
        }
    }

    fn update(&mut self, header: &Line<'_>) {
        self.is_sub_agent |= &*header.kind == "subagent";
        let head = self.head();
        head.id = head.id.take().or(header.session_id.get().map(str::to_owned));
        head.created_at = head.created_at.or(header.start_time.0);
        head.updated_at = head.updated_at.max(header.last_updated.0);
        if let Some(summary) = header.summary.get() {
            summary.clone_into(&mut head.title);
        }
        match &header.messages {
            Some(messages) if header.session_id.is_empty() => self.history.replace(messages),
            Some(messages) => messages.iter().for_each(|message| self.history.record(message)),
            None if header.is_unknown() => self.history.notices.add_named(NoticeKind::UnknownContent, "object"),
            None => {}
        }
    }

    fn emit(mut self, context: &mut Context<'_>) {
        let first_id = self.history.first_id.clone();
        let is_sub_agent = self.is_sub_agent;
        let head = self.head();
        if is_sub_agent {
            // New versions put a sub-agent's log in a folder with its parent's id. Older ones give it that id.
            let folder = Location::of(context).name_inside("chats").map(str::to_owned);
            head.parent = Some(folder.or(head.id.clone()).unwrap_or_default());
            head.id = head.id.take().map(|id| sub_agents::id(&id, &first_id));
        }
        if sub_agents::skips_log(head, context) {
            return;
        }
        if head.project.is_empty() {
            head.project = context.text_beside(PROJECT_FILE).unwrap_or_default().trim().to_owned();
        }
        self.history.emit(context);
    }
}
