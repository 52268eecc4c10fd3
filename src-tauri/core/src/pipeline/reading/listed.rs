//! Takes conversations that the caller has listed to the workers.

use std::ops::ControlFlow;

use super::outbox::{Outbox, Output};
use super::run::without_panic;
use super::{Account, Progress, workers};
use crate::Error;

/// An item's size is known only once it is loaded. This guess keeps few of them waiting.
const ASSUMED_BYTES: usize = 256 << 10;

/// Calls `take` for each item on several threads, and `consume` for the results on this one, in order. An error costs
/// only its item.
pub(crate) fn each_of<Item: Send, T: Send>(
    items: Vec<Item>,
    progress: &Progress,
    take: impl Fn(Item, &mut Outbox<'_, T>) -> Result<(), Error> + Sync,
    mut consume: impl FnMut(T) -> ControlFlow<()>,
) -> Account {
    progress.expect(items.len() as u64);
    let mut account = Account::default();
    let _ = workers::in_order(
        |submit| items.into_iter().try_for_each(|item| submit(item, ASSUMED_BYTES)),
        |item, deliver| {
            let mut outbox = Outbox::new(0, deliver);
            let taken = without_panic(|| take(item, &mut outbox));
            outbox.account.errors.extend(taken.err());
            outbox.send(1);
        },
        |output: Output<T>| {
            progress.advance(output.progress);
            account.merge(output.account);
            if progress.is_cancelled() {
                ControlFlow::Break(())
            } else {
                output.items.into_iter().try_for_each(&mut consume)
            }
        },
    );
    account
}
