//! Markdown as people read it: one walk, from which both HTML and the blocks of a document are made.

pub(crate) mod blocks;
mod highlight;
mod html;
mod maths;
mod prose;

pub use html::Renderer;
pub(crate) use html::{STYLE, escape};

use std::borrow::Cow;

/// Shows control characters as their Unicode pictures. XML forbids them, and a terminal would obey them.
pub fn printable(text: &str) -> Cow<'_, str> {
    let picture = |c: char| match c {
        '\n' | '\t' => None,
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(c)),
        '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => Some(char::REPLACEMENT_CHARACTER),
        _ => None,
    };
    if text.chars().any(|c| picture(c).is_some()) {
        text.chars().map(|c| picture(c).unwrap_or(c)).collect()
    } else {
        text.into()
    }
}

/// Only these addresses become links. Any other, such as `javascript:` or `file:`, is shown as text.
pub fn is_web_address(url: &str) -> bool {
    let starts_with = |scheme: &str| url.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    ["https://", "http://", "mailto:"].into_iter().any(starts_with) && !url.contains(char::is_control)
}
