//! Cuts files into jobs, and takes each record or file through its reader.

use std::io::Read as _;
use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::recognise::{self, Claim, Plan};
use super::workers::Submit;
use super::{Account, ReadOptions};
use crate::input::Source;
use crate::input::json::{self, Layout, Splitter};
use crate::readers::Context;
use crate::{Conversation, Error, ErrorKind, NoticeKind, limits, markdown};

/// A file up to this size is one job, so that a folder of small files keeps all cores busy.
const SMALL_FILE_BYTES: u64 = 512 << 10;
const BATCH_BYTES: usize = 256 << 10;
/// What a job or a record costs besides its bytes.
const OVERHEAD_BYTES: usize = 256;

/// Which record of which file a conversation came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Origin {
    file: usize,
    record: usize,
}

pub(super) struct Output<T> {
    pub input: usize,
    pub items: Vec<T>,
    pub account: Account,
    /// How much of the input this stands for.
    pub bytes: u64,
}

pub(super) struct Job<'a> {
    source: &'a Source,
    file: usize,
    /// `None` for a whole file.
    batch: Option<Batch>,
}

/// Records that follow one another in a file.
struct Batch {
    claim: Claim,
    first_record: usize,
    /// Whether the file has other records, so that an error must say which one it means.
    is_one_of_several: bool,
    bytes: Vec<u8>,
    records: Vec<Result<Range<usize>, Error>>,
    /// In a file's last batch, how many records stood beside its conversations.
    other_records: usize,
}

impl<'a> Job<'a> {
    pub fn plan(sources: &'a [Source], options: &ReadOptions, submit: Submit<'_, Self>) -> ControlFlow<()> {
        for (file, source) in sources.iter().enumerate() {
            let size = source.file.size;
            match (size > SMALL_FILE_BYTES).then(|| recognise::plan(source, options.reader)) {
                Some(Ok(Plan::Split(layout, claim))) => split(source, layout, claim, &mut |batch| {
                    let bytes = batch.weight();
                    submit(Self { source, file, batch: Some(batch) }, bytes)
                })?,
                _ => {
                    let bytes = size.min(limits::CONVERSATION_BYTES as u64) as usize + OVERHEAD_BYTES;
                    submit(Self { source, file, batch: None }, bytes)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    pub fn run<T>(self, options: &ReadOptions, take: &Take<'_, T>) -> Output<T> {
        let Self { source, file, batch } = self;
        let bytes = batch.as_ref().map_or(source.file.size, |batch| batch.bytes.len() as u64);
        let output = Output { input: source.input, items: Vec::new(), account: Account::default(), bytes };
        let mut run = Run { source, file, options, take, output };
        match batch {
            Some(batch) => run.batch(batch),
            None => match without_panic(|| run.file()) {
                Err(error) if source.in_container && is_no_chat(error.kind) => {
                    run.output.account.file_notices.add(NoticeKind::OtherFiles, 1);
                }
                Err(error) => run.fail(error),
                Ok(()) => {}
            },
        }
        run.output
    }
}

fn is_no_chat(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::NoChat | ErrorKind::Empty | ErrorKind::Binary | ErrorKind::OnlyLink)
}

fn without_panic(work: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(ErrorKind::Internal.into()))
}

impl Batch {
    fn new(claim: Claim, first_record: usize) -> Self {
        Self { claim, first_record, is_one_of_several: true, bytes: Vec::new(), records: Vec::new(), other_records: 0 }
    }

    fn push(&mut self, record: Result<&[u8], Error>) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(record.as_ref().map_or(&[], |record| record));
        self.records.push(record.map(|record| start..start + record.len()));
    }

    fn weight(&self) -> usize {
        self.bytes.len() + self.records.len() * OVERHEAD_BYTES
    }
}

fn split(
    source: &Source,
    layout: Layout,
    claim: Claim,
    send: &mut dyn FnMut(Batch) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut batch = Batch::new(claim, 0);
    let flow = source.file.with_text(|text| {
        let mut splitter = Splitter::new(text, layout, &recognise::is_record);
        while let Some(record) = splitter.next_record() {
            if batch.weight() + record.as_ref().map_or(0, |record| record.len()) > BATCH_BYTES && batch.weight() > 0 {
                let mut next = Batch::new(claim, batch.first_record + batch.records.len());
                next.bytes.reserve(BATCH_BYTES);
                if send(std::mem::replace(&mut batch, next)).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            batch.push(record);
        }
        batch.other_records = splitter.passed_over;
        Ok(ControlFlow::Continue(()))
    });
    match flow {
        Ok(flow) => flow?,
        Err(error) => batch.push(Err(error)),
    }
    batch.is_one_of_several = batch.first_record + batch.records.len() > 1;
    send(batch)
}

pub(super) type Take<'a, T> = dyn Fn(Origin, Conversation, &mut Account) -> Option<T> + 'a;

struct Run<'a, T> {
    source: &'a Source,
    file: usize,
    options: &'a ReadOptions,
    take: &'a Take<'a, T>,
    output: Output<T>,
}

impl<'a, T> Run<'a, T> {
    fn fail(&mut self, error: Error) {
        self.output.account.errors.push(error.in_file(&self.source.file.name));
    }

    fn file(&mut self) -> Result<(), Error> {
        match recognise::plan(self.source, self.options.reader)? {
            Plan::Split(layout, claim) => {
                let _ = split(self.source, layout, claim, &mut |batch| {
                    self.batch(batch);
                    ControlFlow::Continue(())
                });
                Ok(())
            }
            Plan::Whole(claim) => self.json(claim, &mut self.whole_file()?, 0),
            Plan::Text => self.text(&self.whole_file()?),
        }
    }

    fn whole_file(&self) -> Result<Vec<u8>, Error> {
        let limit = limits::CONVERSATION_BYTES as u64;
        let mut bytes = Vec::new();
        if self.source.file.size <= limit {
            self.source.file.with_text(|text| text.take(limit + 1).read_to_end(&mut bytes).map_err(Error::reading))?;
        }
        if self.source.file.size.max(bytes.len() as u64) > limit { Err(ErrorKind::TooLarge.into()) } else { Ok(bytes) }
    }

    fn text(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let claim = |text: &str| recognise::claim_text(text, self.source, self.options.reader);
        let Ok(text) = simdutf8::basic::from_utf8(bytes) else {
            let is_chat =
                !self.source.in_container || claim(&markdown::unix_lines(&String::from_utf8_lossy(bytes))).is_some();
            return Err(if is_chat { ErrorKind::NotUtf8 } else { ErrorKind::NoChat }.into());
        };
        if markdown::is_blank(text) {
            return Err(ErrorKind::Empty.into());
        }
        let text = markdown::unix_lines(text);
        let claim = claim(&text).ok_or(ErrorKind::NoChat)?;
        let mut context = self.read(claim, &text)?;
        if claim.reader.takes_any_text() && recognise::wraps_json_chat(&text) {
            context.notices.add(NoticeKind::WrappedJson, 1);
        }
        self.keep(claim, context, 0);
        Ok(())
    }

    fn batch(&mut self, mut batch: Batch) {
        self.output.account.file_notices.add(NoticeKind::OtherActivity, batch.other_records);
        for (number, record) in (batch.first_record..).zip(batch.records) {
            let json = &mut batch.bytes[record.clone().unwrap_or_default()];
            if let Err(mut error) = record.and_then(|_| without_panic(|| self.json(batch.claim, json, number))) {
                if self.source.in_container && error.kind == ErrorKind::DownloadList {
                    self.output.account.file_notices.add(NoticeKind::OtherFiles, 1);
                    continue;
                }
                if batch.is_one_of_several {
                    error.conversation = Some(number + 1);
                }
                error.title = title(json);
                self.fail(error);
            }
        }
    }

    fn json(&mut self, claim: Claim, json: &mut [u8], record: usize) -> Result<(), Error> {
        self.output.account.file_notices.add(NoticeKind::BrokenCharacters, json::mend_surrogates(json));
        let text = simdutf8::basic::from_utf8(json).map_err(|_| ErrorKind::NotUtf8)?;
        let mut claimed = (claim, self.read(claim, text));
        // Files that were joined by hand can mix formats.
        if !claimed.1.as_ref().is_ok_and(|context| !context.conversations.is_empty())
            && let Ok(outline) = json::outline(json)
            && let Some(other) = recognise::claim_record(&outline, self.options.reader)
            && !std::ptr::fn_addr_eq(other.read, claim.read)
        {
            claimed = (other, self.read(other, text));
        }
        self.keep(claimed.0, claimed.1?, record);
        Ok(())
    }

    fn keep(&mut self, claim: Claim, context: Context<'_>, record: usize) {
        context.errors.into_iter().for_each(|error| self.fail(error));
        let Output { items, account, .. } = &mut self.output;
        account.add_reader(claim.reader);
        account.file_notices.merge(&context.notices);
        let origin = Origin { file: self.file, record };
        items.extend(context.conversations.into_iter().filter_map(|found| (self.take)(origin, found, account)));
    }

    fn read(&self, claim: Claim, text: &str) -> Result<Context<'a>, Error> {
        let mut context = Context::new(self.source, self.options.branches);
        (claim.read)(text, &mut context).map(|()| context)
    }
}

/// What to call a conversation that could not be read.
fn title(json: &[u8]) -> Option<String> {
    let outline = json::outline(json).ok()?;
    let title = ["title", "name", "conversation_id", "uuid", "id"].iter().find_map(|key| outline[key].as_str());
    title.filter(|title| !title.is_empty()).map(str::to_owned)
}
