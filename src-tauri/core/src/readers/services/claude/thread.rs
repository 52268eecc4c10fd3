//! Decides what each message on a branch gives.

use std::collections::{HashMap, HashSet};

use super::artifacts::Workspace;
use super::record::{Block, BlockType, File, Message, Summary};
use super::tags::{self, Piece};
use crate::readers::kit::json::{self, Text};
use crate::readers::kit::unknown::holds_words;
use crate::readers::kit::{Arguments, Draft, Outcome, Stamp};
use crate::readers::services::results;
use crate::{NoticeKind, Role, markdown};

pub(super) fn write(message: &Message<'_>, model: Option<&str>, artifacts: &mut Workspace, draft: &mut Draft) {
    if let Some(role) = draft.speaker(&message.sender) {
        Thread { draft, artifacts }.message(role, Stamp::new(message.created_at.0, model), message);
    }
}

/// Whether a tool writes or reads what Claude remembers of a person, as `memory_user_edits` does.
fn is_memory(tool: &str) -> bool {
    tool == "memory" || tool.starts_with("memory_")
}

struct Thread<'a> {
    draft: &'a mut Draft,
    artifacts: &'a mut Workspace,
}

impl Thread<'_> {
    fn message(&mut self, role: Role, stamp: Stamp, message: &Message<'_>) {
        self.draft.turn(role, stamp);
        let parsed = message.content.iter().filter_map(|block| Some((self.parse_block(block.json())?, block.json())));
        let (blocks, sources): (Vec<_>, Vec<_>) = parsed.unzip();
        self.uploads(message, &blocks);
        let is_blank = |block: &&Block<'_>| &*block.r#type == "text" && markdown::is_blank(&block.text);
        if blocks.iter().filter(is_blank).count() == message.content.len() {
            let text: Text<'_> = self.draft.field("text", message.text);
            return self.prose(role, &text);
        }
        let failed: HashSet<_> =
            blocks.iter().filter(|block| block.is_error.is_set()).filter_map(|block| block.tool_use_id.get()).collect();
        // Since November 2026 a result does not name its tool. Without ids, it answers the last call.
        let mut tools_by_id = HashMap::new();
        for (index, (block, json)) in blocks.iter().zip(sources).enumerate() {
            let start = self.draft.mark();
            match &*block.r#type {
                "tool_use" => {
                    let error_follows = || blocks.get(index + 1).is_some_and(|result| result.is_error.is_set());
                    let has_failed = block.id.get().map_or_else(error_follows, |id| failed.contains(id));
                    tools_by_id.insert(&*block.id, &*block.name);
                    self.tool_call(&block.name, block, has_failed);
                }
                "tool_result" => {
                    let of_call = tools_by_id.get(&*block.tool_use_id).copied();
                    self.tool_result(block.name.get().or(of_call).unwrap_or(""), block);
                }
                // An upload is written with the others, and a budget has no content.
                "document" | "image" | "token_budget" => {}
                kind => {
                    self.block(role, block);
                    self.draft.unknown_if_silent(start, kind, json);
                }
            }
        }
    }

    /// A call that failed made nothing.
    fn tool_call(&mut self, tool: &str, call: &Block<'_>, has_failed: bool) {
        if is_memory(tool) {
            self.draft.note(NoticeKind::HiddenContext);
        } else if has_failed || !self.artifacts.call(tool, call.input.json(), self.draft) {
            self.draft.tool_call(&call.id, tool, || Arguments::raw(call.input));
        }
    }

    fn tool_result(&mut self, tool: &str, result: &Block<'_>) {
        if is_memory(tool) {
            return self.draft.note(NoticeKind::HiddenContext);
        }
        self.draft.tool_result(&result.tool_use_id, tool, || Outcome {
            output: results::readable(result.content.json()),
            is_error: result.is_error.is_set(),
        });
    }

    fn parse_block<'a>(&mut self, block: &'a str) -> Option<Block<'a>> {
        let parsed = json::parse_quickly(block).ok();
        if parsed.is_none() {
            self.draft.unknown(&json::parse::<BlockType<'_>>(block).unwrap_or_default().r#type);
        }
        parsed
    }

    /// One upload can be listed as an attachment, as a file and as a block, so a later list adds only new names. Within
    /// one list, equal names are different uploads.
    fn uploads(&mut self, message: &Message<'_>, blocks: &[Block<'_>]) {
        let attachments = self.draft.items::<File<'_>>("attachments", message.attachments);
        for _ in attachments.iter().filter(|file| file.extracted_content.is_none() && holds_words(file.json)) {
            self.draft.unknown("attachments");
        }
        let attachments =
            attachments.iter().map(|file| (&*file.file_name, file.extracted_content.as_deref().unwrap_or("")));
        let files = message.files.0.iter().flatten().map(|file| (&*file.file_name, ""));
        let documents = blocks.iter().filter(|block| matches!(&*block.r#type, "document" | "image"));
        let documents = documents.map(|block| (&*block.title, ""));
        let mut named = HashSet::new();
        for mut list in [attachments.collect::<Vec<_>>(), files.collect(), documents.collect()] {
            if !named.is_empty() {
                list.retain(|(name, _)| !name.is_empty() && !named.contains(name));
            }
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
            "thinking" if !markdown::is_blank(&block.thinking) => {
                // The summaries are the captions that the page shows while the model thinks.
                let captions = block.summaries.json().matches("\"summary\"").count();
                self.draft.notices.add(NoticeKind::Furniture, captions);
                self.draft.thinking(&block.thinking);
            }
            "thinking" | "redacted_thinking" => {
                let start = self.draft.mark();
                self.draft
                    .each_item("summaries", block.summaries, |draft, Summary { summary }| draft.thinking(summary));
                if self.draft.is_silent_since(start) {
                    self.draft.note(NoticeKind::NotExported);
                }
            }
            "injected_prompt_block" => self.draft.note(NoticeKind::HiddenContext),
            "flag" => self.draft.note(NoticeKind::ServiceMessages),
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
