//! A stretch of a reply's Markdown, with the tool calls that interrupted it.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::response::Part;
use super::rounds::ModelCall;
use super::tools;
use crate::markdown;
use crate::readers::kit::Draft;

#[derive(Default)]
pub(super) struct Passage<'a> {
    pub text: String,
    pub has_edit: bool,
    /// Each with the length that the text had when it came.
    calls: Vec<(usize, &'a Part<'a>, Option<&'a ModelCall>)>,
}

impl<'a> Passage<'a> {
    pub fn end_paragraph(&mut self) {
        self.text.truncate(self.text.trim_end().len());
        self.text.push_str("\n\n");
    }

    pub fn add_call(&mut self, call: &'a Part<'a>, model_call: Option<&'a ModelCall>) {
        self.calls.push((self.text.trim_end().len(), call, model_call));
    }

    /// An edit stands between the halves of a fence, which is empty without it and goes. A call in a fence that has
    /// code follows the fence.
    pub fn write(self, draft: &mut Draft) {
        let blocks = if self.calls.is_empty() && !self.has_edit { Vec::new() } else { code_blocks(&self.text) };
        let after_code = |offset: usize| {
            let next = blocks.get(blocks.partition_point(|block| block.range.end <= offset));
            next.filter(|block| block.range.start < offset).map_or(offset, |block| block.range.end)
        };
        let empty_fences = blocks.iter().filter(|block| block.is_empty && self.has_edit);
        let calls = self.calls.iter().map(|(offset, call, model_call)| (after_code(*offset), (call, *model_call)));
        let mut cuts: Vec<_> = empty_fences.map(|block| (block.range.clone(), None)).collect();
        cuts.extend(calls.map(|(offset, call)| (offset..offset, Some(call))));
        cuts.sort_by_key(|(cut, _)| cut.start);

        let mut written = 0;
        for (cut, call) in cuts {
            draft.text(self.text.get(written..cut.start).unwrap_or(""));
            written = written.max(cut.end);
            if let Some((call, model_call)) = call {
                tools::write(call, model_call, draft);
            }
        }
        draft.text(&self.text[written..]);
    }
}

struct CodeBlock {
    range: Range<usize>,
    is_empty: bool,
}

fn code_blocks(text: &str) -> Vec<CodeBlock> {
    let mut blocks = Vec::new();
    let mut is_empty = true;
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_empty = true,
            Event::Text(code) => is_empty &= markdown::is_blank(&code),
            Event::End(TagEnd::CodeBlock) => blocks.push(CodeBlock { range, is_empty }),
            _ => {}
        }
    }
    blocks
}
