//! Chats as the styled paragraphs and tables of a document with pages. Word, OpenDocument and PDF only spell them out.

mod columns;
mod flow;
mod paper;

use std::rc::Rc;

pub(super) use columns::cell_padding;
pub(super) use paper::{MARGIN, Paper};

use super::{WriteOptions, heading};
use crate::document::highlight::Token;
use crate::document::maths::Element;
use crate::document::picture::Orientation;
use crate::document::{Alignment, Image, Item, Marks, Script, plain_text};
use crate::{Conversation, Notices, PictureFile};

/// How far each list or quote indents what it holds. All lengths are in points.
pub(super) const INDENT: f32 = 22.0;

pub(super) struct Document {
    pub title: String,
    pub paper: Paper,
    pub chapters: Vec<Chapter>,
    /// The footnotes, in the order of their first marks.
    pub notes: Vec<Vec<Paragraph>>,
}

/// One chat. It starts on a new page.
pub(super) struct Chapter {
    /// It heads every page but the first.
    pub title: String,
    pub parts: Vec<Part>,
}

pub(super) enum Part {
    Paragraph(Paragraph),
    Table(Table),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// From 1 for the title and 2 for a speaker, to 6.
    Heading(usize),
    /// The address under the title, or a message's time.
    Details,
    Caption,
    Body,
    /// Body text in a list, which is set closer.
    Item,
    Prompt,
    /// The line above code or reasoning that names it.
    Label,
    Code,
    Formula,
    Cell {
        is_head: bool,
        is_small: bool,
    },
    Note,
    Rule,
    /// A low, empty line that keeps two boxes apart.
    Gap,
}

pub(super) struct Paragraph {
    pub style: Style,
    pub place: Place,
    pub alignment: Alignment,
    pub runs: Vec<Run>,
}

/// Where a part stands.
#[derive(Clone, Default)]
pub(super) struct Place {
    /// The list items around it, outermost first. Each `list` differs from all others in the document.
    pub items: Vec<Item>,
    /// Whether it carries the innermost item's bullet or number.
    pub starts_item: bool,
    /// The indentation of the bar of each quote around it.
    pub bars: Vec<f32>,
    pub indent: f32,
    pub is_right_to_left: bool,
}

pub(super) struct Table {
    pub place: Place,
    pub widths: Vec<f32>,
    /// Whether it has so many columns that its type is small.
    pub is_small: bool,
    /// The first row is the head.
    pub rows: Vec<Vec<Paragraph>>,
}

pub(super) enum Run {
    /// It may hold line breaks and tabs.
    Text(String, Look),
    Formula(Rc<Element>),
    Picture(Picture),
    /// The index of a footnote. Only its first mark carries it.
    NoteMark {
        index: usize,
        is_first: bool,
    },
}

#[derive(Clone, Default)]
pub(super) struct Look {
    /// Its link is a valid URI.
    pub marks: Marks,
    pub is_code: bool,
    pub token: Option<Token>,
}

pub(super) struct Picture {
    pub file: PictureFile,
    pub orientation: Orientation,
    pub alt: String,
    /// When it stands upright.
    pub width: f32,
    pub height: f32,
}

impl Document {
    pub fn of(chats: &[Conversation], options: &WriteOptions, notices: &mut Notices) -> Self {
        let title = heading::document_title(chats);
        let mut document = Self { title, paper: Paper::of_locale(), chapters: Vec::new(), notes: Vec::new() };
        let mut lists = 0;
        for (index, chat) in chats.iter().enumerate() {
            let title = heading::title(chats, index);
            let parts = flow::Flow::new(chat, &mut document, &mut lists, notices).chat(&title, options);
            document.chapters.push(Chapter { title, parts });
        }
        document
    }
}

impl Part {
    pub fn paragraph(&self) -> Option<&Paragraph> {
        if let Self::Paragraph(paragraph) = self { Some(paragraph) } else { None }
    }
}

impl Look {
    /// That of a footnote's mark.
    pub fn raised() -> Self {
        Self { marks: Marks { script: Some(Script::Super), ..Marks::default() }, ..Self::default() }
    }
}

impl Picture {
    /// What stands in its place in a format that cannot hold it.
    pub fn description(&self) -> String {
        plain_text(&Image { url: String::new(), alt: self.alt.clone(), caption: None }.description())
    }
}

impl Style {
    /// The name of its style, where word processors have none of their own for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Heading(_) => "Heading",
            Self::Details => "Details",
            Self::Body => "Body",
            Self::Item => "Item",
            Self::Prompt => "Prompt",
            Self::Label => "Label",
            Self::Code => "Code",
            Self::Formula => "Formula",
            Self::Caption => "Caption",
            Self::Cell { is_head: false, is_small: false } => "Cell",
            Self::Cell { is_head: true, is_small: false } => "HeadCell",
            Self::Cell { is_head: false, is_small: true } => "SmallCell",
            Self::Cell { is_head: true, is_small: true } => "SmallHeadCell",
            Self::Note => "Note",
            Self::Rule => "Rule",
            Self::Gap => "Gap",
        }
    }
}

/// The bullet of a list that stands in `depth` others.
pub(super) fn bullet(depth: usize) -> &'static str {
    if depth.is_multiple_of(2) { "•" } else { "–" }
}
