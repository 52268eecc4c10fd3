//! Decides by content which readers claim a file or a record, and how a file's records are laid out.

use std::io::Read as _;
use std::sync::LazyLock;

use memchr::memmem;
use rusqlite::Connection;
use serde_json::Value;

use super::kit::{ReadDatabase, ReadLog, ReadText};
use super::{Form, Rank};
use crate::input::json::{self, Layout, Splitter};
use crate::input::{ChatFile, StoredFile, database};
use crate::{Error, ErrorKind, Reader};

const HEAD_BYTES: u64 = 64 << 10;

/// A log may open with many lines of bookkeeping, and an export with damaged conversations.
const MOST_SAMPLES: usize = 200;
/// After a claim that is not exact, this many more records may bring a better one.
const SECOND_OPINIONS: usize = 8;

const MOST_LINES_ON_TOP: usize = 5;

/// Tells a damaged chat file in a folder from a program's settings with comments in them.
static CHAT_KEYS: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
    let keys = r#""(mapping|[a-z_]*messages|role|conversations?|requests|chunks|sessionId|create_time|uuid)""#;
    regex::bytes::Regex::new(keys).expect("a pattern in the program is valid")
});

/// A reader's offer to read something.
#[derive(Clone, Copy)]
pub(crate) struct Claim<Read = ReadText> {
    pub reader: &'static Reader,
    pub rank: Rank,
    pub read: Read,
}

pub(crate) enum Plan {
    /// Each record is a conversation, and goes to a worker.
    Split(Layout, Claim),
    /// The JSON reader needs the whole file.
    Whole(Claim),
    /// The reader takes the records one at a time.
    Log(Layout, Claim<ReadLog>),
    /// The keys of the conversations in a database.
    Database(Claim<ReadDatabase>, Vec<String>),
    /// The whole text decides.
    Text,
}

impl Plan {
    fn rank(&self) -> Rank {
        match self {
            Self::Split(_, claim) | Self::Whole(claim) => claim.rank,
            Self::Log(_, claim) => claim.rank,
            Self::Database(claim, _) => claim.rank,
            Self::Text => Rank::LastResort,
        }
    }
}

pub(crate) fn plan(file: &ChatFile, forced: Option<&'static Reader>) -> Result<Plan, Error> {
    let mut head = Vec::new();
    file.file.with_text(|text| text.take(HEAD_BYTES).read_to_end(&mut head).map_err(Error::reading))?;
    if head.starts_with(database::SIGNATURE) {
        return plan_database(&*file.database()?, forced);
    }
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
        None if is_export_page() => return Ok(sample(&file.file, Layout::Script, forced).unwrap_or(Plan::Text)),
        None => return Ok(Plan::Text),
    };
    let mut best: Result<Plan, _> = Err(Error::from(ErrorKind::NoChat));
    for layout in layouts {
        best = match (best, sample(&file.file, *layout, forced)) {
            (_, Ok(plan)) if plan.rank() == Rank::Exact => return Ok(plan),
            (Ok(first), Ok(second)) if second.rank() < first.rank() => Ok(second),
            (Ok(first), _) => Ok(first),
            (Err(_), second) => second,
        };
    }
    best.map_err(|error| {
        let is_other_file = file.in_container && error.kind == ErrorKind::BrokenJson && !CHAT_KEYS.is_match(&head);
        if is_other_file { ErrorKind::NoChat.into() } else { error }
    })
}

fn plan_database(database: &Connection, forced: Option<&'static Reader>) -> Result<Plan, Error> {
    for (reader, form) in forms(forced) {
        if let Form::Database { claims, list, read } = form
            && claims(database)?
        {
            return Ok(Plan::Database(Claim { reader, rank: form.rank(), read }, list(database)?));
        }
    }
    Err(ErrorKind::NoChat.into())
}

/// The best claim to one of the first records. If there is none, the first fault is the cause.
fn sample(file: &StoredFile, layout: Layout, forced: Option<&'static Reader>) -> Result<Plan, Error> {
    file.with_text(|text| {
        let mut splitter = Splitter::new(text, layout, &is_record);
        let (mut best, mut first_fault) = (None::<Plan>, None);
        let mut samples_left = MOST_SAMPLES;
        while samples_left > 0
            && let Some(record) = splitter.next_record()
        {
            samples_left -= 1;
            match record.and_then(json::outline).map(|outline| plan_by_record(&outline, file, layout, forced)) {
                Ok(Some(plan)) if plan.rank() == Rank::Exact => return Ok(plan),
                Ok(Some(plan)) if best.as_ref().is_none_or(|best| plan.rank() < best.rank()) => {
                    (best, samples_left) = (Some(plan), SECOND_OPINIONS);
                }
                Ok(_) => {}
                Err(fault) => drop(first_fault.get_or_insert(fault)),
            }
        }
        best.ok_or_else(|| first_fault.unwrap_or(ErrorKind::NoChat.into()))
    })
}

/// How the best form that claims a record would read the file.
fn plan_by_record(outline: &Value, file: &StoredFile, layout: Layout, forced: Option<&'static Reader>) -> Option<Plan> {
    if outline.is_array() {
        return record_claims(outline, forced).next().map(|claim| Plan::Split(layout, claim));
    }
    let may_be_part = matches!(layout, Layout::Array | Layout::Values);
    forms(forced).find_map(|(reader, form)| match form {
        Form::Record { rank, claims, read } if claims(outline) => {
            Some(Plan::Split(layout, Claim { reader, rank, read }))
        }
        Form::Records { rank, claims, read } if may_be_part && claims(outline) => {
            let (claim, is_array_a_line) =
                (Claim { reader, rank, read }, layout == Layout::Array && has_several_values(file));
            Some(if is_array_a_line { Plan::Split(Layout::Values, claim) } else { Plan::Whole(claim) })
        }
        Form::Log { rank, claims, read } if may_be_part && claims(outline) => {
            Some(Plan::Log(layout, Claim { reader, rank, read }))
        }
        _ => None,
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

/// Whether some JSON is a conversation of a named format. A general claim may be to a piece of one.
pub(crate) fn is_record(json: &[u8]) -> bool {
    json::outline(json).is_ok_and(|outline| record_claims(&outline, None).any(|claim| claim.rank < Rank::General))
}

/// A title, a comment or a fence on top makes JSON text. It may also be an answer that shows a request, so this
/// gives a notice and decides nothing.
pub(crate) fn wraps_json_chat(text: &str) -> bool {
    let mut below_first_lines = text.match_indices('\n').take(MOST_LINES_ON_TOP).map(|(at, _)| &text.as_bytes()[at..]);
    let outline =
        below_first_lines.find(|rest| json::opening(rest).is_some()).and_then(|rest| json::outline(rest).ok());
    let is_claimed = |record: &Value| forms(None).any(|(_, form)| form.claims_json(record));
    outline.is_some_and(|top| [&top, &top[0], &top["conversations"][0]].into_iter().any(is_claimed))
}

/// Best rank first. Within a rank, the table's order counts.
fn forms(forced: Option<&'static Reader>) -> impl Iterator<Item = (&'static Reader, Form)> {
    static RANKED: LazyLock<Vec<(&Reader, Form)>> = LazyLock::new(|| {
        let of_reader = |reader: &'static Reader| reader.forms.iter().map(move |form| (reader, *form));
        let mut forms: Vec<_> = Reader::all().iter().flat_map(of_reader).collect();
        forms.sort_by_key(|(_, form)| form.rank());
        forms
    });
    RANKED.iter().copied().filter(move |(reader, _)| forced.is_none_or(|forced| forced.id == reader.id))
}

/// The claims to a record as one conversation, best first. An array is one if its items are claimed as parts.
pub(crate) fn record_claims(outline: &Value, forced: Option<&'static Reader>) -> impl Iterator<Item = Claim> {
    forms(forced).filter_map(move |(reader, form)| match (form, outline.as_array()) {
        (Form::Record { rank, claims, read }, None) if claims(outline) => Some(Claim { reader, rank, read }),
        (Form::Records { rank, claims, read }, Some(parts)) if parts.iter().any(claims) => {
            Some(Claim { reader, rank, read })
        }
        _ => None,
    })
}

/// The claims to a text, best first. A reader that was named and claims nothing still tries. In a folder, where most
/// text is no chat, there is no last resort.
pub(crate) fn text_claims(text: &str, file: &ChatFile, forced: Option<&'static Reader>) -> impl Iterator<Item = Claim> {
    let may_take = move |rank| forced.is_some() || !file.in_container || rank < Rank::LastResort;
    let text_forms = move || {
        forms(forced).filter_map(move |(reader, form)| match form {
            Form::Text { rank, claims, read } if may_take(rank) => Some((claims, Claim { reader, rank, read })),
            _ => None,
        })
    };
    let mut claimed = text_forms().filter(|(claims, _)| claims(text)).map(|(_, claim)| claim);
    let named = text_forms().last().filter(|_| forced.is_some()).map(|(_, claim)| claim);
    claimed.next().or(named).into_iter().chain(claimed)
}
