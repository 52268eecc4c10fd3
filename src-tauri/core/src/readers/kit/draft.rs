//! Builds a conversation's tree, message by message.

use std::collections::HashMap;

use super::reasoning_tags;
use crate::input::{ChatFile, Locator};
use crate::model::{Artifact, Head, Node, Part, Speaker, Tree, Usage};
use crate::{NoticeKind, Notices, Role, Timestamp, markdown};

/// The time and the model of a message.
#[derive(Clone, Default)]
pub(crate) struct Stamp {
    pub created_at: Option<Timestamp>,
    pub model: Option<String>,
}

impl Stamp {
    pub fn new(created_at: Option<Timestamp>, model: Option<&str>) -> Self {
        Self { created_at, model: model.filter(|model| !model.is_empty()).map(str::to_owned) }
    }
}

struct NextMessage {
    role: Role,
    stamp: Stamp,
    stands_apart: bool,
}

/// A conversation in the making. Call [`Self::turn`], then add that speaker's parts. A turn that gets no part
/// leaves no trace, so a reply runs on across whatever is left out.
#[derive(Default)]
pub(crate) struct Draft {
    pub head: Head,
    /// Those of the branch that is being written.
    pub notices: Notices,
    /// Text before a transcript's first label.
    pub preamble: Option<String>,
    /// The tools that an API request offers, as a JSON list.
    pub tools: Option<String>,
    /// Set where no output needs tool calls, so that they need not be decoded.
    pub(super) only_counts_tools: bool,
    pub(super) nodes: Vec<Node>,
    /// The message that the next one follows.
    pub(super) last: Option<usize>,
    /// Whether `last` takes further parts.
    is_open: bool,
    next_turn: Option<NextMessage>,
    /// The source's id for what is being written, and how many messages that has given.
    source_id: (String, usize),
    /// The message and the part of each tool call that has no result yet, by the call's id.
    pub(super) awaiting_result: HashMap<String, std::collections::VecDeque<(usize, usize)>>,
    /// The same for each result that a log has before its call.
    pub(super) awaiting_call: HashMap<String, (usize, usize)>,
    /// Shows that a record which only repeated a call was understood.
    pub(super) repeated_calls: usize,
    pictures: Vec<(String, Locator)>,
}

impl Draft {
    /// For a format without tool calls. Others start with [`Context::draft`](super::Context::draft).
    pub fn new(head: Head) -> Self {
        Self { head, ..Self::default() }
    }

    /// Gives the source's id for the turns that follow, or `""` for none. If there are several, the second is `ID#2`.
    pub fn identify(&mut self, id: &str) {
        id.clone_into(&mut self.source_id.0);
        self.source_id.1 = 0;
    }

    /// Starts a prompt, or starts or continues a reply.
    pub fn turn(&mut self, role: Role, stamp: Stamp) {
        (self.next_turn, self.is_open) = (Some(NextMessage { role, stamp, stands_apart: false }), false);
    }

    /// Starts a message that the input shows apart, even after one of the same role.
    pub fn separate_turn(&mut self, role: Role, stamp: Stamp) {
        (self.next_turn, self.is_open) = (Some(NextMessage { role, stamp, stands_apart: true }), false);
    }

    /// The system prompt of API messages or of an app, as a message of its own. Memory and custom instructions are
    /// none: count those as [`NoticeKind::HiddenContext`].
    pub fn system_prompt(&mut self, text: &str) {
        let text = markdown::unix_lines(text);
        if !markdown::is_blank(&text) {
            self.push(Node::new(Speaker::System, self.last)).parts.push(Part::Text(markdown::trim(&text).to_owned()));
            self.is_open = false;
        }
    }

    /// Counts one thing that is left out, or that a user should check.
    pub fn note(&mut self, kind: NoticeKind) {
        self.notices.add(kind, 1);
    }

    /// Counts a block of a type that the reader does not know.
    pub fn unknown(&mut self, type_name: &str) {
        self.notices.add_named(NoticeKind::UnknownContent, type_name);
    }

    /// The author's Markdown. Reasoning tags that open an assistant's text become thinking.
    pub fn text(&mut self, text: &str) {
        let text = markdown::unix_lines(text);
        let mut rest = &*text;
        while self.role() == Role::Assistant
            && let Some((reasoning, after)) = reasoning_tags::leading(rest)
        {
            self.thinking(&reasoning);
            rest = after;
        }
        self.trimmed(rest, Part::Text);
    }

    /// Markdown in which nothing is interpreted.
    pub fn verbatim(&mut self, text: &str) {
        self.trimmed(&markdown::unix_lines(text), Part::Text);
    }

    /// A passage that the message refers to.
    pub fn quote(&mut self, text: &str) {
        self.trimmed(&markdown::unix_lines(text), |text| Part::Text(markdown::quote(&text)));
    }

    /// Reasoning. Pieces in a row are shown as one.
    pub fn thinking(&mut self, text: &str) {
        self.trimmed(&markdown::unix_lines(reasoning_tags::bare(text)), Part::Thinking);
    }

    /// Code that stands apart from the text, unless it is blank. The language may be empty.
    pub fn code(&mut self, language: &str, code: &str) {
        let code = markdown::unix_lines(code);
        if !markdown::is_blank(&code) {
            self.part(Part::Code { language: language.to_owned(), text: code.trim_matches('\n').to_owned() });
        }
    }

    /// Something that the assistant made and never edits. The language of a document is `markdown`.
    pub fn document(&mut self, title: &str, language: &str, body: &str) {
        let (title, text) = (markdown::one_line(title), markdown::unix_lines(body).into_owned());
        if !title.is_empty() || !markdown::is_blank(&text) {
            self.part(Part::Artifact(Artifact { id: String::new(), title, language: language.into(), text }.into()));
        }
    }

    /// An image with an address or a `data:` URL.
    pub fn image(&mut self, alt: &str, url: &str) {
        if !url.is_empty() {
            self.part(Part::Picture { alt: alt.to_owned(), url: url.to_owned() });
        }
    }

    /// Says where the export may hold the file of the images whose `url` is `pointer`.
    pub fn locate(&mut self, pointer: &str, locator: Locator) {
        self.pictures.push((pointer.to_owned(), locator));
    }

    /// An upload, with its text if the export has it. Call it before the message's own text.
    pub fn attachment(&mut self, name: &str, text: &str) {
        let text = markdown::trim(&markdown::unix_lines(text)).to_owned();
        self.part(Part::Attachment { name: markdown::one_line(name), text });
    }

    /// Adds a response's tokens to the assistant's last message. Call it once for a response, after its parts.
    pub fn usage(&mut self, usage: Usage) {
        if usage == Usage::default() {
            return;
        }
        let follows_reply = self.last.is_some_and(|last| self.nodes[last].speaker == Speaker::Assistant);
        let starts_reply = self.next_turn.as_ref().is_some_and(|turn| turn.role == Role::Assistant);
        let index = match self.last {
            Some(last) if follows_reply && !starts_reply => last,
            _ => self.reply_node(),
        };
        self.nodes[index].usage = Some(self.nodes[index].usage.unwrap_or_default() + usage);
    }

    /// Gives a weight to the messages from the one with index `first` on.
    pub fn weigh(&mut self, first: usize, weight: Option<u8>) {
        self.nodes.iter_mut().skip(first).for_each(|node| node.weight = weight);
    }

    /// The messages so far, in the order in which they were written.
    pub fn messages(&self) -> &[Node] {
        &self.nodes
    }

    /// Goes on after the message `last`. Calls that wait for their results go on waiting.
    pub fn resume_after(&mut self, last: Option<usize>) {
        (self.last, self.next_turn, self.is_open) = (last, None, false);
    }

    /// Takes the messages out, so that [`Self::put_back`] can give them another order.
    pub fn take_messages(&mut self) -> Vec<Node> {
        self.fork(None, Notices::default());
        std::mem::take(&mut self.nodes)
    }

    /// Adds a finished message after the last one.
    pub fn put_back(&mut self, message: Node) {
        let parent = self.last.replace(self.nodes.len());
        self.nodes.push(Node { parent, ..message });
    }

    fn role(&self) -> Role {
        let last = self.last.and_then(|last| self.nodes[last].speaker.role());
        self.next_turn.as_ref().map(|turn| turn.role).or(last).unwrap_or(Role::Assistant)
    }

    fn trimmed(&mut self, text: &str, part: impl FnOnce(String) -> Part) {
        let text = markdown::trim(text);
        if !text.is_empty() {
            self.part(part(text.to_owned()));
        }
    }

    /// Adds a part as it is.
    pub fn part(&mut self, part: Part) {
        let index = self.open_node();
        // Most messages have one part, and a first push would make room for four.
        let parts = &mut self.nodes[index].parts;
        parts.reserve_exact(usize::from(parts.is_empty()));
        parts.push(part);
    }

    /// The message that takes the turn's parts. It is made for the first of them.
    fn open_node(&mut self) -> usize {
        if !self.is_open {
            let role = self.role();
            let (stamp, stands_apart) = self.next_turn.take().map(|turn| (turn.stamp, turn.stands_apart)).unzip();
            let Stamp { created_at, model } = stamp.unwrap_or_default();
            let is_reply = role == Role::Assistant;
            let follows_reply = self.last.is_some_and(|last| self.nodes[last].speaker != Speaker::User);
            let stands_apart = is_reply && follows_reply && stands_apart == Some(true);
            let model = if is_reply { model } else { None };
            self.push(Node { created_at, model, stands_apart, ..Node::new(role.into(), self.last) });
            self.is_open = true;
        }
        self.nodes.len() - 1
    }

    /// A message of the assistant's, for what is never a part of a prompt. A prompt that was started stays so.
    fn reply_node(&mut self) -> usize {
        if self.role() == Role::Assistant {
            return self.open_node();
        }
        let prompt = if self.is_open { None } else { self.next_turn.take() };
        self.push(Node::new(Speaker::Assistant, self.last));
        self.is_open = prompt.is_none();
        self.next_turn = prompt;
        self.nodes.len() - 1
    }

    /// The message that takes a tool call. A prompt that has begun is not cut in two by one.
    pub(super) fn node_for_tool(&mut self) -> usize {
        if self.is_open { self.nodes.len() - 1 } else { self.reply_node() }
    }

    pub(super) fn push(&mut self, mut node: Node) -> &mut Node {
        let (id, given) = &mut self.source_id;
        *given += 1;
        node.id = (!id.is_empty()).then(|| if *given == 1 { id.clone() } else { format!("{id}#{given}") });
        let index = self.nodes.len();
        self.last = Some(index);
        self.nodes.push(node);
        &mut self.nodes[index]
    }

    /// Goes on after the message `last`, where a branch starts.
    pub(super) fn fork(&mut self, last: Option<usize>, notices: Notices) {
        (self.last, self.notices) = (last, notices);
        (self.next_turn, self.is_open) = (None, false);
        // A result on one branch must not show on the others.
        self.awaiting_result.clear();
        self.awaiting_call.clear();
    }

    pub(super) fn finish(mut self, file: &ChatFile) -> Tree {
        self.pictures.sort_by(|a, b| a.0.cmp(&b.0));
        self.pictures.dedup_by(|a, b| a.0 == b.0);
        self.head.id.take_if(|id| id.is_empty());
        self.head.title = self.head.title.trim().to_owned();
        Tree {
            head: self.head,
            nodes: self.nodes,
            current: self.last.unwrap_or(0),
            pictures: self.pictures.into_iter().map(|(pointer, locator)| file.picture(&pointer, locator)).collect(),
            preamble: self.preamble,
            tools: self.tools,
            notices: self.notices,
            ..Tree::default()
        }
    }
}
