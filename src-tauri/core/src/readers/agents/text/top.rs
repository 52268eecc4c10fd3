//! What stands above a transcript.

use regex::{Match, Regex};

pub(super) use crate::readers::kit::lines::MOST_LINES_ABOVE;
use crate::readers::kit::{Draft, lines, roles};
use crate::{NoticeKind, markdown};

/// Where an export has its signature. Further down, it belongs to a file that a manual or a message shows.
pub(super) fn signature<'a>(text: &'a str, pattern: &Regex) -> Option<Match<'a>> {
    let found = pattern.find(lines::opening(text))?;
    let above = &text[..found.start()];
    (filled_lines(above) <= MOST_LINES_ABOVE && !shows_what_follows(above)).then_some(found)
}

pub(super) fn filled_lines(text: &str) -> usize {
    lines::filled(text).count()
}

/// Whether what follows this text stands in a fence, or in a message of another chat.
pub(super) fn shows_what_follows(above: &str) -> bool {
    markdown::open_fence(above).is_some() || above.lines().any(is_label)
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
