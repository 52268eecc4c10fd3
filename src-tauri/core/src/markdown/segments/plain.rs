//! Most messages are prose, plain fences, framed tables and quoted thinking, all at the margin. The parser need not see
//! those, and is given only the prose that may hold another table or an image. Property tests check that the result is
//! the same.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr, memchr_iter, memchr2, memrchr2};

use super::{Piece, Segment, image_tags, scan, tables};
use crate::markdown;

const FENCE: &str = "```";

static NEXT_FENCE: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(FENCE));
static NEXT_THINKING: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(markdown::THINKING));
static TILDES: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("~~~"));
static IMAGE: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("!["));

/// What is cut out of `content`. `None` if it may hold anything that changes what a block at the margin means.
pub(super) fn cuts(content: &str, is_reply: bool) -> Option<Vec<Piece<'_>>> {
    let next = |finder: &Finder<'_>, from: usize| finder.find(&content.as_bytes()[from..]).map(|at| from + at);
    // An image may get its address from a definition anywhere in the message.
    let has_image = next(&IMAGE, 0).is_some();
    if has_image && markdown::may_have_definition(content) {
        return None;
    }
    let (mut fence, mut thinking) = (next(&NEXT_FENCE, 0), is_reply.then(|| next(&NEXT_THINKING, 0)).flatten());
    let (mut cuts, mut position) = (Vec::new(), 0);
    while let Some(mark) = fence.into_iter().chain(thinking).min() {
        let block = if fence == Some(mark) { code_at(content, mark)? } else { thinking_at(content, mark)? };
        if may_swallow_a_block(content.get(position..block.source.start)?) {
            return None;
        }
        cut_prose(content, position..block.source.start, has_image, &mut cuts)?;
        position = block.source.end;
        cuts.push(block);
        for (mark, finder) in [(&mut fence, &NEXT_FENCE), (&mut thinking, &NEXT_THINKING)] {
            *mark = mark.and_then(|mark| if mark < position { next(finder, position) } else { Some(mark) });
        }
    }
    if position > 0 && memchr2(b'\0', b'\r', content.as_bytes()).is_some() {
        return None;
    }
    cut_prose(content, position..content.len(), has_image, &mut cuts)?;
    image_tags::absorb_wrappers(content, &mut cuts);
    Some(cuts)
}

fn cut_prose<'a>(content: &'a str, range: Range<usize>, may_have_image: bool, cuts: &mut Vec<Piece<'a>>) -> Option<()> {
    let prose = &content[range.clone()];
    let has_rare_sign = memchr2(b'~', b'<', prose.as_bytes()).is_some();
    if has_rare_sign && (TILDES.find(prose.as_bytes()).is_some() || image_tags::may_have_one(prose)) {
        return None;
    }
    if may_have_image && IMAGE.find(prose.as_bytes()).is_some() {
        cuts.extend(scan::cuts_within(content, range));
    } else if let Some(tables) = around_tables(prose) {
        let tables = range.start + tables.start..range.start + tables.end;
        match framed_table(content, tables.clone()) {
            Some(table) => cuts.push(table),
            None => cuts.extend(scan::cuts_within(content, tables)),
        }
    }
    Some(())
}

/// The paragraphs from the first that has a table's rule to the last.
fn around_tables(prose: &str) -> Option<Range<usize>> {
    let (bytes, mut searched) = (prose.as_bytes(), 0);
    let mut rules = std::iter::from_fn(|| {
        let pipe = searched + memchr(b'|', &bytes[searched..])?;
        let start = memrchr2(b'\n', b'\r', &bytes[..pipe]).map_or(0, |end| end + 1);
        searched = memchr2(b'\n', b'\r', &bytes[pipe..]).map_or(bytes.len(), |end| pipe + end);
        Some(start..searched)
    })
    .filter(|line| is_table_rule(&prose[line.clone()]));
    let first = rules.next()?;
    if may_swallow_a_block(prose) {
        return Some(0..prose.len());
    }
    let last_end = rules.last().map_or(first.end, |last| last.end);
    Some(markdown::paragraphs_around(prose, first.start..last_end))
}

/// The table that these paragraphs are, if each of their lines has a pipe at both ends and something between them.
fn framed_table(content: &str, paragraphs: Range<usize>) -> Option<Piece<'_>> {
    let text = content[paragraphs.clone()].trim_start_matches('\n');
    let (start, rows) = (paragraphs.end - text.len(), text.trim_end_matches('\n'));
    let is_framed =
        |line: &str| line.starts_with('|') && line.ends_with('|') && !line.trim_matches(['|', ' ']).is_empty();
    let lines: Vec<_> = rows.split('\n').map(|line| is_framed(line).then_some(line)).collect::<Option<_>>()?;
    let [head, rule, body @ ..] = &lines[..] else { return None };
    let is_plain = memchr::memchr3(b'\r', b'\0', b'\t', rows.as_bytes()).is_none() && !head.contains('\\');
    (is_plain && tables::is_rule_of(head, rule)).then(|| Piece {
        segment: tables::read(head, body.iter().copied()),
        source: start..paragraphs.end.min(start + rows.len() + 1),
    })
}

/// Whether it is certain without the parser that a text leaves no fence open.
pub(in crate::markdown) fn closes_its_fences(text: &str) -> bool {
    let mut position = 0;
    while let Some(opener) = NEXT_FENCE.find(&text.as_bytes()[position..]).map(|at| position + at) {
        match fenced_at(text, opener) {
            Some(block) if !may_swallow_a_block(&text[position..opener]) => position = block.end,
            _ => return false,
        }
    }
    TILDES.find(text.as_bytes()).is_none() && memchr(b'\r', text.as_bytes()).is_none()
}

/// Such as `| --- | :-: |`, also in a quote.
fn is_table_rule(line: &str) -> bool {
    line.chars().all(|c| matches!(c, '|' | '-' | ':' | '>') || c.is_whitespace())
}

/// A block of HTML can, and so can the title in a link's definition.
fn may_swallow_a_block(prose: &str) -> bool {
    let starts_line =
        |at: usize| matches!(prose[..at].trim_end_matches([' ', '\t']).bytes().next_back(), None | Some(b'\n'));
    memchr_iter(b'<', prose.as_bytes()).any(starts_line) || markdown::may_have_definition(prose)
}

fn code_at(content: &str, opener: usize) -> Option<Piece<'_>> {
    let Fenced { info, body, end } = fenced_at(content, opener)?;
    let language = info.split_whitespace().next().map(str::to_owned);
    let text = body.strip_suffix('\n').unwrap_or_default().to_owned();
    Some(Piece { segment: Segment::Code { language, text }, source: opener..end })
}

struct Fenced<'a> {
    info: &'a str,
    body: &'a str,
    end: usize,
}

/// The block that opens here, if it is at the margin and the next three backticks close it.
fn fenced_at(content: &str, opener: usize) -> Option<Fenced<'_>> {
    let starts_line = |at: usize| at == 0 || content.as_bytes()[at - 1] == b'\n';
    let (info, _) = content[opener + FENCE.len()..].split_once('\n')?;
    let body = opener + FENCE.len() + info.len() + 1;
    let closer = body + NEXT_FENCE.find(&content.as_bytes()[body..])?;
    let end = closer + FENCE.len();
    let is_bare_closer = starts_line(closer) && matches!(content.as_bytes().get(end), None | Some(b'\n'));
    if !starts_line(opener) || !is_bare_closer || info.contains(['`', '\\', '&']) {
        return None;
    }
    Some(Fenced { info, body: &content[body..closer], end })
}

/// The quote that has this heading, if each of its lines starts at the margin, and blank lines stand around it.
fn thinking_at(content: &str, heading: usize) -> Option<Piece<'_>> {
    let before =
        content[..heading].strip_suffix("> ").filter(|before| before.is_empty() || before.ends_with("\n\n"))?;
    let bytes = content.as_bytes();
    let mut line_starts = memchr_iter(b'\n', &bytes[heading..]).map(|newline| heading + newline + 1);
    let end = line_starts.find(|start| bytes.get(*start) != Some(&b'>')).unwrap_or(content.len());
    if !matches!(bytes.get(end), None | Some(b'\n')) {
        return None;
    }
    let segment = scan::thinking(&content[before.len()..end])?;
    Some(Piece { segment, source: before.len()..end })
}
