//! Finds the end of a string, and decodes it. Each function takes the bytes after the opening quote.

use fearless_simd::Simd;

use super::Doubt;
use crate::json_text::{BLOCK_BYTES, Block, copy_plain, escaping};

/// How many bytes stand before the first quote, backslash or control character.
#[inline(always)]
pub(super) fn plain_length(simd: impl Simd, bytes: &[u8]) -> usize {
    let mut at = 0;
    loop {
        match Block::first_of(simd, &bytes[at..]).specials() {
            0 => at += BLOCK_BYTES,
            found => return at + found.trailing_zeros() as usize,
        }
    }
}

/// Where the closing quote is, if all before it is valid.
#[inline(always)]
pub(super) fn length(simd: impl Simd, bytes: &[u8]) -> Result<usize, Doubt> {
    let plain = plain_length(simd, bytes);
    if bytes.get(plain) == Some(&b'"') { Ok(plain) } else { length_with_escapes(simd, bytes, plain) }
}

#[inline(always)]
fn length_with_escapes(simd: impl Simd, bytes: &[u8], mut at: usize) -> Result<usize, Doubt> {
    // 1 where the last block ended between a backslash and its letter.
    let mut carried = 0;
    loop {
        let block = Block::first_of(simd, &bytes[at..]);
        let (backslashes, quotes) = (block.equal_to(b'\\'), block.equal_to(b'"'));
        let escaped = escaping(backslashes & !carried) << 1 | carried;
        let ends = quotes & !escaped | block.controls();
        let before_end = ends.wrapping_sub(1) & !ends & u64::from(u32::MAX);

        // `\"`, `\\` and `\n` need no closer look.
        let mut others = escaped & before_end & !(quotes | backslashes | block.equal_to(b'n'));
        while others != 0 {
            match bytes[at + others.trailing_zeros() as usize..] {
                [b'u', a, b, c, d, ..] => drop(code_unit([a, b, c, d])?),
                [letter, ..] if ESCAPED[usize::from(letter)] != 0 => {}
                _ => return Err(Doubt),
            }
            others &= others - 1;
        }
        if ends != 0 {
            let end = at + ends.trailing_zeros() as usize;
            return if bytes.get(end) == Some(&b'"') { Ok(end) } else { Err(Doubt) };
        }
        (at, carried) = (at + BLOCK_BYTES, escaped >> BLOCK_BYTES);
    }
}

/// Appends the text to `decoded`, and says where the closing quote is.
#[inline(always)]
pub(super) fn decode(simd: impl Simd, bytes: &[u8], decoded: &mut Vec<u8>) -> Result<usize, Doubt> {
    let mut at = 0;
    loop {
        at += match bytes[at..] {
            [b'"', ..] => return Ok(at),
            [b'\\', b'u', a, b, c, d, ref rest @ ..] => {
                let (character, length) = character(code_unit([a, b, c, d])?, rest).ok_or(Doubt)?;
                let (mut encoded, end) = ([0; 4], decoded.len() + character.len_utf8());
                character.encode_utf8(&mut encoded);
                decoded.extend_from_slice(&encoded);
                decoded.truncate(end);
                length
            }
            [b'\\', letter, ..] if ESCAPED[usize::from(letter)] != 0 => {
                decoded.push(ESCAPED[usize::from(letter)]);
                2
            }
            [] | [..b' ' | b'\\', ..] => return Err(Doubt),
            _ => 0,
        };
        if bytes.get(at) != Some(&b'\\') {
            at += copy_plain(simd, &bytes[at..], decoded);
        }
    }
}

/// The character that starts with `unit`, and the length of its escapes. Half an emoji is none.
#[inline]
fn character(unit: u16, rest: &[u8]) -> Option<(char, usize)> {
    match (char::from_u32(unit.into()), rest) {
        (Some(character), _) => Some((character, 6)),
        (None, &[b'\\', b'u', a, b, c, d, ..]) => {
            Some((char::decode_utf16([unit, code_unit([a, b, c, d]).ok()?]).next()?.ok()?, 12))
        }
        (None, _) => None,
    }
}

#[inline(always)]
fn code_unit(digits: [u8; 4]) -> Result<u16, Doubt> {
    let unit = digits.iter().fold(0, |unit, digit| unit << 4 | i32::from(DIGITS[usize::from(*digit)]));
    u16::try_from(unit).map_err(|_| Doubt)
}

/// What each letter after a backslash stands for, or 0.
static ESCAPED: [u8; 256] = {
    let (letters, meanings) = (br#""\/bfnrt"#, b"\"\\/\x08\x0c\n\r\t");
    let (mut table, mut index) = ([0; 256], 0);
    while index < letters.len() {
        table[letters[index] as usize] = meanings[index];
        index += 1;
    }
    table
};

/// The value of each hexadecimal digit. Any other byte has -1, which makes the whole number negative.
static DIGITS: [i8; 256] = {
    let (mut table, mut byte) = ([-1; 256], 0);
    while byte < table.len() {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            table[byte] = value as i8;
        }
        byte += 1;
    }
    table
};
