//! Collects blocks, and keeps track of the containers around them.

use super::{
    Block, Container, ContainerKind, Content, Image, Inline, LOWEST_RANK, Marks, Span, Table, addresses, printable,
};
use crate::Segment;
use crate::markdown::segments::{self, Piece};

/// Word processors have nine levels of lists, and deeper indentation leaves no room for text.
const MOST_LEVELS: usize = 8;

#[derive(Default)]
pub(super) struct Builder {
    blocks: Vec<Block>,
    containers: Vec<Container>,
    /// How many of the containers hold a block already.
    continued: usize,
    ids: usize,
    pub segment: usize,
}

impl Builder {
    pub fn with_room_for(content: &str) -> Self {
        const USUAL_BLOCK_BYTES: usize = 100;
        Self { blocks: Vec::with_capacity(1 + content.len() / USUAL_BLOCK_BYTES), ..Self::default() }
    }

    pub fn new_id(&mut self) -> usize {
        self.ids += 1;
        self.ids
    }

    pub fn open(&mut self, kind: ContainerKind) {
        let id = self.new_id();
        self.containers.push(Container { id, kind });
    }

    pub fn close(&mut self) {
        self.containers.pop();
        self.continued = self.continued.min(self.containers.len());
    }

    pub fn innermost(&mut self) -> Option<&mut ContainerKind> {
        self.containers.last_mut().map(|container| &mut container.kind)
    }

    /// Gives an item that has no block yet an empty line, so that its number shows.
    pub fn fill_item(&mut self) {
        if self.continued < self.containers.len() && self.containers.last().and_then(Container::item).is_some() {
            self.push(Content::Paragraph(Vec::new()));
        }
    }

    pub fn push(&mut self, content: Content) {
        // The innermost container stays, since it has the number.
        let (inner, outer) = self.containers.split_last().unzip();
        let containers: Vec<_> = outer.into_iter().flatten().take(MOST_LEVELS - 1).chain(inner).cloned().collect();
        let starts_any = self.continued < self.containers.len();
        let continued = self.continued.min(containers.len() - usize::from(starts_any));
        self.continued = self.containers.len();
        self.blocks.push(Block { content, containers, continued, segment: self.segment, is_right_to_left: false });
    }

    /// Adds a code block, an image or a table, whose cells are read by `cell`.
    pub fn push_cut(&mut self, text: &str, piece: &Piece<'_>, cell: impl Fn(&str) -> Vec<Span>) {
        match &piece.segment {
            Segment::Code { language, text } => self.push_code(language.as_deref().unwrap_or(""), text),
            Segment::Image { url, alt, caption } => self.push(Content::Image(image(url, alt, caption.as_deref()))),
            Segment::Table { headers, rows } => {
                let alignments = segments::alignments(&text[piece.source.clone()], headers.len());
                let rows = [headers].into_iter().chain(rows).map(|row| row.iter().map(|it| cell(it)).collect());
                self.push(Content::Table(Table { alignments, rows: rows.collect() }));
            }
            Segment::Text { text } => self.push(Content::Typed(vec![Span::plain(text)])),
            Segment::Thinking { text } => {
                self.open(ContainerKind::Thinking);
                self.push(Content::Typed(vec![Span::plain(text)]));
                self.close();
            }
        }
    }

    pub fn push_code(&mut self, language: &str, text: &str) {
        self.push(Content::Code { language: printable(language).into_owned(), text: printable(text).into_owned() });
    }

    pub fn finish(mut self) -> Vec<Block> {
        let rank = |block: &Block| if let Content::Heading { rank, .. } = block.content { Some(rank) } else { None };
        let highest = self.blocks.iter().filter_map(rank).min().unwrap_or(0);
        for block in &mut self.blocks {
            if let Content::Heading { rank, .. } = &mut block.content {
                *rank = (*rank - highest).min(LOWEST_RANK);
            }
        }
        self.blocks
    }
}

pub(super) fn image(url: &str, alt: &str, caption: Option<&str>) -> Image {
    let shown = |text: &str| printable(text).into_owned();
    Image { url: shown(url), alt: shown(alt), caption: caption.map(shown) }
}

/// The spans of the paragraph that is being read.
#[derive(Default)]
pub(super) struct Spans(Vec<Span>);

impl Spans {
    pub fn push(&mut self, inline: Inline, marks: &Marks) {
        self.0.push(Span { inline, marks: marks.clone() });
    }

    pub fn text(&mut self, text: &str, marks: &Marks) {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(Span { inline: Inline::Text(last), marks: same }) if same == marks => last.push_str(&printable(text)),
            _ => self.push(Inline::Text(printable(text).into_owned()), marks),
        }
    }

    /// Text in which web addresses become links, unless it is a link's own.
    pub fn words(&mut self, text: &str, marks: &Marks) {
        if text.is_empty() {
            return;
        }
        let mut copied = 0;
        for address in addresses::find(if marks.link.is_none() { text } else { "" }) {
            self.text(&text[copied..address.start], marks);
            copied = address.end;
            self.text(&text[address.clone()], &Marks { link: Some(text[address].into()), ..marks.clone() });
        }
        self.text(&text[copied..], marks);
    }

    pub fn take(&mut self) -> Vec<Span> {
        std::mem::take(&mut self.0)
    }

    /// Without the white space that was left at either end by a picture or a formula.
    pub fn take_trimmed(&mut self) -> Vec<Span> {
        if let Some(Span { inline: Inline::Text(last), .. }) = self.0.last_mut() {
            last.truncate(last.trim_ascii_end().len());
        }
        if let Some(Span { inline: Inline::Text(first), .. }) = self.0.first_mut() {
            first.drain(..first.len() - first.trim_ascii_start().len());
        }
        self.0.retain(|span| !matches!(&span.inline, Inline::Text(text) if text.is_empty()));
        self.take()
    }
}
