//! Where a worker leaves its results. It hands them on before they grow large, so that the many branches of one
//! conversation are never in memory together.

use std::ops::ControlFlow;

use super::Account;
use super::workers::Deliver;

const FULL_BYTES: usize = 512 << 10;

/// Some results of one job.
pub(super) struct Output<T> {
    /// Which of the inputs they came from.
    pub input: usize,
    pub items: Vec<T>,
    pub account: Account,
    /// How much of the work this stands for.
    pub progress: u64,
}

pub(crate) struct Outbox<'a, T> {
    pub account: Account,
    input: usize,
    items: Vec<T>,
    bytes: usize,
    deliver: Deliver<'a, Output<T>>,
    flow: ControlFlow<()>,
}

impl<'a, T> Outbox<'a, T> {
    pub(super) fn new(input: usize, deliver: Deliver<'a, Output<T>>) -> Self {
        let flow = ControlFlow::Continue(());
        Self { account: Account::default(), input, items: Vec::new(), bytes: 0, deliver, flow }
    }

    /// Adds a result that was made of `bytes` of text.
    pub fn push(&mut self, item: T, bytes: usize) {
        self.items.push(item);
        self.bytes += bytes;
        if self.bytes > FULL_BYTES {
            self.send(0);
        }
    }

    /// False once nobody takes the results any more.
    pub fn is_wanted(&self) -> bool {
        self.flow.is_continue()
    }

    pub(super) fn send(&mut self, progress: u64) {
        let (items, account) = (std::mem::take(&mut self.items), std::mem::take(&mut self.account));
        self.bytes = 0;
        self.flow = (self.deliver)(Output { input: self.input, items, account, progress });
    }
}
