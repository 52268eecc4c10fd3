//! The document tree. It is stored as its leaves, the blocks, each with the path of containers that leads to it, so
//! that a message can be cut between any two and a list still knows its numbers.

use std::rc::Rc;

pub(crate) use pulldown_cmark::Alignment;

pub(crate) struct Block {
    pub content: Content,
    /// Outermost first.
    pub containers: Vec<Container>,
    /// How many of the containers hold an earlier block too. The others start here.
    pub continued: usize,
    /// The index of the message's segment that it shows.
    pub segment: usize,
    pub is_right_to_left: bool,
}

impl Block {
    /// Those of its cells too.
    pub fn spans(&self) -> impl Iterator<Item = &Span> + Clone {
        let (spans, rows): (&[Span], &[Vec<Vec<Span>>]) = match &self.content {
            Content::Paragraph(spans) | Content::Typed(spans) | Content::Heading { spans, .. } => (spans, &[]),
            Content::Table(table) => (&[], &table.rows),
            _ => (&[], &[]),
        };
        spans.iter().chain(rows.iter().flatten().flatten())
    }
}

pub(crate) enum Content {
    Paragraph(Vec<Span>),
    /// A prompt's words, in which every space counts.
    Typed(Vec<Span>),
    /// The highest heading of a message has rank 0, and the lowest at most [`LOWEST_RANK`].
    Heading {
        rank: usize,
        spans: Vec<Span>,
    },
    Code {
        language: String,
        text: String,
    },
    /// TeX on a line of its own.
    Formula(String),
    Table(Table),
    Image(Image),
    Rule,
}

/// A title and a speaker stand above a message's headings, and documents have six levels.
pub(crate) const LOWEST_RANK: usize = 3;

#[derive(Clone)]
pub(crate) struct Container {
    /// Tells it from the message's other containers.
    pub id: usize,
    pub kind: ContainerKind,
}

#[derive(Clone)]
pub(crate) enum ContainerKind {
    Quote,
    Thinking,
    /// A footnote, with its label.
    Note(Rc<str>),
    Item(Item),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Item {
    /// Tells its list from the message's other lists.
    pub list: usize,
    pub marker: Marker,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Marker {
    Bullet,
    Number(u64),
    Task { is_done: bool },
}

pub(crate) fn task_box(is_done: bool) -> &'static str {
    if is_done { "☑" } else { "☐" }
}

impl Container {
    pub fn item(&self) -> Option<Item> {
        if let ContainerKind::Item(item) = self.kind { Some(item) } else { None }
    }
}

pub(crate) struct Table {
    /// One for each column.
    pub alignments: Vec<Alignment>,
    /// The first row is the head.
    pub rows: Vec<Vec<Vec<Span>>>,
}

pub(crate) struct Image {
    pub url: String,
    pub alt: String,
    pub caption: Option<String>,
}

impl Image {
    /// What stands in its place where it cannot be shown.
    pub fn description(&self) -> Vec<Span> {
        let name = if self.alt.is_empty() { "[image]".to_owned() } else { format!("[image: {}]", self.alt) };
        let mut spans = vec![Span::plain(&name)];
        if !self.url.is_empty() && !self.url.starts_with("data:") {
            spans.extend([Span::plain(" "), super::address(&self.url)]);
        }
        spans
    }
}

/// A piece of a paragraph that has one look.
pub(crate) struct Span {
    pub inline: Inline,
    pub marks: Marks,
}

pub(crate) enum Inline {
    /// It may hold line breaks.
    Text(String),
    Code(String),
    Formula(String),
    /// One that cannot have a line of its own, as in a cell.
    Image(Image),
    /// The label of a footnote of the same message.
    NoteMark(Rc<str>),
}

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    pub bold: bool,
    pub italic: bool,
    pub struck: bool,
    pub script: Option<Script>,
    /// An address that has a [`link_target`](super::link_target).
    pub link: Option<Rc<str>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Script {
    Sub,
    Super,
}

impl Span {
    pub fn plain(text: &str) -> Self {
        Self { inline: Inline::Text(super::printable(text).into_owned()), marks: Marks::default() }
    }

    /// What is struck out must not read as meant, nor 10² as 102.
    fn plain_text(&self) -> String {
        let words = match &self.inline {
            Inline::Text(text) | Inline::Code(text) => text.clone(),
            Inline::Formula(tex) => format!("${}$", crate::markdown::one_line(tex)),
            Inline::Image(image) => plain_text(&image.description()),
            Inline::NoteMark(label) => format!("[{label}]"),
        };
        let grouped = |words: &str| if words.chars().count() > 1 { format!("({words})") } else { words.to_owned() };
        let words = match self.marks.script {
            Some(Script::Sub) => format!("_{}", grouped(&words)),
            Some(Script::Super) => format!("^{}", grouped(&words)),
            None => words,
        };
        if self.marks.struck { format!("~~{words}~~") } else { words }
    }
}

/// Spans without their look. A link's address follows its words.
pub(crate) fn plain_text(spans: &[Span]) -> String {
    let mut text = String::new();
    for same_link in spans.chunk_by(|a, b| a.marks.link == b.marks.link) {
        let words: String = same_link.iter().map(Span::plain_text).collect();
        text += &words;
        if let Some(url) = same_link[0].marks.link.as_deref().filter(|url| *url != words) {
            text += &format!(" ({url})");
        }
    }
    text
}
