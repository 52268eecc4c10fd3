//! Takes each record or file of a job through its reader.

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::jobs::{self, Batch, Job, Work};
use super::outbox::Outbox;
use crate::input::json::{self, Layout, Outline};
use crate::input::{ChatFile, Content};
use crate::model::Tree;
use crate::readers::kit::{Found, Log, ReadDatabase, ReadLog, Wanted};
pub(super) use crate::readers::without_panic;
use crate::readers::{self, Claim, Context, Plan, recognise};
use crate::{Error, ErrorKind, Labels, NoticeKind, Reader};

/// What becomes of each tree, on the worker that read it.
pub(crate) type Take<'a, T> = dyn Fn(Tree, &mut Outbox<'_, T>) + Sync + 'a;

pub(super) struct Run<'a, 'b, T> {
    pub file: &'a ChatFile,
    /// The reader that was named, if any.
    pub forced: Option<&'static Reader>,
    pub labels: &'a Labels,
    pub wanted: Wanted,
    pub take: &'a Take<'a, T>,
    pub outbox: Outbox<'b, T>,
    /// Whether a conversation has been found.
    pub has_kept: bool,
}

fn is_no_chat(kind: ErrorKind) -> bool {
    matches!(
        kind,
        ErrorKind::NoChat
            | ErrorKind::Empty
            | ErrorKind::Binary
            | ErrorKind::OnlyLink
            | ErrorKind::Pdf
            | ErrorKind::WordDocument
    )
}

impl<'a, T> Run<'a, '_, T> {
    pub fn job(mut self, Job { work, progress, .. }: Job<'a>) {
        match work {
            Work::Files(files) => {
                for file in files {
                    if !self.outbox.is_wanted() {
                        break;
                    }
                    (self.file, self.has_kept) = (file, false);
                    self.attempt(Self::small_file);
                }
            }
            Work::Planned(plan, content) => self.attempt(|run| run.follow(plan?, content)),
            Work::Records(batch) => self.attempt(|run| {
                run.batch(batch);
                Ok(())
            }),
            Work::Rows(claim, keys) => self.attempt(|run| run.rows(claim, &keys)),
        }
        self.outbox.send(progress);
    }

    fn small_file(&mut self) -> Result<(), Error> {
        let content = Content::open(&self.file.file);
        self.follow(Plan::of(self.file, &content, self.forced)?, content)
    }

    /// Reports what keeps the file from being read.
    fn attempt(&mut self, read: impl FnOnce(&mut Self) -> Result<(), Error>) {
        match without_panic(|| read(self)) {
            Err(error) if self.file.in_container && is_no_chat(error.kind) => self.skip_file(),
            Err(error) if error.kind == ErrorKind::NoChat && self.forced.is_some() => self.fail(self.other_format()),
            Err(error) => self.fail(error),
            Ok(()) => {}
        }
    }

    fn skip_file(&mut self) {
        self.outbox.account.file_notices.add(NoticeKind::OtherFiles, 1);
    }

    /// The error for a file that the named reader cannot read, with the format that it would be recognised as.
    fn other_format(&self) -> Error {
        let (error, content) = (Error::from(ErrorKind::OtherFormat), Content::open(&self.file.file));
        match Plan::of(self.file, &content, None).ok().and_then(|plan| plan.reader()) {
            Some(reader) => error.because(format!("it looks like {}", reader.id)),
            None => error,
        }
    }

    pub(super) fn fail(&mut self, error: Error) {
        self.outbox.account.errors.push(error.in_file(&self.file.file.name));
    }

    pub(super) fn follow(&mut self, plan: Plan, content: Content<'_>) -> Result<(), Error> {
        match plan {
            Plan::Split(layout, claim) => {
                let _ = jobs::split(&content, layout, claim, &mut |batch| {
                    self.batch(batch);
                    if self.outbox.is_wanted() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                });
                Ok(())
            }
            Plan::Single(claim) => {
                self.batch(Batch::of_one(claim, content.into_held()));
                Ok(())
            }
            Plan::Whole(layout, claim) => self.whole_json(&content, layout, claim),
            Plan::Log(layout, claim) => self.log(&content, layout, claim),
            Plan::Database(claim, keys) => self.rows(claim, &keys),
            Plan::Text => self.whole_text(&content),
        }
    }

    fn log(&mut self, content: &Content<'_>, layout: Layout, claim: Claim<ReadLog>) -> Result<(), Error> {
        let context = Context::new(self.file, self.wanted);
        let run = RefCell::new(&mut *self);
        let hand_on = |tree| run.borrow_mut().hand_on(tree);
        let mut context = Context { hand_on: Some(&hand_on), ..context };
        content.with_text(|text| (claim.read)(&mut Log::new(text, layout), &mut context))?;
        let found = context.finish();
        self.keep(claim.reader, found);
        Ok(())
    }

    fn rows(&mut self, claim: Claim<ReadDatabase>, keys: &[String]) -> Result<(), Error> {
        let database = self.file.database()?;
        self.outbox.account.add_reader(claim.reader);
        for key in keys {
            if !self.outbox.is_wanted() {
                break;
            }
            let mut context = Context::new(self.file, self.wanted);
            let read = without_panic(|| {
                // Another program may write meanwhile, and one conversation must come from one moment.
                let snapshot = database.unchecked_transaction()?;
                (claim.read)(&snapshot, key, &mut context)
            });
            match read {
                Ok(()) => self.keep(claim.reader, context.finish()),
                Err(error) if error.kind == ErrorKind::DatabaseInUse => return Err(error),
                Err(error) => self.fail(Error { title: error.title.clone().or_else(|| Some(key.clone())), ..error }),
            }
        }
        Ok(())
    }

    fn batch(&mut self, mut batch: Batch) {
        self.outbox.account.file_notices.add(NoticeKind::OtherActivity, batch.other_records);
        for (number, record) in (batch.first_record..).zip(batch.records) {
            let json = &mut batch.bytes[record.clone().unwrap_or_default()];
            if let Err(mut error) = record.and_then(|_| without_panic(|| self.json(batch.claim, json))) {
                if self.file.in_container && error.kind == ErrorKind::DownloadList {
                    self.skip_file();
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

    pub(super) fn json(&mut self, claim: Claim, json: &mut [u8]) -> Result<(), Error> {
        self.outbox.account.file_notices.add(NoticeKind::BrokenCharacters, json::mend_surrogates(json));
        let text = simdutf8::basic::from_utf8(json).map_err(|_| Error::bad_byte())?;
        // Files that were joined by hand can mix formats. Others are asked only if the file's reader finds nothing.
        let others = std::iter::once_with(|| {
            let outline = Outline::of(text.as_bytes()).unwrap_or_default();
            let claims = recognise::record_claims(&outline, self.forced);
            claims.filter(|claim| recognise::may_claim(claim.rank, self.file)).collect::<Vec<_>>()
        });
        let claims = [claim].into_iter().chain(others.flatten());
        let (claim, found) = readers::read_best(claims, text, self.file, self.wanted, None).ok_or(ErrorKind::NoChat)?;
        self.keep(claim.reader, found?);
        Ok(())
    }

    pub(super) fn keep(&mut self, reader: &'static Reader, Found { trees, notices, errors }: Found) {
        errors.into_iter().for_each(|error| self.fail(error));
        self.outbox.account.add_reader(reader);
        self.outbox.account.file_notices.merge(&notices);
        trees.into_iter().for_each(|tree| self.hand_on(tree));
    }

    pub(super) fn hand_on(&mut self, mut tree: Tree) {
        self.has_kept = true;
        readers::sites::drop_default_title(&mut tree.head);
        (self.take)(tree, &mut self.outbox);
    }
}

/// What to call a conversation that could not be read.
fn title(json: &[u8]) -> Option<String> {
    let outline = Outline::of(json).ok()?;
    let mut titles = ["title", "name", "conversation_id", "uuid", "id"].iter().map(|key| outline[*key].text());
    titles.find(|title| !title.is_empty()).map(str::to_owned)
}
