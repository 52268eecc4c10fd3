//! One branch of a tree as the released [`Conversation`]: parts become Markdown, and a reply's messages become one.

use std::collections::{HashMap, HashSet};

use super::{Artifact, Edit, Node, Part, Tree, tools};
use crate::{Conversation, Message, NoticeKind, Notices, Role, limits, markdown};

/// Whether a view has tool calls in its messages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tools {
    /// They are left out, and counted.
    #[default]
    Counted,
    /// They stand where they happened.
    Shown,
}

impl Tools {
    pub(super) fn shows(self, part: &Part) -> bool {
        self == Self::Shown || !part.is_tool()
    }
}

impl Tree {
    /// The branch that ends at the message with index `end`.
    pub fn view(&self, end: usize, tools: Tools) -> Conversation {
        let path: Vec<_> = self.path(end).into_iter().map(|index| &self.nodes[index]).collect();
        let (messages, mut notices) = write(&path, tools);
        notices.merge(&self.notices);
        path.last().into_iter().for_each(|end| notices.merge(&end.notices));
        Conversation { messages, notices, ..self.without_messages() }
    }

    /// The branch that was on screen. The others are counted.
    pub fn on_screen(&self, tools: Tools) -> Conversation {
        let mut conversation = self.view(self.current, tools);
        conversation.notices.add(NoticeKind::OtherBranches, self.ends().len().saturating_sub(1));
        conversation
    }

    /// What all views of this tree share.
    pub fn without_messages(&self) -> Conversation {
        let super::Head { site, title, url, id, project, created_at, updated_at, .. } = self.head.clone();
        let (pictures, preamble) = (self.pictures.clone(), self.preamble.clone());
        Conversation { site, title, url, id, project, created_at, updated_at, pictures, preamble, ..Default::default() }
    }
}

/// The messages of some nodes that follow one another, and what they leave out.
pub(super) fn write(path: &[&Node], tools: Tools) -> (Vec<Message>, Notices) {
    View { superseded: superseded_edits(path), ..View::default() }.write(path, tools)
}

/// The text of each node as a message of its own.
pub(super) fn each_apart<'a>(nodes: impl Iterator<Item = &'a Node>) -> Vec<String> {
    let mut view = View::default();
    let text = |node: &'a Node| {
        (view.superseded, view.last_thinking) = (superseded_edits(&[node]), None);
        view.messages = vec![Message::new(Role::Assistant, "")];
        node.parts.iter().for_each(|part| view.part(part));
        view.messages.remove(0).content
    };
    nodes.map(text).collect()
}

/// The text of the reply that ends at the message `end`. Of earlier messages, only artifacts are followed.
pub(super) fn last_reply(tree: &Tree, end: usize) -> String {
    let path: Vec<_> = tree.path(end).into_iter().map(|index| &tree.nodes[index]).collect();
    let is_start = |at: &usize| path[*at].stands_apart || path[at - 1].speaker.role() != Some(Role::Assistant);
    let (earlier, reply) = path.split_at((1..path.len()).rfind(is_start).unwrap_or(0));
    let mut view = View { superseded: superseded_edits(reply), ..View::default() };
    for part in earlier.iter().flat_map(|node| &node.parts) {
        match part {
            Part::Artifact(artifact) => drop(view.artifacts.insert(&artifact.id, (artifact.text.clone(), false))),
            Part::Edit(edit) => drop(view.artifacts.get_mut(&*edit.id).map(|(text, _)| edit.apply(text))),
            _ => {}
        }
    }
    view.write(reply, Tools::Counted).0.pop().map(|message| message.content).unwrap_or_default()
}

/// For each edit in order, whether the same reply edits its artifact again. The whole is shown only after the last.
fn superseded_edits(path: &[&Node]) -> Vec<bool> {
    let mut superseded = Vec::new();
    let mut edited_later = HashSet::new();
    for node in path.iter().rev() {
        for part in node.parts.iter().rev() {
            match part {
                Part::Edit(edit) => superseded.push(!edited_later.insert(&edit.id)),
                Part::Artifact(artifact) => drop(edited_later.remove(&artifact.id)),
                _ => {}
            }
        }
        if node.stands_apart || (node.speaker.role() == Some(Role::User) && node.has_words()) {
            edited_later.clear();
        }
    }
    // Last first, so that the view can pop them.
    superseded
}

#[derive(Default)]
struct View<'a> {
    messages: Vec<Message>,
    notices: Notices,
    /// Where the last block of the last message starts.
    last_block: usize,
    /// The text of the last part, if that is reasoning.
    last_thinking: Option<&'a str>,
    /// Each artifact's text by its id, and whether it has changed since it was shown.
    artifacts: HashMap<&'a str, (String, bool)>,
    superseded: Vec<bool>,
    /// Each edit can repeat the whole, so a small input could otherwise give a huge output.
    repeated_bytes: usize,
}

impl<'a> View<'a> {
    fn write(mut self, path: &[&'a Node], tools: Tools) -> (Vec<Message>, Notices) {
        for node in path {
            let Some(role) = node.speaker.role() else {
                self.notices.add(NoticeKind::SystemMessages, 1);
                continue;
            };
            if node.parts.iter().any(|part| tools.shows(part)) {
                self.start(role, node);
            }
            for part in &node.parts {
                match part {
                    Part::Tool(call) if tools == Tools::Counted => {
                        self.notices.add(NoticeKind::ToolMessages, call.message_count());
                    }
                    part => self.part(part),
                }
            }
        }
        self.messages.retain(|message| !message.content.is_empty());
        (self.messages, self.notices)
    }

    fn start(&mut self, role: Role, node: &Node) {
        match self.messages.last_mut() {
            Some(reply) if role == Role::Assistant && reply.role == role && !node.stands_apart => {
                reply.created_at = reply.created_at.or(node.created_at);
                if node.model.is_some() {
                    reply.model.clone_from(&node.model);
                }
            }
            _ => {
                let (created_at, model) = (node.created_at, node.model.clone());
                self.messages.push(Message { role, content: String::new(), created_at, model });
                self.last_thinking = None;
            }
        }
    }

    fn part(&mut self, part: &'a Part) {
        match part {
            Part::Text(text) => self.block(text),
            Part::Thinking(text) => self.thinking(text),
            Part::Code { language, text } => self.code(language, text),
            Part::Picture { alt, url } => self.block(&markdown::image(alt, url)),
            Part::Attachment { name, text } => {
                self.block(&if name.is_empty() { "*[attachment]*".into() } else { format!("*[attachment: {name}]*") });
                self.block(text);
            }
            Part::Artifact(artifact) => {
                let Artifact { id, title, language, text } = &**artifact;
                self.document(title, language, text);
                self.artifacts.insert(id, (text.clone(), false));
            }
            Part::Edit(edit) => self.edit(edit),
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
        match (self.last_thinking, self.messages.last_mut()) {
            (Some(previous), Some(message)) => {
                if let Some(closer) = markdown::open_fence(previous) {
                    markdown::push_quoted(&mut message.content, closer);
                }
                markdown::push_quoted(&mut message.content, "");
                markdown::push_quoted(&mut message.content, text);
            }
            _ => self.block(&markdown::thinking(text)),
        }
        self.last_thinking = Some(text);
    }

    /// Blocks join with a blank line. A fence that the last one left open is closed first.
    fn block(&mut self, block: &str) {
        let Some(Message { content, .. }) = self.messages.last_mut().filter(|_| !block.is_empty()) else { return };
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
