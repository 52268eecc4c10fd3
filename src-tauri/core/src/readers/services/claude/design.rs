//! The chats of Claude Design, which the export keeps in `design_chats/`, a file for each.

use serde::Deserialize;

use super::READER;
use super::record::Project;
use crate::readers::kit::json::{self, Label, List, Loose, Raw, Text};
use crate::readers::kit::unknown::Item;
use crate::readers::kit::{Arguments, Context, Draft, Head, Outline, Stamp, Time, Usage};
use crate::readers::services::results;
use crate::{Error, NoticeKind, Role, markdown};

pub(super) fn claims(record: &Outline<'_>) -> bool {
    let messages = &record["messages"];
    let are_wrapped = messages.items().is_empty() || messages.holds(|message| message["content"].is_object());
    record["uuid"].is_string() && record.has("project") && messages.is_array() && are_wrapped
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Chat<'a> {
    #[serde(borrow)]
    uuid: Label<'a>,
    title: Label<'a>,
    project: Loose<Project<'a>>,
    created_at: Time,
    updated_at: Time,
    messages: List<Item<'a, Envelope<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope<'a> {
    #[serde(borrow)]
    uuid: Label<'a>,
    role: Label<'a>,
    created_at: Time,
    content: Message<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    role: Label<'a>,
    timestamp: Time,
    /// In a reply, the text of its blocks again.
    content: Text<'a>,
    /// [`Block`]s.
    content_blocks: Raw<'a>,
    /// [`Attachment`]s.
    attachments: Raw<'a>,
    turn_input_tokens: Loose<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Block<'a> {
    #[serde(borrow)]
    r#type: Label<'a>,
    text: Text<'a>,
    tool_call: ToolCall<'a>,
    /// What the person typed while the reply went on.
    message: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolCall<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    name: Label<'a>,
    input: Raw<'a>,
    output: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attachment<'a> {
    #[serde(borrow)]
    name: Label<'a>,
    r#type: Label<'a>,
    content: Text<'a>,
    hidden: Loose<bool>,
}

pub(super) fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let chat: Chat<'_> = json::parse(record)?;
    let mut draft = context.draft(Head {
        site: READER.id.to_owned(),
        title: chat.title.to_string(),
        id: chat.uuid.get().map(str::to_owned),
        project: chat.project.0.as_ref().map_or("", Project::name_or_id).to_owned(),
        created_at: chat.created_at.0,
        updated_at: chat.updated_at.0,
        ..Head::default()
    });
    for envelope in chat.messages.iter() {
        draft.identify(&envelope.uuid);
        draft.item("message", envelope, |draft, Envelope { role, created_at, content, .. }| {
            if let Some(role) = draft.speaker(role.get().unwrap_or(&content.role)) {
                content.write(role, Stamp::new(content.timestamp.0.or(created_at.0), None), draft);
            }
        });
    }
    context.emit(draft);
    Ok(())
}

impl Message<'_> {
    fn write(&self, role: Role, stamp: Stamp, draft: &mut Draft) {
        draft.turn(role, stamp.clone());
        draft.each_item("attachments", self.attachments, write_attachment);
        let blocks = draft.items::<Block<'_>>("contentBlocks", self.content_blocks);
        for block in &blocks {
            draft.item(block.r#type.get().unwrap_or("contentBlocks"), block, |draft, block| block.write(draft));
            if &*block.r#type == "user_interjection" {
                draft.turn(role, stamp.clone());
            }
        }
        if !blocks.iter().any(|block| &*block.r#type == "text" && !markdown::is_blank(&block.text)) {
            draft.text(&self.content);
        }
        draft.usage(Usage { input_tokens: self.turn_input_tokens.0.unwrap_or(0), ..Usage::default() });
    }

    fn interject(&self, draft: &mut Draft) {
        draft.turn(Role::User, Stamp::new(self.timestamp.0, None));
        draft.each_item("attachments", self.attachments, write_attachment);
        draft.text(&self.content);
    }
}

fn write_attachment(draft: &mut Draft, Attachment { name, r#type, content, hidden }: &Attachment<'_>) {
    match &**r#type {
        // A skill is a set of instructions that the app adds to a prompt.
        kind if kind == "skill" || hidden.is_set() => draft.note(NoticeKind::HiddenContext),
        "image" => draft.attachment(name, ""),
        _ if name.is_empty() && content.is_empty() => {}
        _ => draft.attachment(name, content),
    }
}

impl Block<'_> {
    fn write(&self, draft: &mut Draft) {
        match &*self.r#type {
            "text" => draft.text(&self.text),
            "thinking" => draft.thinking(&self.text),
            "tool_call" => {
                let ToolCall { id, name, input, output } = &self.tool_call;
                draft.tool_call(id, name, || Arguments::raw(*input));
                if let Some(output) = output.get() {
                    draft.tool_result(id, name, || results::readable(output).into());
                }
            }
            "user_interjection" => draft.field::<Message<'_>>("user_interjection", self.message).interject(draft),
            "error" => draft.note(NoticeKind::ServiceMessages),
            other => draft.unknown(other),
        }
    }
}
