//! Bytes that are no UTF-8. They cost the record that they stand in, or else the file.

use std::ops::Range;

use crate::input::json::{Layout, Splitter};
use crate::{Error, ErrorKind};

/// A whole file's text. The error names the first line that is no UTF-8.
pub(super) fn decode(bytes: &[u8]) -> Result<&str, Error> {
    simdutf8::compat::from_utf8(bytes).map_err(|fault| {
        let line = 1 + memchr::memchr_iter(b'\n', &bytes[..fault.valid_up_to()]).count();
        Error::from(ErrorKind::NotUtf8).because(format!("see line {line}"))
    })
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
