//! Cuts files into jobs of about equal size.

use std::ops::{ControlFlow, Range};

use super::workers::Submit;
use crate::input::json::{Layout, Splitter};
use crate::input::{ChatFile, Content, SMALL_FILE_BYTES};
use crate::readers::kit::ReadDatabase;
use crate::readers::{Claim, Plan, recognise};
use crate::{Error, Reader, limits};

const BATCH_BYTES: usize = 256 << 10;
/// Smaller, since each file costs more than its bytes.
const FILES_BATCH_BYTES: usize = 64 << 10;
/// Larger, since each job opens the database anew.
const DATABASE_BATCH_BYTES: usize = 1 << 20;
/// What a job or a record costs besides its bytes.
const OVERHEAD_BYTES: usize = 256;

pub(super) struct Job<'a> {
    pub file: &'a ChatFile,
    pub work: Work<'a>,
    /// How many bytes of the file this stands for.
    pub progress: u64,
}

pub(super) enum Work<'a> {
    /// Small files of one input, from the job's own on. They are not recognised yet.
    Files(&'a [ChatFile]),
    /// A whole file that is.
    Planned(Result<Plan, Error>, Content<'a>),
    Records(Batch),
    /// The conversations of a database with these keys.
    Rows(Claim<ReadDatabase>, Vec<String>),
}

/// Records that follow one another in a file.
pub(super) struct Batch {
    pub claim: Claim,
    pub first_record: usize,
    /// Whether the file has other records, so that an error must say which one it means.
    pub is_one_of_several: bool,
    pub bytes: Vec<u8>,
    pub records: Vec<Result<Range<usize>, Error>>,
    /// In a file's last batch, how many records stood beside its conversations.
    pub other_records: usize,
}

pub(super) fn plan<'a>(
    files: &'a [ChatFile],
    forced: Option<&'static Reader>,
    submit: Submit<'_, Job<'a>>,
) -> ControlFlow<()> {
    let mut rest = files;
    while let [file, after @ ..] = rest {
        if file.file.size > SMALL_FILE_BYTES {
            plan_large(file, forced, submit)?;
            rest = after;
            continue;
        }
        // Waking a worker costs as much as reading a small file, so they go in batches.
        let mut bytes = file.file.size as usize + OVERHEAD_BYTES;
        let fits = |next: &&ChatFile| {
            let with_next = next.file.size.saturating_add((bytes + OVERHEAD_BYTES) as u64);
            let fits = next.input == file.input && with_next <= FILES_BATCH_BYTES as u64;
            if fits {
                bytes = with_next as usize;
            }
            fits
        };
        let batch;
        (batch, rest) = rest.split_at(1 + after.iter().take_while(fits).count());
        let progress = batch.iter().map(|file| file.file.size).sum();
        submit(Job { file, work: Work::Files(batch), progress }, bytes)?;
    }
    ControlFlow::Continue(())
}

fn plan_large<'a>(file: &'a ChatFile, forced: Option<&'static Reader>, submit: Submit<'_, Job<'a>>) -> ControlFlow<()> {
    let (size, content) = (file.file.size, Content::open(&file.file));
    match Plan::of(file, &content, forced) {
        Ok(Plan::Split(layout, claim)) => {
            // A compressed file has more text than its size.
            let mut bytes_left = size;
            split(&content, layout, claim, &mut |batch| {
                let (weight, progress) = (batch.weight(), bytes_left.min(batch.bytes.len() as u64));
                bytes_left -= progress;
                submit(Job { file, work: Work::Records(batch), progress }, weight)
            })
        }
        // A database that must be unpacked would be unpacked for each job.
        Ok(Plan::Database(claim, keys)) if !keys.is_empty() && file.file.plain_disk_path().is_some() => {
            let bytes_each = (size as usize / keys.len()).max(1);
            keys.chunks((DATABASE_BATCH_BYTES / bytes_each).max(1)).try_for_each(|keys| {
                let bytes = keys.len() * bytes_each;
                submit(Job { file, work: Work::Rows(claim, keys.to_vec()), progress: bytes as u64 }, bytes)
            })
        }
        plan => {
            let weight = size.min(limits::CONVERSATION_BYTES as u64) as usize + OVERHEAD_BYTES;
            submit(Job { file, work: Work::Planned(plan, content), progress: size }, weight)
        }
    }
}

impl Batch {
    fn new(claim: Claim, first_record: usize) -> Self {
        Self { claim, first_record, is_one_of_several: true, bytes: Vec::new(), records: Vec::new(), other_records: 0 }
    }

    pub fn of_one(claim: Claim, bytes: Vec<u8>) -> Self {
        let record = bytes.len() - bytes.trim_ascii_start().len()..bytes.trim_ascii_end().len();
        Self { is_one_of_several: false, bytes, records: vec![Ok(record)], ..Self::new(claim, 0) }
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

pub(super) fn split(
    content: &Content<'_>,
    layout: Layout,
    claim: Claim,
    send: &mut dyn FnMut(Batch) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut batch = Batch::new(claim, 0);
    let flow = content.with_text(|text| {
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
