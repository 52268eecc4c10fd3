//! Decides what each message on a branch gives.

use std::collections::HashSet;

use serde_json::value::RawValue;

use super::artifacts::Workspace;
use super::record::{Block, BlockType, Message};
use super::tags::{self, Piece};
use crate::readers::kit::{Draft, Stamp, json};
use crate::{NoticeKind, Role, markdown};

pub(super) fn write(message: &Message<'_>, model: Option<&str>, artifacts: &mut Workspace, draft: &mut Draft) {
    let mut thread = Thread { draft, artifacts };
    let stamp = Stamp::new(message.created_at.0, model);
    match &*message.sender {
        _ if message.is_prompt() => thread.message(Role::User, stamp, message),
        "assistant" => thread.message(Role::Assistant, stamp, message),
        "system" => thread.draft.note(NoticeKind::SystemMessages),
        other => thread.draft.notices.add_named(NoticeKind::UnknownRole, other),
    }
}

struct Thread<'a> {
    draft: &'a mut Draft,
    artifacts: &'a mut Workspace,
}

impl Thread<'_> {
    fn message(&mut self, role: Role, stamp: Stamp, message: &Message<'_>) {
        self.draft.turn(role, stamp);
        let blocks: Vec<_> = message.content.iter().filter_map(|block| self.parse_block(block)).collect();
        self.uploads(message, &blocks);
        let is_blank = |block: &&Block<'_>| &*block.r#type == "text" && markdown::is_blank(&block.text);
        if blocks.iter().filter(is_blank).count() == message.content.len() {
            return self.prose(role, &message.text);
        }
        let failed: HashSet<_> =
            blocks.iter().filter(|block| block.is_error.is_set()).filter_map(|block| block.tool_use_id.get()).collect();
        for (index, block) in blocks.iter().enumerate() {
            let error_follows = || blocks.get(index + 1).is_some_and(|result| result.is_error.is_set());
            if &*block.r#type == "tool_use" && block.id.get().map_or_else(error_follows, |id| failed.contains(id)) {
                self.draft.note(NoticeKind::ToolMessages);
            } else {
                self.block(role, block);
            }
        }
    }

    fn parse_block<'a>(&mut self, block: &'a RawValue) -> Option<Block<'a>> {
        let unknown = |_: &_| self.draft.unknown(&json::parse::<BlockType<'_>>(block.get()).unwrap_or_default().r#type);
        json::parse(block.get()).inspect_err(unknown).ok()
    }

    /// One upload can be an attachment, a file and a block. Two in the same list are two, whatever their names.
    fn uploads(&mut self, message: &Message<'_>, blocks: &[Block<'_>]) {
        let attachments = message.attachments.iter().map(|file| (&*file.file_name, &*file.extracted_content));
        let files = message.files.0.iter().flatten().map(|file| (&*file.file_name, ""));
        let documents = blocks.iter().filter(|block| matches!(&*block.r#type, "document" | "image"));
        let documents = documents.map(|block| (block.title.0.as_deref().unwrap_or(""), ""));
        let mut named = HashSet::new();
        for mut list in [attachments.collect::<Vec<_>>(), files.collect(), documents.collect()] {
            list.retain(|(name, _)| named.is_empty() || !(name.is_empty() || named.contains(name)));
            for (name, text) in list {
                self.draft.attachment(name, text);
                named.insert(name);
            }
        }
    }

    fn block(&mut self, role: Role, block: &Block<'_>) {
        match &*block.r#type {
            "text" | "voice_note" => {
                let text = block.citations.place(&block.text, &mut self.draft.notices);
                self.prose(role, &text);
            }
            "thinking" if !markdown::is_blank(&block.thinking) => self.draft.thinking(&block.thinking),
            "thinking" | "redacted_thinking" => match block.summaries.0.as_deref() {
                None | Some([]) => self.draft.note(NoticeKind::NotExported),
                Some(summaries) => summaries.iter().for_each(|summary| self.draft.thinking(&summary.summary)),
            },
            "tool_use" => {
                let (tool, input) = (block.name.0.as_deref().unwrap_or(""), block.input.map_or("", RawValue::get));
                self.artifacts.call(tool, input, self.draft);
            }
            "tool_result" => self.draft.note(NoticeKind::ToolMessages),
            "injected_prompt_block" => self.draft.note(NoticeKind::HiddenContext),
            "flag" => self.draft.note(NoticeKind::ServiceMessages),
            "document" | "image" | "token_budget" => {}
            other => self.draft.unknown(other),
        }
    }

    /// Tags in a prompt were typed or pasted, and stay.
    fn prose(&mut self, role: Role, text: &str) {
        if role == Role::User {
            return self.draft.text(text);
        }
        for piece in tags::split(text) {
            match piece {
                // Claude often starts with one stray space. More are indentation.
                Piece::Text(text) => {
                    self.draft.text(text.strip_prefix(' ').filter(|rest| !rest.starts_with(' ')).unwrap_or(text));
                }
                Piece::Thinking(text) => self.draft.thinking(text),
                Piece::Artifact { attributes, body } => self.artifacts.tag(attributes, body, self.draft),
                Piece::Placeholder => self.draft.note(NoticeKind::NotExported),
            }
        }
    }
}
