//! What each kind of line adds to a conversation.

use super::copies::{Channel, Copies, Kind};
use super::directives;
use super::line::{Line, Payload};
use super::prompt::{self, Prompt};
use super::tools::{self, Tools};
use crate::model::Speaker;
use crate::readers::agents::events::{self, Event, Session};
use crate::readers::kit::content::is_tool_traffic;
use crate::readers::kit::images::write_image;
use crate::readers::kit::{Context, Draft, wrappers};
use crate::{NoticeKind, Timestamp, markdown};

const STATUS_EVENTS: [&str; 5] = ["error", "warning", "stream_error", "background_event", "undo_completed"];

/// A prompt as one channel has it.
struct Typed {
    id: String,
    time: Option<Timestamp>,
    text: String,
    images: Vec<String>,
    /// The names of attachments.
    files: Vec<String>,
}

pub(super) struct Thread {
    pub session: Session,
    /// False in the lines that another thread has written and paid for.
    pub counts_usage: bool,
    /// The last response in those lines, whose count the thread's own lines may repeat.
    inherited_response: String,
    /// The time of the line that is being read.
    time: Option<Timestamp>,
    model: Option<String>,
    copies: Copies,
    tools: Tools,
    /// Items in the user's role. Codex writes such items itself, but only a typed one is followed by an event.
    unconfirmed: Vec<Typed>,
    /// Known for each turn, since a later version may resume a log and write no more events.
    turn_has_prompt_event: bool,
    log_has_prompt_events: bool,
}

impl Thread {
    pub fn new(context: &Context<'_>) -> Self {
        Self {
            session: Session::new("codex", context),
            counts_usage: true,
            inherited_response: String::new(),
            time: None,
            model: None,
            copies: Copies::default(),
            tools: Tools::default(),
            unconfirmed: Vec::new(),
            turn_has_prompt_event: false,
            log_has_prompt_events: false,
        }
    }

    pub fn add(&mut self, line: &Line<'_>) {
        self.time = line.timestamp.0;
        let head = &mut self.session.draft.head;
        head.updated_at = head.updated_at.max(self.time);
        let Some(payload) = &line.payload.0 else { return self.session.draft.unknown(line.type_name()) };
        if let Some(title) = payload.thread_name.get() {
            title.clone_into(&mut head.title);
        }
        match (line.type_name(), &payload.item) {
            ("session_meta", _) => {}
            ("turn_context", _) => self.model = payload.model.get().map(str::to_owned),
            ("compacted" | "world_state", _) => self.session.draft.note(NoticeKind::HiddenContext),
            ("inter_agent_communication", _) => self.session.draft.note(NoticeKind::SubAgents),
            (name @ "response_item", _) if payload.type_name.is_empty() => {
                // The first versions also have lines of state without a type.
                self.session.draft.unknown_if_it_has_words(name, line.json);
            }
            (name @ "event_msg", _) if payload.lacks_type() => self.session.draft.unknown(name),
            ("response_item", _) => self.add_payload(Channel::Item, payload),
            ("event_msg", Some(item)) if &*payload.type_name == "item_completed" => {
                self.add_payload(Channel::Completed, item);
            }
            ("event_msg", _) => self.add_payload(Channel::Event, payload),
            (other, _) if payload.has_words_or_undoes() || payload.arguments().or(payload.output).is_present() => {
                self.session.draft.unknown(other);
            }
            _ => {}
        }
    }

    pub fn finish(mut self) -> Session {
        self.settle_unconfirmed();
        self.session
    }

    fn add_payload(&mut self, channel: Channel, payload: &Payload<'_>) {
        let (draft, is_item) = (&mut self.session.draft, channel == Channel::Item);
        match (&*payload.type_name, &*payload.role) {
            // As an event this is the reply, but as an item it passes between agents.
            ("agent_message", _) if is_item => draft.note(NoticeKind::SubAgents),
            ("message", "user") | ("user_message" | "UserMessage", _) => self.add_prompt(channel, payload),
            ("message", "assistant") | ("agent_message" | "AgentMessage" | "Plan", _) => {
                self.add_reply(channel, payload)
            }
            ("message", "developer" | "system") => draft.note(NoticeKind::SystemMessages),
            ("message", role) => draft.notices.add_named(NoticeKind::UnknownRole, role),
            ("reasoning" | "Reasoning" | "agent_reasoning" | "agent_reasoning_raw_content", _) => {
                self.add_reasoning(channel, payload);
            }
            ("image_generation_call" | "image_generation_end" | "ImageGeneration", _) => {
                self.add_picture(channel, payload)
            }
            ("Extension", _) if &*payload.kind == "image_gen.generation" => self.add_picture(channel, payload),
            ("token_count", _) => self.add_usage(payload),
            ("task_started" | "task_complete" | "turn_aborted", _) => self.end_turn(),
            ("thread_rolled_back", _) => {
                self.end_turn();
                self.copies = Copies::default();
                self.session.rewind(payload.num_turns.0.unwrap_or(0));
            }
            ("compaction" | "compaction_summary" | "context_compaction" | "injected_message", _) => {
                draft.note(NoticeKind::HiddenContext);
            }
            (name, _) if STATUS_EVENTS.contains(&name) => draft.note(NoticeKind::ServiceMessages),
            (name, _) if is_item && is_tool_traffic(name) => {
                self.settle_unconfirmed();
                let event = self.event(&payload.id);
                self.tools.add(payload, event, self.model.as_deref(), &mut self.session);
            }
            // Other events report progress, or repeat an item.
            _ if !is_item && !payload.has_words_or_undoes() => {}
            ("ghost_snapshot", _) if !payload.has_words() => {}
            ("item_started", _) => {}
            (name, _) => draft.unknown(name),
        }
    }

    fn add_prompt(&mut self, channel: Channel, payload: &Payload<'_>) {
        let content = payload.words();
        if let Some((command, output)) = prompt::shell_command(&content.plain()) {
            return self.add_shell_command(&payload.id, command, output);
        }
        let draft = &mut self.session.draft;
        content.count_others(&mut draft.notices);
        let Prompt { text, files } = Prompt::new(content, &mut draft.notices);
        let images = content.images().chain(payload.images.pointers()).chain(payload.local_images.pointers());
        let images: Vec<_> = images.map(String::from).collect();
        if markdown::is_blank(&text) && images.is_empty() && files.is_empty() {
            return self.report_if_wordless(payload);
        }
        let typed = Typed { id: payload.id.to_string(), time: self.time, text, images, files };
        if self.copies.awaits(channel, Kind::Prompt, &typed.text) && self.is_right_after_prompt() {
            self.copies.add(channel, Kind::Prompt, &typed.text);
        } else if channel == Channel::Item {
            self.unconfirmed.push(typed);
        } else {
            self.confirm(channel, typed);
        }
    }

    fn is_right_after_prompt(&self) -> bool {
        self.session.draft.messages().last().is_some_and(|last| last.speaker == Speaker::User)
    }

    /// The item is the fuller copy: it holds a picture's bytes, where the event has only its path.
    fn confirm(&mut self, channel: Channel, event: Typed) {
        (self.turn_has_prompt_event, self.log_has_prompt_events) = (true, true);
        let item = self.unconfirmed.iter().rposition(|item| item.text.trim() == event.text.trim());
        let item = item.map(|index| self.unconfirmed.remove(index));
        self.settle_unconfirmed();
        match item {
            Some(item) => {
                self.write_prompt(Channel::Item, &item);
                self.copies.add(channel, Kind::Prompt, &event.text);
            }
            None => self.write_prompt(channel, &event),
        }
    }

    /// No event came for these items. Where a typed prompt would have had one, Codex wrote them itself.
    fn settle_unconfirmed(&mut self) {
        for item in std::mem::take(&mut self.unconfirmed) {
            if self.turn_has_prompt_event || (self.log_has_prompt_events && prompt::is_one_element(&item.text)) {
                self.session.draft.note(NoticeKind::HiddenContext);
            } else {
                self.write_prompt(Channel::Item, &item);
            }
        }
    }

    fn end_turn(&mut self) {
        self.settle_unconfirmed();
        self.turn_has_prompt_event = false;
    }

    fn write_prompt(&mut self, channel: Channel, typed: &Typed) {
        self.copies = Copies::default();
        self.copies.add(channel, Kind::Prompt, &typed.text);
        let event = Event { time: typed.time, ..self.event(&typed.id) };
        let draft = self.session.prompt(event);
        typed.files.iter().for_each(|name| draft.attachment(name, ""));
        typed.images.iter().for_each(|image| write_image(draft, "", image));
        draft.text(&typed.text);
    }

    fn add_shell_command(&mut self, id: &str, command: &str, output: &str) {
        self.settle_unconfirmed();
        let event = self.event(id);
        events::write_shell_command(self.session.answer(event), command, || tools::outcome(output.to_owned()));
    }

    /// An item has a plan in tags, where events have it apart from the rest of the reply.
    fn add_reply(&mut self, channel: Channel, payload: &Payload<'_>) {
        self.report_if_wordless(payload);
        payload.words().count_others(&mut self.session.draft.notices);
        for text in payload.words().texts() {
            let text = wrappers::strip(&text, &mut self.session.draft.notices);
            if !text.contains("proposed_plan>") {
                self.write_once(channel, Kind::Reply, &payload.id, text, directives::write_reply);
                continue;
            }
            for piece in text.split("<proposed_plan>\n").flat_map(|piece| piece.split("\n</proposed_plan>")) {
                self.write_once(channel, Kind::Reply, &payload.id, piece, directives::write_reply);
            }
        }
    }

    fn add_reasoning(&mut self, channel: Channel, payload: &Payload<'_>) {
        if channel == Channel::Item && !payload.has_words() {
            return self.session.draft.note(NoticeKind::NotExported);
        }
        for content in [&payload.summary, payload.words()] {
            content.count_others(&mut self.session.draft.notices);
            content
                .texts()
                .for_each(|text| self.write_once(channel, Kind::Reasoning, &payload.id, &text, Draft::thinking));
        }
    }

    fn add_picture(&mut self, channel: Channel, payload: &Payload<'_>) {
        if payload.result.is_empty() {
            self.session.draft.note(NoticeKind::NotExported);
        }
        self.write_once(channel, Kind::Picture, &payload.id, &payload.result, |draft, bytes| {
            write_image(draft, "", bytes)
        });
    }

    fn write_once(&mut self, channel: Channel, kind: Kind, id: &str, text: &str, write: fn(&mut Draft, &str)) {
        self.settle_unconfirmed();
        if !markdown::is_blank(text) && self.copies.add(channel, kind, text) {
            let event = self.event(id);
            write(self.session.reply(event, self.model.as_deref()), text);
        }
    }

    fn add_usage(&mut self, payload: &Payload<'_>) {
        let Some(count) = &payload.info.0 else { return };
        let response = count.response_id();
        if !self.counts_usage {
            self.inherited_response = response;
        } else if response != self.inherited_response {
            self.session.reply(Event { time: self.time, ..Event::default() }, self.model.as_deref());
            self.session.usage(&response, count.usage());
        }
    }

    /// A message's words may have moved to a field that is not known.
    fn report_if_wordless(&mut self, payload: &Payload<'_>) {
        if payload.words_are_missing() {
            self.session.draft.unknown(&payload.type_name);
        }
    }

    /// One item can give several messages, of which only the first has its id.
    fn event<'a>(&self, id: &'a str) -> Event<'a> {
        self.session.next_event(id, self.time)
    }
}
