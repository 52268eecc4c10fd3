//! One message of an API or a data set.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::readers::general::fields::Fields;
use crate::readers::general::names;
use crate::readers::kit::content::{
    Annotation, Content, is_tool_traffic, token_usage, tool_output, write_blocks, write_calls, write_reasoning,
};
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{self, Label, Loose};
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Draft, Stamp, Time};
use crate::{Error, NoticeKind, Role};

/// The roles under which data sets store a call, whose text is then its JSON. Other tools' roles hold results.
const CALL_ROLES: [&str; 2] = ["function_call", "tool_call"];

/// `role` and `content`, ShareGPT's `from` and `value`, or an item of the Responses API, which may have only a `type`.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a message")]
pub(super) struct Message<'a> {
    #[serde(skip)]
    json: &'a str,
    #[serde(borrow)]
    pub id: Label<'a>,
    role: Label<'a>,
    from: Label<'a>,
    #[serde(rename = "type")]
    type_name: Label<'a>,
    content: Content<'a>,
    value: Content<'a>,
    parts: Content<'a>,
    text: Content<'a>,
    refusal: Content<'a>,
    /// Home-made logs may keep the answer beside its prompt.
    response: Label<'a>,
    answer: Label<'a>,
    reasoning_content: Content<'a>,
    reasoning: Content<'a>,
    thinking: Content<'a>,
    summary: Content<'a>,
    images: Content<'a>,
    /// A generated image, in base64.
    result: Label<'a>,
    annotations: Loose<Vec<Annotation<'a>>>,
    tool_calls: Option<&'a RawValue>,
    function_call: Option<&'a RawValue>,
    /// The call that a tool's message answers, and the tool.
    tool_call_id: Label<'a>,
    name: Label<'a>,
    audio: Option<IgnoredAny>,
    usage: Option<&'a RawValue>,
    model: Label<'a>,
    created_at: Time,
    #[serde(rename = "createdAt")]
    created_at_in_camel_case: Time,
    timestamp: Time,
    time: Time,
}

impl<'a> Message<'a> {
    /// Where the usual keys have no text, it may stand under another name, such as `message`.
    pub fn parse(json: &'a str) -> Result<Self, Error> {
        let mut message = Self { json, ..json::parse(json)? };
        if message.content().is_empty() && message.tool_calls.is_none() && !message.speaker().is_empty() {
            let fields = Fields::parse(json).unwrap_or_default();
            let mut texts = fields.named(&names::TEXT).filter_map(|field| json::parse::<Content<'_>>(field.json).ok());
            message.content = texts.find(|text| !text.is_empty()).unwrap_or_default();
        }
        Ok(message)
    }

    /// The name of its role, or nothing.
    pub fn speaker(&self) -> &str {
        self.role.get().unwrap_or(&self.from)
    }

    pub fn content(&self) -> &Content<'a> {
        self.content.or(&self.value).or(&self.parts).or(&self.text).or(&self.refusal)
    }

    /// `response` is the stamp of the body that holds the message.
    pub fn write(
        &self,
        voice: Option<Voice>,
        response: &Stamp,
        draft: &mut Draft,
        write_text: impl FnMut(&mut Draft, Role, &str),
    ) {
        let times = [self.created_at, self.timestamp, self.created_at_in_camel_case, self.time];
        let time = times.iter().find_map(|time| time.0).or(response.created_at);
        let stamp = Stamp::new(time, self.model.get().or(response.model.as_deref()));
        draft.or_unknown("message", self.json, |draft| match voice {
            Some(Voice::User) => self.write_turn(Role::User, stamp, draft, write_text),
            Some(Voice::Assistant) => self.write_turn(Role::Assistant, stamp, draft, write_text),
            Some(Voice::System) => draft.system_prompt(&self.content().plain()),
            Some(Voice::Tool) => self.write_tool_message(stamp, draft),
            None if self.speaker().is_empty() => self.write_item(stamp, draft),
            None => draft.notices.add_named(NoticeKind::UnknownRole, self.speaker()),
        });
    }

    fn write_turn(
        &self,
        role: Role,
        stamp: Stamp,
        draft: &mut Draft,
        mut write_text: impl FnMut(&mut Draft, Role, &str),
    ) {
        draft.turn(role, stamp.clone());
        if role == Role::Assistant {
            draft.thinking(&self.reasoning_content.or(&self.reasoning).or(&self.thinking).plain());
        }
        self.images.pointers().for_each(|pointer| write_image(draft, "", &pointer));
        let mut annotations = self.annotations.0.iter().flatten();
        self.content().write(draft, |draft, text| {
            let text = Annotation::cite(text.into(), annotations.by_ref(), draft);
            write_text(draft, role, &text);
        });
        if let Some(answer) = self.response.get().or(self.answer.get())
            && (role == Role::User || self.content().is_empty())
        {
            draft.turn(Role::Assistant, stamp);
            draft.text(answer);
        }
        self.tool_calls.iter().chain(&self.function_call).for_each(|calls| write_calls(draft, calls.get()));
        draft.notices.add(NoticeKind::Recordings, usize::from(self.audio.is_some()));
        if role == Role::Assistant
            && let Some(usage) = self.usage
        {
            draft.usage(token_usage(usage.get()));
        }
    }

    fn write_tool_message(&self, stamp: Stamp, draft: &mut Draft) {
        let text = || json::parse::<&RawValue>(Fields::parse(self.json)?.take(&names::TEXT)?).ok();
        if CALL_ROLES.iter().any(|role| role.eq_ignore_ascii_case(self.speaker())) {
            draft.turn(Role::Assistant, stamp);
            write_calls(draft, text().map_or("null", RawValue::get));
        } else {
            draft.tool_result(&self.tool_call_id, &self.name, || tool_output(text()).into());
        }
    }

    fn write_item(&self, stamp: Stamp, draft: &mut Draft) {
        draft.turn(Role::Assistant, stamp);
        match &*self.type_name {
            "reasoning" => write_reasoning(draft, &self.content.or(&self.summary).plain()),
            "image_generation_call" if !self.result.is_empty() => write_image(draft, "", &self.result),
            "compaction" | "item_reference" => draft.note(NoticeKind::NotExported),
            "" | "message" => draft.notices.add_named(NoticeKind::UnknownRole, ""),
            // Such an item is shaped like a block.
            name if is_tool_traffic(name) => write_blocks(draft, name, self.json, Draft::text),
            name => draft.unknown(name),
        }
    }
}
