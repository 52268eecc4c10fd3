//! A tree's turns as Markdown: the form that writers hand on, and in which two copies of a message are compared.

use std::collections::{HashMap, HashSet};

use super::{Artifact, Edit, Part, Speaker, Tools, Tree, Turn, tools};
use crate::{Conversation, Message, NoticeKind, Notices, limits, markdown};

impl Tree {
    /// The branch that was on screen, as `chatsift convert` gives it: each turn is Markdown, and tool calls and other
    /// branches are counted in its notices.
    pub fn conversation(&self) -> Conversation {
        Conversation { id: Some(self.id()), ..self.on_screen(Tools::Counted) }
    }

    pub(crate) fn on_screen(&self, tools: Tools) -> Conversation {
        let mut conversation = self.conversation_to(self.current, tools);
        conversation.notices.add(NoticeKind::OtherBranches, self.ends().len().saturating_sub(1));
        conversation
    }

    /// The branch that ends at the message with index `end`.
    pub(crate) fn conversation_to(&self, end: usize, tools: Tools) -> Conversation {
        let mut writer = MarkdownWriter::default();
        let messages = writer.messages(self.shown_turns(end, tools), tools);
        let mut notices = self.notices_to(end, tools);
        notices.merge(&writer.notices);
        Conversation { messages, notices, ..self.without_messages() }
    }

    /// What the branch that ends at `end` leaves out, and what to check in it.
    pub(crate) fn notices_to(&self, end: usize, tools: Tools) -> Notices {
        let mut notices = self.stored_notices_to(end);
        for node in self.path(end).into_iter().map(|index| &self.nodes[index]) {
            if node.speaker == Speaker::System {
                notices.add(NoticeKind::SystemMessages, 1);
            } else if tools == Tools::Counted {
                notices.add(NoticeKind::ToolMessages, node.tool_calls().map(|call| call.message_count()).sum());
            }
        }
        notices
    }

    /// What the conversations of all its branches share.
    pub(crate) fn without_messages(&self) -> Conversation {
        let super::Head { site, title, url, id, project, created_at, updated_at, .. } = self.head.clone();
        let (id, pictures, preamble) = (self.lasting_id.clone().or(id), self.pictures.clone(), self.preamble.clone());
        Conversation { site, title, url, id, project, created_at, updated_at, pictures, preamble, ..Default::default() }
    }
}

/// Writes the parts of one branch, in order. An edit shows its whole artifact, so it remembers those.
#[derive(Default)]
pub(crate) struct MarkdownWriter<'a> {
    notices: Notices,
    content: String,
    /// Where the last block of the content starts.
    last_block: usize,
    /// The text of the last part, if that is reasoning.
    last_thinking: Option<&'a str>,
    /// Each artifact's text by its id, and whether it has changed since it was shown.
    artifacts: HashMap<&'a str, (String, bool)>,
    /// For each edit that is still to be written, last first: whether another edit of its artifact follows.
    superseded: Vec<bool>,
    /// How much text edits have shown so far. It is bounded, since each edit can repeat its whole artifact.
    repeated_bytes: usize,
    draws_calls: bool,
}

impl<'a> MarkdownWriter<'a> {
    /// A writer for documents, which shortens each tool call to what matters.
    pub fn drawing_calls() -> Self {
        Self { draws_calls: true, ..Self::default() }
    }

    pub fn messages(&mut self, turns: impl Iterator<Item = Turn<'a>>, tools: Tools) -> Vec<Message> {
        turns.map(|turn| self.message(&turn, tools)).filter(|message| !message.content.is_empty()).collect()
    }

    pub fn notices(&self) -> &Notices {
        &self.notices
    }

    pub fn message(&mut self, turn: &Turn<'a>, tools: Tools) -> Message {
        let content = self.write(turn.parts().filter(|part| tools == Tools::Shown || !part.is_tool()));
        Message { role: turn.role, content, created_at: turn.created_at, model: turn.model.map(str::to_owned) }
    }

    /// Some parts as one text. An artifact that they edit several times is shown once, at the last edit.
    pub fn write(&mut self, parts: impl DoubleEndedIterator<Item = &'a Part> + Clone) -> String {
        let mut edited_later = HashSet::new();
        for part in parts.clone().rev() {
            match part {
                Part::Edit(edit) => self.superseded.push(!edited_later.insert(&edit.id)),
                Part::Artifact(artifact) => _ = edited_later.remove(&artifact.id),
                _ => {}
            }
        }
        self.last_thinking = None;
        parts.for_each(|part| self.part(part));
        std::mem::take(&mut self.content)
    }

    /// Follows the artifacts of parts that are not written.
    pub fn skip(&mut self, parts: impl Iterator<Item = &'a Part>) {
        for part in parts {
            match part {
                Part::Artifact(artifact) => _ = self.artifacts.insert(&artifact.id, (artifact.text.clone(), false)),
                Part::Edit(edit) => _ = edit.apply(&mut self.artifacts.entry(&edit.id).or_default().0),
                _ => {}
            }
        }
    }

    fn part(&mut self, part: &'a Part) {
        match part {
            Part::Text(text) if text.is_empty() => self.last_thinking = None,
            Part::Text(text) => self.block(text),
            Part::Thinking(text) => self.thinking(text),
            Part::Code { language, text } => self.code(language, text),
            Part::Picture { alt, url } => self.block(&markdown::image(alt, url)),
            Part::Attachment { name, text } => {
                self.block(&markdown::attachment(name));
                self.block(text);
            }
            Part::Artifact(artifact) => {
                let Artifact { id, title, language, text } = &**artifact;
                self.document(title, language, text);
                self.artifacts.insert(id, (text.clone(), false));
            }
            Part::Edit(edit) => self.edit(edit),
            Part::Tool(call) if self.draws_calls => {
                tools::drawn(call, &mut self.notices).iter().for_each(|block| self.block(block))
            }
            Part::Tool(call) => tools::blocks(call).iter().for_each(|block| self.block(block)),
        }
    }

    fn edit(&mut self, edit: &'a Edit) {
        let is_superseded = self.superseded.pop().unwrap_or(false);
        let (mut text, mut is_unshown) = self.artifacts.remove(&*edit.id).unwrap_or_default();
        let is_applied = self.repeated_bytes <= limits::CONVERSATION_BYTES && edit.apply(&mut text);
        is_unshown |= is_applied;
        if is_unshown && !(is_applied && is_superseded) {
            self.repeated_bytes += text.len();
            self.document(&edit.title, &edit.language, &text);
            is_unshown = false;
        }
        if !is_applied {
            self.notices.add(NoticeKind::UnappliedEdits, 1);
            self.document(&edit.title, "", &edit.old);
            self.code("", &edit.new);
        }
        self.artifacts.insert(&edit.id, (text, is_unshown));
    }

    /// The title in bold, then a fence, or for `markdown` the text itself.
    fn document(&mut self, title: &str, language: &str, text: &str) {
        if !title.is_empty() {
            self.block(&markdown::bold(title));
        }
        if language == "markdown" { self.block(markdown::trim(text)) } else { self.code(language, text) }
    }

    fn code(&mut self, language: &str, code: &str) {
        if !markdown::is_blank(code) {
            self.block(&markdown::fence(language, code.trim_matches('\n')));
        }
    }

    /// Pieces of reasoning in a row form one quote.
    fn thinking(&mut self, text: &'a str) {
        if let Some(previous) = self.last_thinking {
            if let Some(closer) = markdown::open_fence(previous) {
                markdown::push_quoted(&mut self.content, closer);
            }
            markdown::push_quoted(&mut self.content, "");
            markdown::push_quoted(&mut self.content, text);
        } else {
            self.block(&markdown::thinking(text));
        }
        self.last_thinking = Some(text);
    }

    /// Blocks join with a blank line. A fence that the last one left open is closed first.
    fn block(&mut self, block: &str) {
        if block.is_empty() {
            return;
        }
        let content = &mut self.content;
        let follows_thinking = self.last_thinking.take().is_some();
        content.reserve(block.len() + 2);
        if !content.is_empty() {
            let closer = if follows_thinking { None } else { markdown::open_fence(&content[self.last_block..]) };
            if let Some(closer) = closer.map(str::to_owned) {
                content.extend(["\n", &closer]);
            }
            content.push_str("\n\n");
        }
        self.last_block = content.len();
        content.push_str(block);
    }
}
