//! Small questions about the lines of a transcript.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Match, Regex};

use crate::markdown::{self, fences};
use crate::pattern::{Rare, pattern, rare};

/// How far into a file its signature may lie.
const OPENING_BYTES: usize = 4096;

/// How many lines someone may have typed above a transcript.
pub(crate) const MOST_LINES_ABOVE: usize = 8;

pub(crate) fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(OPENING_BYTES)]
}

/// Whether a text has so few lines that what follows it is still at the top of its file.
pub(crate) fn are_few(above: &str) -> bool {
    filled(above).nth(MOST_LINES_ABOVE).is_none()
}

/// Where an export has its signature. Further down, in a fence or below a label, it belongs to a file that a manual or
/// a message shows.
pub(crate) fn signature<'a>(text: &'a str, pattern: &Rare, has_label: fn(&str) -> bool) -> Option<Match<'a>> {
    let found = pattern.find(opening(text))?;
    let above = &text[..found.start()];
    (are_few(above) && markdown::open_fence(above).is_none() && !has_label(above)).then_some(found)
}

/// A terminal's log keeps its colour codes, which would hide the labels.
pub(crate) fn without_colours(text: &str) -> Cow<'_, str> {
    static COLOUR: Rare = rare!(["\x1b["], r"\x1b\[[0-9;]*m");
    COLOUR.replace_all(text, "")
}

/// The pieces of `text` from each start to the next.
pub(crate) fn cut<'a>(text: &'a str, starts: &[usize]) -> impl Iterator<Item = &'a str> {
    let ends = starts.iter().copied().skip(1).chain([text.len()]);
    starts.iter().zip(ends).map(|(start, end)| &text[*start..end])
}

pub(crate) fn filled(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.lines().filter(|line| !markdown::is_blank(line))
}

/// Whether a text leads up to what follows it, as `That would be:` does.
pub(crate) fn announces(text: &str) -> bool {
    text.trim_end().ends_with([':', '：'])
}

/// A line across the page, such as `---`, `* * *` or `========`. A few `=` underline a heading instead.
pub(crate) fn is_rule(line: &str) -> bool {
    let mut marks = line.chars().filter(|c| !c.is_whitespace());
    let (mark, least) = match marks.clone().next() {
        Some(mark @ ('-' | '*' | '_' | '─' | '━' | '═')) => (mark, 3),
        Some('=') => ('=', 8),
        _ => return false,
    };
    marks.clone().all(|c| c == mark) && marks.nth(least - 1).is_some()
}

/// The text without the rule that ends it, if one does.
pub(crate) fn before_rule(text: &str) -> Option<&str> {
    let (before, last) = markdown::split_last_line(text);
    is_rule(last).then_some(before)
}

pub(crate) fn without_rule(text: &str) -> &str {
    before_rule(text).unwrap_or(text)
}

/// The level of a heading such as `## Notes`, and its text.
pub(crate) fn heading(line: &str) -> Option<(usize, &str)> {
    let text = line.trim_start_matches('#');
    (text.len() < line.len() && text.starts_with(char::is_whitespace))
        .then(|| (line.len() - text.len(), text.trim_start()))
}

/// The element in which SpecStory wraps a tool's call and output. That output can be a transcript with such elements.
const TOOL_STEP: &str = "<tool-use";
const END_OF_TOOL_STEP: &str = "</tool-use>";

#[derive(Default)]
pub(crate) struct ToolSteps {
    /// The outermost of those that close, in order.
    pub closed: Vec<Range<usize>>,
    pub has_unclosed: bool,
}

pub(crate) fn tool_steps(text: &str) -> ToolSteps {
    let (mut open, mut closed) = (Vec::new(), Vec::<Range<usize>>::new());
    for (tag, opens) in tool_step_tags(text) {
        if opens {
            open.push(tag.start);
        } else if let Some(start) = open.pop() {
            closed.truncate(closed.partition_point(|inner| inner.start < start));
            closed.push(start..tag.end);
        }
    }
    ToolSteps { closed, has_unclosed: !open.is_empty() }
}

/// The lines of a transcript or a message. Those in a tool's step count as fenced.
pub(crate) fn with_steps_fenced(text: &str, is_label: impl Fn(&str) -> bool) -> Vec<fences::Line<'_>> {
    fences::lines_around(text, &tool_steps(text).closed, is_label)
}

/// The length of the step that opens `text`, if it closes.
pub(crate) fn tool_step_length(text: &str) -> Option<usize> {
    const DEEPEST: usize = 8;
    if !text.starts_with(TOOL_STEP) {
        return None;
    }
    let mut depth = 0;
    for (tag, opens) in tool_step_tags(text) {
        depth = if opens { depth + 1 } else { usize::checked_sub(depth, 1)? };
        match depth {
            0 => return Some(tag.end),
            DEEPEST => return None,
            _ => {}
        }
    }
    None
}

/// Each tag that starts or ends a line as a step's does, and whether it opens one.
fn tool_step_tags(text: &str) -> impl Iterator<Item = (Range<usize>, bool)> {
    static TAG: LazyLock<Regex> = pattern!(&format!(r"(?m)^{TOOL_STEP}[ >]|{END_OF_TOOL_STEP}[ \t]*$"));
    let tags = text.contains("tool-use").then(|| TAG.find_iter(text));
    // A step may show the diff of an earlier transcript.
    let is_in_diff = |tag: &Match<'_>| {
        let line = text[..tag.start()].strip_suffix("</details>").unwrap_or("");
        line.strip_suffix(['+', '-', ' ']).is_some_and(|above| above.trim_end_matches(['+', '-', ' ']).ends_with('\n'))
    };
    tags.into_iter()
        .flatten()
        .filter(move |tag| !is_in_diff(tag))
        .map(|tag| (tag.range(), tag.as_str().starts_with(TOOL_STEP)))
}
