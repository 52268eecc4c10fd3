//! One message of an API or a data set.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::readers::kit::content::{Annotation, Content, is_tool_traffic, write_reasoning};
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{Label, Loose};
use crate::readers::kit::{Draft, Stamp, Time};
use crate::{NoticeKind, Role};

/// `role` and `content`, ShareGPT's `from` and `value`, or an item of the Responses API, which may have only a `type`.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a message")]
pub(super) struct Message<'a> {
    #[serde(borrow)]
    role: Label<'a>,
    from: Label<'a>,
    #[serde(rename = "type")]
    type_name: Label<'a>,
    content: Content<'a>,
    value: Content<'a>,
    parts: Content<'a>,
    text: Content<'a>,
    refusal: Content<'a>,
    reasoning_content: Content<'a>,
    reasoning: Content<'a>,
    thinking: Content<'a>,
    summary: Content<'a>,
    images: Content<'a>,
    /// A generated image, in base64.
    result: Label<'a>,
    annotations: Loose<Vec<Annotation<'a>>>,
    tool_calls: Loose<Vec<IgnoredAny>>,
    function_call: Option<IgnoredAny>,
    audio: Option<IgnoredAny>,
    model: Label<'a>,
    created_at: Time,
    timestamp: Time,
}

impl<'a> Message<'a> {
    pub fn content(&self) -> &Content<'a> {
        self.content.or(&self.value).or(&self.parts).or(&self.text).or(&self.refusal)
    }

    /// `response` is the stamp of the body that holds the message.
    pub fn write(&self, draft: &mut Draft, response: &Stamp, mut write_text: impl FnMut(&mut Draft, Role, &str)) {
        let time = self.created_at.0.or(self.timestamp.0).or(response.created_at);
        let stamp = Stamp::new(time, self.model.get().or(response.model.as_deref()));
        let Some(name) = self.role.get().or(self.from.get()) else { return self.write_item(draft, stamp) };
        let Some(role) = draft.speaker(name) else { return };
        draft.turn(role, stamp);
        if role == Role::Assistant {
            draft.thinking(&self.reasoning_content.or(&self.reasoning).or(&self.thinking).plain());
        }
        self.images.pointers().for_each(|pointer| write_image(draft, "", &pointer));
        let mut annotations = self.annotations.0.iter().flatten();
        self.content().write(draft, |draft, text| {
            let text = Annotation::cite(text.into(), annotations.by_ref(), draft);
            write_text(draft, role, &text);
        });
        let calls = self.tool_calls.0.as_ref().map_or(0, Vec::len) + usize::from(self.function_call.is_some());
        draft.notices.add(NoticeKind::ToolMessages, calls);
        draft.notices.add(NoticeKind::Recordings, usize::from(self.audio.is_some()));
    }

    fn write_item(&self, draft: &mut Draft, stamp: Stamp) {
        draft.turn(Role::Assistant, stamp);
        match &*self.type_name {
            "reasoning" => write_reasoning(draft, &self.content.or(&self.summary).plain()),
            "image_generation_call" if !self.result.is_empty() => write_image(draft, "", &self.result),
            "compaction" | "item_reference" => draft.note(NoticeKind::NotExported),
            "" | "message" => draft.notices.add_named(NoticeKind::UnknownRole, ""),
            name if is_tool_traffic(name) => draft.note(NoticeKind::ToolMessages),
            name => draft.unknown(name),
        }
    }
}
