//! Takes inputs through recognition and the readers, on all cores and in order.

mod account;
mod progress;
mod recognise;
mod units;
mod workers;

use std::collections::HashMap;
use std::ops::ControlFlow;

pub use account::Account;
pub use progress::Progress;
use units::{Job, Origin, Output};

use crate::{Conversation, Error, ErrorKind, Identity, Inputs, NoticeKind, Reader};

/// Which branches of a conversation are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Branches {
    /// The one that was on screen, else the newest.
    #[default]
    Current,
    /// Each as a conversation of its own.
    All,
}

/// How to read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Which branches.
    pub branches: Branches,
    /// The format to take the input for, instead of recognising it.
    pub reader: Option<&'static Reader>,
    /// Yields every copy of a conversation, which saves a first pass over several files.
    pub keep_copies: bool,
    /// Shows how far reading is, and can stop it.
    pub progress: Progress,
}

impl Inputs {
    /// Reads everything into memory. [`Self::read`] does not.
    pub fn read_all(&self, options: &ReadOptions) -> (Vec<Conversation>, Account) {
        let mut conversations = Vec::new();
        let account = self.read(options, Some, |conversation| {
            conversations.push(conversation);
            ControlFlow::Continue(())
        });
        (conversations, account)
    }

    /// Streams the conversations. `prepare` runs on several threads, and may pass a conversation over; `consume`
    /// runs on this one, in the input's order, and may stop the reading.
    pub fn read<T: Send>(
        &self,
        options: &ReadOptions,
        prepare: impl Fn(Conversation) -> Option<T> + Sync,
        mut consume: impl FnMut(T) -> ControlFlow<()>,
    ) -> Account {
        let merges = !options.keep_copies && self.may_hold_copies();
        let bytes: u64 = self.sources.iter().map(|source| source.file.size).fold(0, u64::saturating_add);
        options.progress.expect(bytes.saturating_mul(if merges { 2 } else { 1 }));
        let newest = if merges { self.newest_copies(options) } else { HashMap::new() };

        let take = |origin: Origin, conversation: Conversation, account: &mut Account| {
            let identity = merges.then(|| conversation.identity()).flatten();
            if identity.and_then(|identity| newest.get(&identity)).is_some_and(|newest| *newest != origin) {
                let counts = conversation.branch.is_none_or(|branch| branch.on_screen);
                account.file_notices.add(NoticeKind::OlderCopies, usize::from(counts));
                return None;
            }
            account.read += 1;
            let notices = conversation.notices.clone();
            let prepared = prepare(conversation)?;
            account.conversation_notices.merge(&notices);
            Some(prepared)
        };

        let mut account = Account::default();
        account.file_notices.add(NoticeKind::OtherFiles, self.skipped_files);
        account.file_notices.add(NoticeKind::SubAgents, self.sub_agent_logs);
        let mut answered = vec![false; self.names.len()];
        for (input, error) in &self.errors {
            answered[*input] = true;
            account.errors.push(error.clone());
        }
        let flow = self.run(options, &take, |output| {
            answered[output.input] |= !output.account.readers.is_empty() || !output.account.errors.is_empty();
            account.merge(output.account);
            output.items.into_iter().try_for_each(&mut consume)
        });
        if flow.is_continue() && !options.progress.is_cancelled() {
            let silent = self.names.iter().zip(answered).filter(|(_, answered)| !answered);
            account.errors.extend(silent.map(|(name, _)| Error::from(ErrorKind::NoChat).in_file(name)));
        }
        account
    }

    /// The first pass: where the newest copy of each conversation is. Of equal ones the first counts.
    fn newest_copies(&self, options: &ReadOptions) -> HashMap<Identity, Origin> {
        let options = ReadOptions { branches: Branches::Current, ..options.clone() };
        let describe = |origin, conversation: Conversation, _: &mut Account| {
            Some((conversation.identity()?, conversation.updated_at, origin))
        };
        let mut newest = HashMap::new();
        let _ = self.run(&options, &describe, |output| {
            for (identity, updated_at, origin) in output.items {
                let known = newest.entry(identity).or_insert((updated_at, origin));
                if updated_at > known.0 {
                    *known = (updated_at, origin);
                }
            }
            ControlFlow::Continue(())
        });
        newest.into_iter().map(|(identity, (_, origin))| (identity, origin)).collect()
    }

    fn run<T: Send>(
        &self,
        options: &ReadOptions,
        take: &(impl Fn(Origin, Conversation, &mut Account) -> Option<T> + Sync),
        mut consume: impl FnMut(Output<T>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        workers::in_order(
            |submit| Job::plan(&self.sources, options, submit),
            |job| job.run(options, take),
            |output| {
                options.progress.advance(output.bytes);
                if options.progress.is_cancelled() { ControlFlow::Break(()) } else { consume(output) }
            },
        )
    }
}
