//! One line of the log.

use serde::Deserialize;

use super::prompt;
use crate::readers::kit::content::Content;
use crate::readers::kit::json::{Label, Loose};
use crate::readers::kit::{Draft, Stamp, Time};
use crate::{NoticeKind, Notices, Role};

/// The model's name on what Claude Code writes in the assistant's place, such as errors.
const NO_MODEL: &str = "<synthetic>";

/// A reply spans many lines, most `user` lines hold a tool's result, and most types are bookkeeping.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Line<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    subtype: Label<'a>,
    pub uuid: Label<'a>,
    parent_uuid: Label<'a>,
    /// Links across a compaction.
    logical_parent_uuid: Label<'a>,
    pub session_id: Label<'a>,
    pub cwd: Label<'a>,
    pub timestamp: Time,
    is_sidechain: Loose<bool>,
    is_meta: Loose<bool>,
    is_compact_summary: Loose<bool>,
    is_api_error_message: Loose<bool>,
    origin: Loose<Origin<'a>>,
    prompt_source: Label<'a>,
    message: Loose<Message<'a>>,
    attachment: Loose<Attachment<'a>>,
    /// The text of a `system` line.
    content: Label<'a>,
    pub custom_title: Label<'a>,
    pub ai_title: Label<'a>,
    summary: Label<'a>,
    /// The last line that `summary` covers.
    pub leaf_uuid: Label<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    #[serde(borrow)]
    content: Content<'a>,
    model: Label<'a>,
}

/// Context for the model, or a prompt that was typed while a tool ran.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Attachment<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    command_mode: Label<'a>,
    is_meta: Loose<bool>,
    origin: Loose<Origin<'a>>,
    prompt: Content<'a>,
}

/// Who sent a prompt.
#[derive(Deserialize)]
struct Origin<'a> {
    #[serde(borrow)]
    kind: Label<'a>,
}

fn is_from_agent(origin: &Loose<Origin<'_>>) -> bool {
    origin.0.as_ref().is_some_and(|origin| matches!(&*origin.kind, "peer" | "coordinator" | "task-notification"))
}

impl Attachment<'_> {
    fn is_typed(&self) -> bool {
        let is_injected =
            &*self.command_mode == "task-notification" || self.is_meta.is_set() || is_from_agent(&self.origin);
        &*self.type_name == "queued_command" && !is_injected
    }
}

impl Line<'_> {
    pub fn is_sub_agent(&self) -> bool {
        self.is_sidechain.is_set()
    }

    pub fn parent(&self) -> Option<&str> {
        self.parent_uuid.get().or(self.logical_parent_uuid.get())
    }

    pub fn is_root(&self) -> bool {
        !self.uuid.is_empty() && self.parent().is_none() && !self.is_sub_agent()
    }

    pub fn summary(&self) -> Option<&str> {
        self.summary.get().filter(|_| &*self.type_name == "summary")
    }

    fn is_injected(&self) -> bool {
        self.is_meta.is_set()
            || self.is_compact_summary.is_set()
            || &*self.prompt_source == "system"
            || is_from_agent(&self.origin)
    }

    /// What was typed during a reply can reach the log only inside a note to the model.
    fn interjection(&self) -> Option<String> {
        self.origin.0.as_ref().filter(|origin| &*origin.kind == "human")?;
        prompt::interjection(&self.message.0.as_ref()?.content.plain()).map(str::to_owned)
    }

    /// Whether this is a prompt to which the person could rewind.
    pub fn is_prompt(&self) -> bool {
        let Some(Message { content, .. }) = &self.message.0 else { return false };
        let is_typed = |text: &str| !prompt::typed(text, &mut Notices::default()).trim().is_empty();
        &*self.type_name == "user"
            && !self.is_injected()
            && (content.texts().any(|text| is_typed(&text)) || content.images().next().is_some())
    }

    pub fn write(&self, draft: &mut Draft) {
        draft.turn(Role::User, Stamp::new(self.timestamp.0, None));
        match (&*self.type_name, &self.message.0, &self.attachment.0) {
            ("user", ..) if is_from_agent(&self.origin) => draft.note(NoticeKind::SubAgents),
            ("user", ..) if self.is_injected() => match self.interjection() {
                Some(typed) => draft.text(&typed),
                None => draft.note(NoticeKind::HiddenContext),
            },
            ("user", Some(message), _) => message.content.write(draft, prompt::write),
            ("assistant", Some(message), _) if self.is_api_error_message.is_set() || &*message.model == NO_MODEL => {
                draft.note(NoticeKind::ServiceMessages);
            }
            ("assistant", Some(message), _) => {
                draft.turn(Role::Assistant, Stamp::new(self.timestamp.0, message.model.get()));
                message.content.write(draft, Draft::text);
            }
            ("user" | "assistant", None, _) | (_, Some(_), None) => draft.unknown(&self.type_name),
            ("attachment", _, Some(queued)) if queued.is_typed() => queued.prompt.write(draft, prompt::write),
            ("attachment", ..) => draft.note(NoticeKind::HiddenContext),
            ("system", ..) if &*self.subtype == "local_command" => prompt::write(draft, &self.content),
            ("system", ..) if !self.content.is_empty() => draft.note(NoticeKind::ServiceMessages),
            _ => {}
        }
    }
}
