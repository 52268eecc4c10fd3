//! Code fences: writing one, and finding those of a text.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::segments::closes_its_fences;
use super::{escape, is_blank};

/// A block is judged by this many of the fence lines after it, which keeps the time linear.
const MOST_FENCES_AHEAD: usize = 1000;

/// A fenced block that nothing in `code` can close.
pub(crate) fn fence(language: &str, code: &str) -> String {
    let language = language.split_whitespace().next().unwrap_or("");
    let mark = if language.contains('`') { '~' } else { '`' };
    let longest = if may_have_fence(code) { code.split(|c| c != mark).map(str::len).max().unwrap_or(0) } else { 0 };
    let fence = mark.to_string().repeat(3.max(longest + 1));
    let gap = if language.starts_with(mark) { " " } else { "" };
    [&fence, gap, &escape(language, &['\\', '&']), "\n", code, "\n", &fence].concat()
}

pub(crate) fn may_have_fence(text: &str) -> bool {
    // `str::contains` is several times slower for a needle of equal bytes.
    static MARKS: LazyLock<[Finder<'_>; 2]> = LazyLock::new(|| ["```", "~~~"].map(Finder::new));
    MARKS.iter().any(|marks| marks.find(text.as_bytes()).is_some())
}

/// The marks that would close a fence left open at the end of `text`. A fence inside a list or a quote ends with
/// its container, and needs none.
pub(crate) fn open_fence(text: &str) -> Option<&str> {
    if closes_its_fences(text) {
        return None;
    }
    let block = text.get(last_block_if_fenced(text)?)?.trim();
    let opener = Fence::parse(block.lines().next()?)?;
    let closer = block.rsplit_once('\n').and_then(|(_, last)| Fence::parse(last));
    (!closer.is_some_and(|closer| closer.closes(&opener))).then_some(opener.marks)
}

fn last_block_if_fenced(text: &str) -> Option<Range<usize>> {
    let (mut depth, mut last_block) = (0, None);
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                if depth == 0 {
                    last_block = matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(_))).then_some(range);
                }
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    last_block
}

/// `text`, with a fence that it leaves open closed.
pub(crate) fn closed(text: &str) -> Cow<'_, str> {
    open_fence(text).map_or(text.into(), |closer| format!("{text}\n{closer}").into())
}

/// A line that opens or closes a block.
#[derive(Clone, Copy)]
pub(crate) struct Fence<'a> {
    marks: &'a str,
    language: &'a str,
    /// In columns.
    indent: usize,
    /// Nothing but marks and space, so that it can close a block.
    is_bare: bool,
}

impl<'a> Fence<'a> {
    /// The marks may follow a list's bullet (`- ~~~sh`) or a speaker's label (`**User:** ~~~sh`).
    pub fn parse(line: &'a str) -> Option<Self> {
        let (before, from_marks) = line.split_at(memchr::memchr2(b'`', b'~', line.as_bytes())?);
        let info = from_marks.trim_start_matches(from_marks.chars().next()?);
        let marks = &from_marks[..from_marks.len() - info.len()];
        let is_code_span = marks.starts_with('`') && info.contains('`');
        // A comment in code (`  # Step 1: ~~~json`) and a sentence (`Then: ~~~json is cut`) have a colon too.
        let follows_label = before.trim_end_matches([' ', '*', '_']).ends_with([':', '：'])
            && !before.starts_with([' ', '\t'])
            && !info.trim().contains(' ');
        // Without a space, a `+` or a `-` is that of a diff.
        let is_indent_or_bullet =
            before.chars().all(|c| c.is_ascii_digit() || " \t-*+.)".contains(c)) && !before.ends_with(['+', '-']);
        let indent = if is_indent_or_bullet {
            before.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum()
        } else if follows_label {
            0
        } else {
            return None;
        };
        (marks.len() >= 3 && !is_code_span).then_some(Self {
            marks,
            language: info.trim(),
            indent,
            is_bare: is_blank(before) && is_blank(info),
        })
    }

    fn fits(&self, opener: &Self) -> bool {
        self.marks.starts_with(opener.marks) && self.indent <= opener.indent + 3
    }

    pub fn closes(&self, opener: &Self) -> bool {
        self.is_bare && self.fits(opener)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Without its line end.
    pub text: &'a str,
    pub start: usize,
    /// Where the next line starts.
    pub end: usize,
    /// Whether it follows the opening line of a block, up to and with the closing one.
    pub fenced: bool,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        is_blank(self.text)
    }

    /// Whether it ends a block outside any list that these marks opened.
    pub fn closes(&self, marks: &str) -> bool {
        Fence::parse(self.text).zip(Fence::parse(marks)).is_some_and(|(own, opener)| own.closes(&opener))
    }
}

/// The lines of one message. A fence that never closes fences nothing.
pub(crate) fn lines(text: &str) -> Vec<Line<'_>> {
    transcript_lines(text, |_| false)
}

/// The lines of a text in which `is_label` tells where a message may start. A Markdown parser cannot say which of them
/// are code: a fence that one message leaves open would swallow the rest.
pub(crate) fn transcript_lines<'a>(text: &'a str, is_label: impl Fn(&str) -> bool) -> Vec<Line<'a>> {
    lines_around(text, &[], is_label)
}

/// The same for a text with `blocks` of another kind, in order. Their lines count as fenced, and no fence reaches into
/// one or over it.
pub(crate) fn lines_around<'a>(
    text: &'a str,
    blocks: &[Range<usize>],
    is_label: impl Fn(&str) -> bool,
) -> Vec<Line<'a>> {
    let is_in_block =
        |at: usize| blocks.get(blocks.partition_point(|block| block.end <= at)).is_some_and(|block| block.start < at);
    let mut lines: Vec<Line<'_>> = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let length = memchr::memchr(b'\n', &text.as_bytes()[start..]).unwrap_or(text.len() - start);
        let end = text.len().min(start + length + 1);
        lines.push(Line { text: &text[start..start + length], start, end, fenced: is_in_block(start) });
        start = end;
    }
    if may_have_fence(text) {
        lines.split_mut(|line| line.fenced).for_each(|between_blocks| mark_fenced(between_blocks, &is_label));
    }
    lines
}

fn mark_fenced<'a>(lines: &mut [Line<'a>], is_label: impl Fn(&str) -> bool) {
    let place = |(at, line): (usize, &Line<'a>)| {
        Some(PlacedFence { fence: Fence::parse(line.text)?, line: at, follows_label: OnceCell::new() })
    };
    let fences: Vec<_> = lines.iter().enumerate().filter_map(place).collect();
    let mut rest = &fences[..];
    while let [opener, after_opener @ ..] = rest {
        let are_apart = |before: &PlacedFence<'_>, next: &PlacedFence<'_>| {
            *next
                .follows_label
                .get_or_init(|| lines[before.line + 1..=next.line].iter().any(|line| is_label(line.text)))
        };
        let Some(closer) = trusted_closer(&rest[..rest.len().min(MOST_FENCES_AHEAD)], &are_apart) else {
            rest = after_opener;
            continue;
        };
        // A block in a list ends with its item.
        let is_inside =
            |line: &&mut Line<'_>| opener.fence.indent < 4 || !line.text.starts_with(|c| c != ' ' && c != '\t');
        lines[opener.line + 1..=rest[closer].line].iter_mut().take_while(is_inside).for_each(|line| line.fenced = true);
        rest = &rest[closer + 1..];
    }
}

struct PlacedFence<'a> {
    fence: Fence<'a>,
    line: usize,
    /// Whether a label stands between the fence before and this one. That is slow to tell, and seldom matters.
    follows_label: OnceCell<bool>,
}

/// Whether a label stands between a fence and the next.
type AreApart<'a> = &'a dyn Fn(&PlacedFence<'_>, &PlacedFence<'_>) -> bool;

/// The place of the line that closes the first of `fences`. A block that has labels inside shows a dialogue, or was
/// left open and took a later block's first line for its end. In that case, the later block's last line is left over.
fn trusted_closer(fences: &[PlacedFence<'_>], are_apart: AreApart<'_>) -> Option<usize> {
    let end = closer(fences)?;
    let has_labels = fences[..=end].windows(2).any(|pair| are_apart(&pair[0], &pair[1]));
    // A reply that broke off in its code goes on, one prompt later, in a new block of the same language.
    let language = fences[0].fence.language;
    let starts_anew = !language.is_empty() && fences[1..end].iter().any(|inner| inner.fence.language == language);
    (!has_labels || (!starts_anew && message_ends_cleanly(&fences[end..], are_apart))).then_some(end)
}

/// Models nest blocks without lengthening the outer fence, so a `~~~sh` inside `~~~md` takes the next `~~~` for itself.
fn closer(fences: &[PlacedFence<'_>]) -> Option<usize> {
    let opener = &fences.first()?.fence;
    let mut open_blocks = 0_usize;
    fences.iter().position(|PlacedFence { fence, .. }| {
        if fence.fits(opener) {
            open_blocks = if fence.is_bare && open_blocks > 0 { open_blocks - 1 } else { open_blocks + 1 };
        }
        open_blocks == 0
    })
}

/// Whether each block after the closing line `fences[0]` closes, until a label stands outside them all.
fn message_ends_cleanly(mut fences: &[PlacedFence<'_>], are_apart: AreApart<'_>) -> bool {
    let is_cut_short = fences.len() > MOST_FENCES_AHEAD / 2;
    while let [last_closer, next, ..] = fences {
        if are_apart(last_closer, next) {
            return true;
        }
        let Some(end) = closer(&fences[1..]) else { return false };
        fences = &fences[1 + end..];
    }
    !is_cut_short
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_top_level_fence_stays_open() {
        assert_eq!(open_fence("a\n\n````py\nx\n```"), Some("````"));
        assert_eq!(open_fence("~~~"), Some("~~~"));
        assert_eq!(open_fence("```\nx\n    ```"), Some("```"));
        assert_eq!(open_fence("```\nx\n```"), None);
        assert_eq!(open_fence("```\nx\n```\n\n---"), None);
        assert_eq!(open_fence("> ```\n> x"), None);
    }

    /// The lines of one letter that are no code. `U` is a label.
    fn outside(text: &str) -> String {
        let lines = transcript_lines(text, |line| line == "U");
        lines.iter().filter(|line| !line.fenced && line.text.len() == 1).map(|line| line.text).collect()
    }

    #[test]
    fn only_a_matching_line_closes_a_fence() {
        assert_eq!(outside("a\n````\nb\n```\nc\n~~~~\n````\nd"), "ad");
        assert_eq!(outside("- ```sh\n  x\n  ```\na\n```\nb\n```"), "a");
        assert_eq!(outside("User: ```sh\na\n```\nb"), "b");
        assert_eq!(outside("```py\n  # Step: ```json\nThen: ```json is cut\n```\na\n```\nb\n```\n```\n```"), "a");
        assert_eq!(outside("```md\na\n```sh\nb\n```\n```"), "");
    }

    #[test]
    fn a_fence_left_open_hides_nothing() {
        assert_eq!(outside("```\na\n~~~\nb\n~~~\nc"), "ac");
        assert_eq!(outside("```py\nU\n```py\nU\n```py\na\n```\nU\n```\nb\n```"), "UUU");
        assert_eq!(outside("```py\na\n```sh\nb\n```\nc"), "ac");
        assert_eq!(outside("```\na\nU\n```\nb\n```\nc\n```\nd\n```\n```sh\ne\n```"), "aUc");
    }

    #[test]
    fn dialogues_in_blocks_stay_code() {
        assert_eq!(outside("```\nU\n```\na\n```\nU\n```\nb\nU\nc"), "abUc");
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::properties::seeded(2000))]

    #[test]
    fn the_quick_test_misses_no_open_fence(text in r"((||||  |> |- )(```|```|```sh|````|~~~|a|a ```|<pre>|\[a\]: b|)\n){1,7}") {
        if closes_its_fences(&text) {
            // Only an open fence would take in the last paragraph.
            proptest::prop_assert_eq!(last_block_if_fenced(&format!("{text}\nend")), None);
        }
    }
}
