//! Finds the quotes and escapes of JSON text a block at a time, for reading and for writing.

use wide::u8x16;

/// The next 32 bytes of a text. Each mask has a bit for each of them.
#[derive(Clone, Copy)]
pub(crate) struct Block([u8x16; 2]);

impl Block {
    pub const BYTES: usize = 32;

    /// A shorter text is filled up with zeros. They are control characters, so every run of plain text ends there.
    #[inline(always)]
    pub fn first_of(bytes: &[u8]) -> Self {
        match bytes.first_chunk() {
            Some(block) => Self::new(block),
            None => Self::new(&padded(bytes)),
        }
    }

    #[inline(always)]
    pub fn new(bytes: &[u8; Self::BYTES]) -> Self {
        let lanes = bytes.as_chunks().0;
        Self([u8x16::from_array(lanes[0]), u8x16::from_array(lanes[1])])
    }

    #[inline(always)]
    pub fn mask(self, test: impl Fn(u8x16) -> u8x16) -> u64 {
        u64::from(test(self.0[0]).to_bitmask() | test(self.0[1]).to_bitmask() << 16)
    }

    /// The quotes, backslashes and control characters.
    #[inline(always)]
    pub fn specials(self) -> u64 {
        self.mask(|bytes| is_control(bytes) | is(bytes, b'"') | is(bytes, b'\\'))
    }
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; Block::BYTES] {
    let mut block = [0; Block::BYTES];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}

#[inline(always)]
pub(crate) fn is(bytes: u8x16, wanted: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(wanted))
}

#[inline(always)]
pub(crate) fn is_control(bytes: u8x16) -> u8x16 {
    bytes.min(u8x16::splat(0x1f)).simd_eq(bytes)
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
pub(crate) fn copy_plain(bytes: &[u8], target: &mut Vec<u8>) -> usize {
    let (start, mut at) = (target.len(), 0);
    loop {
        // Copying a whole block and dropping its rest is faster than a copy of any other length.
        let block = Block::first_of(&bytes[at..]);
        target.extend_from_slice(block.0.map(u8x16::to_array).as_flattened());
        match block.specials() {
            0 => at += Block::BYTES,
            found => {
                at += found.trailing_zeros() as usize;
                target.truncate(start + at);
                return at;
            }
        }
    }
}
