//! A code block or a table as a file of its own.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::Segment;
use crate::document::plain_cell;
use crate::markdown::languages;
use crate::pattern::pattern;

/// A signed number, or the dash that stands for none.
static HARMLESS: LazyLock<Regex> = pattern!(r"\A[-+](?:[0-9.,]*[0-9](?:[eE][-+]?[0-9]+)? ?%?)?\z");

/// Excel reads a file without this mark in the system's code page.
pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The extension and the bytes of a code block's source file or a table's CSV. `None` for other segments.
pub fn segment_file(segment: &Segment<'_>) -> Option<(&'static str, Vec<u8>)> {
    match segment {
        Segment::Code { language, text } => Some((
            language.as_deref().and_then(languages::extension).unwrap_or("txt"),
            format!("{text}\n").into_bytes(),
        )),
        Segment::Table { headers, rows } => Some(("csv", csv([headers].into_iter().chain(rows))?)),
        _ => None,
    }
}

fn csv<'a>(rows: impl Iterator<Item = &'a Vec<Cow<'a, str>>>) -> Option<Vec<u8>> {
    // Where the separator is `;`, an unquoted `a;=1+1` would open a second cell.
    let mut writer =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::from(BYTE_ORDER_MARK));
    for row in rows {
        writer.write_record(row.iter().map(|cell| inert(&plain_cell(cell)).into_owned())).ok()?;
    }
    writer.into_inner().ok()
}

/// A cell that no spreadsheet runs as a formula.
pub(super) fn inert(cell: &str) -> Cow<'_, str> {
    let runs = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || cell.starts_with('\t');
    if runs && !HARMLESS.is_match(cell) { format!("'{cell}").into() } else { cell.into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Message, Role};

    fn file(content: &str) -> (&'static str, String) {
        let (extension, bytes) = segment_file(&Message::new(Role::Assistant, content).segments()[0]).unwrap();
        (extension, String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn formulas_become_text_and_numbers_stay_numbers() {
        let table = "| a | b | c |\n|-|-|-|\n| **=1+1** | -5 | @x |\n| -1+2 | +1,200.5% | [d](https://e.org) |";
        let csv = "\u{feff}\"a\",\"b\",\"c\"\n\"'=1+1\",-5,\"'@x\"\n\"'-1+2\",\"+1,200.5%\",\"d (https://e.org)\"\n";
        assert_eq!(file(table), ("csv", csv.to_owned()));
    }

    #[test]
    fn only_a_known_language_gives_an_extension() {
        assert_eq!(file("```C++\nint a;\n```"), ("cpp", "int a;\n".to_owned()));
        assert_eq!(file("```../../x\na\n```").0, "txt");
    }
}
