//! Joins the parts of messages by the rules of the output format.

use super::reasoning_tags;
use crate::input::{Locator, Source};
use crate::{Conversation, Message, NoticeKind, Notices, Picture, Role, Timestamp, markdown, sites};

/// What is known of a conversation besides its messages.
#[derive(Clone, Default)]
pub(crate) struct Head {
    pub site: String,
    pub title: String,
    pub url: String,
    pub id: Option<String>,
    /// If absent, the time of the first message stands in.
    pub created_at: Option<Timestamp>,
    /// Tells which of two copies is the newer. If absent, the time of the last message stands in.
    pub updated_at: Option<Timestamp>,
}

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

struct Turn {
    role: Role,
    stamp: Stamp,
    joins_reply: bool,
}

/// A conversation in the making. Call [`Self::turn`], then add that speaker's parts. A turn that gets no part
/// leaves no trace, so a reply runs on across tool calls.
#[derive(Default)]
pub(crate) struct Draft {
    pub head: Head,
    pub notices: Notices,
    /// Text before a transcript's first label.
    pub preamble: Option<String>,
    /// Set for a file that this program may have written, whose times say nothing of which copy is newer.
    pub undated: bool,
    messages: Vec<Message>,
    pictures: Vec<(String, Locator)>,
    next_turn: Option<Turn>,
    /// Where the last part of the last message starts.
    last_part: usize,
    /// The text of the last part, if that is reasoning.
    last_thinking: Option<String>,
}

impl Draft {
    pub fn new(head: Head) -> Self {
        Self { head, ..Self::default() }
    }

    /// Starts a prompt, or starts or continues a reply.
    pub fn turn(&mut self, role: Role, stamp: Stamp) {
        self.next_turn = Some(Turn { role, stamp, joins_reply: role == Role::Assistant });
    }

    /// Starts a message that the input shows apart, even after one of the same role.
    pub fn separate_turn(&mut self, role: Role, stamp: Stamp) {
        self.next_turn = Some(Turn { role, stamp, joins_reply: false });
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
        while let Some((reasoning, after)) = reasoning_tags::leading(rest).filter(|_| self.role() == Role::Assistant) {
            self.thinking(&reasoning);
            rest = after;
        }
        self.part(markdown::trim(rest));
    }

    /// Markdown in which nothing is interpreted.
    pub fn verbatim(&mut self, text: &str) {
        self.part(markdown::trim(&markdown::unix_lines(text)));
    }

    /// A passage that the message refers to.
    pub fn quote(&mut self, text: &str) {
        if !markdown::is_blank(text) {
            self.part(&markdown::quote(markdown::trim(&markdown::unix_lines(text))));
        }
    }

    /// Reasoning. Records in a row form one block.
    pub fn thinking(&mut self, text: &str) {
        let text = markdown::unix_lines(text);
        let text = markdown::trim(&text);
        if text.is_empty() {
            return;
        }
        self.start_turn();
        match (self.last_thinking.take(), self.messages.last_mut()) {
            (Some(previous), Some(message)) => {
                if let Some(closer) = markdown::open_fence(&previous) {
                    markdown::push_quoted(&mut message.content, closer);
                }
                markdown::push_quoted(&mut message.content, "");
                markdown::push_quoted(&mut message.content, text);
            }
            _ => self.part(&markdown::thinking(text)),
        }
        self.last_thinking = Some(text.to_owned());
    }

    /// A fence, unless the code is blank. The language may be empty.
    pub fn code(&mut self, language: &str, code: &str) {
        let code = markdown::unix_lines(code);
        if !markdown::is_blank(&code) {
            self.part(&markdown::fence(language, code.trim_matches('\n')));
        }
    }

    /// Something that the assistant made: its title in bold, then a fence, or for `markdown` the text itself.
    pub fn document(&mut self, title: &str, language: &str, body: &str) {
        let title = markdown::one_line(title);
        if !title.is_empty() {
            self.part(&format!("**{}**", escape_title(&title)));
        }
        if language == "markdown" { self.verbatim(body) } else { self.code(language, body) }
    }

    /// An image with an address or a `data:` URL.
    pub fn image(&mut self, alt: &str, url: &str) {
        if !url.is_empty() {
            self.part(&markdown::image(alt, url));
        }
    }

    /// Says where the export may hold the file of the images whose `url` is `pointer`.
    pub fn locate(&mut self, pointer: &str, locator: Locator) {
        self.pictures.push((pointer.to_owned(), locator));
    }

    /// An upload's line, and its text if the export has it. Call it before the message's own text.
    pub fn attachment(&mut self, name: &str, text: &str) {
        match markdown::one_line(name).as_str() {
            "" => self.part("*[attachment]*"),
            name => self.part(&format!("*[attachment: {name}]*")),
        }
        self.verbatim(text);
    }

    fn role(&self) -> Role {
        let last = self.messages.last().map(|message| message.role);
        self.next_turn.as_ref().map(|turn| turn.role).or(last).unwrap_or(Role::Assistant)
    }

    fn start_turn(&mut self) {
        let Some(Turn { role, stamp, joins_reply }) = self.next_turn.take() else { return };
        match self.messages.last_mut() {
            Some(reply) if joins_reply && reply.role == Role::Assistant => {
                reply.created_at = reply.created_at.or(stamp.created_at);
                reply.model = stamp.model.or(reply.model.take());
            }
            _ => {
                let model = stamp.model.filter(|_| role == Role::Assistant);
                self.messages.push(Message { role, content: String::new(), created_at: stamp.created_at, model });
                self.last_thinking = None;
            }
        }
    }

    fn part(&mut self, part: &str) {
        if part.is_empty() {
            return;
        }
        self.start_turn();
        let after_thinking = self.last_thinking.take().is_some();
        if self.messages.is_empty() {
            self.messages.push(Message::new(Role::Assistant, ""));
        }
        let Some(Message { content, .. }) = self.messages.last_mut() else { return };
        if !content.is_empty() {
            let closer = if after_thinking { None } else { markdown::open_fence(&content[self.last_part..]) };
            if let Some(closer) = closer.map(str::to_owned) {
                content.extend(["\n", &closer]);
            }
            content.push_str("\n\n");
        }
        self.last_part = content.len();
        content.push_str(part);
    }

    pub(super) fn finish(mut self, source: &Source) -> Conversation {
        let Head { site, title, url, id, created_at, updated_at } = self.head;
        let title = title.trim();
        let names_site = !site.is_empty() && title.eq_ignore_ascii_case(sites::label(&site));
        let times = || self.messages.iter().filter_map(|message| message.created_at);
        self.pictures.sort_by(|a, b| a.0.cmp(&b.0));
        self.pictures.dedup_by(|a, b| a.0 == b.0);
        Conversation {
            title: if names_site { String::new() } else { title.to_owned() },
            site,
            url,
            id: id.filter(|id| !id.is_empty()),
            created_at: created_at.or_else(|| times().next().filter(|_| !self.undated)),
            updated_at: updated_at.or_else(|| times().max().filter(|_| !self.undated)),
            branch: None,
            pictures: self.pictures.into_iter().map(|(url, locator)| Picture::new(url, locator, source)).collect(),
            preamble: self.preamble,
            notices: self.notices,
            messages: self.messages,
        }
    }
}

/// `__init__.py` must not turn bold, but an underscore inside a word is safe as it stands.
fn escape_title(title: &str) -> String {
    let in_word =
        |at: usize| title[..at].ends_with(char::is_alphanumeric) && title[at + 1..].starts_with(char::is_alphanumeric);
    let needs_escape = |at, c| "\\*`[<".contains(c) || (c == '_' && !in_word(at));
    title.char_indices().flat_map(|(at, c)| needs_escape(at, c).then_some('\\').into_iter().chain([c])).collect()
}
