//! Shares a table's width among its columns by what they hold.

use unicode_width::UnicodeWidthStr;

use crate::document::direction::is_east_asian;
use crate::document::{Inline, Span};

/// The fonts are the reader's, so widths are estimates.
const LETTER_WIDTH: f32 = 5.3;
const SMALL_LETTER_WIDTH: f32 = 4.1;
/// A longer word, such as an address, may be broken.
const MOST_WORD_LETTERS: usize = 22;
const MOST_LINE_LETTERS: usize = 60;
/// A table of a few short columns is hard to read across a whole page.
const MOST_STRETCH: f32 = 1.6;
const PICTURE_LETTERS: usize = 20;

pub(super) struct Columns {
    pub widths: Vec<f32>,
    /// Whether the type must be small, so that words need not be broken.
    pub is_small: bool,
}

impl Columns {
    pub fn of(rows: &[Vec<Vec<Span>>], count: usize, room: f32) -> Self {
        let (mut words, mut lines) = (vec![0; count], vec![0; count]);
        for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate().take(count)) {
            let (word, line) = letters(cell);
            words[column] = words[column].max(word.min(MOST_WORD_LETTERS));
            lines[column] = lines[column].max(line.max(word).min(MOST_LINE_LETTERS));
        }
        let is_small = points(&words, false).iter().sum::<f32>() > room;

        Self { widths: shared(room, &points(&words, is_small), &points(&lines, is_small)), is_small }
    }
}

/// Between a cell's border and its text, on either side.
pub(crate) fn cell_padding(is_small: bool) -> f32 {
    if is_small { 2.5 } else { 5.0 }
}

fn points(columns: &[usize], is_small: bool) -> Vec<f32> {
    let letter = if is_small { SMALL_LETTER_WIDTH } else { LETTER_WIDTH };
    columns.iter().map(|letters| (letters + 1) as f32 * letter + 2.0 * cell_padding(is_small)).collect()
}

/// Each column gets the `least` that its longest word needs, and what is left goes to those that could use `most`.
fn shared(room: f32, least: &[f32], most: &[f32]) -> Vec<f32> {
    let (all_least, all_most) = (least.iter().sum::<f32>(), most.iter().sum::<f32>());
    let width = |(least, most): (&f32, &f32)| {
        if all_most <= room {
            most * (room / all_most).min(MOST_STRETCH)
        } else if all_least >= room {
            least * room / all_least
        } else {
            least + (most - least) * (room - all_least) / (all_most - all_least)
        }
    };
    least.iter().zip(most).map(width).collect()
}

/// The length of a cell's longest word, and of all of it.
fn letters(cell: &[Span]) -> (usize, usize) {
    let of_span = |span: &Span| match &span.inline {
        Inline::Text(text) | Inline::Code(text) => {
            let words = text.split(|c: char| c.is_whitespace() || c == '-' || is_east_asian(c));
            // Capitals are wider.
            let width = |word: &str| word.width() + word.matches(char::is_uppercase).count() / 2;
            (words.map(width).max().unwrap_or(0), text.width())
        }
        // Commands and braces take no room.
        Inline::Formula(tex) => (tex.len() * 2 / 3 + 1, tex.len() * 2 / 3 + 1),
        Inline::Image(_) => (PICTURE_LETTERS, PICTURE_LETTERS),
        Inline::NoteMark(_) => (1, 1),
    };
    cell.iter().map(of_span).fold((0, 0), |(word, line), own| (word.max(own.0), line + own.1))
}
