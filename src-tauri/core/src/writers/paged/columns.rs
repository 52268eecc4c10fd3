//! Shares a table's width among its columns by what they hold.

use unicode_width::UnicodeWidthStr;

use super::CELL_PADDING;
use crate::document::direction::is_east_asian;
use crate::document::{Inline, Span};

/// The fonts are the reader's, so widths are estimates.
const LETTER_WIDTH: f32 = 5.8;
/// A longer word, such as an address, may be broken.
const MOST_WORD_LETTERS: usize = 22;
const MOST_LINE_LETTERS: usize = 60;
const PICTURE_LETTERS: usize = 20;

pub(super) fn widths(rows: &[Vec<Vec<Span>>], columns: usize, room: f32) -> Vec<f32> {
    let (mut least, mut most) = (vec![0.0_f32; columns], vec![0.0_f32; columns]);
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate().take(columns)) {
        let (word, line) = letters(cell);
        least[column] = least[column].max(points(word.min(MOST_WORD_LETTERS)));
        most[column] = most[column].max(points(line.min(MOST_LINE_LETTERS)));
    }
    let (all_least, all_most) = (least.iter().sum::<f32>(), most.iter().sum::<f32>());
    let width = |(least, most): (&f32, &f32)| match () {
        () if all_most <= room => most * room / all_most,
        () if all_least >= room => least * room / all_least,
        () => least + (most - least) * (room - all_least) / (all_most - all_least),
    };
    least.iter().zip(&most).map(width).collect()
}

fn points(letters: usize) -> f32 {
    letters.max(2) as f32 * LETTER_WIDTH + 2.0 * CELL_PADDING
}

/// The length of a cell's longest word, and of all of it.
fn letters(cell: &[Span]) -> (usize, usize) {
    let of_span = |span: &Span| match &span.inline {
        Inline::Text(text) | Inline::Code(text) => {
            let words = text.split(|c: char| c.is_whitespace() || is_east_asian(c));
            (words.map(UnicodeWidthStr::width).max().unwrap_or(0), text.width())
        }
        // Commands and braces take no room.
        Inline::Formula(tex) => (tex.len() / 2, tex.len() / 2),
        Inline::Image(_) => (PICTURE_LETTERS, PICTURE_LETTERS),
        Inline::NoteMark(_) => (1, 1),
    };
    cell.iter().map(of_span).fold((0, 0), |(word, line), own| (word.max(own.0), line + own.1))
}
