//! Bytes that are no UTF-8. A few are damage, which costs little; many are another encoding, which is refused.

use std::ops::Range;

use crate::input::json::{Layout, Splitter};
use crate::{Error, ErrorKind};

/// Text in another encoding holds some valid characters by chance, but never this many for each bad one.
const GOOD_CHARACTERS_FOR_A_BAD_ONE: usize = 10;
/// What an export may have even if all the rest is ASCII.
const BAD_CHARACTERS_IN_AN_EXPORT: usize = 3;

/// The places in a text that are no UTF-8.
pub(super) struct BadBytes {
    count: usize,
    /// How many valid characters are not ASCII.
    good_characters: usize,
    first_line: usize,
    /// Where the first stands, if it is the start of a character whose end is cut off.
    pub cut_at: Option<usize>,
}

impl BadBytes {
    pub fn find(bytes: &[u8]) -> Option<Self> {
        let first = simdutf8::compat::from_utf8(bytes).err()?;
        let (mut count, mut good_characters) = (0, 0);
        for chunk in bytes.utf8_chunks() {
            count += usize::from(!chunk.invalid().is_empty());
            good_characters += chunk.valid().chars().filter(|character| !character.is_ascii()).count();
        }
        let first_line = 1 + memchr::memchr_iter(b'\n', &bytes[..first.valid_up_to()]).count();
        let cut_at = first.error_len().is_none().then_some(first.valid_up_to());
        Some(Self { count, good_characters, first_line, cut_at })
    }

    /// The error to report beside what was read, or the one to give in its place.
    pub fn judge(&self, is_export: bool) -> Result<Error, Error> {
        let always_allowed = if is_export { BAD_CHARACTERS_IN_AN_EXPORT } else { self.good_characters.min(1) };
        let place = format!("the first at line {}", self.first_line);
        match self.cut_at {
            _ if self.count > always_allowed + self.good_characters / GOOD_CHARACTERS_FOR_A_BAD_ONE => {
                Err(Error::from(ErrorKind::NotUtf8).because(format!("see line {}", self.first_line)))
            }
            Some(_) => {
                Ok(Error::from(ErrorKind::CutOff).because(format!("inside a character at line {}", self.first_line)))
            }
            None => Ok(Error::from(ErrorKind::BadBytes).because(format!("{} in all, {place}", self.count))),
        }
    }
}

/// Makes JSON valid UTF-8 by blanking each record that is not, and gives an error for each. Lines keep their numbers.
pub(super) fn blank_bad_records(json: &mut [u8], layout: Layout) -> Vec<Error> {
    if simdutf8::basic::from_utf8(json).is_ok() {
        return Vec::new();
    }
    let mut bad_records = Vec::new();
    let mut splitter = Splitter::new(&*json, layout, &|_| true).counting_lines();
    while let Some(record) = splitter.next_record() {
        if let Some(length) = record.ok().filter(|record| str::from_utf8(record).is_err()).map(<[u8]>::len) {
            let end = splitter.consumed() as usize;
            bad_records.push((end - length..end, splitter.line()));
        }
    }
    for (record, _) in &bad_records {
        blank(json, record.clone());
    }
    // Any others stand in records that are broken anyway, which the reader reports.
    let mut rest = json;
    while let Err(fault) = str::from_utf8(rest) {
        rest = &mut rest[fault.valid_up_to()..];
        rest[0] = b'?';
    }
    bad_records.into_iter().map(|(_, line)| Error::bad_byte().in_record(line)).collect()
}

/// An array's element takes a comma with it: the next, or the one before if it is the last.
fn blank(json: &mut [u8], record: Range<usize>) {
    let is_comma = |at: &usize| json[*at] == b',';
    let is_mark = |at: &usize| !json[*at].is_ascii_whitespace();
    let next = (record.end..json.len()).find(is_mark).filter(is_comma);
    let comma = next.or_else(|| (0..record.start).rfind(is_mark).filter(is_comma));
    for at in record.chain(comma) {
        if json[at] != b'\n' {
            json[at] = b' ';
        }
    }
}
