//! JSON's grammar, checked token by token.

use fearless_simd::{Level, Simd, dispatch};

use super::{Doubt, strings};
use crate::json_text::BLOCK_BYTES;

/// The buffer for decoding starts with room for a string of up to this length.
const LONG_STRING_BYTES: usize = 8 << 10;

pub(super) struct Cursor<'a> {
    json: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(json: &'a str) -> Self {
        Self { json, at: 0 }
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        &self.json.as_bytes()[self.at..]
    }

    /// Moves to the next byte that is no white space.
    #[inline(always)]
    pub fn peek(&mut self) -> Result<u8, Doubt> {
        loop {
            match *self.json.as_bytes().get(self.at).ok_or(Doubt)? {
                byte @ b'!'.. => return Ok(byte),
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                control => return Ok(control),
            }
        }
    }

    #[inline(always)]
    pub fn take(&mut self) -> Result<u8, Doubt> {
        self.peek().inspect(|_| self.at += 1)
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Result<(), Doubt> {
        if self.take()? == byte { Ok(()) } else { Err(Doubt) }
    }

    /// The string whose opening quote was just taken. If it has escapes, the cursor stays.
    #[inline(always)]
    pub fn string_without_escapes(&mut self) -> Option<&'a str> {
        // Most of these are short keys, for which choosing wider instructions would cost more than it saves.
        let length = dispatch!(Level::baseline(), simd => strings::plain_length(simd, self.rest()));
        let text = (self.rest().get(length) == Some(&b'"')).then(|| self.json.get(self.at..self.at + length))??;
        self.at += length + 1;
        Some(text)
    }

    /// The string whose opening quote was just taken, written over `buffer`.
    pub fn decode_string<'b>(&mut self, buffer: &'b mut Vec<u8>) -> Result<&'b str, Doubt> {
        buffer.clear();
        buffer.reserve(self.rest().len().min(LONG_STRING_BYTES) + BLOCK_BYTES);
        self.at += dispatch!(Level::new(), simd => strings::decode(simd, self.rest(), buffer))? + 1;
        simdutf8::basic::from_utf8(buffer).map_err(|_| Doubt)
    }

    #[inline(always)]
    fn skip_string(&mut self, simd: impl Simd) -> Result<(), Doubt> {
        self.at += strings::length(simd, self.rest())? + 1;
        Ok(())
    }

    /// The number, `true`, `false` or `null` whose first byte was just taken.
    #[inline(always)]
    pub fn scalar(&mut self, first: u8) -> Result<&'a str, Doubt> {
        let start = self.at - 1;
        self.at += match (first, self.rest()) {
            (b'n', [b'u', b'l', b'l', ..]) | (b't', [b'r', b'u', b'e', ..]) => 3,
            (b'f', [b'a', b'l', b's', b'e', ..]) => 4,
            _ => number_length(&self.json.as_bytes()[start..])? - 1,
        };
        Ok(&self.json[start..self.at])
    }

    /// Checks the next value, and gives its text.
    pub fn skip_value(&mut self) -> Result<&'a str, Doubt> {
        let first = self.peek()?;
        let start = self.at;
        if matches!(first, b'"' | b'{' | b'[') {
            self.at = dispatch!(Level::new(), simd => Self { ..*self }.value_end(simd))?;
            Ok(&self.json[start..self.at])
        } else {
            self.at += 1;
            self.scalar(first)
        }
    }

    /// It works on a copy of the cursor, which can live in registers.
    #[inline(always)]
    fn value_end(mut self, simd: impl Simd) -> Result<usize, Doubt> {
        // Below a leading 1, a bit for each open bracket: 1 for an object, 0 for an array.
        let mut open: u64 = 1;
        loop {
            let is_complete = match self.take()? {
                b'"' => self.skip_string(simd).map(|()| true)?,
                b'{' if self.peek()? == b'}' => self.take().map(|_| true)?,
                b'[' if self.peek()? == b']' => self.take().map(|_| true)?,
                opener @ (b'{' | b'[') => {
                    open = open.checked_mul(2).ok_or(Doubt)? | u64::from(opener == b'{');
                    false
                }
                first => self.scalar(first).map(|_| true)?,
            };
            if is_complete {
                loop {
                    if open == 1 {
                        return Ok(self.at);
                    }
                    match (self.take()?, open & 1) {
                        (b',', _) => break,
                        (b'}', 1) | (b']', 0) => open >>= 1,
                        _ => return Err(Doubt),
                    }
                }
            }
            if open & 1 == 1 {
                self.expect(b'"')?;
                self.skip_string(simd)?;
                self.expect(b':')?;
            }
        }
    }
}

fn number_length(bytes: &[u8]) -> Result<usize, Doubt> {
    fn after_digits(bytes: &[u8]) -> Result<&[u8], Doubt> {
        let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if digits == 0 { Err(Doubt) } else { Ok(&bytes[digits..]) }
    }
    let mut rest = match bytes.strip_prefix(b"-").unwrap_or(bytes) {
        [b'0', rest @ ..] => rest,
        whole => after_digits(whole)?,
    };
    if let [b'.', fraction @ ..] = rest {
        rest = after_digits(fraction)?;
    }
    if let [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] = rest {
        rest = after_digits(exponent)?;
    }
    Ok(bytes.len() - rest.len())
}
