//! Where trees come from: some inputs, a library, or a list.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::candidates::{Candidate, Candidates};
use super::reading::{Outbox, Take, each_of};
use crate::library::Library;
use crate::model::Tree;
use crate::readers::kit::Wanted;
use crate::{Account, Error, ErrorKind, Filter, Inputs, NoticeKind, ReadOptions, Reader};

pub(crate) enum Origin {
    Inputs(Inputs),
    Library(Library),
    /// So many trees, each loaded only when it is needed.
    Listed(usize, Box<dyn Fn(usize) -> Result<Tree, Error> + Send + Sync>),
}

/// One pass over an origin.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub options: &'a ReadOptions,
    pub wanted: Wanted,
    /// The pass applies its ids. The caller must apply its other tests, which here only spare a library some loading.
    pub filter: &'a Filter,
    /// Whether the copies of a chat in some inputs come as one tree, or each as it is read.
    pub merges_copies: bool,
}

impl Origin {
    /// What errors call it.
    pub fn name(&self) -> String {
        match self {
            Self::Inputs(inputs) => inputs.names.join(", "),
            Self::Library(_) | Self::Listed(..) => "the library".to_owned(),
        }
    }

    /// Runs `take` on each tree, on several threads, and `consume` on its results, on this one and in order.
    pub fn each<T: Send>(
        &self,
        pass: Pass<'_>,
        take: &Take<'_, T>,
        consume: impl FnMut(T) -> ControlFlow<()>,
    ) -> Account {
        match self {
            Self::Inputs(inputs) => each_of_inputs(inputs, pass, take, consume),
            Self::Library(library) => each_of_library(library, pass, take, consume)
                .unwrap_or_else(|error| Account { errors: vec![error], ..Account::default() }),
            Self::Listed(count, load) => {
                let take = |index, outbox: &mut Outbox<'_, T>| load(index).map(|tree| take(tree, outbox));
                each_of((0..*count).collect(), &pass.options.progress, take, consume)
            }
        }
    }
}

pub(crate) fn each_of_inputs<T: Send>(
    inputs: &Inputs,
    pass: Pass<'_>,
    take: &Take<'_, T>,
    consume: impl FnMut(T) -> ControlFlow<()>,
) -> Account {
    let Pass { options, wanted, filter, merges_copies } = pass;
    // Our own outputs hold sub-agents whether or not they are wanted.
    let is_hidden = |tree: &Tree| tree.head.parent.is_some() && !wanted.sub_agents;
    if filter.ids.is_empty() {
        let take = |tree: Tree, outbox: &mut Outbox<'_, T>| {
            if is_hidden(&tree) {
                outbox.account.file_notices.add(NoticeKind::SubAgents, 1)
            } else {
                take(tree, outbox)
            }
        };
        return inputs.read_trees(options, wanted, merges_copies, &take, consume);
    }

    // What a start of an id means is known only at the end, so the few trees that it may mean wait until then.
    let look =
        |tree: Tree, outbox: &mut Outbox<'_, Candidate>| match Candidate::of(tree, &filter.ids, wanted.sub_agents) {
            Some(candidate) => outbox.push(candidate, usize::MAX / 2),
            None => outbox.account.read += 1,
        };
    let mut candidates = Candidates::new(&filter.ids);
    let mut account = inputs.read_trees(options, wanted, merges_copies, &look, |candidate| {
        candidates.add(candidate);
        ControlFlow::Continue(())
    });
    let seen = candidates.seen;
    for id in candidates.unused_ids() {
        account.file_notices.add_named(NoticeKind::UnusedId, id);
    }
    match candidates.meant() {
        Ok(trees) => {
            account.read += seen - trees.len();
            let take = |tree, outbox: &mut Outbox<'_, T>| {
                take(tree, outbox);
                Ok(())
            };
            account.merge(each_of(trees, &options.progress, take, consume));
        }
        Err(error) => account.errors.push(error.in_file(inputs.names.join(", "))),
    }
    account
}

fn each_of_library<T: Send>(
    library: &Library,
    Pass { options, wanted, filter, .. }: Pass<'_>,
    take: &Take<'_, T>,
    consume: impl FnMut(T) -> ControlFlow<()>,
) -> Result<Account, Error> {
    let snapshot = library.snapshot()?;
    let sessions = snapshot.sessions()?;
    let (mut rows, mut hidden) = (HashSet::new(), HashSet::new());
    if filter.ids.is_empty() {
        for (row, glance) in snapshot.glances()?.into_iter().filter(|(_, glance)| glance.may_pass(filter)) {
            if glance.head.parent.is_some() && !wanted.sub_agents { &mut hidden } else { &mut rows }.insert(row);
        }
    } else {
        rows = snapshot.rows_of(&filter.ids)?;
    }
    let of_chosen = sessions.iter().filter(|(row, session)| rows.contains(session) && !rows.contains(row));
    let of_chosen: Vec<_> = of_chosen.map(|(row, _)| *row).collect();
    if wanted.sub_agents { &mut rows } else { &mut hidden }.extend(of_chosen);

    let read = snapshot.count()?.saturating_sub(rows.iter().filter(|row| !sessions.contains_key(row)).count());
    let mut account = Account { read, ..Account::default() };
    for id in filter.ids.iter().filter(|id| snapshot.row_of(id).is_err()) {
        account.file_notices.add_named(NoticeKind::UnusedId, id);
    }
    account.readers.extend(Reader::by_id("sqlite"));
    account.file_notices.add(NoticeKind::SubAgents, hidden.len());
    let mut rows = Vec::from_iter(rows);
    rows.sort_unstable();
    let take = |row, outbox: &mut Outbox<'_, T>| snapshot.load(row).map(|tree| take(tree, outbox));
    account.merge(each_of(rows, &options.progress, take, consume));
    Ok(account)
}

impl crate::library::Snapshot {
    /// The rows that some ids mean. An unknown id means none.
    pub(super) fn rows_of(&self, ids: &[String]) -> Result<HashSet<i64>, Error> {
        let is_unknown = |row: &Result<i64, Error>| row.as_ref().is_err_and(|error| error.kind == ErrorKind::UnknownId);
        ids.iter().map(|id| self.row_of(id)).filter(|row| !is_unknown(row)).collect()
    }
}
