//! Finds the records of a JSON stream without parsing them.

mod brackets;
mod buffer;
mod lines;
mod outline;
pub(crate) mod quick;
mod raw;
mod splitter;
mod surrogates;
#[cfg(test)]
mod tests;

pub(crate) use outline::Outline;
pub(crate) use raw::Raw;
pub(crate) use splitter::{Layout, Splitter, is_wrapper};
pub(crate) use surrogates::mend_surrogates;

/// JSON is known by its first characters, so that a paste may open with `[` or `{`. Single quotes count, so that
/// Python's dictionaries are refused as broken JSON.
pub(crate) fn opening(head: &[u8]) -> Option<u8> {
    let marks: Vec<u8> = head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect();
    match marks[..] {
        [b'{', b'"' | b'\'', ..] | [b'{', b'}'] | [b'[', b'{' | b']', ..] | [b'[', b'[', b'{'] => Some(marks[0]),
        _ => None,
    }
}
