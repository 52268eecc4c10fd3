//! Decides from a file's start which reader takes it, and how its records are laid out.

use std::io::Read as _;
use std::sync::LazyLock;

use memchr::memmem;
use regex::bytes::Regex;
use rusqlite::Connection;

use super::exports::CHAT_PAGE_MARKER;
use super::general::python;
use super::kit::{Outline, ReadDatabase, ReadLog};
use super::recognise::{exact_claim, forms, is_record, may_claim, record_claims};
use super::services::chatgpt;
use super::{Claim, Form, Rank, without_panic};
use crate::input::has_document_name;
use crate::input::json::{self, Layout, Splitter};
use crate::input::{ChatFile, Content, StoredFile, database, is_unsupported_archive};
use crate::{Error, ErrorKind, Reader};

/// A log may open with many lines of bookkeeping, and an export with damaged conversations.
const MOST_SAMPLES: usize = 200;
/// After a likely claim, this many more records may bring an exact one. A general claim ends no search, since a log's
/// bookkeeping can have that shape.
const SECOND_OPINIONS: usize = 8;

/// Enough to tell JSON and a database from a picture.
const GLANCE_BYTES: u64 = 256;

/// Tells a damaged chat file in a folder from a program's settings with comments in them.
static CHAT_KEYS: LazyLock<Regex> = LazyLock::new(|| {
    let keys = r#""(mapping|[a-z_]*messages|role|conversations?|requests|chunks|sessionId|create_time|uuid)""#;
    Regex::new(keys).expect("a pattern in the program is valid")
});
/// A long value that starts without any of these is other data, such as a map.
static CHAT_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    let words =
        "(?i-u)assistant|author|chat|content|conversation|message|model|prompt|question|request|role|sender|session";
    Regex::new(words).expect("a pattern in the program is valid")
});
const LONG_VALUE_BYTES: u64 = 4 << 20;

pub(crate) enum Plan {
    /// Each record is a conversation, and goes to a worker.
    Split(Layout, Claim),
    /// The file is small, and is one record.
    Single(Claim),
    /// The JSON reader needs the whole file.
    Whole(Layout, Claim),
    /// The reader takes the records one at a time.
    Log(Layout, Claim<ReadLog>),
    /// The keys of the conversations in a database.
    Database(Claim<ReadDatabase>, Vec<String>),
    /// The whole text decides.
    Text,
}

impl Plan {
    pub fn of(file: &ChatFile, content: &Content<'_>, forced: Option<&'static Reader>) -> Result<Self, Error> {
        let plan = without_panic(|| plan_file(file, content, forced));
        plan.map_err(|error| content.fault.clone().unwrap_or(error))
    }

    pub fn reader(&self) -> Option<&'static Reader> {
        self.claimant().map(|(reader, _)| reader)
    }

    pub fn rank(&self) -> Rank {
        self.claimant().map_or(Rank::LastResort, |(_, rank)| rank)
    }

    fn claimant(&self) -> Option<(&'static Reader, Rank)> {
        match self {
            Self::Split(_, claim) | Self::Single(claim) | Self::Whole(_, claim) => Some((claim.reader, claim.rank)),
            Self::Log(_, claim) => Some((claim.reader, claim.rank)),
            Self::Database(claim, _) => Some((claim.reader, claim.rank)),
            Self::Text => None,
        }
    }
}

/// Whether a file is a database, or JSON with an exact claim.
pub(super) fn is_certainly_chat(file: &StoredFile) -> bool {
    let mut start = Vec::new();
    let glance = file.with_text(|text| text.take(GLANCE_BYTES).read_to_end(&mut start).map_err(Error::reading));
    let is_exact =
        || without_panic(|| plan_json(&Content::open(file), None)).is_ok_and(|plan| plan.rank() == Rank::Exact);
    glance.is_ok() && (start.starts_with(database::SIGNATURE) || (json::opening(&start).is_some() && is_exact()))
}

fn plan_file(file: &ChatFile, content: &Content<'_>, forced: Option<&'static Reader>) -> Result<Plan, Error> {
    let (head, no_chat) = (content.head(), || Err(ErrorKind::NoChat.into()));
    let (is_json, has_zero) = (json::opening(head).is_some(), memchr::memchr(0, head).is_some());
    if head.starts_with(database::SIGNATURE) {
        let is_own_output = file.in_container && file.file.disk_path().is_some() && database::is_own(head);
        return if is_own_output { no_chat() } else { plan_database(&*file.database()?, forced) };
    }
    if head.starts_with(b"%PDF-") {
        return Err(ErrorKind::Pdf.into());
    }
    if head.starts_with(br"{\rtf") || (has_zero && has_document_name(&file.file.name)) {
        return Err(ErrorKind::WordDocument.into());
    }
    if is_unsupported_archive(head) && !file.in_container {
        return Err(ErrorKind::UnsupportedZip.into());
    }
    if !is_json && has_zero {
        return Err(ErrorKind::Binary.into());
    }
    if is_json && file.in_container && file.file.size > LONG_VALUE_BYTES && is_other_data(head) {
        return no_chat();
    }
    match plan_json(content, forced) {
        Ok(plan) if plan.reader().is_some() && forced.is_none() && !may_claim(plan.rank(), file) => no_chat(),
        Err(error) if file.in_container && is_json_fault(&error) && !CHAT_KEYS.is_match(head) => no_chat(),
        plan => plan,
    }
}

fn is_other_data(head: &[u8]) -> bool {
    !CHAT_WORDS.is_match(head) && head.trim_ascii_start().starts_with(b"{") && Outline::of(head).is_err()
}

/// A fault in the text, as opposed to one in getting it.
fn is_json_fault(error: &Error) -> bool {
    use ErrorKind::*;
    matches!(error.kind, BrokenJson | CutOff | Damaged | JsonTooDeep | TooLarge)
}

/// [`Plan::Text`] for what is no JSON.
pub(super) fn plan_json(content: &Content<'_>, forced: Option<&'static Reader>) -> Result<Plan, Error> {
    let head = content.head();
    let reads_json = forced.is_none_or(|reader| reader.forms.iter().any(|form| !matches!(form, Form::Text { .. })));
    let is_chat_page =
        || head.trim_ascii_start().starts_with(b"<") && memmem::find(head, CHAT_PAGE_MARKER.as_bytes()).is_some();
    let sample = |layout| sample(content, layout, forced);
    match json::opening(head) {
        _ if !reads_json || python::opens(head) => Ok(Plan::Text),
        Some(b'[') => sample(Layout::Array),
        Some(_) => plan_single(content, forced).map_or_else(|| plan_objects(content, forced), Ok),
        None if is_chat_page() => Ok(match sample(Layout::After(CHAT_PAGE_MARKER)) {
            Ok(Plan::Split(layout, claim)) if claim.reader.id == chatgpt::READER.id => {
                Plan::Split(layout, Claim { read: chatgpt::read_from_page, ..claim })
            }
            other => other.unwrap_or(Plan::Text),
        }),
        None => Ok(Plan::Text),
    }
}

/// A folder may have thousands of files with one conversation each. An exact claim settles such a file in one pass.
fn plan_single(content: &Content<'_>, forced: Option<&'static Reader>) -> Option<Plan> {
    let outline = Outline::brief(content.whole()?).filter(|outline| !json::is_wrapper(outline))?;
    match (Sample { outline: &outline, content, layout: Layout::Values, forced }).by_best_form(Rank::Likely)? {
        Plan::Split(_, claim) => Some(Plan::Single(claim)),
        _ => None,
    }
}

/// The records of a file that starts with an object stand under one of its keys, or at the top.
fn plan_objects(content: &Content<'_>, forced: Option<&'static Reader>) -> Result<Plan, Error> {
    let sample = |layout| sample(content, layout, forced);
    match sample(Layout::Wrapped) {
        Ok(wrapped) if wrapped.rank() == Rank::Exact => Ok(wrapped),
        Ok(wrapped) => Ok(sample(Layout::Values).ok().filter(|top| top.rank() < wrapped.rank()).unwrap_or(wrapped)),
        Err(_) => sample(Layout::Values),
    }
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

/// The best claim to one of the first records. If there is none, the first fault is the cause, unless most records
/// are sound: then the file is something else than a chat.
fn sample(content: &Content<'_>, layout: Layout, forced: Option<&'static Reader>) -> Result<Plan, Error> {
    content.with_text(|text| {
        let mut splitter = Splitter::new(text, layout, &is_record);
        let (mut best, mut faults, mut sound_records) = (None::<Plan>, Vec::new(), 0);
        let mut samples_left = MOST_SAMPLES;
        while samples_left > 0
            && let Some(record) = splitter.next_record()
        {
            samples_left -= 1;
            let outline = match record.and_then(Outline::of) {
                Ok(outline) => outline,
                Err(fault) => {
                    faults.push(fault);
                    continue;
                }
            };
            sound_records += 1;
            let rank_to_beat = best.as_ref().map_or(Rank::LastResort, Plan::rank);
            let Some(plan) = (Sample { outline: &outline, content, layout, forced }).plan(rank_to_beat) else {
                continue;
            };
            match plan.rank() {
                Rank::Exact => return Ok(plan),
                Rank::Likely => samples_left = SECOND_OPINIONS,
                Rank::General | Rank::LastResort => {}
            }
            best = Some(plan);
        }
        let is_mostly_sound = sound_records > faults.len();
        let cause = faults.into_iter().find(|fault| !is_mostly_sound || !is_json_fault(fault));
        best.ok_or_else(|| cause.unwrap_or(ErrorKind::NoChat.into()))
    })
}

/// One record of a file.
struct Sample<'a> {
    outline: &'a Outline<'a>,
    content: &'a Content<'a>,
    layout: Layout,
    forced: Option<&'static Reader>,
}

impl Sample<'_> {
    fn plan(&self, rank_to_beat: Rank) -> Option<Plan> {
        let own = self.by_best_form(rank_to_beat);
        let is_settled = own.as_ref().map_or(rank_to_beat, Plan::rank) < Rank::General;
        if is_settled { own } else { self.by_members().or(own) }
    }

    /// How the best form that claims the record would read the file.
    fn by_best_form(&self, rank_to_beat: Rank) -> Option<Plan> {
        let Self { outline, content, layout, forced } = *self;
        if outline.is_array() {
            let claim = record_claims(outline, forced).next().filter(|claim| claim.rank < rank_to_beat)?;
            return Some(Plan::Split(layout, claim));
        }
        let may_be_part = matches!(layout, Layout::Array | Layout::Values);
        let better = forms(forced).take_while(|(_, form)| form.rank() < rank_to_beat);
        better.filter(|(_, form)| form.claims_json(outline)).find_map(|(reader, form)| match form {
            Form::Record { rank, read, .. } => Some(Plan::Split(layout, Claim { reader, rank, read })),
            Form::Records { rank, read, .. } if may_be_part => {
                let claim = Claim { reader, rank, read };
                let is_array_a_line = layout == Layout::Array && has_several_values(content);
                Some(if is_array_a_line { Plan::Split(Layout::Values, claim) } else { Plan::Whole(layout, claim) })
            }
            Form::Log { rank, read, .. } if may_be_part => Some(Plan::Log(layout, Claim { reader, rank, read })),
            _ => None,
        })
    }

    /// A script may keep a service's conversations under keys of its own: `{"ID": {…}}` or `{"items": [{…}]}`.
    fn by_members(&self) -> Option<Plan> {
        if self.layout != Layout::Values {
            return None;
        }
        let candidates = self.outline.values().map(|member| member.items().first().unwrap_or(member));
        let claim = candidates.filter(|it| it.is_object()).find_map(|candidate| exact_claim(candidate, self.forced))?;
        Some(Plan::Split(Layout::Members, claim))
    }
}

/// A data set may hold an array of messages on each line.
fn has_several_values(content: &Content<'_>) -> bool {
    let second = content.with_text(|text| {
        let mut splitter = Splitter::new(text, Layout::Values, &is_record);
        Ok(splitter.next_record().is_some_and(|first| first.is_ok()) && splitter.next_record().is_some())
    });
    second.unwrap_or(false)
}
