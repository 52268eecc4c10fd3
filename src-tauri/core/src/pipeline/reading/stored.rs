//! Takes the library's conversations to the workers.

use std::ops::ControlFlow;

use super::outbox::{Outbox, Output};
use super::run::{Take, without_panic};
use super::{Account, Progress, workers};
use crate::Error;
use crate::library::{Library, Scope};
use crate::model::Tree;
use crate::readers::own::database::READER;

pub(crate) fn from_library<T: Send>(
    library: &Library,
    scope: &Scope<'_>,
    progress: &Progress,
    take: &Take<'_, T>,
    mut consume: impl FnMut(T) -> ControlFlow<()>,
) -> Account {
    let mut account = Account::default();
    account.readers.extend(crate::Reader::by_id(READER.id));
    let rows = match library.rows(scope, false).and_then(|rows| Ok((library.count()?, rows))) {
        Ok((count, rows)) => {
            account.read = count.saturating_sub(rows.len());
            rows
        }
        Err(error) => return Account { errors: vec![error], ..account },
    };
    progress.expect(rows.len() as u64);
    let _ = workers::in_order(
        |submit| {
            rows.iter().map(|row| library.load_edited(*row)).try_for_each(|tree| {
                let bytes = tree.as_ref().map_or(0, Tree::text_bytes);
                submit(tree, bytes + size_of::<Tree>())
            })
        },
        |tree: Result<Tree, Error>, deliver| {
            let mut outbox = Outbox::new(0, deliver);
            let taken = without_panic(|| tree.map(|tree| take(tree, &mut outbox)));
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
