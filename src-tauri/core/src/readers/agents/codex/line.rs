//! The lines of the log, and the words in them.

use serde::Deserialize;
use serde_json::Value;

use super::prompt::Prompt;
use crate::readers::kit::content::{Content, is_tool_traffic};
use crate::readers::kit::json::{Label, Loose};
use crate::readers::kit::wrappers::{self, Wrappers};
use crate::readers::kit::{Stamp, Time};
use crate::{NoticeKind, Notices, markdown};

const REPLY_WRAPPERS: &Wrappers = &[(NoticeKind::HiddenContext, &["oai-mem-citation"])];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Line<'a> {
    pub timestamp: Time,
    #[serde(rename = "type")]
    kind: Loose<Kind>,
    #[serde(borrow)]
    payload: Loose<Payload<'a>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    SessionMeta,
    TurnContext,
    ResponseItem,
    EventMsg,
    Compacted,
}

/// The fields of the header, of a turn's settings, and of all items and events.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Payload<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    pub id: Label<'a>,
    pub timestamp: Time,
    source: Loose<Value>,
    thread_name: Label<'a>,
    model: Label<'a>,
    role: Label<'a>,
    content: Content<'a>,
    message: Content<'a>,
    text: Content<'a>,
    #[serde(alias = "summary_text")]
    summary: Content<'a>,
    raw_content: Content<'a>,
    images: Content<'a>,
    local_images: Content<'a>,
    /// A generated image, in base64.
    result: Label<'a>,
    item: Option<Box<Payload<'a>>>,
    num_turns: Loose<usize>,
}

impl<'a> Line<'a> {
    pub fn bare(payload: Payload<'a>, is_header: bool) -> Self {
        let kind = if is_header { Kind::SessionMeta } else { Kind::ResponseItem };
        Self { timestamp: Time(None), kind: Loose(Some(kind)), payload: Loose(Some(payload)) }
    }

    pub fn header(&self) -> Option<&Payload<'a>> {
        self.payload.0.as_ref().filter(|_| self.kind.0 == Some(Kind::SessionMeta))
    }

    pub fn title(&self) -> Option<&str> {
        self.payload.0.as_ref()?.thread_name.get()
    }
}

impl Payload<'_> {
    pub fn is_sub_agent(&self) -> bool {
        self.source.0.as_ref().is_some_and(|source| source.get("subagent").is_some())
    }
}

/// Where a log holds words. Each version writes them to one or two of these.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channel {
    /// What the model saw and wrote.
    Item,
    /// What the screen showed.
    Event,
    /// The same, from version 0.147.
    Completed,
}

impl Channel {
    pub const COUNT: usize = 3;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Voice {
    Prompt,
    Reasoning,
    Reply,
}

pub(super) struct Words {
    pub channel: Channel,
    pub voice: Voice,
    pub text: String,
    pub images: Vec<String>,
    /// The names of attachments.
    pub files: Vec<String>,
    pub stamp: Stamp,
}

pub(super) enum Entry {
    Words(Words),
    /// The person took back this many turns.
    Rollback(usize),
}

impl Entry {
    pub fn words(&self) -> Option<&Words> {
        match self {
            Self::Words(words) => Some(words),
            Self::Rollback(_) => None,
        }
    }
}

pub(super) fn entries(lines: &[Line<'_>], notices: &mut Notices) -> Vec<Entry> {
    let mut log = Log { entries: Vec::new(), notices, stamp: Stamp::default() };
    for line in lines {
        let (Some(kind), Some(payload)) = (line.kind.0, &line.payload.0) else { continue };
        log.stamp.created_at = line.timestamp.0;
        match (kind, &payload.item) {
            (Kind::SessionMeta, _) => {}
            (Kind::TurnContext, _) => log.stamp.model = payload.model.get().map(str::to_owned),
            (Kind::Compacted, _) => log.notices.add(NoticeKind::HiddenContext, 1),
            (Kind::ResponseItem, _) => log.add(Channel::Item, payload),
            (Kind::EventMsg, Some(item)) if &*payload.type_name == "item_completed" => {
                log.add(Channel::Completed, item)
            }
            (Kind::EventMsg, _) => log.add(Channel::Event, payload),
        }
    }
    log.entries
}

struct Log<'a> {
    entries: Vec<Entry>,
    notices: &'a mut Notices,
    stamp: Stamp,
}

impl Log<'_> {
    fn add(&mut self, channel: Channel, payload: &Payload<'_>) {
        let content = payload.content.or(&payload.message).or(&payload.text).or(&payload.raw_content);
        match (&*payload.type_name, &*payload.role) {
            // As an event this is the reply, but as an item it passes between agents.
            ("agent_message", _) if channel == Channel::Item => self.notices.add(NoticeKind::SubAgents, 1),
            ("message", "user") | ("user_message" | "UserMessage", _) => {
                content.count_others(self.notices);
                let Prompt { text, files } = Prompt::new(content, self.notices);
                let images = content.images().chain(payload.images.pointers()).chain(payload.local_images.pointers());
                let images = images.map(String::from).collect();
                self.push(Words { images, files, ..self.words(channel, Voice::Prompt, &text) });
            }
            ("message", "assistant") | ("agent_message" | "AgentMessage" | "Plan", _) => {
                content.count_others(self.notices);
                content.texts().for_each(|text| self.reply(channel, &text));
            }
            ("message", "developer" | "system") => self.notices.add(NoticeKind::SystemMessages, 1),
            ("message", role) => self.notices.add_named(NoticeKind::UnknownRole, role),
            ("reasoning" | "Reasoning" | "agent_reasoning" | "agent_reasoning_raw_content", _) => {
                let is_opaque = channel == Channel::Item && content.or(&payload.summary).is_empty();
                self.notices.add(NoticeKind::NotExported, usize::from(is_opaque));
                for text in payload.summary.texts().chain(content.texts()) {
                    self.push(self.words(channel, Voice::Reasoning, &text));
                }
            }
            ("image_generation_call", _) if !payload.result.is_empty() => {
                self.push(Words { images: vec![payload.result.to_string()], ..self.words(channel, Voice::Reply, "") });
            }
            ("thread_rolled_back", _) => self.entries.push(Entry::Rollback(payload.num_turns.0.unwrap_or(0))),
            ("error", _) => self.notices.add(NoticeKind::ServiceMessages, 1),
            // Other events report progress, or repeat an item.
            _ if channel != Channel::Item => {}
            ("" | "ghost_snapshot", _) => {}
            ("compaction" | "compaction_summary", _) => self.notices.add(NoticeKind::HiddenContext, 1),
            (name, _) if is_tool_traffic(name) => self.notices.add(NoticeKind::ToolMessages, 1),
            (name, _) => self.notices.add_named(NoticeKind::UnknownContent, name),
        }
    }

    /// An item has a plan in tags, where events have it apart from the rest of the reply.
    fn reply(&mut self, channel: Channel, text: &str) {
        let text = wrappers::strip(text, REPLY_WRAPPERS, self.notices);
        for piece in text.split("<proposed_plan>\n").flat_map(|piece| piece.split("\n</proposed_plan>")) {
            self.push(self.words(channel, Voice::Reply, piece));
        }
    }

    fn words(&self, channel: Channel, voice: Voice, text: &str) -> Words {
        Words {
            channel,
            voice,
            text: text.to_owned(),
            images: Vec::new(),
            files: Vec::new(),
            stamp: self.stamp.clone(),
        }
    }

    fn push(&mut self, words: Words) {
        if !markdown::is_blank(&words.text) || !words.images.is_empty() || !words.files.is_empty() {
            self.entries.push(Entry::Words(words));
        }
    }
}
