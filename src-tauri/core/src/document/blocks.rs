//! A conversation as the flat blocks of a document, for the writers that have no markup of their own to nest.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::prose::Prose;
use super::{is_web_address, printable};
use crate::{Conversation, Message, PictureFile, Segment};

/// Word processors have nine levels of lists, and deeper indentation leaves no room for text.
const MOST_LEVELS: usize = 8;

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    pub bold: bool,
    pub italic: bool,
    pub struck: bool,
    pub code: bool,
    pub link: Option<String>,
}

/// Text of one look. It may hold line breaks.
pub(crate) struct Span {
    pub text: String,
    pub marks: Marks,
}

impl Span {
    pub fn plain(text: &str) -> Self {
        Self { text: printable(text).into_owned(), marks: Marks::default() }
    }

    pub fn address(url: &str) -> Self {
        let link = is_web_address(url).then(|| printable(url).into_owned());
        Self { marks: Marks { link, ..Marks::default() }, ..Self::plain(url) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Item {
    /// Tells its list from all others in the document.
    pub list: usize,
    /// `None` for a bullet.
    pub number: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Title,
    /// The address under the title.
    Source,
    Speaker,
    Heading(usize),
    Body,
    Code,
}

pub(crate) enum Content {
    Paragraph(Style, Vec<Span>),
    /// The first row is the head.
    Table(Vec<Vec<Vec<Span>>>),
    Picture {
        file: PictureFile,
        alt: String,
    },
    Rule,
}

pub(crate) struct Block {
    pub content: Content,
    /// The list items around it, outermost first.
    pub items: Vec<Item>,
    /// Whether it carries the innermost item's bullet or number.
    pub starts_item: bool,
    pub quoted: bool,
}

#[derive(Default)]
pub(crate) struct Blocks {
    done: Vec<Block>,
    spans: Vec<Span>,
    style: Option<Style>,
    marks: Marks,
    bold_depth: usize,
    items: Vec<Item>,
    starts_item: bool,
    lists: usize,
    quotes: usize,
    rows: Vec<Vec<Vec<Span>>>,
}

impl Blocks {
    pub fn finish(self) -> Vec<Block> {
        self.done
    }

    /// A table cell's inline Markdown.
    pub fn cell(cell: &str) -> Vec<Span> {
        let mut blocks = Self::default();
        blocks.walk(Prose::of("").cell(cell));
        blocks.spans
    }

    pub fn paragraph(&mut self, style: Style, spans: Vec<Span>) {
        self.push(Content::Paragraph(style, spans));
    }

    /// Pictures are taken from `pictures`, if given; otherwise each is a line that describes it.
    pub fn message(&mut self, message: &Message, pictures: Option<&Conversation>) {
        let prose = Prose::of(&message.content);
        for (index, segment) in message.segments().into_iter().enumerate() {
            match segment {
                Segment::Text { text } => self.walk(prose.text(text, index > 0)),
                Segment::Thinking { text } => {
                    self.quotes += 1;
                    self.walk(prose.events(crate::markdown::THINKING));
                    self.walk(prose.text(&text, false));
                    self.quotes -= 1;
                }
                Segment::Code { text, .. } => self.paragraph(Style::Code, vec![Span::plain(&text)]),
                Segment::Image { url, alt, caption } => {
                    self.image(&url, &alt, pictures);
                    caption.into_iter().for_each(|caption| self.paragraph(Style::Body, vec![Span::plain(&caption)]));
                }
                Segment::Table { headers, rows } => {
                    let mut cell = |cell: &std::borrow::Cow<'_, str>| {
                        self.walk(prose.cell(cell));
                        std::mem::take(&mut self.spans)
                    };
                    let rows =
                        [&headers].into_iter().chain(&rows).map(|row| row.iter().map(&mut cell).collect()).collect();
                    self.push(Content::Table(rows));
                }
            }
        }
    }

    fn image(&mut self, url: &str, alt: &str, pictures: Option<&Conversation>) {
        let load =
            |conversation: &Conversation| PictureFile::from_data_url(url).or_else(|| conversation.picture(url)?.load());
        if let Some(file) = pictures.and_then(load) {
            return self.push(Content::Picture { file, alt: printable(alt).into_owned() });
        }
        let mut spans =
            vec![Span::plain(&if alt.is_empty() { "[image]".to_owned() } else { format!("[image: {alt}]") })];
        if !url.starts_with("data:") {
            spans.extend([Span::plain(" "), Span::address(url)]);
        }
        self.paragraph(Style::Body, spans);
    }

    fn push(&mut self, content: Content) {
        let items = self.items.iter().take(MOST_LEVELS).copied().collect();
        let starts_item = std::mem::take(&mut self.starts_item);
        self.done.push(Block { content, items, starts_item, quoted: self.quotes > 0 });
    }

    fn end_paragraph(&mut self) {
        let (spans, style) = (std::mem::take(&mut self.spans), self.style.take());
        if !spans.is_empty() {
            self.paragraph(style.unwrap_or(Style::Body), spans);
        }
    }

    fn span(&mut self, text: &str, code: bool) {
        let marks = Marks { code, bold: self.bold_depth > 0, ..self.marks.clone() };
        // An entity can stand for a control character.
        let text = printable(text);
        match self.spans.last_mut() {
            Some(last) if last.marks == marks => last.text += &text,
            _ if text.is_empty() => {}
            _ => self.spans.push(Span { text: text.into_owned(), marks }),
        }
    }

    fn walk(&mut self, events: Vec<Event<'_>>) {
        for event in events {
            match event {
                Event::Text(code) if self.style == Some(Style::Code) => self.span(code.trim_end_matches('\n'), false),
                Event::Text(text) => self.span(&text, false),
                Event::Code(code) => self.span(&code, true),
                Event::InlineMath(tex) => self.span(&format!("${tex}$"), true),
                Event::DisplayMath(tex) => self.span(&format!("$${tex}$$"), true),
                Event::HardBreak => self.span("\n", false),
                Event::Rule => {
                    self.end_paragraph();
                    self.push(Content::Rule);
                }
                Event::Start(tag) => self.start(tag),
                Event::End(tag) => self.end(tag),
                _ => {}
            }
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Emphasis => self.marks.italic = true,
            Tag::Strong => self.bold_depth += 1,
            Tag::Strikethrough => self.marks.struck = true,
            Tag::Link { dest_url, .. } => self.marks.link = Some(printable(&dest_url).into_owned()),
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            block => {
                self.end_paragraph();
                match block {
                    Tag::Heading { level, .. } => self.style = Some(Style::Heading(level as usize)),
                    Tag::CodeBlock(_) => self.style = Some(Style::Code),
                    Tag::BlockQuote(_) => self.quotes += 1,
                    Tag::Item => self.starts_item = true,
                    Tag::List(number) => {
                        self.lists += 1;
                        self.items.push(Item { list: self.lists, number });
                    }
                    _ => {}
                }
            }
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Emphasis => self.marks.italic = false,
            TagEnd::Strong => self.bold_depth -= 1,
            TagEnd::Strikethrough => self.marks.struck = false,
            TagEnd::Link => self.marks.link = None,
            TagEnd::TableCell => {
                self.rows.last_mut().into_iter().for_each(|row| row.push(std::mem::take(&mut self.spans)))
            }
            TagEnd::Table => {
                let rows = std::mem::take(&mut self.rows);
                self.push(Content::Table(rows));
            }
            block => {
                self.end_paragraph();
                match (block, self.items.last_mut()) {
                    (TagEnd::BlockQuote(_), _) => self.quotes -= 1,
                    (TagEnd::Item, Some(item)) => item.number = item.number.map(|number| number + 1),
                    (TagEnd::List(_), _) => {
                        self.items.pop();
                        self.starts_item = false;
                    }
                    _ => {}
                }
            }
        }
    }
}

/// Spans without their look. A link's address follows its words, and what is struck out must not read as meant.
pub(crate) fn plain_text(spans: &[Span]) -> String {
    let words = |span: &Span| if span.marks.struck { format!("~~{}~~", span.text) } else { span.text.clone() };
    let mut text = String::new();
    for same_link in spans.chunk_by(|a, b| a.marks.link == b.marks.link) {
        let words: String = same_link.iter().map(words).collect();
        text += &words;
        if let Some(url) = same_link[0].marks.link.as_ref().filter(|url| **url != words) {
            text += &format!(" ({url})");
        }
    }
    text
}
