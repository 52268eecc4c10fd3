//! Values at the top level: one a line, as in a log, or each over many lines.

use std::io::Read;

use memchr::memmem;
use serde::de::IgnoredAny;

use super::brackets::{Brackets, Scanned};
use super::splitter::{Splitter, Step};
use crate::{Error, ErrorKind};

/// Each place in a damaged line that could start a record costs a scan of the line.
const MOST_STARTS_IN_A_LINE: usize = 16;

#[derive(Default)]
pub(super) struct Lines {
    /// Whether the values stand one a line, once that is known.
    one_each: Option<bool>,
    /// Where in the stream the last line that was measured ends. It may hold many values.
    end: u64,
}

impl<R: Read> Splitter<'_, R> {
    pub(super) fn value(&mut self, byte: u8) -> Step {
        let opens = matches!(byte, b'{' | b'[');
        if self.lines.one_each == Some(false) {
            let end = if opens { self.buffer.value_end(0) } else { Err(ErrorKind::BrokenJson) };
            return end.map_or_else(|kind| self.stop(self.explain(kind, usize::MAX)), Step::Record);
        }
        let length = match self.rest_of_line() {
            Ok(length) => length,
            Err(kind) => return self.skip_line(kind.into()),
        };
        let line = &self.buffer.held()[..length];
        let kind = match Brackets::default().scan(line) {
            Scanned::Closed(end) if opens && ends_value(line, end) => {
                self.lines.one_each = Some(true);
                return Step::Record(end);
            }
            Scanned::TooDeep => ErrorKind::JsonTooDeep,
            _ => ErrorKind::BrokenJson,
        };
        let intruder = intruding_record(line);
        if self.lines.one_each.is_none() && intruder.is_none() && !self.is_damaged_first_line(length) {
            self.lines.one_each = Some(false);
            return Step::Moved;
        }
        let error = self.explain(kind, intruder.unwrap_or(length)).in_record(self.line());
        match intruder {
            Some(start) => {
                self.buffer.consume(start);
                Step::Fault(Error { kind, ..error })
            }
            None => self.skip_line(error),
        }
    }

    fn rest_of_line(&mut self) -> Result<usize, ErrorKind> {
        if self.lines.end <= self.consumed() {
            self.lines.end = self.consumed() + self.buffer.line_end()? as u64;
        }
        Ok((self.lines.end - self.consumed()) as usize)
    }

    /// A first line that does not close is the start of a long value, unless a second record follows it.
    fn is_damaged_first_line(&mut self, length: usize) -> bool {
        let continues = matches!(self.buffer.held()[..length].trim_ascii_end().last(), Some(b'{' | b'[' | b',' | b':'));
        !continues && self.buffer.mark(length) == Some((b'{', length + 1))
    }

    fn skip_line(&mut self, error: Error) -> Step {
        let is_last = self.buffer.seek(b"\n", 0, 0).is_none();
        Step::Fault(if is_last { self.buffer.failure.take().unwrap_or(error) } else { error })
    }
}

/// Damage can make a value seem to end anywhere, so a parser has the last word if something odd follows.
fn ends_value(line: &[u8], end: usize) -> bool {
    matches!(line[end..].trim_ascii_start(), [] | [b'{' | b'[', ..]) || is_json(&line[..end])
}

/// Where a whole record starts that ends a damaged line. A second writer leaves `{"a": "Hel{"b": 2}`.
fn intruding_record(line: &[u8]) -> Option<usize> {
    let is_nested = |at: &usize| matches!(line[..*at].trim_ascii_end().last(), None | Some(b':' | b'[' | b','));
    let starts = memmem::find_iter(line, b"{\"").filter(|at| !is_nested(at));
    starts.take(MOST_STARTS_IN_A_LINE).find(|at| is_json(&line[*at..]))
}

fn is_json(bytes: &[u8]) -> bool {
    super::splitter::check::<IgnoredAny>(bytes).is_ok()
}
