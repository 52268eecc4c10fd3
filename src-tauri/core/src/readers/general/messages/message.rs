//! One message of an API or a data set.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::readers::general::fields::Fields;
use crate::readers::general::names;
use crate::readers::general::shape::wrapped_text;
use crate::readers::kit::content::{
    Annotation, Content, is_tool_traffic, tool_output, write_blocks, write_calls, write_reasoning,
};
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{self, Extras, Label, Loose};
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Arguments, Draft, Stamp, Time, Usage, wrappers};
use crate::{Error, NoticeKind, Role, Timestamp};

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
    /// Logs of events may give every step the assistant's role, and say here or in `type` what it is.
    kind: Label<'a>,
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
    #[serde(rename = "toolCalls")]
    tool_calls_in_camel_case: Option<&'a RawValue>,
    function_call: Option<&'a RawValue>,
    /// The call that a tool's message answers, and the tool.
    tool_call_id: Label<'a>,
    tool_call_ids: Extras<Label<'a>>,
    #[serde(rename = "toolCallId")]
    tool_call_id_in_camel_case: Label<'a>,
    name: Label<'a>,
    tool: Label<'a>,
    audio: Option<IgnoredAny>,
    usage: Loose<Value>,
    weight: Loose<f64>,
    model: Label<'a>,
    created_at: Time,
    #[serde(rename = "createdAt")]
    created_at_in_camel_case: Time,
    timestamp: Time,
    time: Time,
    /// Agents keep the time, the model and the tokens in one of these.
    extra: Loose<Details<'a>>,
    meta: Loose<Details<'a>>,
    /// Prose that stands beside the text, in content that is an object.
    #[serde(skip)]
    passed_over: usize,
}

/// What is known of a message, or of the response that it came in.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Details<'a> {
    #[serde(borrow)]
    model: Label<'a>,
    usage: Value,
    created: Time,
    timestamp: Time,
    #[serde(rename = "sentAt")]
    sent_at: Time,
    response: Loose<Box<Details<'a>>>,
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
        // As in `"content": {"answer": "Yes."}`.
        if !message.content.is_empty()
            && message.content.texts().next().is_none()
            && let Some((text, beside)) =
                Fields::parse(json).and_then(|fields| wrapped_text(fields.take(&["content"])?))
        {
            message.content = json::parse(text)?;
            message.passed_over = beside.unused_prose();
        }
        Ok(message)
    }

    fn details(&self) -> impl Iterator<Item = &Details<'a>> {
        let outer = self.extra.0.iter().chain(&self.meta.0);
        outer.flat_map(|details| std::iter::once(details).chain(details.response.0.as_deref()))
    }

    /// `response` stands in for what the message does not say.
    fn stamp(&self, response: &Stamp) -> Stamp {
        let usage = self.usage.0.as_ref().unwrap_or(&Value::Null);
        let own =
            [self.created_at, self.timestamp, self.created_at_in_camel_case, self.time, Time::of(&usage["timestamp"])];
        let beside = self.details().flat_map(|details| [details.timestamp, details.sent_at, details.created]);
        let time = own.into_iter().chain(beside).find_map(|time| time.0).or(response.created_at);
        let model =
            self.model.get().or(usage["model"].as_str()).or(self.details().find_map(|details| details.model.get()));
        Stamp::new(time, model.or(response.model.as_deref()))
    }

    /// The name of its role, or nothing.
    pub fn speaker(&self) -> &str {
        self.role.get().unwrap_or(&self.from)
    }

    pub fn content(&self) -> &Content<'a> {
        self.content.or(&self.value).or(&self.parts).or(&self.text).or(&self.refusal)
    }

    /// `response` is the stamp of the body that holds the message. A reply that `stands_apart` continues no other.
    pub fn write(
        &self,
        voice: Option<Voice>,
        response: &Stamp,
        stands_apart: bool,
        draft: &mut Draft,
        write_text: impl FnMut(&mut Draft, Role, &str),
    ) {
        let stamp = self.stamp(response);
        let start = if stands_apart { Draft::separate_turn } else { Draft::turn };
        draft.notices.add(NoticeKind::PassedOver, self.passed_over);
        draft.or_unknown("message", self.json, |draft| match (voice, voice.and_then(Voice::role)) {
            (Some(Voice::Assistant), _) if self.is_step() => self.write_step(stamp, draft),
            (_, Some(role)) => {
                start(draft, role, stamp.clone());
                self.write_turn(role, stamp, draft, write_text);
            }
            (Some(Voice::System), _) => draft.system_prompt(&self.content().plain()),
            (Some(_), _) => self.write_tool_message(stamp, draft),
            (None, _) if self.speaker().is_empty() => self.write_item(stamp, draft),
            (None, _) => draft.notices.add_named(NoticeKind::UnknownRole, self.speaker()),
        });
    }

    fn write_turn(
        &self,
        role: Role,
        stamp: Stamp,
        draft: &mut Draft,
        mut write_text: impl FnMut(&mut Draft, Role, &str),
    ) {
        let first = draft.messages().len();
        if role == Role::Assistant {
            draft.thinking(&self.reasoning_content.or(&self.reasoning).or(&self.thinking).plain());
        }
        self.images.pointers().for_each(|pointer| write_image(draft, "", &pointer));
        let mut annotations = self.annotations.0.iter().flatten();
        self.content().write(draft, |draft, text| {
            let text = if role == Role::User { wrappers::strip(text, &mut draft.notices) } else { text };
            let text = Annotation::cite(text.into(), annotations.by_ref(), draft);
            write_text(draft, role, &text);
        });
        if let Some(answer) = self.response.get().or(self.answer.get())
            && (role == Role::User || self.content().is_empty())
        {
            draft.turn(Role::Assistant, stamp);
            draft.text(answer);
        }
        let calls = [self.tool_calls, self.tool_calls_in_camel_case, self.function_call];
        calls.iter().flatten().for_each(|calls| write_calls(draft, calls.get()));
        draft.notices.add(NoticeKind::Recordings, usize::from(self.audio.is_some()));
        if role == Role::Assistant {
            let mut counts = self.usage.0.iter().chain(self.details().map(|details| &details.usage));
            draft.usage(counts.find(|counts| counts.is_object()).map(Usage::stated).unwrap_or_default());
            draft.weigh(first, self.weight.0.map(|weight| u8::from(weight > 0.0)));
        }
    }

    fn step_name(&self) -> &str {
        self.kind.get().unwrap_or(&self.type_name)
    }

    /// Whether its text is no part of the answer.
    fn is_step(&self) -> bool {
        let is_only_text = self.tool_calls.is_none() && self.content().is_plain();
        match self.step_name() {
            "tool_use" | "tool_call" => is_only_text && self.content().plain().starts_with('{'),
            "tool_result" | "thinking" | "reasoning" => is_only_text,
            _ => false,
        }
    }

    fn write_step(&self, stamp: Stamp, draft: &mut Draft) {
        let (text, name) = (self.content().plain(), self.tool.get().unwrap_or(&self.name));
        draft.turn(Role::Assistant, stamp);
        match self.step_name() {
            "tool_use" | "tool_call" => draft.tool_call(&self.tool_call_id, name, || Arguments::text(&text)),
            "tool_result" => draft.tool_result(&self.tool_call_id, name, || (*text).into()),
            _ => draft.thinking(&text),
        }
    }

    fn write_tool_message(&self, stamp: Stamp, draft: &mut Draft) {
        let text = || json::parse::<&RawValue>(Fields::parse(self.json)?.take(&names::TEXT)?).ok();
        if CALL_ROLES.iter().any(|role| role.eq_ignore_ascii_case(self.speaker())) {
            draft.turn(Role::Assistant, stamp);
            write_calls(draft, text().map_or("null", RawValue::get));
        } else {
            let ids =
                [&self.tool_call_id, &self.tool_call_id_in_camel_case].into_iter().chain(self.tool_call_ids.first());
            let id = ids.filter_map(Label::get).next().unwrap_or("");
            draft.tool_result(id, &self.name, || tool_output(text()).into());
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

/// Adds a message in an API's shape to a chat of any format. The time and the model are for one that has none.
pub(crate) fn write_message(
    json: &str,
    time: Option<Timestamp>,
    model: Option<&str>,
    draft: &mut Draft,
) -> Result<(), Error> {
    let message = Message::parse(json)?;
    let voice = names::speaker(message.speaker()).map(|(voice, _)| voice);
    message.write(voice, &Stamp::new(time, model), false, draft, |draft, _, text| draft.text(text));
    Ok(())
}
