//! The files that a reader takes in one piece: text, and JSON whose records belong together.

use std::cell::RefCell;
use std::io::Read as _;

use super::bad_bytes::{blank_bad_records, decode};
use super::run::Run;
use crate::input::Content;
use crate::input::json::Layout;
use crate::readers::kit::{Found, Wanted};
use crate::readers::{self, Claim, Context, Rank, TitledJson, recognise};
use crate::{Error, ErrorKind, NoticeKind, Notices, Reader, limits, markdown};

/// In a folder, a longer text is read on only if this much of it looks like a chat.
const TELLING_BYTES: u64 = 1 << 20;

impl<T> Run<'_, '_, T> {
    pub(super) fn whole_json(&mut self, content: &Content<'_>, layout: Layout, claim: Claim) -> Result<(), Error> {
        let mut json = self.whole_bytes(content, |_| true)?;
        blank_bad_records(&mut json, layout).into_iter().for_each(|error| self.fail(error));
        self.json(claim, &mut json)
    }

    pub(super) fn whole_text(&mut self, content: &Content<'_>) -> Result<(), Error> {
        let (file, forced, has_labels) = (self.file, self.forced, !self.labels.is_empty());
        let may_be_chat = |start: &[u8]| {
            let lines = &start[..memchr::memrchr(b'\n', start).unwrap_or(start.len())];
            let text = String::from_utf8_lossy(lines);
            let text = markdown::unix_lines(&text);
            // A general reader may yet decline.
            let holds = |claim: Claim| {
                claim.rank != Rank::General
                    || forced.is_some()
                    || readers::read_best([claim], &text, file, Wanted::default(), None).is_some()
            };
            recognise::text_claims(&text, file, forced).any(holds) || TitledJson::find(start).is_some()
        };
        let mut bytes = self.whole_bytes(content, |start| !file.in_container || has_labels || may_be_chat(start))?;
        markdown::make_unix_lines(&mut bytes);
        let titled = TitledJson::find(&bytes);
        if let Some(titled) = &titled
            && let Some(plan) = titled.plan(forced).filter(|plan| recognise::may_claim(plan.rank(), file))
        {
            let (is_general, account_before) = (plan.rank() == Rank::General, self.outbox.account.clone());
            let read = self.follow(plan, Content::in_memory(titled.json));
            if self.has_kept || !is_general {
                self.outbox.account.file_notices.add(NoticeKind::Preamble, usize::from(titled.has_title()));
                return read;
            }
            // Only reading shows that JSON of no known format is no chat. Then it is a part of a text.
            self.outbox.account = account_before;
            return self.text(&bytes, None);
        }
        self.text(&bytes, titled)
    }

    /// What can be read of a file. A fault that ends it early is reported.
    fn whole_bytes(&mut self, content: &Content<'_>, is_worth_more: impl Fn(&[u8]) -> bool) -> Result<Vec<u8>, Error> {
        let (size, limit) = (self.file.file.size, limits::CONVERSATION_BYTES as u64);
        let mut bytes = Vec::with_capacity(size.min(TELLING_BYTES) as usize + 1);
        let read = content.with_text(|text| {
            if (text.take(TELLING_BYTES).read_to_end(&mut bytes).map_err(Error::reading)? as u64) < TELLING_BYTES {
                return Ok(());
            }
            if !is_worth_more(&bytes) {
                return Err(ErrorKind::NoChat.into());
            }
            if size <= limit {
                bytes.reserve((size as usize + 1).saturating_sub(bytes.len()));
                text.take(limit + 1 - TELLING_BYTES).read_to_end(&mut bytes).map_err(Error::reading)?;
            }
            if size.max(bytes.len() as u64) > limit { Err(ErrorKind::TooLarge.into()) } else { Ok(()) }
        });
        match read {
            Err(error)
                if matches!(error.kind, ErrorKind::BrokenZip | ErrorKind::BrokenArchive) && !bytes.is_empty() =>
            {
                self.fail(error)
            }
            read => read?,
        }
        Ok(bytes)
    }

    /// Whether a file that is no UTF-8 is worth an error in a folder, where most text is something else.
    fn looks_like_chat(&self, bytes: &[u8]) -> bool {
        let text = String::from_utf8_lossy(bytes);
        let claims = recognise::text_claims(&text, self.file, self.forced);
        self.at_labels(&text, &mut Notices::default()).is_some()
            || readers::read_best(claims, &text, self.file, self.wanted, None).is_some_and(|(_, found)| found.is_ok())
    }

    fn at_labels(&self, text: &str, unused: &mut Notices) -> Option<(&'static Reader, Found)> {
        let mut context = Context::new(self.file, self.wanted);
        let reader = readers::read_at_labels(text, self.labels, &mut context, unused)?;
        let is_allowed = self.forced.is_none_or(|forced| forced.id == reader.id);
        (is_allowed && recognise::may_claim(Rank::General, self.file)).then(|| (reader, context.finish()))
    }

    fn text(&mut self, bytes: &[u8], titled: Option<TitledJson<'_>>) -> Result<(), Error> {
        let text = match decode(bytes) {
            Err(_) if self.file.in_container && !self.looks_like_chat(bytes) => {
                return Err(ErrorKind::NoChat.into());
            }
            decoded => decoded?,
        };
        if markdown::is_blank(text) {
            return Err(ErrorKind::Empty.into());
        }
        let mut unused = Notices::default();
        let labelled = self.at_labels(text, &mut unused);
        // In a folder, the labels may be meant for other files.
        if !self.file.in_container {
            self.outbox.account.file_notices.merge(&unused);
        }
        if let Some((reader, found)) = labelled {
            let (reader, found) = self.better_reading(text, &found).unwrap_or((reader, found));
            self.keep(reader, found);
            return Ok(());
        }
        let (file, wanted) = (self.file, self.wanted);
        let claims = recognise::text_claims(text, file, self.forced);
        let run = RefCell::new(&mut *self);
        let hand_on = |tree| run.borrow_mut().hand_on(tree);
        let (claim, found) = readers::read_best(claims, text, file, wanted, Some(&hand_on)).ok_or(ErrorKind::NoChat)?;
        let mut found = found?;
        if claim.rank == Rank::LastResort && titled.is_some_and(|titled| titled.chat_plan(None).is_some()) {
            found.notices.add(NoticeKind::WrappedJson, 1);
        }
        self.keep(claim.reader, found);
        Ok(())
    }

    /// In a folder, a chat with labels of its own may only quote those who speak in another file. It is then read as
    /// if no labels were given.
    fn better_reading(&self, text: &str, at_labels: &Found) -> Option<(&'static Reader, Found)> {
        let is_whole = readers::has_both_sides(at_labels);
        if !self.file.in_container || (is_whole && bytes_before_turns(at_labels) == 0) {
            return None;
        }
        let claims = recognise::text_claims(text, self.file, self.forced);
        let (claim, usual) = readers::read_best(claims, text, self.file, self.wanted, None)?;
        let is_better = |usual: &Found| {
            readers::has_both_sides(usual) && (!is_whole || bytes_before_turns(usual) < bytes_before_turns(at_labels))
        };
        Some((claim.reader, usual.ok().filter(is_better)?))
    }
}

fn bytes_before_turns(found: &Found) -> usize {
    found.trees.first().and_then(|tree| tree.preamble.as_ref()).map_or(0, String::len)
}
