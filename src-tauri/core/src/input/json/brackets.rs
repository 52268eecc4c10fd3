//! Matches brackets outside strings, 64 bytes at a time.

use wide::u8x16;

use crate::json_text::{Block, escaping, is};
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
        let halves = block.as_chunks().0;
        let (first, second) = (Block::new(&halves[0]), Block::new(&halves[1]));
        // One bit tells `[` from `{`, and `]` from `}`.
        let mask = |wanted, ignored_bits| {
            let test = |bytes| is(bytes | u8x16::splat(ignored_bits), wanted);
            first.mask(test) | second.mask(test) << Block::BYTES
        };
        let quotes = mask(b'"', 0) & !self.escaped(mask(b'\\', 0), length);
        if quotes == 0 && self.in_string {
            return Scanned::Open;
        }
        let strings = self.strings(quotes);
        let (openers, closers) = (mask(b'{', 0x20) & !strings, mask(b'}', 0x20) & !strings);

        // Most blocks can reach neither the end nor the limit, and then the order of their brackets does not matter.
        let (opened, closed) = (openers.count_ones() as usize, closers.count_ones() as usize);
        if closed < self.depth && self.depth + opened <= limits::JSON_DEPTH {
            self.depth = self.depth + opened - closed;
            return Scanned::Open;
        }
        let mut brackets = openers | closers;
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
        let escaping = escaping(backslashes & !carried);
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
