//! Cuts a text at the lines that open its sections.

use regex::{Captures, Regex};

use crate::markdown::fences;

/// What a pattern matched, and the text from there to the next match.
pub(super) struct Section<'a> {
    pub opening: Captures<'a>,
    pub body: &'a str,
}

impl<'a> Section<'a> {
    /// What a group of the pattern matched, if anything.
    pub fn group(&self, name: &str) -> Option<&'a str> {
        self.opening.name(name).map(|group| group.as_str())
    }

    /// The body without the `---` that separates it from the next section.
    pub fn above_rule(&self) -> &'a str {
        let body = self.body.trim_end();
        body.strip_suffix("---").filter(|above| above.is_empty() || above.ends_with('\n')).unwrap_or(body)
    }
}

/// The text before the first match, and the sections. A match inside a fence is code, and opens nothing.
pub(super) fn outside_code<'a>(text: &'a str, opening: &Regex) -> (&'a str, Vec<Section<'a>>) {
    let lines = fences::transcript_lines(text, |line| opening.is_match(line));
    let is_fenced =
        |offset| lines.get(lines.partition_point(|line| line.end <= offset)).is_some_and(|line| line.fenced);
    cut(text, opening.captures_iter(text).filter(|found| !is_fenced(found.get_match().start())))
}

/// The same for an export that fences its tools' output carelessly, and whose openings are too long to occur by chance.
pub(super) fn anywhere<'a>(text: &'a str, opening: &Regex) -> (&'a str, Vec<Section<'a>>) {
    cut(text, opening.captures_iter(text))
}

fn cut<'a>(text: &'a str, openings: impl Iterator<Item = Captures<'a>>) -> (&'a str, Vec<Section<'a>>) {
    let mut openings = openings.peekable();
    let next_start = |next: Option<&Captures<'_>>| next.map_or(text.len(), |next| next.get_match().start());
    let before = &text[..next_start(openings.peek())];
    let mut sections = Vec::new();
    while let Some(opening) = openings.next() {
        let body = &text[opening.get_match().end()..next_start(openings.peek())];
        sections.push(Section { opening, body });
    }
    (before, sections)
}
