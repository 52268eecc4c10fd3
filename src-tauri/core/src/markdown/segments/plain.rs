//! Most messages are prose and plain fences at the margin, which can be cut without the parser. A property test
//! checks that both give the same.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr, memchr_iter, memchr2};

use super::{Piece, Segment, image_tags};
use crate::markdown;

const FENCE: &str = "```";

static NEXT_FENCE: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(FENCE));
/// What may start another kind of fence, an image or thinking.
static MARKS: LazyLock<[Finder<'_>; 3]> = LazyLock::new(|| ["~~~", "![", markdown::THINKING].map(Finder::new));

/// The code blocks of `content`. `None` if it may hold anything else to cut out, or anything that changes what a
/// fence means.
pub(super) fn cuts(content: &str) -> Option<Vec<Piece<'_>>> {
    let mut cuts = Vec::new();
    let mut position = 0;
    while let Some(opener) = next_fence(content, position) {
        let prose = &content[position..opener];
        if may_hold_a_cut(prose) || may_swallow_a_fence(prose) {
            return None;
        }
        let block = block_at(content, opener)?;
        position = block.source.end;
        cuts.push(block);
    }
    let has_odd_bytes = !cuts.is_empty() && memchr2(b'\0', b'\r', content.as_bytes()).is_some();
    (!may_hold_a_cut(&content[position..]) && !has_odd_bytes).then_some(cuts)
}

fn next_fence(content: &str, from: usize) -> Option<usize> {
    NEXT_FENCE.find(&content.as_bytes()[from..]).map(|at| from + at)
}

fn may_hold_a_cut(prose: &str) -> bool {
    let has_table = || memchr(b'|', prose.as_bytes()).is_some() && prose.split(['\n', '\r']).any(is_table_rule);
    MARKS.iter().any(|mark| mark.find(prose.as_bytes()).is_some()) || image_tags::may_have_one(prose) || has_table()
}

/// Such as `| --- | :-: |`, also in a quote.
fn is_table_rule(line: &str) -> bool {
    line.chars().all(|c| "|-:>".contains(c) || c.is_whitespace()) && line.contains('|')
}

/// A block of HTML can, and so can the title in a link's definition.
fn may_swallow_a_fence(prose: &str) -> bool {
    let bytes = prose.as_bytes();
    let starts_line =
        |at: usize| matches!(prose[..at].trim_end_matches([' ', '\t']).bytes().next_back(), None | Some(b'\n'));
    memchr_iter(b'<', bytes).any(starts_line) || memchr_iter(b']', bytes).any(|at| bytes.get(at + 1) == Some(&b':'))
}

/// The block that opens here, if it is at the margin and the next three backticks close it.
fn block_at(content: &str, opener: usize) -> Option<Piece<'_>> {
    let starts_line = |at: usize| at == 0 || content.as_bytes()[at - 1] == b'\n';
    let (info, _) = content[opener + FENCE.len()..].split_once('\n')?;
    let body = opener + FENCE.len() + info.len() + 1;
    let closer = next_fence(content, body)?;
    let end = closer + FENCE.len();
    let is_bare_closer = starts_line(closer) && matches!(content.as_bytes().get(end), None | Some(b'\n'));
    if !starts_line(opener) || !is_bare_closer || info.contains(['`', '\\', '&']) {
        return None;
    }
    let language = info.split_whitespace().next().map(str::to_owned);
    let text = content[body..closer].strip_suffix('\n').unwrap_or_default().to_owned();
    Some(Piece { segment: Segment::Code { language, text }, source: opener..end })
}
