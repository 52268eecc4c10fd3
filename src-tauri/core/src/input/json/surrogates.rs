//! JavaScript cuts strings between the halves of an emoji, and writes the half that is left.

use std::sync::LazyLock;

use memchr::arch::all::packedpair::HeuristicFrequencyRank;
use memchr::memmem::{Finder, FinderBuilder};

const ESCAPE_BYTES: usize = br"\ud83d".len();

static STARTS: LazyLock<[Finder<'_>; 2]> =
    LazyLock::new(|| [r"\ud", r"\uD"].map(|start| FinderBuilder::new().build_forward_with_ranker(CommonU, start)));

/// A search looks for the two rarest bytes first. `\u` is common in JSON, and `ud` in words.
struct CommonU;

impl HeuristicFrequencyRank for CommonU {
    fn rank(&self, byte: u8) -> u8 {
        u8::from(byte == b'u')
    }
}

/// Rewrites each unpaired surrogate escape as `\ufffd`, and returns how many there were.
pub(crate) fn mend_surrogates(json: &mut [u8]) -> usize {
    let mut escapes: Vec<usize> = STARTS.iter().flat_map(|start| start.find_iter(json)).collect();
    escapes.sort_unstable();
    let mut mended = 0;
    let mut paired_until = 0;
    for at in escapes {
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

fn unit(json: &[u8], at: usize) -> Option<u16> {
    let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}
