//! Takes inputs through recognition and the readers, on all cores and in order.

mod account;
mod bad_bytes;
mod copies;
mod jobs;
mod listed;
mod options;
mod outbox;
mod progress;
mod run;
mod whole;
mod workers;

use std::ops::ControlFlow;

pub use account::Account;
use copies::Copies;
pub(crate) use listed::each_of;
pub use options::ReadOptions;
pub(crate) use outbox::Outbox;
use outbox::Output;
pub use progress::Progress;
use run::Run;
pub(crate) use run::Take;

use crate::readers::kit::Wanted;
use crate::{Error, ErrorKind, Inputs, NoticeKind};

impl Inputs {
    /// Runs `take` on each tree, on several threads, and `consume` on its results, on this one and in the input's order.
    /// Unless `merges_copies`, each copy of a chat comes as it is read.
    pub(crate) fn read_trees<T: Send>(
        &self,
        options: &ReadOptions,
        wanted: Wanted,
        merges_copies: bool,
        take: &Take<'_, T>,
        mut consume: impl FnMut(T) -> ControlFlow<()>,
    ) -> Account {
        let bytes = self.sources.iter().map(|source| source.file.size).fold(0, u64::saturating_add);
        if !merges_copies || !self.may_hold_copies() {
            options.progress.expect(bytes);
            return self.read_files(options, wanted, take, consume);
        }
        // A copy can stand anywhere, so nothing is handed on until everything has been read.
        options.progress.expect(bytes.saturating_mul(2));
        let mut copies = Copies::new(bytes);
        let wanted = Wanted { branches: true, ..wanted };
        let mut account = self.read_files(options, wanted, &copies::pack, |packed| copies.add(packed));
        let _ = copies.merge(bytes, take, |output| {
            options.progress.advance(output.progress);
            account.merge(output.account);
            if options.progress.is_cancelled() {
                ControlFlow::Break(())
            } else {
                output.items.into_iter().try_for_each(&mut consume)
            }
        });
        account
    }

    fn read_files<T: Send>(
        &self,
        options: &ReadOptions,
        wanted: Wanted,
        take: &Take<'_, T>,
        mut consume: impl FnMut(T) -> ControlFlow<()>,
    ) -> Account {
        let mut account = Account::default();
        account.file_notices.add(NoticeKind::OtherFiles, self.skipped_files);
        let mut answered: Vec<_> = (0..self.names.len()).map(|input| self.partly_unwanted.contains(&input)).collect();
        for (input, error) in &self.errors {
            answered[*input] = true;
            account.errors.push(error.clone());
        }
        let flow = workers::in_order(
            |submit| jobs::plan(&self.sources, options.reader, submit),
            |job, deliver| {
                let outbox = Outbox::new(job.file.input, deliver);
                let (forced, labels) = (options.reader, &options.labels);
                Run { file: job.file, forced, labels, wanted, take, outbox, has_kept: false }.job(job);
            },
            |output: Output<T>| {
                options.progress.advance(output.progress);
                if options.progress.is_cancelled() {
                    return ControlFlow::Break(());
                }
                answered[output.input] |= !output.account.readers.is_empty() || !output.account.errors.is_empty();
                account.merge(output.account);
                output.items.into_iter().try_for_each(&mut consume)
            },
        );
        if flow.is_continue() && !options.progress.is_cancelled() {
            let silent = self.names.iter().zip(answered).filter(|(_, answered)| !answered);
            let cause = if options.reader.is_some() { ErrorKind::OtherFormat } else { ErrorKind::NoChat };
            account.errors.extend(silent.map(|(name, _)| Error::from(cause).in_file(name)));
        }
        account
    }
}

#[cfg(test)]
#[test]
fn a_panic_costs_one_conversation() {
    let lines =
        ["a", "b", "c"].map(|text| format!(r#"{{"messages": [{{"role": "user", "content": "{text}"}}]}}"#)).join("\n");
    let take = |tree: crate::Tree, outbox: &mut Outbox<'_, String>| {
        assert_ne!(tree.name(), "b", "a fault in the program");
        outbox.push(tree.name(), 0);
    };
    let mut names = Vec::new();
    let account = Inputs::open([crate::Input::text("lines", &lines)]).read_trees(
        &ReadOptions::default(),
        Wanted::EVERYTHING,
        true,
        &take,
        |name| {
            names.push(name);
            ControlFlow::Continue(())
        },
    );
    assert_eq!(names, ["a", "c"]);
    assert_eq!(
        account.errors.iter().map(|error| (error.kind, error.conversation)).collect::<Vec<_>>(),
        [(ErrorKind::Internal, Some(2))]
    );
}
