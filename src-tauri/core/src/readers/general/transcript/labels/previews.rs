//! Some pages put the start of a message on its label's line, and then repeat it in full.

use std::borrow::Cow;

use super::marks::Mark;
use crate::markdown;

/// How much of a preview is compared, and how far below its label the message may repeat it.
const PREVIEW_LETTERS: usize = 24;
const PREVIEW_REACH_BYTES: usize = 2000;

/// The message that runs to `end`, without the text on the label's line if the lines below repeat that.
pub(super) fn body<'a>(mark: &Mark<'a>, text: &'a str, end: usize) -> Cow<'a, str> {
    let below = &text[mark.end..end];
    if repeats(below, mark.label.rest) { below.into() } else { mark.body(text, end) }
}

pub(super) fn is_bare_or_preview(mark: &Mark<'_>, text: &str) -> bool {
    mark.label.rest.is_empty() || repeats(&text[mark.end..], mark.label.rest)
}

/// Captions and files may come first. A short preview is found inside many words, so it must open a line.
fn repeats(below: &str, preview: &str) -> bool {
    let near = &below[..below.floor_char_boundary(PREVIEW_REACH_BYTES)];
    let start = start_of(preview);
    let mut line_starts = [0].into_iter().chain(near.match_indices('\n').map(|(at, _)| at));
    let is_found = match start.chars().count() {
        PREVIEW_LETTERS => letters(near).collect::<String>().contains(&start),
        _ => line_starts.any(|at| start_of(&near[at..]).starts_with(&start)),
    };
    is_found && !markdown::is_blank(near)
}

/// A preview has lost its line breaks and marks, so only letters and digits are compared.
fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric())
}

fn start_of(text: &str) -> String {
    letters(text).take(PREVIEW_LETTERS).collect()
}
