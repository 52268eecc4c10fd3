//! Where trees come from: some inputs, a library, or a list. It also settles which chats some ids mean, and which
//! sub-agents come along.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::reading::{Outbox, Take, each_of};
use crate::library::Library;
use crate::model::{Tree, may_abbreviate_id};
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
    /// Only its ids are sure to be applied. The rest spares a library the loading of what cannot pass.
    pub filter: &'a Filter,
    /// Otherwise each copy of a chat in some inputs comes as it is read.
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
    let mut candidates = Candidates { ids: &filter.ids, all: Vec::new(), passed_over: 0 };
    let mut account = inputs.read_trees(options, wanted, merges_copies, &look, |candidate| {
        candidates.add(candidate);
        ControlFlow::Continue(())
    });
    let seen = candidates.all.len() + candidates.passed_over;
    for (_, id) in filter.ids.iter().enumerate().filter(|(index, _)| candidates.fitted_by(*index).is_empty()) {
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

/// A tree that some of the given ids may mean.
struct Candidate {
    tree: Tree,
    /// For each given id, that of the tree which it fits.
    fits: Vec<Option<String>>,
}

impl Candidate {
    fn of(tree: Tree, ids: &[String], with_sub_agents: bool) -> Option<Self> {
        let session = tree.head.parent.as_ref().filter(|parent| with_sub_agents && !parent.is_empty());
        let fits_session = |id: &String| {
            session.filter(|parent| *parent == id || (may_abbreviate_id(id) && parent.starts_with(id))).cloned()
        };
        let own = |id: &String| tree.id_that_fits(id).filter(|own| own == id || fits_session(id).is_none());
        let fits: Vec<_> = ids.iter().map(|id| own(id).or_else(|| fits_session(id))).collect();
        fits.iter().any(Option::is_some).then_some(Self { tree, fits })
    }
}

struct Candidates<'a> {
    ids: &'a [String],
    all: Vec<Candidate>,
    passed_over: usize,
}

impl Candidates<'_> {
    /// The different ids that the given one with this index fits.
    fn fitted_by(&self, index: usize) -> Vec<&String> {
        let mut fitted: Vec<_> = self.all.iter().filter_map(|candidate| candidate.fits[index].as_ref()).collect();
        fitted.sort();
        fitted.dedup();
        fitted
    }

    /// A third chat whose id starts so would change nothing.
    fn add(&mut self, candidate: Candidate) {
        let matters = |(index, fit): (usize, &Option<String>)| {
            fit.as_ref().is_some_and(|fit| *fit == self.ids[index] || self.fitted_by(index).len() < 2)
        };
        if candidate.fits.iter().enumerate().any(matters) { self.all.push(candidate) } else { self.passed_over += 1 }
    }

    fn meant(self) -> Result<Vec<Tree>, Error> {
        let mut meant = Vec::new();
        for (index, id) in self.ids.iter().enumerate() {
            meant.push(match &self.fitted_by(index)[..] {
                fitted if fitted.contains(&id) => Some(id.clone()),
                [first, second, ..] => return Err(Error::ambiguous_id(first, second)),
                fitted => fitted.first().map(|only| (*only).clone()),
            });
        }
        let is_meant =
            |candidate: &Candidate| candidate.fits.iter().zip(&meant).any(|(fit, meant)| fit.is_some() && fit == meant);
        Ok(self.all.into_iter().filter(is_meant).map(|candidate| candidate.tree).collect())
    }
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
