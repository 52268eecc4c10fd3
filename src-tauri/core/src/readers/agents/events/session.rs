//! Gathers a log's events into exchanges, and the exchanges into a tree.

use foldhash::HashMap;

use super::Fingerprint;
use crate::model::Speaker;
use crate::readers::agents::sub_agents;
use crate::readers::kit::unknown::{Mark, holds_words};
use crate::readers::kit::{Context, Draft, Head, Stamp, Usage};
use crate::{Notices, Role, Timestamp};

/// Where an event stands in its log.
#[derive(Clone, Copy, Default)]
pub(crate) struct Event<'a> {
    /// Empty if it has none. Copies of a log are merged by it, so it must not depend on the line's number.
    pub id: &'a str,
    pub follows: Follows<'a>,
    pub time: Option<Timestamp>,
}

/// What an event comes after.
#[derive(Clone, Copy, Default)]
pub(crate) enum Follows<'a> {
    /// All that is on screen.
    #[default]
    Latest,
    /// The event with this id. If the log lacks it, `Latest` stands in.
    Event(&'a str),
    /// Nothing, as when the first prompt is typed anew.
    Nothing,
}

/// A prompt and all that follows from it, in the log's order. Parallel tool calls, hooks and retries fork a log's
/// links without being branches, so only exchanges form the tree.
#[derive(Default)]
struct Exchange {
    parent: Option<usize>,
    /// Indexes into the draft's messages.
    messages: Vec<usize>,
    notices: Notices,
}

/// The exchange that holds what precedes any prompt.
const OPENING: usize = 0;

/// The event that is being written. Only its parts show whether it starts an exchange.
#[derive(Default)]
struct Open {
    id: Option<Fingerprint>,
    exchange: usize,
    first_message: usize,
    is_prompt: bool,
    has_time: bool,
    model: Option<String>,
}

/// What has come of the log's current record, which may hold several events.
#[derive(Default)]
struct Record {
    /// Whether it was taken for a prompt, an answer or a reply.
    is_spoken: bool,
    /// Whether it gave a part or a count before `mark`.
    has_effect: bool,
    mark: Mark,
}

fn fingerprint(id: &str) -> Option<Fingerprint> {
    (!id.is_empty()).then(|| Fingerprint::of(id))
}

/// One conversation with an agent, in the making.
pub(crate) struct Session {
    /// Has the head, and takes the parts of the latest event.
    pub draft: Draft,
    /// Set where one file holds a chat and its sub-agents, so that the file's name asks for none of them.
    pub shares_its_file: bool,
    /// What holds for all branches.
    pub notices: Notices,
    exchanges: Vec<Exchange>,
    exchange_of: HashMap<Fingerprint, usize>,
    on_screen: usize,
    open: Open,
    record: Record,
    keeps_responses_apart: bool,
    /// The latest response, and how much of its usage is counted.
    response: (Option<Fingerprint>, Usage),
}

impl Session {
    pub fn new(site: &str, context: &Context<'_>) -> Self {
        Self {
            draft: context.draft(Head { site: site.into(), ..Head::default() }),
            shares_its_file: false,
            keeps_responses_apart: context.wanted.tokens,
            notices: Notices::default(),
            exchanges: vec![Exchange::default()],
            exchange_of: HashMap::default(),
            on_screen: OPENING,
            open: Open::default(),
            record: Record::default(),
            response: Default::default(),
        }
    }

    /// A reader says so by giving the head a parent.
    pub fn is_sub_agent(&self) -> bool {
        self.draft.head.parent.is_some()
    }

    /// Whether an event with this id has come. Resuming a session can write earlier events again.
    pub fn has(&self, id: &str) -> bool {
        fingerprint(id).is_some_and(|id| self.open.id == Some(id) || self.exchange_of.contains_key(&id))
    }

    /// An event that follows the latest. Some agents give one id to several messages: only the first keeps it.
    pub fn next_event<'a>(&self, id: &'a str, time: Option<Timestamp>) -> Event<'a> {
        Event { id: if self.has(id) { "" } else { id }, time, ..Event::default() }
    }

    /// Starts a prompt, to which the person can rewind. One that gets no part leaves no trace.
    pub fn prompt(&mut self, event: Event<'_>) -> &mut Draft {
        self.answer(event);
        self.open.is_prompt = true;
        &mut self.draft
    }

    /// Starts what the person typed or chose while the agent worked. It is shown as a prompt, but starts no branch.
    pub fn answer(&mut self, event: Event<'_>) -> &mut Draft {
        self.record.is_spoken = true;
        self.start(event, Role::User, None)
    }

    /// Adds the person's answer to a question of `event`, whose id the reply has taken.
    pub fn answer_to(&mut self, event: Event<'_>, answer: &str) {
        let id = if event.id.is_empty() { String::new() } else { format!("{}#answer", event.id) };
        let event = self.next_event(&id, event.time);
        self.answer(event).verbatim(answer);
    }

    /// Starts or continues a reply.
    pub fn reply(&mut self, event: Event<'_>, model: Option<&str>) -> &mut Draft {
        self.record.is_spoken = true;
        self.start(event, Role::Assistant, model)
    }

    /// Starts an event that is nobody's words, such as a tool's result. Later events may link to it.
    pub fn aside(&mut self, event: Event<'_>) -> &mut Draft {
        self.start(event, Role::Assistant, None)
    }

    /// Counts a response's tokens, after its parts. Lines in a row may repeat them under one id, or raise them as the
    /// response grows: they count once. With an empty id they always count.
    pub fn usage(&mut self, response_id: &str, total: Usage) {
        let id = fingerprint(response_id);
        let counted = if id.is_some() && id == self.response.0 { self.response.1 } else { Usage::default() };
        let added = total.since(counted);
        self.response = (id, counted + added);
        // Most responses only call tools. Where those are left out, a message for each would hold nothing else.
        let needs_no_message = match (self.draft.keeps_tools(), self.keeps_responses_apart) {
            (true, _) => self.open.id.is_none(),
            (false, true) => self.open.id.is_none() && !self.open.has_time,
            (false, false) => true,
        };
        if needs_no_message && let Some(reply) = self.earlier_reply_of_same_model() {
            self.draft.resume_after(Some(reply));
        }
        self.draft.usage(added);
    }

    /// Counts tokens that the log states apart from a response, such as a session's total.
    pub fn usage_apart(&mut self, model: Option<&str>, usage: Usage) {
        self.usage_at(Event::default(), model, usage);
    }

    /// Counts the tokens of an event that is no response, such as a compaction.
    pub fn usage_at(&mut self, event: Event<'_>, model: Option<&str>, usage: Usage) {
        let response = self.response;
        self.start(event, Role::Assistant, model);
        self.usage("", usage);
        self.response = response;
    }

    /// Call it after each record. One that was taken for someone's words and gave nothing, though its `json` holds
    /// words, has them where the reader does not look. It is counted as unknown content under `name`.
    pub fn end_record(&mut self, name: &str, json: &str) {
        let Record { is_spoken, has_effect, mark } = self.record;
        if is_spoken && !has_effect && self.draft.is_silent_since(mark) && holds_words(json) {
            self.draft.unknown(name);
        }
        self.record = Record { mark: self.draft.mark(), ..Record::default() };
    }

    /// Takes back the last `prompts` prompts with their replies. They stay as another branch.
    pub fn rewind(&mut self, prompts: usize) {
        self.close_event();
        let mut earlier = std::iter::successors(Some(self.on_screen), |exchange| self.exchanges[*exchange].parent);
        self.on_screen = earlier.nth(prompts).unwrap_or(OPENING);
    }

    /// Hands over the conversation.
    pub fn emit(mut self, context: &mut Context<'_>) {
        if !self.shares_its_file && sub_agents::skips_log(&mut self.draft.head, context) {
            return;
        }
        self.close_event();
        let Self { mut draft, exchanges, on_screen, exchange_of, notices, .. } = self;
        drop(exchange_of);
        let mut messages: Vec<_> = draft.take_messages().into_iter().map(Some).collect();
        draft.notices = notices;
        let links = exchanges.iter().map(|exchange| (exchange.parent, None));
        context.emit_numbered(draft, links, Some(on_screen), |draft, index| {
            let exchange = &exchanges[index];
            draft.notices.merge(&exchange.notices);
            for message in exchange.messages.iter().filter_map(|index| messages[*index].take()) {
                draft.put_back(message);
            }
        });
    }

    fn start(&mut self, event: Event<'_>, role: Role, model: Option<&str>) -> &mut Draft {
        self.close_event();
        let linked = match event.follows {
            Follows::Latest => None,
            Follows::Event(id) => fingerprint(id).and_then(|id| self.exchange_of.get(&id).copied()),
            Follows::Nothing => Some(OPENING),
        };
        let stamp = Stamp::new(event.time, model);
        self.open.id = fingerprint(event.id);
        self.open.has_time = event.time.is_some();
        self.open.exchange = linked.unwrap_or(self.on_screen);
        self.open.model.clone_from(&stamp.model);

        let draft = &mut self.draft;
        draft.head.updated_at = draft.head.updated_at.max(event.time);
        draft.resume_after(self.exchanges[self.open.exchange].messages.last().copied());
        draft.identify(event.id);
        draft.turn(role, stamp);
        draft
    }

    /// Files what the latest event wrote and counted under its exchange.
    fn close_event(&mut self) {
        let Open { id, mut exchange, first_message, is_prompt, .. } = std::mem::take(&mut self.open);
        self.record.has_effect |= !self.draft.is_silent_since(self.record.mark);
        let messages = self.draft.messages();
        if is_prompt && messages[first_message..].iter().any(|message| message.speaker == Speaker::User) {
            self.exchanges.push(Exchange { parent: Some(exchange), ..Exchange::default() });
            exchange = self.exchanges.len() - 1;
            self.on_screen = exchange;
        }
        self.open = Open { exchange, first_message: messages.len(), ..Open::default() };
        self.exchanges[exchange].messages.extend(first_message..messages.len());
        self.exchanges[exchange].notices.merge(&std::mem::take(&mut self.draft.notices));
        self.exchange_of.extend(id.map(|id| (id, exchange)));
        self.record.mark = self.draft.mark();
    }

    /// The exchange's last message, if the latest event wrote none and can share it.
    fn earlier_reply_of_same_model(&self) -> Option<usize> {
        let messages = self.draft.messages();
        let last = *self.exchanges[self.open.exchange].messages.last()?;
        let wrote_nothing = messages.len() == self.open.first_message;
        let is_same_model = messages[last].speaker == Speaker::Assistant && messages[last].model == self.open.model;
        (wrote_nothing && is_same_model).then_some(last)
    }
}
