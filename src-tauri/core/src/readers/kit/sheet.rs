//! CSV, as programs write it and as spreadsheets save it again.

use csv::{ReaderBuilder, StringRecord};

use crate::{Error, ErrorKind, markdown};

pub(crate) const SEPARATORS: [u8; 4] = *b",;\t|";

/// Its rows may differ in length.
pub(crate) fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

/// The rows that are not empty.
pub(crate) fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    reader(text, separator).into_records().flatten().filter(|row| !is_blank(row))
}

pub(crate) fn is_blank(row: &StringRecord) -> bool {
    row.iter().all(markdown::is_blank)
}

/// The lines above a header that say something. Excel's `sep=;` only names the separator.
pub(crate) fn titles(above: &str) -> impl Iterator<Item = &str> {
    above.lines().filter(|line| line.contains(char::is_alphanumeric) && !line.trim_matches('"').starts_with("sep="))
}

/// The parser ends an open quote at the end of the text, so it shows only by swallowing one more row.
pub(crate) fn leaves_quote_open(text: &str, separator: u8, last: &StringRecord) -> bool {
    let start = last.position().map_or(0, |position| position.byte() as usize);
    records(&format!("{}\nrow", text.get(start..).unwrap_or("")), separator).count() == 1
}

/// The error for a row, by its line in the file. `lines_above` stand before the text that the row was read from.
pub(crate) fn fault(row: &StringRecord, lines_above: usize, kind: ErrorKind, cause: &str) -> Error {
    let line = lines_above as u64 + row.position().map_or(0, csv::Position::line);
    Error::from(kind).because(format!("line {line} {cause}"))
}
