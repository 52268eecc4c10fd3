//! A reply's Markdown as blocks. Markup in a chat is text, and only web addresses are links.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use pulldown_cmark::{BrokenLink, CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::builder::{self, Builder, Spans};
use super::mask::{Hidden, Masked};
use super::{ContainerKind, Content, Inline, Item, Marker, Marks, Script, Span, link_target, printable, task_box};
use crate::Segment;
use crate::markdown::may_have_definition;
use crate::markdown::segments::{self, Piece};

const OPTIONS: Options =
    Options::ENABLE_STRIKETHROUGH.union(Options::ENABLE_TASKLISTS).union(Options::ENABLE_FOOTNOTES);
/// The end of a `<sub>` or a `<sup>` is looked for this far.
const MOST_SCRIPT_BYTES: usize = 500;

/// The links and footnotes that a message defines, by their labels in lower case. Its cells refer to them too.
#[derive(Default)]
pub(super) struct Definitions {
    links: HashMap<String, String>,
    notes: HashMap<String, Rc<str>>,
}

impl Definitions {
    fn of(masked: &Masked) -> Self {
        if !may_have_definition(&masked.text) {
            return Self::default();
        }
        let parser = Parser::new_ext(&masked.text, OPTIONS);
        let links = parser.reference_definitions().iter();
        let links = links.map(|(label, link)| (label.to_lowercase(), masked.restored(&link.dest))).collect();
        let notes = parser.filter_map(|event| match event {
            Event::Start(Tag::FootnoteDefinition(label)) => {
                Some((label.to_lowercase(), printable(&masked.restored(&label)).into()))
            }
            _ => None,
        });
        Self { links, notes: notes.collect() }
    }
}

pub(super) fn read(builder: &mut Builder, content: &str, pieces: &[Piece<'_>]) {
    read_as(Scope::Reply, builder, content, pieces);
}

fn read_as(scope: Scope, builder: &mut Builder, content: &str, pieces: &[Piece<'_>]) {
    let masked = Masked::of(content, pieces);
    let definitions = Definitions::of(&masked);
    Walk::new(scope, builder, Original { content, pieces, masked: &masked, definitions: &definitions }).run();
}

/// A table's cell, in which `#` or `-` starts no block.
pub(super) fn cell(cell: &str, definitions: &Definitions) -> Vec<Span> {
    const GUARD: &str = ". ";
    let mut spans = Spans::default();
    if !cell.contains(['*', '_', '`', '[', '<', '&', '~', '$', '\\']) {
        spans.words(cell, &Marks::default());
        return spans.take();
    }
    let content = format!("{GUARD}{cell}");
    let pieces = segments::split(&content, false);
    let masked = Masked::of(&content, &pieces);
    let original = Original { content: &content, pieces: &pieces, masked: &masked, definitions };
    let mut spans = Walk::new(Scope::Cell, &mut Builder::default(), original).run();
    if let Some(Span { inline: Inline::Text(first), .. }) = spans.first_mut() {
        first.drain(..GUARD.len().min(first.len()));
    }
    spans.retain(|span| !matches!(&span.inline, Inline::Text(text) if text.is_empty()));
    spans
}

/// Whether a tag is one of the few that chats use for its effect.
pub(crate) fn is_drawn_tag(tag: &str) -> bool {
    is_line_break(tag) || script(&tag.replace('/', "")).is_some()
}

fn is_line_break(tag: &str) -> bool {
    ["<br>", "<br/>", "<br />"].iter().any(|form| tag.trim().eq_ignore_ascii_case(form))
}

fn script(tag: &str) -> Option<Script> {
    match tag {
        "<sub>" => Some(Script::Sub),
        "<sup>" => Some(Script::Super),
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Reply,
    /// All its blocks belong to one segment.
    Thinking,
    /// It has no blocks.
    Cell,
}

#[derive(Clone, Copy)]
struct Original<'a> {
    content: &'a str,
    pieces: &'a [Piece<'a>],
    masked: &'a Masked,
    definitions: &'a Definitions,
}

/// What the end of an element inside a paragraph must do.
struct Opened {
    outer_marks: Marks,
    /// Such as an address that is no link.
    trailer: String,
}

struct Walk<'a> {
    scope: Scope,
    builder: &'a mut Builder,
    original: Original<'a>,
    /// The first piece that has not been passed.
    next_piece: usize,
    /// The parser gives text in pieces, and an address may run across them.
    pending: String,
    spans: Spans,
    marks: Marks,
    opened: Vec<Opened>,
    heading: Option<usize>,
    /// The next item of each open list.
    lists: Vec<Item>,
}

impl<'a> Walk<'a> {
    fn new(scope: Scope, builder: &'a mut Builder, original: Original<'a>) -> Self {
        let pending = String::with_capacity(original.masked.text.len());
        let (spans, marks, opened, lists) = Default::default();
        Self { scope, builder, original, next_piece: 0, pending, spans, marks, opened, heading: None, lists }
    }

    /// Only a cell has spans left to return.
    fn run(mut self) -> Vec<Span> {
        let Original { masked, definitions, .. } = self.original;
        let defined = |link: BrokenLink<'_>| {
            let url = definitions.links.get(&link.reference.to_lowercase())?;
            Some((CowStr::from(url.clone()), CowStr::from("")))
        };
        // The older syntax takes a mark whose note is elsewhere, as a cell's is.
        let options = if self.scope == Scope::Cell { OPTIONS | Options::ENABLE_OLD_FOOTNOTES } else { OPTIONS };
        let mut events = Parser::new_with_broken_link_callback(&masked.text, options, Some(defined)).into_offset_iter();
        while let Some((event, range)) = events.next() {
            match event {
                Event::Text(text) => self.pending += &text,
                // Chats show a line break where one was typed.
                Event::SoftBreak | Event::HardBreak => self.pending.push('\n'),
                Event::Html(line) | Event::InlineHtml(line) if is_line_break(&line) => self.pending.push('\n'),
                Event::Html(line) => self.pending += &line,
                Event::InlineHtml(tag) => self.tag(&tag, range),
                Event::Start(Tag::CodeBlock(kind)) => self.code(kind, &inner_text(&mut events)),
                Event::Start(Tag::Image { dest_url, .. }) => {
                    let (url, alt) = (masked.restored(&dest_url), masked.restored(&inner_text(&mut events)));
                    self.inline(Inline::Image(builder::image(&url, &alt, None)));
                }
                Event::Code(code) => self.inline(Inline::Code(printable(&masked.restored(&code)).into_owned())),
                Event::FootnoteReference(label) => match definitions.notes.get(&label.to_lowercase()) {
                    Some(label) => self.inline(Inline::NoteMark(label.clone())),
                    None => self.pending += &masked.text[range],
                },
                Event::TaskListMarker(is_done) => match self.builder.innermost() {
                    Some(ContainerKind::Item(Item { marker: marker @ Marker::Bullet, .. })) => {
                        *marker = Marker::Task { is_done };
                    }
                    _ => self.pending.extend([task_box(is_done), " "]),
                },
                Event::Rule => {
                    self.end_paragraph();
                    self.builder.push(Content::Rule);
                }
                Event::Start(tag) => self.start(tag, range),
                Event::End(tag) => self.end(tag),
                Event::InlineMath(_) | Event::DisplayMath(_) => {}
            }
        }
        self.cuts_until(self.original.pieces.len());
        self.spans.take()
    }

    fn inline(&mut self, inline: Inline) {
        self.flush();
        self.spans.push(inline, &self.marks);
    }

    fn tag(&mut self, tag: &str, range: Range<usize>) {
        let rest = &self.original.masked.text[range.end..];
        let is_closed = || rest[..rest.floor_char_boundary(MOST_SCRIPT_BYTES)].contains(&tag.replace('<', "</"));
        let closes = self.marks.script.is_some() && self.marks.script == script(&tag.replace("</", "<"));
        match script(tag) {
            Some(script) if is_closed() => {
                self.flush();
                self.marks.script = Some(script);
            }
            None if closes => {
                self.flush();
                self.marks.script = None;
            }
            _ => self.pending += tag,
        }
    }

    /// Code that is no segment: it is indented, or stands in a footnote.
    fn code(&mut self, kind: CodeBlockKind<'_>, code: &str) {
        self.end_paragraph();
        let info =
            if let CodeBlockKind::Fenced(info) = &kind { self.original.masked.restored(info) } else { "".into() };
        let code = self.original.masked.restored(code);
        if !code.trim().is_empty() {
            self.builder.push_code(info.split(' ').next().unwrap_or(""), code.trim_end_matches('\n'));
        }
    }

    fn start(&mut self, tag: Tag<'_>, range: Range<usize>) {
        if let Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } = tag {
            return self.start_inline(tag, range);
        }
        self.end_paragraph();
        match tag {
            Tag::Heading { level, .. } => self.heading = Some(level as usize),
            Tag::BlockQuote(_) => self.builder.open(ContainerKind::Quote),
            Tag::FootnoteDefinition(label) => {
                let label = self.original.definitions.notes.get(&label.to_lowercase()).cloned();
                self.builder.open(ContainerKind::Note(label.unwrap_or_default()));
            }
            Tag::List(start) => {
                self.builder.fill_item();
                let marker = start.map_or(Marker::Bullet, Marker::Number);
                self.lists.push(Item { list: self.builder.new_id(), marker });
            }
            Tag::Item => {
                let Some(next) = self.lists.last_mut() else { return };
                self.builder.open(ContainerKind::Item(*next));
                if let Marker::Number(number) = &mut next.marker {
                    *number += 1;
                }
            }
            _ => {}
        }
    }

    fn start_inline(&mut self, tag: Tag<'_>, range: Range<usize>) {
        if let Some(mark) = literal_mark(&tag, &self.original.masked.text, range) {
            self.pending += mark;
            return self.opened.push(Opened { outer_marks: self.marks.clone(), trailer: mark.to_owned() });
        }
        self.flush();
        let mut opened = Opened { outer_marks: self.marks.clone(), trailer: String::new() };
        match tag {
            Tag::Emphasis => self.marks.italic = true,
            Tag::Strong => self.marks.bold = true,
            Tag::Strikethrough => self.marks.struck = true,
            Tag::Link { dest_url, link_type, .. } => {
                let url = self.original.masked.restored(&dest_url);
                let shows_address = matches!(link_type, LinkType::Autolink | LinkType::Email);
                if link_target(&url).is_some() {
                    self.marks.link = Some(printable(&url).into());
                } else if !shows_address && !url.is_empty() && !url.starts_with("data:") {
                    opened.trailer = format!(" ({url})");
                }
            }
            _ => {}
        }
        self.opened.push(opened);
    }

    fn end(&mut self, tag: TagEnd) {
        if let TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link = tag {
            let Some(Opened { outer_marks, trailer }) = self.opened.pop() else { return };
            if outer_marks != self.marks {
                self.flush();
            }
            self.marks = Marks { script: self.marks.script, ..outer_marks };
            return self.pending += &trailer;
        }
        self.end_paragraph();
        (self.heading, self.marks.script) = (None, None);
        match tag {
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::Item | TagEnd::BlockQuote(_) | TagEnd::FootnoteDefinition => {
                self.builder.fill_item();
                self.builder.close();
            }
            _ => {}
        }
    }

    /// Turns the pending text into spans, and its placeholders into what they hide.
    fn flush(&mut self) {
        if self.pending.is_empty() {
            return;
        }
        let mut pending = std::mem::take(&mut self.pending);
        self.original.masked.each_part(&pending, |words, hidden| {
            self.spans.words(words, &self.marks);
            match hidden {
                Some(Hidden::Cut(index)) => self.cuts_until(index + 1),
                Some(Hidden::Formula { tex, is_block: true, .. }) if self.scope != Scope::Cell => {
                    self.push_paragraph();
                    self.builder.push(Content::Formula(tex.clone()));
                }
                Some(Hidden::Formula { tex, .. }) => self.spans.push(Inline::Formula(tex.clone()), &self.marks),
                None => {}
            }
        });
        pending.clear();
        self.pending = pending;
    }

    fn end_paragraph(&mut self) {
        self.flush();
        self.push_paragraph();
    }

    fn push_paragraph(&mut self) {
        if self.scope == Scope::Cell {
            return;
        }
        match (self.spans.take_trimmed(), self.heading) {
            (spans, _) if spans.is_empty() => {}
            (spans, Some(rank)) => self.builder.push(Content::Heading { rank, spans }),
            (spans, None) => self.builder.push(Content::Paragraph(spans)),
        }
    }

    /// Adds every cut before the piece with index `end`, also one whose placeholder the parser has swallowed.
    fn cuts_until(&mut self, end: usize) {
        let Original { content, pieces, definitions, .. } = self.original;
        let is_text = |piece: &Piece<'_>| matches!(piece.segment, Segment::Text { .. });
        for (index, piece) in pieces.iter().enumerate().take(end).skip(self.next_piece).filter(|it| !is_text(it.1)) {
            self.push_paragraph();
            self.enter_segment(index);
            match &piece.segment {
                Segment::Image { url, alt, caption } if self.scope == Scope::Cell => {
                    self.spans.push(Inline::Image(builder::image(url, alt, caption.as_deref())), &self.marks);
                }
                Segment::Thinking { text } => {
                    self.builder.open(ContainerKind::Thinking);
                    read_as(Scope::Thinking, self.builder, text, &segments::split(text, false));
                    self.builder.close();
                }
                _ => self.builder.push_cut(content, piece, |text| cell(text, definitions)),
            }
            self.enter_segment(index + usize::from(pieces.get(index + 1).is_some_and(is_text)));
        }
        self.next_piece = self.next_piece.max(end);
    }

    fn enter_segment(&mut self, index: usize) {
        if self.scope == Scope::Reply {
            self.builder.segment = index;
        }
    }
}

/// The text inside the element that has just started. It takes the element's end.
fn inner_text<'a>(events: impl Iterator<Item = (Event<'a>, Range<usize>)>) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    for (event, _) in events {
        match event {
            Event::Text(piece) | Event::Code(piece) | Event::InlineHtml(piece) => text += &piece,
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => break,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    text
}

/// Marks that stand for themselves, whatever Markdown makes of them: in `2*3*4`, `x**2 + y**2`, `__init__` and `~5 to 7~8`.
fn literal_mark(tag: &Tag<'_>, text: &str, range: Range<usize>) -> Option<&'static str> {
    let is_word = |c: char| c.is_ascii_alphanumeric();
    let (follows_word, precedes_word) =
        (text[..range.start].ends_with(is_word), text[range.end..].starts_with(is_word));
    let source = &text[range];
    match tag {
        Tag::Emphasis if follows_word => Some("*"),
        Tag::Strong if follows_word && precedes_word => Some("**"),
        Tag::Strong if source.starts_with("__") && source.chars().all(|c| c.is_ascii_lowercase() || c == '_') => {
            Some("__")
        }
        Tag::Strikethrough if !source.starts_with("~~") => Some("~"),
        _ => None,
    }
}
