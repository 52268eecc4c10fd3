//! What each kind of line adds to a conversation.

use super::dialogue::Dialogue;
use super::line::{Line, Message};
use super::prompt;
use crate::NoticeKind;
use crate::readers::agents::events::{Event, Session};
use crate::readers::kit::{Context, Draft, Usage};

/// The lines of the person's own conversation, or of one sub-agent's.
pub(super) struct Thread {
    pub session: Session,
    dialogue: Dialogue,
    /// The latest response, and how many of its side requests are counted.
    side_requests: (String, usize),
}

impl Thread {
    pub fn new(context: &Context<'_>) -> Self {
        Self {
            session: Session::new("claude-code", context),
            dialogue: Dialogue::default(),
            side_requests: Default::default(),
        }
    }

    pub fn add(&mut self, line: &Line<'_>, json: &str) {
        let (session, event) = (&mut self.session, line.event());
        if session.has(&line.uuid) {
            return;
        }
        if session.draft.head.project.is_empty() {
            session.draft.head.project = line.cwd.to_string();
            if &*line.version == "1.0.0" && super::is_iflow_id(&line.session_id) {
                session.draft.head.site = "iflow".into();
            }
        }
        match (&*line.type_name, &line.message.0, &line.attachment.0) {
            ("user", Some(message), _) => self.add_user_line(line, message, json),
            ("assistant", Some(message), _) => self.add_assistant_line(line, message, json),
            // A copy of a message as it was sent to the model.
            ("api-request-blob", ..) => session.aside(event).note(NoticeKind::HiddenContext),
            ("user" | "assistant", None, _) | (_, Some(_), None) => session.aside(event).unknown(&line.type_name),
            ("attachment", _, Some(queued)) if queued.is_typed() => {
                queued.prompt.write(session.answer(event), prompt::write);
            }
            ("attachment", ..) => session.aside(event).note(NoticeKind::HiddenContext),
            ("system", ..) if &*line.subtype == "local_command" => prompt::write(session.answer(event), &line.content),
            ("system", ..) if !line.content.is_empty() => session.aside(event).note(NoticeKind::ServiceMessages),
            (_, _, Some(queued)) if !queued.prompt.is_empty() => session.aside(event).unknown(&line.type_name),
            _ => _ = session.aside(event),
        }
        self.session.end_record(&line.type_name, json);
    }

    fn add_user_line(&mut self, line: &Line<'_>, message: &Message<'_>, json: &str) {
        let (session, event, content) = (&mut self.session, line.event(), &message.content);
        if line.is_from_agent() && !line.is_sub_agent() {
            session.aside(event).note(NoticeKind::SubAgents);
        } else if line.is_injected() {
            match prompt::interjection(&content.plain()) {
                Some(typed) if line.is_from_person() => session.answer(event).text(typed),
                _ => session.aside(event).note(NoticeKind::HiddenContext),
            }
        } else if content.has_tool_traffic() {
            let draft = session.answer(event);
            if !self.dialogue.write_answers(json, draft) {
                content.write(draft, prompt::write);
            }
        } else if content.is_empty() {
            session.aside(event).unknown("user");
        } else {
            content.write(session.prompt(event), prompt::write);
        }
    }

    fn add_assistant_line(&mut self, line: &Line<'_>, message: &Message<'_>, json: &str) {
        if line.is_status() {
            return self.session.aside(line.event()).note(NoticeKind::ServiceMessages);
        }
        let draft = self.session.reply(line.event(), message.model.get());
        if !self.dialogue.write_questions(json, draft) {
            message.content.write(draft, Draft::text);
        }
        self.session.usage(&message.id, message.usage());
        self.count_side_requests(line, message);
    }

    /// Each line of a response repeats them.
    fn count_side_requests(&mut self, line: &Line<'_>, message: &Message<'_>) {
        for (number, request) in message.side_requests().enumerate() {
            if self.side_requests.0 == *message.id && number < self.side_requests.1 {
                continue;
            }
            self.side_requests = (message.id.to_string(), number + 1);
            let id = format!("{}#request-{number}", &*line.uuid);
            let model = request["model"].as_str().or(message.model.get());
            self.session.usage_at(Event { id: &id, ..line.event() }, model, Usage::stated(request));
        }
    }
}
