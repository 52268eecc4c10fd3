//! Where a text has code, links and images. Citation markers, labels and dollars inside them are only text.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

pub(crate) struct Span {
    pub range: Range<usize>,
    /// Whether it is a block of code, not something in a line.
    pub is_block: bool,
}

/// In order, and without overlap.
#[derive(Default)]
pub(crate) struct Spans(Vec<Span>);

impl Spans {
    pub fn of(text: &str) -> Self {
        let mut spans: Vec<Span> = Vec::new();
        for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
            let is_block = matches!(event, Event::Start(Tag::CodeBlock(_)));
            let is_inline = matches!(event, Event::Code(_) | Event::Start(Tag::Link { .. } | Tag::Image { .. }));
            if (is_block || is_inline) && spans.last().is_none_or(|last| last.range.end <= range.start) {
                spans.push(Span { range, is_block });
            }
        }
        Self(spans)
    }

    /// The span that holds the byte at this offset.
    pub fn at(&self, offset: usize) -> Option<&Span> {
        self.0.get(self.0.partition_point(|span| span.range.end <= offset)).filter(|span| span.range.start <= offset)
    }

    /// Whether the byte at this offset is in a block of code.
    pub fn in_block(&self, offset: usize) -> bool {
        self.at(offset).is_some_and(|span| span.is_block)
    }

    pub fn ranges(self) -> impl Iterator<Item = Range<usize>> {
        self.0.into_iter().map(|span| span.range)
    }
}
