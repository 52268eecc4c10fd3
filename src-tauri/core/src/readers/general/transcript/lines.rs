//! The lines of a text, and which of them lie in a code fence.
//!
//! A Markdown parser cannot tell this for a transcript: a fence that one message leaves open would swallow the rest.

use super::label::Label;
use super::vocabulary::has_label;
use crate::markdown;

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Without its line end.
    pub text: &'a str,
    pub start: usize,
    /// Where the next line starts.
    pub end: usize,
    /// Whether it follows the opening line of a fence, up to and with the closing one.
    pub fenced: bool,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        markdown::is_blank(self.text)
    }

    /// Whether it ends a fence outside any list that these marks opened.
    pub fn closes(&self, marks: &str) -> bool {
        Fence::parse(0, self.text).zip(Fence::parse(0, marks)).is_some_and(|(own, opener)| own.closes(&opener))
    }
}

/// A line that opens or closes a fence.
struct Fence {
    line: usize,
    mark: char,
    length: usize,
    indent: usize,
    /// Nothing but marks and space, so that it can close a fence.
    bare: bool,
}

impl Fence {
    fn parse(line: usize, text: &str) -> Option<Self> {
        if !markdown::may_have_fence(text) {
            return None;
        }
        let after_label = Label::parse(text).map(|label| label.rest).filter(|rest| !rest.is_empty());
        let own = after_label.unwrap_or(text);
        let marks = own.trim_start_matches(|c: char| c.is_ascii_digit() || " \t-*+.)".contains(c));
        let mark = marks.chars().next().filter(|mark| "`~".contains(*mark))?;
        let info = marks.trim_start_matches(mark);
        let length = marks.len() - info.len();
        let bare = text.trim().len() == length;
        let indent = own.len() - marks.len();
        (length >= 3 && !(mark == '`' && info.contains('`'))).then_some(Self { line, mark, length, indent, bare })
    }

    fn fits(&self, opener: &Self) -> bool {
        self.mark == opener.mark && self.length >= opener.length && self.indent <= opener.indent + 3
    }

    fn closes(&self, opener: &Self) -> bool {
        self.bare && self.fits(opener)
    }

    /// Whether the next closing line belongs to a later block, and none is left over for this one.
    fn is_abandoned(&self, later: &[Self]) -> bool {
        matches!(later, [next, closer, rest @ ..]
            if !next.bare && next.fits(self) && closer.closes(next) && !rest.first().is_some_and(|spare| spare.bare))
    }
}

/// A fence that never closes fences nothing.
pub(super) fn split(text: &str) -> Vec<Line<'_>> {
    let mut end = 0;
    let measure = |whole| {
        let start = end;
        end += str::len(whole);
        Line { text: str::trim_end_matches(whole, '\n'), start, end, fenced: false }
    };
    let mut lines: Vec<_> = text.split_inclusive('\n').map(measure).collect();
    let fences: Vec<_> = lines.iter().enumerate().filter_map(|(at, line)| Fence::parse(at, line.text)).collect();
    for (opener, closer) in pair_up(&fences, &lines) {
        let (opener, closer) = (&fences[opener], &fences[closer]);
        // A fence in a list ends with its item.
        let is_inside = |line: &&mut Line<'_>| opener.indent < 4 || !line.text.starts_with(|c| c != ' ' && c != '\t');
        lines[opener.line + 1..=closer.line].iter_mut().take_while(is_inside).for_each(|line| line.fenced = true);
    }
    lines
}

/// The places in `fences` of each block's first and last line.
fn pair_up(fences: &[Fence], lines: &[Line<'_>]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    // For each mark, the place and the length from which a search for a closing line would fail again.
    let mut hopeless = [(0, usize::MAX); 2];
    let (mut next, mut settled) = (0, 0);
    while let Some(opener) = fences.get(next) {
        let hopeless = &mut hopeless[usize::from(opener.mark == '`')];
        let later = &fences[next + 1..];
        let may_close = next < hopeless.0 || opener.length < hopeless.1;
        if may_close && !opener.is_abandoned(later) {
            if let Some(closer) = later.iter().position(|fence| fence.closes(opener)) {
                pairs.push((next, next + 1 + closer));
                next += closer + 2;
                continue;
            }
            *hopeless = (next, opener.length);
        }
        // A spare closing line shows that an earlier fence was left open, and took the next block's first line for
        // its end. That is the one with a speaker's label inside.
        let is_spare = opener.bare && next >= settled;
        let chain = if is_spare { &pairs[pairs.partition_point(|(first, _)| *first < settled)..] } else { &[] };
        let chain = &chain[chain.iter().rposition(|(first, _)| !fences[*first].bare).unwrap_or(0)..];
        let left_open = chain.iter().find(|&&(first, last)| {
            let inside = &lines[fences[first].line + 1..fences[last].line];
            last == first + 1 && opener.closes(&fences[last]) && inside.iter().any(|line| has_label(line.text))
        });
        settled = if is_spare { next + 1 } else { settled };
        next = left_open.map_or(next, |(first, _)| *first) + 1;
        while pairs.pop_if(|(_, last)| *last >= next).is_some() {}
    }
    pairs
}

/// The pieces of `text` from each start to the next.
pub(super) fn cut<'a>(text: &'a str, starts: &[usize]) -> impl Iterator<Item = &'a str> {
    let ends = starts.iter().copied().skip(1).chain([text.len()]);
    starts.iter().zip(ends).map(|(start, end)| &text[*start..end])
}

pub(super) fn count_filled(text: &str) -> usize {
    text.lines().filter(|line| !markdown::is_blank(line)).count()
}

/// The text before its last line that is not blank, and that line.
pub(super) fn split_last(text: &str) -> (&str, &str) {
    text.trim_end().rsplit_once('\n').unwrap_or(("", text.trim_end()))
}

/// A thematic break, such as `---` or `* * *`.
pub(super) fn is_rule(line: &str) -> bool {
    ['-', '*', '_']
        .into_iter()
        .any(|mark| line.chars().all(|c| c == mark || c.is_whitespace()) && line.matches(mark).count() >= 3)
}

/// The text without the rule that ends it, if one does.
pub(super) fn before_rule(text: &str) -> Option<&str> {
    let (before, last) = split_last(text);
    is_rule(last).then_some(before)
}

pub(super) fn unquote(text: &str) -> String {
    text.split_inclusive('\n').map(markdown::unquote).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outside(text: &str) -> String {
        split(text).iter().filter(|line| !line.fenced && line.text.len() == 1).map(|line| line.text).collect()
    }

    #[test]
    fn only_a_matching_line_closes_a_fence() {
        assert_eq!(outside("a\n````\nb\n```\nc\n~~~~\n````\nd"), "ad");
        assert_eq!(outside("- ```sh\n  x\n  ```\na\n```\nb\n```"), "a");
        assert_eq!(outside("User: ```sh\na\n```\nb"), "b");
    }

    #[test]
    fn a_fence_left_open_hides_nothing() {
        assert_eq!(outside("```\na\n~~~\nb\n~~~\nc"), "ac");
        assert_eq!(outside("```py\na\n```sh\nb\n```\nc"), "ac");
        assert_eq!(outside("```md\na\n```sh\nb\n```\n```"), "");
        assert_eq!(outside("```\na\n## User\n```\nb\n```\nc\n```\nd\n```\n```sh\ne\n```"), "ac");
    }
}
