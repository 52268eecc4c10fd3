//! Decides by content which reader a file needs, and how its records are laid out.

use std::io::Read as _;
use std::sync::LazyLock;

use memchr::memmem;
use serde_json::Value;

use crate::input::json::{self, Layout, Splitter};
use crate::input::{Source, StoredFile};
use crate::readers::{Form, Read};
use crate::{Error, ErrorKind, Reader};

const HEAD_BYTES: u64 = 64 << 10;

/// A log may open with many lines of bookkeeping, and an export with damaged conversations.
const MOST_SAMPLES: usize = 200;

const MOST_LINES_ON_TOP: usize = 5;

/// Tells a damaged chat file in a folder from a program's settings with comments in them.
static CHAT_KEYS: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
    let keys = r#""(mapping|[a-z_]*messages|role|conversations?|requests|chunks|sessionId|create_time|uuid)""#;
    regex::bytes::Regex::new(keys).expect("a pattern in the program is valid")
});

#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub reader: &'static Reader,
    pub read: Read,
}

pub(super) enum Plan {
    /// Stream the records.
    Split(Layout, Claim),
    /// The JSON reader needs the whole file.
    Whole(Claim),
    /// The whole text decides.
    Text,
}

pub(super) fn plan(source: &Source, forced: Option<&'static Reader>) -> Result<Plan, Error> {
    let mut head = Vec::new();
    source.file.with_text(|text| text.take(HEAD_BYTES).read_to_end(&mut head).map_err(Error::reading))?;
    let opening = json::opening(&head);
    if opening.is_none() && head.contains(&0) {
        return Err(ErrorKind::Binary.into());
    }
    let reads_json = forced.is_none_or(|reader| reader.forms.iter().any(|form| !matches!(form, Form::Text { .. })));
    let is_export_page =
        || head.trim_ascii_start().starts_with(b"<") && memmem::find(&head, json::SCRIPT_MARKER.as_bytes()).is_some();
    let layouts: &[Layout] = match opening {
        _ if !reads_json => return Ok(Plan::Text),
        Some(b'[') => &[Layout::Array],
        Some(_) => &[Layout::Wrapped, Layout::Values],
        None if is_export_page() => return Ok(sample(&source.file, Layout::Script, forced).unwrap_or(Plan::Text)),
        None => return Ok(Plan::Text),
    };
    let mut error = Error::from(ErrorKind::NoChat);
    for layout in layouts {
        match sample(&source.file, *layout, forced) {
            Ok(plan) => return Ok(plan),
            Err(fault) => error = fault,
        }
    }
    let other_file = source.in_container && error.kind == ErrorKind::BrokenJson && !CHAT_KEYS.is_match(&head);
    Err(if other_file { ErrorKind::NoChat.into() } else { error })
}

/// Looks at the first records until a reader claims one. If none does, the first fault is the cause.
fn sample(file: &StoredFile, layout: Layout, forced: Option<&'static Reader>) -> Result<Plan, Error> {
    file.with_text(|text| {
        let mut splitter = Splitter::new(text, layout, &is_record);
        let mut first_fault = None;
        for _ in 0..MOST_SAMPLES {
            let Some(record) = splitter.next_record() else { break };
            match record.and_then(json::outline) {
                Ok(outline) => {
                    if let Some(claim) = claim_record(&outline, forced) {
                        return Ok(Plan::Split(layout, claim));
                    }
                    match (claim_part(&outline, forced), layout) {
                        (Some(claim), Layout::Array) if has_several_values(file) => {
                            return Ok(Plan::Split(Layout::Values, claim));
                        }
                        (Some(claim), Layout::Array | Layout::Values) => return Ok(Plan::Whole(claim)),
                        _ => {}
                    }
                }
                Err(fault) => drop(first_fault.get_or_insert(fault)),
            }
        }
        Err(first_fault.unwrap_or(ErrorKind::NoChat.into()))
    })
}

/// A data set may hold an array of messages on each line.
fn has_several_values(file: &StoredFile) -> bool {
    let second = file.with_text(|text| {
        let mut splitter = Splitter::new(text, Layout::Values, &is_record);
        Ok(splitter.next_record().is_some_and(|first| first.is_ok()) && splitter.next_record().is_some())
    });
    second.unwrap_or(false)
}

pub(super) fn is_record(json: &[u8]) -> bool {
    json::outline(json).is_ok_and(|outline| claim_record(&outline, None).is_some())
}

/// A title, a comment or a fence on top makes JSON text. It may also be an answer that shows a request, so this
/// gives a notice and decides nothing.
pub(super) fn wraps_json_chat(text: &str) -> bool {
    let mut below_first_lines = text.match_indices('\n').take(MOST_LINES_ON_TOP).map(|(at, _)| &text.as_bytes()[at..]);
    let outline =
        below_first_lines.find(|rest| json::opening(rest).is_some()).and_then(|rest| json::outline(rest).ok());
    let claimed = |record: &Value| claim_record(record, None).or(claim_part(record, None)).is_some();
    outline.is_some_and(|top| [&top, &top[0], &top["conversations"][0]].into_iter().any(claimed))
}

fn forms(forced: Option<&'static Reader>) -> impl Iterator<Item = (&'static Reader, Form)> {
    let readers = forced.map_or(Reader::all(), std::slice::from_ref);
    readers.iter().flat_map(|reader| reader.forms.iter().map(move |form| (reader, *form)))
}

/// The reader for a record that is a conversation.
pub(super) fn claim_record(outline: &Value, forced: Option<&'static Reader>) -> Option<Claim> {
    if let Value::Array(parts) = outline {
        return parts.iter().find_map(|part| claim_part(part, forced));
    }
    forms(forced).find_map(|(reader, form)| match form {
        Form::Record { claims, read } if claims(outline) => Some(Claim { reader, read }),
        _ => None,
    })
}

/// The reader for a record that is a part of a conversation.
fn claim_part(outline: &Value, forced: Option<&'static Reader>) -> Option<Claim> {
    forms(forced).find_map(|(reader, form)| match form {
        Form::Records { claims, read } if claims(outline) => Some(Claim { reader, read }),
        _ => None,
    })
}

pub(super) fn claim_text(text: &str, source: &Source, forced: Option<&'static Reader>) -> Option<Claim> {
    forms(forced).find_map(|(reader, form)| match form {
        _ if forced.is_none() && source.in_container && reader.takes_any_text() => None,
        Form::Text { claims, read } if forced.is_some() || claims(text) => Some(Claim { reader, read }),
        _ => None,
    })
}
