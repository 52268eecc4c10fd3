//! Turns one chat's blocks into parts: it loads pictures, sets formulas, colours code and gathers footnotes.

use std::collections::HashMap;
use std::rc::Rc;

use super::columns::Columns;
use super::{Document, INDENT, Look, Paragraph, Part, Picture, Place, Run, Style, Table, cell_padding};
use crate::document::{
    self, Alignment, Block, ContainerKind, Content, Image, Inline, Item, Marks, Span, direction, highlight,
    link_target, maths,
};
use crate::writers::{WriteOptions, heading};
use crate::{Conversation, Message, NoticeKind, Notices};

const POINTS_PER_PIXEL: f32 = 0.75;
/// A taller picture would leave most of a page empty.
const MOST_PICTURE_HEIGHT: f32 = 400.0;
const QUOTE_INDENT: f32 = 12.0;

pub(super) struct Flow<'a> {
    chat: &'a Conversation,
    document: &'a mut Document,
    /// Each message numbers its lists anew. Adding this makes those numbers unique in the document.
    lists: &'a mut usize,
    notices: &'a mut Notices,
    parts: Vec<Part>,
    /// The present message's footnotes by their labels, each with its index once it has had a mark.
    notes: HashMap<Rc<str>, Option<usize>>,
}

impl<'a> Flow<'a> {
    pub fn new(
        chat: &'a Conversation,
        document: &'a mut Document,
        lists: &'a mut usize,
        notices: &'a mut Notices,
    ) -> Self {
        Self { chat, document, lists, notices, parts: Vec::new(), notes: HashMap::new() }
    }

    pub fn chat(mut self, title: &str, options: &WriteOptions) -> Vec<Part> {
        if !title.is_empty() {
            let is_right_to_left = direction::is_right_to_left(title);
            self.paragraph(Style::Heading(1), Place { is_right_to_left, ..Place::default() }, vec![plain(title)]);
        }
        if let Some(line) = heading::day_and_project(self.chat) {
            self.paragraph(Style::Details, Place::default(), vec![plain(&line)]);
        }
        if !self.chat.url.is_empty() {
            let source = self.runs(&[Span::plain("Source: "), document::address(&self.chat.url)], 0.0);
            self.paragraph(Style::Details, Place::default(), source);
        }
        for message in &self.chat.messages {
            self.paragraph(Style::Heading(2), Place::default(), vec![plain(heading::speaker(self.chat, message.role))]);
            if let Some(details) = heading::details(message, options) {
                self.paragraph(Style::Details, Place::default(), vec![plain(&details)]);
            }
            self.message(message);
        }
        self.parts
    }

    fn message(&mut self, message: &Message) {
        let blocks = document::blocks(self.chat, message);
        self.notes = footnotes(&blocks).into_iter().map(|label| (label, None)).collect();
        let is_footnote = |block: &&Block| note_label(block).is_some_and(|label| self.notes.contains_key(label));
        let (footnotes, text): (Vec<_>, Vec<_>) = blocks.iter().partition(is_footnote);
        text.into_iter().for_each(|block| self.block(block));

        // A mark inside a footnote is only a label.
        let indices = std::mem::take(&mut self.notes);
        for block in footnotes {
            let (Some(Some(index)), Content::Paragraph(spans)) =
                (note_label(block).and_then(|label| indices.get(label)), &block.content)
            else {
                continue;
            };
            let runs = self.runs(spans, self.document.paper.text_width());
            let place = Place { is_right_to_left: block.is_right_to_left, ..Place::default() };
            self.document.notes[*index].push(Paragraph { style: Style::Note, place, alignment: Alignment::None, runs });
        }
        let items = blocks.iter().flat_map(|block| &block.containers).filter_map(|container| container.item());
        *self.lists += items.map(|item| item.list).max().unwrap_or(0);
    }

    fn paragraph(&mut self, style: Style, place: Place, runs: Vec<Run>) {
        self.parts.push(Part::Paragraph(Paragraph { style, place, alignment: Alignment::None, runs }));
    }

    /// Adds a line that leads a block, and takes the list's marker from it.
    fn lead(&mut self, style: Style, place: &mut Place, words: &str) {
        self.paragraph(style, place.clone(), Vec::from_iter((!words.is_empty()).then(|| plain(words))));
        place.starts_item = false;
    }

    /// Where a block stands. The label of reasoning, or of a note that stays in the text, is added on the way.
    fn enter(&mut self, block: &Block) -> Place {
        let mut place = Place { is_right_to_left: block.is_right_to_left, ..Place::default() };
        for (depth, container) in block.containers.iter().enumerate() {
            let is_new = depth >= block.continued;
            match &container.kind {
                ContainerKind::Item(Item { list, marker }) => {
                    place.items.push(Item { list: *self.lists + list, marker: *marker });
                    (place.starts_item, place.indent) = (is_new, place.indent + INDENT);
                }
                ContainerKind::Quote | ContainerKind::Thinking => {
                    place.bars.push(place.indent);
                    place.indent += QUOTE_INDENT;
                    if is_new && matches!(container.kind, ContainerKind::Thinking) {
                        self.lead(Style::Label, &mut place, "Thinking");
                    }
                }
                ContainerKind::Note(label) if is_new => self.lead(Style::Label, &mut place, &format!("[{label}]")),
                ContainerKind::Note(_) => {}
            }
        }
        place
    }

    fn block(&mut self, block: &Block) {
        let mut place = self.enter(block);
        let room = self.document.paper.text_width() - place.indent;
        let body = if place.items.is_empty() { Style::Body } else { Style::Item };
        let (style, runs) = match &block.content {
            Content::Paragraph(spans) => (body, self.runs(spans, room)),
            Content::Typed(spans) => (Style::Prompt, self.runs(spans, room)),
            Content::Heading { rank, spans } => (Style::Heading(rank + 3), self.runs(spans, room)),
            Content::Code { language, text } => return self.code(language, text, place),
            Content::Formula(tex) => {
                if place.starts_item {
                    self.lead(body, &mut place, "");
                }
                place.is_right_to_left = false;
                (Style::Formula, vec![self.formula(tex, true, &Marks::default())])
            }
            Content::Table(table) => return self.table(table, place, room),
            Content::Image(image) => {
                let runs = self.image(image, room);
                let Some(caption) = &image.caption else { return self.paragraph(body, place, runs) };
                self.paragraph(body, place.clone(), runs);
                place.starts_item = false;
                (Style::Caption, vec![plain(caption)])
            }
            Content::Rule => (Style::Rule, Vec::new()),
        };
        self.paragraph(style, place, runs);
    }

    fn code(&mut self, language: &str, code: &str, mut place: Place) {
        let follows_box =
            matches!(self.parts.last(), Some(Part::Paragraph(Paragraph { style: Style::Code | Style::Prompt, .. })));
        if !language.is_empty() || place.starts_item {
            self.lead(Style::Label, &mut place, language);
        } else if follows_box {
            self.lead(Style::Gap, &mut place, "");
        }
        let stretches = highlight::stretches(language, code).into_iter();
        let runs =
            stretches.map(|(stretch, token)| Run::Text(code[stretch].to_owned(), Look { token, ..Look::default() }));
        self.paragraph(Style::Code, Place { is_right_to_left: false, ..place }, runs.collect());
    }

    fn table(&mut self, table: &document::Table, mut place: Place, room: f32) {
        if place.starts_item {
            self.lead(Style::Label, &mut place, "");
        }
        for columns in Columns::of(&table.rows, table.alignments.len(), room) {
            self.columns(table, columns, &mut place);
        }
    }

    fn columns(&mut self, table: &document::Table, Columns { indices, widths, is_small }: Columns, place: &mut Place) {
        let in_cell = Place { is_right_to_left: place.is_right_to_left, ..Place::default() };
        let mut rows = Vec::new();
        for (index, row) in table.rows.iter().enumerate() {
            let style = Style::Cell { is_head: index == 0, is_small };
            let cell = |(column, width): (&usize, &f32)| {
                let runs = self.runs(row.get(*column)?, width - 2.0 * cell_padding(is_small));
                Some(Paragraph { style, place: in_cell.clone(), alignment: table.alignments[*column], runs })
            };
            rows.push(indices.iter().zip(&widths).filter_map(cell).collect());
        }
        self.parts.push(Part::Table(Table { place: place.clone(), widths, is_small, rows }));
        // Word joins two tables that no paragraph parts, and has no space below one.
        self.lead(Style::Gap, place, "");
    }

    /// `room` is the width that a picture may take.
    fn runs(&mut self, spans: &[Span], room: f32) -> Vec<Run> {
        let mut runs = Vec::new();
        for Span { inline, marks } in spans {
            let marks = Marks { link: marks.link.as_deref().and_then(link_target).map(Rc::from), ..marks.clone() };
            match inline {
                Inline::Text(text) => runs.push(Run::Text(text.clone(), Look { marks, ..Look::default() })),
                Inline::Code(text) => runs.push(Run::Text(text.clone(), Look { marks, is_code: true, token: None })),
                Inline::Formula(tex) => runs.push(self.formula(tex, false, &marks)),
                Inline::Image(image) => runs.extend(self.image(image, room)),
                Inline::NoteMark(label) => runs.push(self.note_mark(label)),
            }
        }
        runs
    }

    fn formula(&mut self, tex: &str, is_block: bool, marks: &Marks) -> Run {
        maths::set(tex, is_block).map_or_else(
            || {
                self.notices.add(NoticeKind::FormulasAsTex, 1);
                Run::Text(maths::as_written(tex, is_block), Look { marks: marks.clone(), is_code: true, token: None })
            },
            Run::Formula,
        )
    }

    fn image(&mut self, image: &Image, room: f32) -> Vec<Run> {
        let Some((file, orientation)) = document::picture::for_paper(self.chat, &image.url) else {
            self.notices.add(NoticeKind::UndrawnImages, document::picture::is_there(self.chat, &image.url).into());
            return self.runs(&image.description(), room);
        };
        let size = imagesize::blob_size(&file.bytes).map_or((300, 300), |size| (size.width, size.height));
        let (width, height) = orientation.turned((size.0.max(1) as f32, size.1.max(1) as f32));
        let scale = POINTS_PER_PIXEL.min(room.max(INDENT) / width).min(MOST_PICTURE_HEIGHT / height);
        let alt = image.alt.clone();
        vec![Run::Picture(Picture { file, orientation, alt, width: width * scale, height: height * scale })]
    }

    fn note_mark(&mut self, label: &Rc<str>) -> Run {
        let Some(known) = self.notes.get_mut(label) else {
            return Run::Text(format!("[{label}]"), Look::raised());
        };
        let is_first = known.is_none();
        let index = *known.get_or_insert(self.document.notes.len());
        if is_first {
            self.document.notes.push(Vec::new());
        }
        Run::NoteMark { index, is_first }
    }
}

fn plain(text: &str) -> Run {
    Run::Text(text.to_owned(), Look::default())
}

fn note_label(block: &Block) -> Option<&Rc<str>> {
    block.containers.iter().find_map(|it| if let ContainerKind::Note(label) = &it.kind { Some(label) } else { None })
}

/// The notes that can go to the foot of a page: they have a mark in the text, and are only paragraphs.
fn footnotes(blocks: &[Block]) -> Vec<Rc<str>> {
    let mut is_simple: HashMap<&Rc<str>, bool> = HashMap::new();
    for (label, block) in blocks.iter().filter_map(|block| Some((note_label(block)?, block))) {
        *is_simple.entry(label).or_insert(true) &=
            matches!(block.content, Content::Paragraph(_)) && block.containers.len() == 1;
    }
    let spans = blocks.iter().filter(|block| note_label(block).is_none()).flat_map(Block::spans);
    let marks = spans.filter_map(|span| if let Inline::NoteMark(label) = &span.inline { Some(label) } else { None });
    marks.filter(|label| is_simple.get(label) == Some(&true)).cloned().collect()
}
