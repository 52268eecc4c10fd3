//! JavaScript cuts strings between the halves of an emoji, and writes the half that is left.

use memchr::memmem;

const ESCAPE_BYTES: usize = br"\ud83d".len();

/// Rewrites each unpaired surrogate escape as `\ufffd`, and returns how many there were.
pub(crate) fn mend_surrogates(json: &mut [u8]) -> usize {
    // With the backslash, the search would stop at every other `\u` too.
    let letters = memmem::find_iter(json, b"ud").chain(memmem::find_iter(json, b"uD"));
    let mut escapes: Vec<usize> = letters.filter_map(|at| at.checked_sub(1)).filter(|at| json[*at] == b'\\').collect();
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
