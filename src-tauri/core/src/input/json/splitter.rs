//! Yields the bytes of each record, and goes on at the next record after damage.

use std::io::Read;

use serde::de::{DeserializeOwned, IgnoredAny};

use super::buffer::Buffer;
use super::lines::Lines;
use super::{Outline, quick};
use crate::{Error, ErrorKind};

/// Keys under which an export keeps its array of conversations.
const WRAPPER_KEYS: [&str; 3] = ["conversations", "data", "chats"];

/// After damage, each place that looks like a record's start but never closes costs a long scan.
const MOST_FALSE_STARTS: usize = 16;
const INDENT_BYTES: usize = 64;

/// Whether [`Layout::Wrapped`] would find an array in a value.
pub(crate) fn is_wrapper(outline: &Outline<'_>) -> bool {
    WRAPPER_KEYS.iter().any(|key| outline[*key].is_array())
}

/// Checks some JSON, whose strings need not be UTF-8.
pub(super) fn check<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    simdutf8::basic::from_utf8(json).ok().and_then(quick::parse).map_or_else(|| serde_json::from_slice(json), Ok)
}

/// Where the records stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// At the top level: one value, or one a line.
    Values,
    /// In a top-level array.
    Array,
    /// In an array under a key of a top-level object.
    Wrapped,
    /// Under any keys of a top-level object, alone or in arrays, among other things.
    Members,
    /// In an array after this text, as in a page's script.
    After(&'static str),
}

#[derive(Clone, Copy)]
enum Place {
    Top,
    Members,
    Elements,
    End,
}

pub(super) enum Step {
    /// The buffer starts with a record of this length.
    Record(usize),
    Fault(Error),
    Moved,
}

pub(crate) struct Splitter<'a, R> {
    pub(super) buffer: Buffer<R>,
    layout: Layout,
    place: Place,
    pub(super) lines: Lines,
    /// Whether an array stood under one of the [`WRAPPER_KEYS`].
    has_wrapper: bool,
    /// The first key of the first element, by which the next element is found after damage.
    first_key: Option<Vec<u8>>,
    false_starts: usize,
    /// How many elements a wrapper's other arrays had, such as Grok's `media_posts`.
    pub passed_over: usize,
    is_record: &'a dyn Fn(&[u8]) -> bool,
}

impl<'a, R: Read> Splitter<'a, R> {
    /// `is_record` tells a record from a nested object with the same first key. It is asked only after damage, and
    /// in [`Layout::Members`].
    pub fn new(stream: R, layout: Layout, is_record: &'a dyn Fn(&[u8]) -> bool) -> Self {
        let mut buffer = Buffer::new(stream);
        buffer.lines = (layout == Layout::Values).then_some(0);
        Self {
            buffer,
            layout,
            place: Place::Top,
            lines: Lines::default(),
            has_wrapper: false,
            first_key: None,
            false_starts: 0,
            passed_over: 0,
            is_record,
        }
    }

    /// Makes [`Self::line`] count.
    #[must_use]
    pub fn counting_lines(mut self) -> Self {
        self.buffer.lines = Some(0);
        self
    }

    /// The line in which the last record ends, from 1.
    pub fn line(&self) -> usize {
        self.buffer.lines.unwrap_or(0) + 1
    }

    pub fn consumed(&self) -> u64 {
        self.buffer.consumed()
    }

    /// The next record, or the fault that stands in its place. Records are delimited, not validated.
    pub fn next_record(&mut self) -> Option<Result<&[u8], Error>> {
        loop {
            let step = match (self.place, self.buffer.peek()) {
                (Place::End, _) | (Place::Top, None) => return self.buffer.failure.take().map(Err),
                (_, None) => self.stop(ErrorKind::CutOff.into()),
                (Place::Top, Some(byte)) => self.top(byte),
                (Place::Members, Some(byte)) => self.member(byte),
                (Place::Elements, Some(byte)) => self.element(byte),
            };
            match step {
                Step::Record(length) => return Some(Ok(self.buffer.consume(length))),
                Step::Fault(error) if error.kind == ErrorKind::CutOff => {
                    return Some(Err(self.buffer.failure.take().unwrap_or(error)));
                }
                Step::Fault(error) => return Some(Err(error)),
                Step::Moved => {}
            }
        }
    }

    fn go(&mut self, consumed: usize, place: Place) -> Step {
        self.buffer.consume(consumed);
        self.place = place;
        Step::Moved
    }

    pub(super) fn stop(&mut self, error: Error) -> Step {
        self.place = Place::End;
        Step::Fault(error)
    }

    fn top(&mut self, byte: u8) -> Step {
        match (self.layout, byte) {
            (Layout::Values, _) => self.value(byte),
            (Layout::Array, b'[') => self.go(1, Place::Elements),
            (Layout::Wrapped | Layout::Members, b'{') => self.go(1, Place::Members),
            (Layout::After(marker), _) => {
                match self.buffer.seek(marker.as_bytes(), 0, 0).and_then(|_| self.buffer.mark(marker.len())) {
                    Some((b'[', at)) => self.go(at + 1, Place::Elements),
                    _ => self.stop(ErrorKind::NoChat.into()),
                }
            }
            _ => {
                let place = format!("more follows the end, at byte {}", self.consumed());
                self.stop(Error::from(ErrorKind::BrokenJson).because(place))
            }
        }
    }

    fn member(&mut self, byte: u8) -> Step {
        match byte {
            // A long log is not searched for a wrapper that its first line lacks.
            b'}' if self.layout == Layout::Wrapped && !self.has_wrapper => self.go(1, Place::End),
            b'}' => self.go(1, Place::Top),
            b',' => self.go(1, Place::Members),
            _ => self
                .key_and_value(byte)
                .unwrap_or_else(|kind| self.stop(Error::from(kind).because(format!("at byte {}", self.consumed())))),
        }
    }

    fn key_and_value(&mut self, byte: u8) -> Result<Step, ErrorKind> {
        let key = self.buffer.value_end(0)?;
        let (colon, at) = self.buffer.mark(key).ok_or(ErrorKind::CutOff)?;
        let (opener, value) = self.buffer.mark(at + 1).ok_or(ErrorKind::CutOff)?;
        if byte != b'"' || colon != b':' {
            return Err(ErrorKind::BrokenJson);
        }
        let takes_any_key = self.layout == Layout::Members;
        let holds_records = match opener {
            b'[' if takes_any_key => self.is_record_at(value + 1),
            b'[' => WRAPPER_KEYS.iter().any(|wrapper| wrapper.as_bytes() == &self.buffer.held()[1..key - 1]),
            _ => false,
        };
        if holds_records {
            self.has_wrapper = true;
            return Ok(self.go(value + 1, Place::Elements));
        }
        let end = self.buffer.value_end(value)?;
        if takes_any_key && self.is_record_at(value) {
            self.buffer.consume(value);
            return Ok(Step::Record(end - value));
        }
        self.passed_over += match opener {
            b'[' => check::<Vec<IgnoredAny>>(&self.buffer.held()[value..end]).map_or(0, |all| all.len()),
            _ => usize::from(takes_any_key && opener == b'{'),
        };
        Ok(self.go(end, Place::Members))
    }

    /// An object that is damaged may have been one, and so must be reported.
    fn is_record_at(&mut self, from: usize) -> bool {
        let Some((b'{', start)) = self.buffer.mark(from) else { return false };
        let Ok(end) = self.buffer.value_end(start) else { return true };
        let object = &self.buffer.held()[start..end];
        (self.is_record)(object) || check::<IgnoredAny>(object).is_err()
    }

    fn element(&mut self, byte: u8) -> Step {
        match (byte, self.layout) {
            (b',', _) => return self.go(1, Place::Elements),
            (b']', Layout::Wrapped | Layout::Members) => return self.go(1, Place::Members),
            (b']', Layout::After(_)) => return self.go(1, Place::End),
            (b']', _) => return self.go(1, Place::Top),
            _ => {}
        }
        let end = self.buffer.value_end(0);
        if self.first_key.is_none() && byte == b'{' {
            self.first_key = self.key_after(0);
        }
        let error = match end {
            Ok(end) if self.next_is_alike(byte, end) => return Step::Record(end),
            // Damage can make a value seem to end anywhere, so a parser has the last word on an odd ending.
            Ok(end) => match check::<IgnoredAny>(&self.buffer.held()[..end]) {
                Ok(_) => return Step::Record(end),
                Err(error) => Error::from(ErrorKind::BrokenJson).because(error),
            },
            Err(kind) => self.explain(kind, usize::MAX),
        };
        if !self.resume() {
            return self.stop(error);
        }
        let kind = if error.kind == ErrorKind::CutOff { ErrorKind::BrokenJson } else { error.kind };
        Step::Fault(Error { kind, ..error })
    }

    fn next_is_alike(&mut self, opener: u8, end: usize) -> bool {
        let Some((b',', comma)) = self.buffer.mark(end) else { return false };
        matches!(opener, b'{' | b'[') && self.buffer.mark(comma + 1).is_some_and(|(next, _)| next == opener)
    }

    fn key_after(&mut self, brace: usize) -> Option<Vec<u8>> {
        let (_, start) = self.buffer.mark(brace + 1).filter(|(byte, _)| *byte == b'"')?;
        let end = self.buffer.value_end(start).ok()?;
        Some(self.buffer.held()[start..end].to_vec())
    }

    /// Moves to the next element after a damaged one, if there is any.
    fn resume(&mut self) -> bool {
        let Some(key) = self.first_key.clone() else { return false };
        self.buffer.consume(1);
        let mut from = 0;
        while let Some(at) = self.buffer.seek(&key, from, INDENT_BYTES) {
            from = at + 1;
            let Some(brace) = self.buffer.held()[..at].trim_ascii_end().strip_suffix(b"{").map(<[u8]>::len) else {
                continue;
            };
            match self.buffer.value_end(brace) {
                Ok(end) if (self.is_record)(&self.buffer.held()[brace..end]) => {
                    self.buffer.consume(brace);
                    return true;
                }
                Ok(end) => from = end,
                Err(_) if self.false_starts == MOST_FALSE_STARTS => return false,
                Err(_) => self.false_starts += 1,
            }
        }
        false
    }

    /// Asks the parser what is wrong with the first `length` bytes, where a limit is not the cause.
    pub(super) fn explain(&self, kind: ErrorKind, length: usize) -> Error {
        let held = self.buffer.held();
        let parsed = matches!(kind, ErrorKind::CutOff | ErrorKind::BrokenJson)
            .then(|| serde_json::from_slice::<IgnoredAny>(&held[..length.min(held.len())]));
        parsed.and_then(Result::err).map_or(kind.into(), Error::from)
    }
}
