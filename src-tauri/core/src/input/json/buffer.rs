//! A window on a stream, which grows to hold one value.

use std::io::{self, Read};

use memchr::memmem;

use super::brackets::{Brackets, Scanned};
use crate::{Error, ErrorKind, limits};

const CHUNK_BYTES: usize = 128 << 10;

/// Positions count from the first byte not yet consumed.
pub(super) struct Buffer<R> {
    stream: R,
    bytes: Vec<u8>,
    start: usize,
    end: usize,
    consumed: u64,
    /// How many line ends were consumed, if they are counted.
    pub lines: Option<usize>,
    /// A stream that fails has ended; this says why.
    pub failure: Option<Error>,
    ended: bool,
}

impl<R: Read> Buffer<R> {
    pub fn new(stream: R) -> Self {
        Self { stream, bytes: Vec::new(), start: 0, end: 0, consumed: 0, lines: None, failure: None, ended: false }
    }

    pub fn held(&self) -> &[u8] {
        &self.bytes[self.start..self.end]
    }

    pub fn consumed(&self) -> u64 {
        self.consumed
    }

    pub fn consume(&mut self, count: usize) -> &[u8] {
        self.start += count;
        self.consumed += count as u64;
        let consumed = &self.bytes[self.start - count..self.start];
        self.lines = self.lines.map(|lines| lines + memchr::memchr_iter(b'\n', consumed).count());
        consumed
    }

    /// False at the end of the stream.
    fn read_more(&mut self) -> bool {
        if self.end == self.bytes.len() {
            self.bytes.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            self.start = 0;
            // Short inputs, of which a folder has thousands, need no whole chunk.
            let room = (self.bytes.len() * 2).clamp(8 << 10, CHUNK_BYTES);
            self.bytes.resize(self.bytes.len().max(self.end + room), 0);
        }
        while !self.ended {
            match self.stream.read(&mut self.bytes[self.end..]) {
                Ok(0) => self.ended = true,
                Ok(count) => {
                    self.end += count;
                    return true;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.failure, self.ended) = (Some(Error::reading(error)), true),
            }
        }
        false
    }

    /// The first position from `from` whose byte is wanted, within the limit of one value.
    pub fn position(&mut self, mut from: usize, mut wanted: impl FnMut(u8) -> bool) -> Option<usize> {
        loop {
            if let Some(found) = self.held().get(from..).and_then(|rest| rest.iter().position(|byte| wanted(*byte))) {
                return Some(from + found);
            }
            from = from.max(self.held().len());
            if from > limits::CONVERSATION_BYTES || !self.read_more() {
                return None;
            }
        }
    }

    /// The first byte from `from` that is no white space, and its position.
    pub fn mark(&mut self, from: usize) -> Option<(u8, usize)> {
        self.position(from, |byte| !byte.is_ascii_whitespace()).map(|at| (self.held()[at], at))
    }

    /// Consumes white space, and shows the next byte.
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            self.consume(self.held().len() - self.held().trim_ascii_start().len());
            if !self.held().is_empty() || !self.read_more() {
                return self.held().first().copied();
            }
        }
    }

    /// Consumes all before `needle`, but for `context` bytes. Returns its position, or `None` at the end.
    pub fn seek(&mut self, needle: &[u8], mut from: usize, context: usize) -> Option<usize> {
        loop {
            let found = self.held().get(from..).and_then(|rest| memmem::find(rest, needle)).map(|at| from + at);
            let searched = found.unwrap_or(self.held().len().saturating_sub(needle.len()).max(from));
            let passed = searched.saturating_sub(context).min(self.held().len());
            self.consume(passed);
            from = searched - passed;
            if found.is_some() {
                return Some(from);
            }
            if !self.read_more() {
                self.consume(self.held().len());
                return None;
            }
        }
    }

    /// Where the value that starts at `from` ends. It is not checked, only delimited.
    pub fn value_end(&mut self, from: usize) -> Result<usize, ErrorKind> {
        let end = match self.held().get(from) {
            Some(b'{' | b'[') => return self.brackets_end(from),
            Some(b'"') => {
                let mut escaped = false;
                let closes = |byte| {
                    let was_escaped = std::mem::replace(&mut escaped, false);
                    escaped = byte == b'\\' && !was_escaped;
                    byte == b'"' && !was_escaped
                };
                self.position(from + 1, closes).map(|quote| quote + 1)
            }
            _ => self.position(from + 1, |byte| b",]}".contains(&byte) || byte.is_ascii_whitespace()),
        };
        end.ok_or(if self.ended { ErrorKind::CutOff } else { ErrorKind::TooLarge })
    }

    fn brackets_end(&mut self, from: usize) -> Result<usize, ErrorKind> {
        let mut brackets = Brackets::default();
        let mut scanned = from;
        loop {
            let allowed = self.held().len().min(from + limits::CONVERSATION_BYTES);
            match brackets.scan(&self.held()[scanned..allowed]) {
                Scanned::Closed(length) => return Ok(scanned + length),
                Scanned::TooDeep => return Err(ErrorKind::JsonTooDeep),
                Scanned::Open if allowed < self.held().len() => return Err(ErrorKind::TooLarge),
                Scanned::Open => scanned = allowed,
            }
            if !self.read_more() {
                return Err(ErrorKind::CutOff);
            }
        }
    }

    /// Where the first line ends: at its newline, or at the end of the stream.
    pub fn line_end(&mut self) -> Result<usize, ErrorKind> {
        let mut searched = 0;
        loop {
            if let Some(newline) = memchr::memchr(b'\n', &self.held()[searched..]) {
                return Ok(searched + newline);
            }
            searched = self.held().len();
            if searched > limits::CONVERSATION_BYTES {
                return Err(ErrorKind::TooLarge);
            }
            if !self.read_more() {
                return Ok(searched);
            }
        }
    }
}
