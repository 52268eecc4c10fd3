//! Shares a table's width among its columns by what they hold.

use unicode_width::UnicodeWidthStr;

use crate::document::direction::is_east_asian;
use crate::document::{Inline, Span};

/// The fonts are the reader's, so widths are estimates.
const LETTER_WIDTH: f32 = 5.3;
const SMALL_LETTER_WIDTH: f32 = 4.1;
/// A longer word, such as an address, may be broken.
const MOST_WORD_LETTERS: usize = 22;
/// The same, where the table would otherwise not fit. A number is never broken.
const MOST_CRAMPED_LETTERS: usize = 10;
const MOST_LINE_LETTERS: usize = 60;
/// A table of a few short columns is hard to read across a whole page.
const MOST_STRETCH: f32 = 1.6;
const PICTURE_LETTERS: usize = 20;

/// Some columns that stand side by side on a page.
pub(super) struct Columns {
    /// Their places in the table.
    pub indices: Vec<usize>,
    pub widths: Vec<f32>,
    /// Whether the type must be small, so that words need not be broken.
    pub is_small: bool,
}

/// How many letters the longest number, word and line of a cell or a column have.
#[derive(Clone, Copy, Default)]
struct Longest {
    number: usize,
    word: usize,
    line: usize,
}

impl Columns {
    /// One set, unless the table is too wide even in small type. It then goes on below, with its first column again.
    pub fn of(rows: &[Vec<Vec<Span>>], count: usize, room: f32) -> Vec<Self> {
        let mut columns = vec![Longest::default(); count];
        for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate().take(count)) {
            let (own, longest) = (letters(cell), &mut columns[column]);
            longest.number = longest.number.max(own.number.min(MOST_WORD_LETTERS));
            longest.word = longest.word.max(own.word.min(MOST_WORD_LETTERS));
            longest.line = longest.line.max(own.line.max(own.word).min(MOST_LINE_LETTERS));
        }
        let is_small = columns.iter().map(|column| points(column.word, false)).sum::<f32>() > room;
        if is_small {
            // A head is bold, and small columns have no room to spare for that.
            for (column, cell) in columns.iter_mut().zip(rows.first().into_iter().flatten()) {
                column.word = column.word.max((letters(cell).word * 4).div_ceil(3).min(MOST_WORD_LETTERS));
                column.line = column.line.max(column.word);
            }
        }
        let cramped: Vec<_> = columns
            .iter()
            .map(|column| points(column.word.min(MOST_CRAMPED_LETTERS).max(column.number), is_small))
            .collect();
        let laid_out = |indices: Vec<usize>| {
            let all = |width: &dyn Fn(usize) -> f32| indices.iter().map(|index| width(*index)).collect::<Vec<_>>();
            let words = all(&|index| points(columns[index].word, is_small));
            let widths = match words.iter().sum::<f32>() > room {
                true => shared(room, &all(&|index| cramped[index]), &words),
                false => shared(room, &words, &all(&|index| points(columns[index].line, is_small))),
            };
            Self { indices, widths, is_small }
        };
        sets(&cramped, room).into_iter().map(laid_out).collect()
    }
}

/// As few sets of columns as fit the room, of about equal size. Each starts with the first column.
fn sets(widths: &[f32], room: f32) -> Vec<Vec<usize>> {
    let Some(first) = widths.first() else { return Vec::new() };
    let filled = |most_columns: usize| {
        let (mut sets, mut used) = (vec![vec![0]], *first);
        for (index, width) in widths.iter().enumerate().skip(1) {
            match sets.last_mut() {
                Some(set) if set.len() == 1 || (used + width <= room && set.len() <= most_columns) => set.push(index),
                _ => {
                    sets.push(vec![0, index]);
                    used = *first;
                }
            }
            used += width;
        }
        sets
    };
    let fullest = filled(widths.len());
    let even = filled((widths.len() - 1).div_ceil(fullest.len()));
    if even.len() == fullest.len() { even } else { fullest }
}

/// Between a cell's border and its text, on either side.
pub(crate) fn cell_padding(is_small: bool) -> f32 {
    if is_small { 2.5 } else { 5.0 }
}

fn points(letters: usize, is_small: bool) -> f32 {
    let letter = if is_small { SMALL_LETTER_WIDTH } else { LETTER_WIDTH };
    (letters + 1) as f32 * letter + 2.0 * cell_padding(is_small)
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

fn letters(cell: &[Span]) -> Longest {
    let unbroken = |letters| Longest { number: 0, word: letters, line: letters };
    let of_span = |span: &Span| match &span.inline {
        Inline::Text(text) | Inline::Code(text) => {
            let mut longest = Longest { line: text.width(), ..Longest::default() };
            for word in text.split(|c: char| c.is_whitespace() || is_east_asian(c)) {
                // A line does not break at the hyphens of `2026-03-04`.
                let is_number =
                    word.contains(|c: char| c.is_ascii_digit()) && word.matches(char::is_alphabetic).count() <= 3;
                let own = word.split(|c| c == '-' && !is_number).map(width).max().unwrap_or(0);
                longest.word = longest.word.max(own);
                longest.number = longest.number.max(if is_number { own } else { 0 });
            }
            longest
        }
        // Commands and braces take no room.
        Inline::Formula(tex) => unbroken(tex.len() * 2 / 3 + 1),
        Inline::Image(_) => unbroken(PICTURE_LETTERS),
        Inline::NoteMark(_) => unbroken(1),
    };
    cell.iter().map(of_span).fold(Longest::default(), |all, own| Longest {
        number: all.number.max(own.number),
        word: all.word.max(own.word),
        line: all.line + own.line,
    })
}

/// A word's width, counted in small letters. Capitals and digits are wider than those.
fn width(word: &str) -> usize {
    word.width() + word.matches(char::is_uppercase).count() / 2 + word.bytes().filter(u8::is_ascii_digit).count() / 8
}
