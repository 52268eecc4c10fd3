//! The text between cuts.

use std::ops::Range;

use super::{Piece, Segment};

/// All pieces in order: the cuts, and the text that stands around them.
pub(super) fn fill<'a>(content: &'a str, cuts: Vec<Piece<'a>>) -> Vec<Piece<'a>> {
    let mut pieces = Vec::with_capacity(cuts.len() * 2 + 1);
    let mut position = 0;
    for cut in cuts {
        pieces.extend(text(content, position..cut.source.start.max(position)));
        position = cut.source.end.max(position);
        pieces.push(cut);
    }
    pieces.extend(text(content, position..content.len()));
    pieces
}

fn text(content: &str, gap: Range<usize>) -> Option<Piece<'_>> {
    let starts_line = gap.start == 0 || content[..gap.start].ends_with('\n');
    let cut_follows = gap.end < content.len();
    let mut text = &content[gap.clone()];

    if cut_follows {
        let last_line = text.rfind('\n').map(|newline| newline + 1).or(starts_line.then_some(0));
        if let Some(start) = last_line.filter(|start| text[*start..].split_whitespace().all(is_line_marker)) {
            text = &text[..start];
        }
    }
    let mut end = gap.start + text.len();
    if !starts_line {
        let (rest_of_line, below) = text.split_once('\n').unwrap_or((text, ""));
        text = if rest_of_line.split_whitespace().all(is_marker) { below } else { text.trim_start() };
    }
    let bare = text.len() - text.trim_start_matches(is_bare_mark).len();
    text = if bare == text.len() { "" } else { &text[text[..bare].rfind('\n').map_or(0, |newline| newline + 1)..] };
    let start = end - text.len();
    let words = text.trim_end_matches(is_bare_mark).len();
    text = &text[..text[words..].find('\n').map_or(text.len(), |newline| words + newline)];
    text = text.trim_end();
    end = start + text.len();
    (!text.is_empty()).then_some(Piece { segment: Segment::Text { text }, source: start..end })
}

/// A line of only these is dropped from both ends of a text.
fn is_bare_mark(c: char) -> bool {
    c == '>' || c.is_whitespace()
}

fn is_marker(word: &str) -> bool {
    word.chars().all(|c| "-+*_~>#\\".contains(c))
}

/// A number is a marker only before a cut: after an image, `2024.` ends a sentence.
fn is_line_marker(word: &str) -> bool {
    let number = word.trim_start_matches('>').strip_suffix(['.', ')']);
    is_marker(word) || number.is_some_and(|digits| matches!(digits.len(), 1..=9) && digits.parse::<u32>().is_ok())
}
