//! Matches brackets outside strings, 64 bytes at a time.

use fearless_simd::{Level, Simd, dispatch};

use crate::json_text::{BLOCK_BYTES, Block, escaping};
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
        dispatch!(Level::new(), simd => self.scan_with(simd, bytes))
    }

    #[inline(always)]
    fn scan_with(&mut self, simd: impl Simd, bytes: &[u8]) -> Scanned {
        let (blocks, tail) = bytes.as_chunks::<64>();
        for (number, block) in blocks.iter().enumerate() {
            match self.block(simd, block, 64) {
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
        match self.block(simd, &padded, tail.len()) {
            Scanned::Closed(length) => Scanned::Closed(blocks.len() * 64 + length),
            other => other,
        }
    }

    /// Each mask has one bit for each byte of the block.
    #[inline(always)]
    fn block(&mut self, simd: impl Simd, block: &[u8; 64], length: usize) -> Scanned {
        let halves = (Block::first_of(simd, block), Block::first_of(simd, &block[BLOCK_BYTES..]));
        let quotes = equal_to(halves, b'"') & !self.escaped(equal_to(halves, b'\\'), length);
        if quotes == 0 && self.in_string {
            return Scanned::Open;
        }
        let strings = self.strings(quotes);
        let braces = (halves.0.lower_case(), halves.1.lower_case());
        let (openers, closers) = (equal_to(braces, b'{') & !strings, equal_to(braces, b'}') & !strings);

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
    #[inline(always)]
    fn escaped(&mut self, backslashes: u64, length: usize) -> u64 {
        let carried = u64::from(self.after_backslash);
        let escaping = escaping(backslashes & !carried);
        self.after_backslash = escaping >> (length - 1) & 1 == 1;
        escaping << 1 | carried
    }

    /// The bytes with an odd number of quotes up to them.
    #[inline(always)]
    fn strings(&mut self, quotes: u64) -> u64 {
        let odd = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |odd, shift| odd ^ odd << shift);
        let strings = if self.in_string { !odd } else { odd };
        self.in_string = strings >> 63 == 1;
        strings
    }
}

#[inline(always)]
fn equal_to<S: Simd>((first, second): (Block<S>, Block<S>), wanted: u8) -> u64 {
    first.equal_to(wanted) | second.equal_to(wanted) << BLOCK_BYTES
}
