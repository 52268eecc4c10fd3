//! The lines outside fences that have the shape of a label.

use super::label::{Frame, Label, Style};
use super::lines::{self, Line};
use crate::markdown;

/// Gemini puts a preview after this, without a colon.
const PREVIEW_LABEL: &str = "You said ";
/// How much of a preview is compared, and how far below its label the message may repeat it.
const PREVIEW_LETTERS: usize = 24;
const PREVIEW_REACH_BYTES: usize = 2000;

#[derive(Clone)]
pub(super) struct Mark<'a> {
    pub label: Label<'a>,
    /// See [`Label::key`].
    pub key: String,
    pub start: usize,
    /// Where the text on the label's line starts, else the next line.
    pub body: usize,
    /// Where the line after the label starts.
    pub end: usize,
}

pub(super) fn find(text: &str) -> Vec<Mark<'_>> {
    let lines = lines::split(text);
    let outside = lines.iter().enumerate().filter(|(_, line)| !line.fenced);
    outside.filter_map(|(at, line)| mark(text, line, lines.get(at + 1))).collect()
}

fn mark<'a>(text: &str, line: &Line<'a>, next: Option<&Line<'_>>) -> Option<Mark<'a>> {
    let below = &text[line.end..];
    let preview = line.text.strip_prefix(PREVIEW_LABEL).filter(|preview| opens_with(below, preview));
    let previewed = preview.map(|rest| Label { style: Style::default(), name: PREVIEW_LABEL, detail: "", rest });
    let mut label = previewed.or_else(|| Label::parse(line.text))?;
    let mut end = line.end;
    if let Some(next) = next.filter(|next| label.style.is_plain() && !label.style.has_colon && is_underline(next.text))
    {
        (label.style.frame, end) = (Frame::Underlined, next.end);
    }
    let body = if label.rest.is_empty() { end } else { line.start + line.text.len() - label.rest.len() };
    Some(Mark { label, key: label.key(), start: line.start, body, end })
}

impl Mark<'_> {
    /// The message that runs to `end`, without the text on the label's line if the lines below repeat that.
    pub fn without_preview<'t>(&self, text: &'t str, end: usize) -> &'t str {
        let below = &text[self.end..end];
        if repeats(below, self.label.rest) { below } else { &text[self.body..end] }
    }

    pub fn is_bare_or_preview(&self, text: &str) -> bool {
        self.label.rest.is_empty() || repeats(&text[self.end..], self.label.rest)
    }
}

/// Captions and files may come first. A short preview is found inside many words, so it must open a line.
fn repeats(below: &str, preview: &str) -> bool {
    let near = &below[..below.floor_char_boundary(PREVIEW_REACH_BYTES)];
    let start = start_of(preview);
    let is_found = match start.chars().count() {
        PREVIEW_LETTERS => letters(near).collect::<String>().contains(&start),
        _ => [0]
            .into_iter()
            .chain(near.match_indices('\n').map(|(at, _)| at))
            .any(|at| start_of(&near[at..]).starts_with(&start)),
    };
    is_found && !markdown::is_blank(near)
}

fn is_underline(line: &str) -> bool {
    let line = line.trim_end();
    line.len() >= 3 && line.trim_start_matches(['-', '=']).is_empty()
}

/// A preview has lost its line breaks and marks, so only letters and digits are compared.
fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric())
}

fn start_of(text: &str) -> String {
    letters(text).take(PREVIEW_LETTERS).collect()
}

fn opens_with(text: &str, preview: &str) -> bool {
    let preview = start_of(preview);
    !preview.is_empty() && start_of(text).starts_with(&preview)
}
