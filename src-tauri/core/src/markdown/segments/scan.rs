//! Finds everything that is not text, from the parser's events and offsets.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, OffsetIter, Options, Parser, Tag, TagEnd};

use super::image_tags::{self, TagFinder};
use super::{Piece, Segment, tables};
use crate::markdown;

/// What the parser took for one table or paragraph may hold a table, whose own rest may hold another.
const MOST_RESCANS: u8 = 4;

pub(super) fn cuts(content: &str, is_reply: bool) -> Vec<Piece<'_>> {
    let mut cuts = Scan::new(content, 0..content.len(), is_reply, MOST_RESCANS).run();
    image_tags::absorb_wrappers(content, &mut cuts);
    cuts
}

/// The cuts of a stretch without thinking, which is parsed as if it stood alone.
pub(super) fn cuts_within(content: &str, range: Range<usize>) -> Vec<Piece<'_>> {
    Scan::new(content, range, false, MOST_RESCANS).run()
}

/// The reasoning in a block quote, if it has the heading and some words.
pub(super) fn thinking(quote: &str) -> Option<Segment<'static>> {
    let (_, rest) =
        quote.split_once('\n').filter(|(first, _)| markdown::unquote(first).trim_end() == markdown::THINKING)?;
    let text = markdown::trim(&markdown::unquote_lines(rest)).to_owned();
    (!text.is_empty()).then_some(Segment::Thinking { text })
}

struct Scan<'a> {
    content: &'a str,
    /// Where the parsed text starts in `content`.
    base: usize,
    events: OffsetIter<'a>,
    has_thinking: bool,
    rescans_left: u8,
    tags: TagFinder,
    cuts: Vec<Piece<'a>>,
}

impl<'a> Scan<'a> {
    fn new(content: &'a str, range: Range<usize>, has_thinking: bool, rescans_left: u8) -> Self {
        let base = range.start;
        let events = Parser::new_ext(&content[range], Options::ENABLE_TABLES).into_offset_iter();
        Self { content, base, events, has_thinking, rescans_left, tags: TagFinder::default(), cuts: Vec::new() }
    }

    fn next(&mut self) -> Option<(Event<'a>, Range<usize>)> {
        self.events.next().map(|(event, range)| (event, range.start + self.base..range.end + self.base))
    }

    /// Visits the events inside the element that has just started, and takes its end.
    fn inside(&mut self, mut visit: impl FnMut(Event<'a>, Range<usize>)) {
        let mut depth = 0;
        while let Some((event, range)) = self.next() {
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) if depth == 0 => return,
                Event::End(_) => depth -= 1,
                _ => {}
            }
            visit(event, range);
        }
    }

    fn run(mut self) -> Vec<Piece<'a>> {
        let mut containers = 0;
        let mut table_in_paragraph = None;
        while let Some((event, range)) = self.next() {
            match event {
                Event::Start(Tag::BlockQuote(_)) if self.has_thinking && containers == 0 && self.thinking(&range) => {}
                Event::Start(Tag::BlockQuote(_) | Tag::List(_)) => containers += 1,
                Event::End(TagEnd::BlockQuote(_) | TagEnd::List(_)) => containers -= 1,
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => self.code(&info, range),
                Event::Start(Tag::Table(_)) => self.table(range),
                Event::Start(Tag::Paragraph) => table_in_paragraph = tables::hidden_in_paragraph(self.content, range),
                Event::End(TagEnd::Paragraph) => {
                    self.tags = TagFinder::default();
                    if let Some(table) = table_in_paragraph.take() {
                        self.rescan(table);
                    }
                }
                Event::Start(Tag::Image { dest_url, .. }) => self.image(&dest_url, range),
                Event::Start(Tag::Link { .. }) => self.link(range),
                Event::Start(Tag::HtmlBlock) => self.cuts.extend(TagFinder::default().in_block(self.content, range)),
                Event::InlineHtml(tag) => self.cuts.extend(self.tags.inline(&tag, range)),
                _ => {}
            }
        }
        self.cuts
    }

    /// Reads a range anew, in place of what was found in it.
    fn rescan(&mut self, range: Range<usize>) {
        let Some(rescans_left) = self.rescans_left.checked_sub(1) else { return };
        while self.cuts.pop_if(|cut| cut.source.end > range.start).is_some() {}
        self.cuts.extend(Scan::new(self.content, range, false, rescans_left).run());
    }

    fn thinking(&mut self, source: &Range<usize>) -> bool {
        let Some(segment) = thinking(&self.content[source.clone()]) else { return false };
        self.inside(|_, _| {});
        self.cuts.push(Piece { segment, source: source.clone() });
        true
    }

    fn code(&mut self, info: &str, source: Range<usize>) {
        let mut text = String::new();
        self.inside(|event, _| {
            if let Event::Text(piece) = event {
                text.push_str(&piece);
            }
        });
        if text.ends_with('\n') {
            text.pop();
        }
        let language = info.split_whitespace().next().map(str::to_owned);
        self.cuts.push(Piece { segment: Segment::Code { language, text }, source });
    }

    fn table(&mut self, source: Range<usize>) {
        let content = self.content;
        let mut lines = Vec::new();
        self.inside(|event, range| {
            if let Event::Start(Tag::TableHead | Tag::TableRow) = event {
                lines.push(range);
            }
        });
        let has_pipe = |line: &Range<usize>| content[line.clone()].contains('|');
        let Some((head, body)) = lines.split_first() else { return };
        let (rows, rest) = body.split_at(body.iter().take_while(|line| has_pipe(line)).count());
        let line_start = |line: &Range<usize>| content[..line.start].rfind('\n').map_or(0, |newline| newline + 1);

        let segment = tables::read(&content[head.clone()], rows.iter().map(|row| &content[row.clone()]));
        self.cuts.push(Piece { segment, source: source.start..rest.first().map_or(source.end, line_start) });

        // The parser takes prose below a table for rows. Each stretch up to the next prose may be a table again.
        for stretch in rest.chunk_by(|above, below| !has_pipe(above) || has_pipe(below)) {
            self.rescan(line_start(&stretch[0])..stretch[stretch.len() - 1].end);
        }
    }

    fn image(&mut self, url: &str, source: Range<usize>) {
        let mut alt = String::new();
        self.inside(|event, _| match event {
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => alt.push_str(&text),
            Event::SoftBreak | Event::HardBreak => alt.push(' '),
            _ => {}
        });
        self.cuts.push(Piece { segment: Segment::Image { url: url.to_owned(), alt, caption: None }, source });
    }

    /// A link around nothing but images gives the images. One that also holds words is not cut.
    fn link(&mut self, source: Range<usize>) {
        let before = self.cuts.len();
        let mut has_words = false;
        let mut depth = 0;
        while let Some((event, range)) = self.next() {
            match event {
                Event::Start(Tag::Image { dest_url, .. }) => self.image(&dest_url, range),
                Event::InlineHtml(tag) => match self.tags.inline(&tag, range) {
                    Some(image) => self.cuts.push(image),
                    None => has_words = true,
                },
                Event::Text(text) | Event::Code(text) => has_words |= !markdown::is_blank(&text),
                Event::Start(_) => depth += 1,
                Event::End(_) if depth == 0 => break,
                Event::End(_) => depth -= 1,
                _ => {}
            }
        }
        if has_words {
            self.cuts.truncate(before);
        } else if let Some(last) = self.cuts.len().checked_sub(1).filter(|last| *last >= before) {
            self.cuts[before].source.start = source.start;
            self.cuts[last].source.end = source.end;
        }
    }
}
