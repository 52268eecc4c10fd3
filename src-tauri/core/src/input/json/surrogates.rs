//! JavaScript cuts strings between the halves of an emoji, and writes the half that is left.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

const ESCAPE_BYTES: usize = br"\ud83d".len();
const STEP_BYTES: usize = 64;

/// Rewrites each unpaired surrogate escape as `\ufffd`, and returns how many there were.
pub(crate) fn mend_surrogates(json: &mut [u8]) -> usize {
    let mut mended = 0;
    let mut paired_until = 0;
    for at in dispatch!(Level::new(), simd => candidates(simd, json)) {
        let backslashes_before = json[..at].iter().rev().take_while(|byte| **byte == b'\\').count();
        if at < paired_until || backslashes_before % 2 == 1 {
            continue;
        }
        match (unit(json, at), unit(json, at + ESCAPE_BYTES)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => paired_until = at + 2 * ESCAPE_BYTES,
            (Some(0xD800..=0xDFFF), _) => {
                json[at..at + ESCAPE_BYTES].copy_from_slice(br"\ufffd");
                mended += 1;
            }
            _ => {}
        }
    }
    mended
}

/// Where `\ud` or `\uD` may stand, with which every surrogate starts.
#[inline(always)]
fn candidates(simd: impl Simd, json: &[u8]) -> Vec<usize> {
    let (mut found, mut start) = (Vec::new(), 0);
    while let Some(window) = json[start..].first_chunk::<{ STEP_BYTES + 2 }>() {
        let backslashes = u8x64::from_slice(simd, &window[..STEP_BYTES]).simd_eq(b'\\');
        let us = u8x64::from_slice(simd, &window[1..=STEP_BYTES]).simd_eq(b'u');
        let ds = (u8x64::from_slice(simd, &window[2..]) | 0x20).simd_eq(b'd');
        let mut starts = (backslashes & us & ds).to_bitmask();
        while starts != 0 {
            found.push(start + starts.trailing_zeros() as usize);
            starts &= starts - 1;
        }
        start += STEP_BYTES;
    }
    found.extend((start..json.len()).filter(|at| json[*at] == b'\\'));
    found
}

fn unit(json: &[u8], at: usize) -> Option<u16> {
    let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_an_emoji_is_mended_wherever_it_stands_and_a_whole_one_stays() {
        for offset in 0..=2 * STEP_BYTES {
            let text = |half| format!(r"{}{half} \ud83d\uDE00 \\ud83d \ndead {half}", " ".repeat(offset));
            let mut json = text(r"\uD83D").into_bytes();
            assert_eq!(mend_surrogates(&mut json), 2);
            assert_eq!(json, text(r"\ufffd").as_bytes());
        }
    }
}
