//! Matches brackets outside strings, 64 bytes at a time.

use wide::u8x16;

use crate::limits;

pub(super) enum Scanned {
    /// The value ends after this many of the bytes given.
    Closed(usize),
    Open,
    TooDeep,
}

/// Follows one array or object, from its opening bracket, over any number of chunks.
#[derive(Default)]
pub(super) struct Brackets {
    depth: usize,
    in_string: bool,
    after_backslash: bool,
}

impl Brackets {
    pub fn scan(&mut self, bytes: &[u8]) -> Scanned {
        let (blocks, tail) = bytes.as_chunks::<64>();
        for (number, block) in blocks.iter().enumerate() {
            match self.block(block, 64) {
                Scanned::Open => {}
                Scanned::Closed(length) => return Scanned::Closed(number * 64 + length),
                Scanned::TooDeep => return Scanned::TooDeep,
            }
        }
        if tail.is_empty() {
            return Scanned::Open;
        }
        let mut padded = [b' '; 64];
        padded[..tail.len()].copy_from_slice(tail);
        match self.block(&padded, tail.len()) {
            Scanned::Closed(length) => Scanned::Closed(blocks.len() * 64 + length),
            other => other,
        }
    }

    /// Each mask has one bit for each byte of the block.
    #[inline(always)]
    fn block(&mut self, block: &[u8; 64], length: usize) -> Scanned {
        let (mut quotes, mut backslashes, mut openers, mut closers) = (0, 0, 0, 0);
        for (number, lane) in block.as_chunks::<16>().0.iter().enumerate() {
            let mask =
                |bytes: u8x16, wanted| u64::from(bytes.simd_eq(u8x16::splat(wanted)).to_bitmask()) << (number * 16);
            let bytes = u8x16::from_array(*lane);
            // One bit tells `[` from `{`, and `]` from `}`.
            let folded = bytes | u8x16::splat(0x20);
            quotes |= mask(bytes, b'"');
            backslashes |= mask(bytes, b'\\');
            openers |= mask(folded, b'{');
            closers |= mask(folded, b'}');
        }
        let escaped = self.escaped(backslashes, length);
        let strings = self.strings(quotes & !escaped);

        let mut brackets = (openers | closers) & !strings;
        while brackets != 0 {
            let at = brackets.trailing_zeros();
            self.depth = (self.depth + 2 * (openers >> at & 1) as usize).saturating_sub(1);
            if self.depth == 0 {
                return Scanned::Closed(at as usize + 1);
            }
            if self.depth > limits::JSON_DEPTH {
                return Scanned::TooDeep;
            }
            brackets &= brackets - 1;
        }
        Scanned::Open
    }

    /// The bytes that follow a backslash which is not escaped itself.
    fn escaped(&mut self, backslashes: u64, length: usize) -> u64 {
        let carried = u64::from(self.after_backslash);
        let mut left = backslashes & !carried;
        let mut escaping = 0;
        while left != 0 {
            let first = left & left.wrapping_neg();
            escaping |= first;
            left &= !(first | first << 1);
        }
        self.after_backslash = escaping >> (length - 1) & 1 == 1;
        escaping << 1 | carried
    }

    /// The bytes with an odd number of quotes up to them.
    fn strings(&mut self, quotes: u64) -> u64 {
        let odd = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |odd, shift| odd ^ odd << shift);
        let strings = if self.in_string { !odd } else { odd };
        self.in_string = strings >> 63 == 1;
        strings
    }
}
