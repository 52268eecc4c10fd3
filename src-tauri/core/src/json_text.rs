//! Finds the quotes and escapes of JSON text a block at a time, for reading and for writing.
//!
//! `S` is a set of the processor's vector instructions. Code that is generic over it gets those instructions only if
//! it is inlined into a `dispatch!`, which is why so much here is `inline(always)`.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

pub(crate) const BLOCK_BYTES: usize = 32;

/// The next 32 bytes of a text. Each mask has a bit for each of them.
#[derive(Clone, Copy)]
pub(crate) struct Block<S: Simd>(u8x32<S>);

impl<S: Simd> Block<S> {
    /// A shorter text is filled up with zeros. They are control characters, so every run of plain text ends there.
    #[inline(always)]
    pub fn first_of(simd: S, bytes: &[u8]) -> Self {
        match bytes.first_chunk() {
            Some(block) => Self(u8x32::load_array_ref(simd, block)),
            None => Self(u8x32::load_array(simd, padded(bytes))),
        }
    }

    #[inline(always)]
    pub fn equal_to(self, wanted: u8) -> u64 {
        self.0.simd_eq(wanted).to_bitmask()
    }

    /// With the bit set that tells `A` from `a`, and `[` from `{`.
    #[inline(always)]
    pub fn lower_case(self) -> Self {
        Self(self.0 | 0x20)
    }

    #[inline(always)]
    pub fn controls(self) -> u64 {
        self.0.simd_le(0x1f).to_bitmask()
    }

    /// The quotes, backslashes and control characters.
    #[inline(always)]
    pub fn specials(self) -> u64 {
        (self.0.simd_le(0x1f) | self.0.simd_eq(b'"') | self.0.simd_eq(b'\\')).to_bitmask()
    }
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; BLOCK_BYTES] {
    let mut block = [0; BLOCK_BYTES];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}

/// Of some backslashes, those that start an escape: the first of each run, the third, and so on.
#[inline(always)]
pub(crate) fn escaping(backslashes: u64) -> u64 {
    const ODD_PLACES: u64 = 0xaaaa_aaaa_aaaa_aaaa;
    // The subtraction borrows through each run, and so flips the pattern for the runs that start on an even place.
    ((backslashes << 1 | ODD_PLACES).wrapping_sub(backslashes) ^ ODD_PLACES) & backslashes
}

/// Appends the bytes before the first quote, backslash or control character, and counts them.
#[inline(always)]
pub(crate) fn copy_plain(simd: impl Simd, bytes: &[u8], target: &mut Vec<u8>) -> usize {
    let (start, mut at) = (target.len(), 0);
    loop {
        // Copying a whole block and dropping its rest is faster than a copy of any other length.
        let block = Block::first_of(simd, &bytes[at..]);
        target.extend_from_slice(&block.0.to_array());
        match block.specials() {
            0 => at += BLOCK_BYTES,
            found => {
                at += found.trailing_zeros() as usize;
                target.truncate(start + at);
                return at;
            }
        }
    }
}

/// Appends a text as it stands between a string's quotes, byte for byte as serde would write it.
pub(crate) fn push_escaped(json: &mut Vec<u8>, text: &str) {
    if !text.is_empty() {
        dispatch!(Level::new(), simd => escape_with(simd, text, json));
    }
}

#[inline(always)]
fn escape_with(simd: impl Simd, text: &str, json: &mut Vec<u8>) {
    let mut rest = text.as_bytes();
    while let [special, after @ ..] = &rest[copy_plain(simd, rest, json)..] {
        match special {
            b'\n' => json.extend(br"\n"),
            b'"' | b'\\' => json.extend([b'\\', *special]),
            b'\t' => json.extend(br"\t"),
            b'\r' => json.extend(br"\r"),
            0x08 => json.extend(br"\b"),
            0x0c => json.extend(br"\f"),
            control => json.extend(format!(r"\u{control:04x}").bytes()),
        }
        rest = after;
    }
}
