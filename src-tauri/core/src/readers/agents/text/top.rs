//! What stands above a transcript.

use regex::Match;

use crate::pattern::Rare;
use crate::readers::kit::{Draft, lines, roles};
use crate::{NoticeKind, markdown};

pub(super) fn signature<'a>(text: &'a str, pattern: &Rare) -> Option<Match<'a>> {
    lines::signature(text, pattern, has_label)
}

/// Whether what follows this text stands in a fence, or in a message of another chat.
pub(super) fn shows_what_follows(above: &str) -> bool {
    markdown::open_fence(above).is_some() || has_label(above)
}

fn has_label(text: &str) -> bool {
    text.lines().any(is_label)
}

/// Such as `User: Hi`, `## Prompt` and `You said:`.
fn is_label(line: &str) -> bool {
    let name = line.split([':', '：']).next().unwrap_or("").trim_matches(|c: char| !c.is_alphanumeric());
    let is_marked = name.len() < line.trim().len() && !line.starts_with("# ");
    name.ends_with(" said") || (is_marked && roles::voice(name).is_some_and(|voice| voice.role().is_some()))
}

/// Keeps text that belongs to no message.
pub(super) fn set_aside(above: &str, draft: &mut Draft) {
    if above.contains(char::is_alphanumeric) {
        draft.preamble = Some(markdown::trim(above).to_owned());
        draft.note(NoticeKind::Preamble);
    }
}
