//! Which chats of some inputs the given ids mean. A start of an id must fit only one, which is known only at the end.

use crate::Error;
use crate::model::{Tree, may_abbreviate_id};

/// A tree that some of the given ids may mean.
pub(super) struct Candidate {
    tree: Tree,
    /// For each given id: the whole id of this chat, or of its session, that it fits.
    fits: Vec<Option<String>>,
}

impl Candidate {
    pub fn of(tree: Tree, ids: &[String], with_sub_agents: bool) -> Option<Self> {
        let session = tree.head.parent.as_ref().filter(|parent| with_sub_agents && !parent.is_empty());
        let fits_session = |id: &String| {
            session.filter(|parent| *parent == id || (may_abbreviate_id(id) && parent.starts_with(id))).cloned()
        };
        let own = |id: &String| tree.id_that_fits(id).filter(|own| own == id || fits_session(id).is_none());
        let fits: Vec<_> = ids.iter().map(|id| own(id).or_else(|| fits_session(id))).collect();
        fits.iter().any(Option::is_some).then_some(Self { tree, fits })
    }
}

pub(super) struct Candidates<'a> {
    ids: &'a [String],
    all: Vec<Candidate>,
    /// How many were offered, also of those that were not kept.
    pub seen: usize,
}

impl<'a> Candidates<'a> {
    pub fn new(ids: &'a [String]) -> Self {
        Self { ids, all: Vec::new(), seen: 0 }
    }

    /// The given ids that fit no chat.
    pub fn unused_ids(&self) -> impl Iterator<Item = &String> {
        self.ids.iter().enumerate().filter(|(index, _)| self.fitted_by(*index).is_empty()).map(|(_, id)| id)
    }

    /// The different ids that the given one with this index fits.
    fn fitted_by(&self, index: usize) -> Vec<&String> {
        let mut fitted: Vec<_> = self.all.iter().filter_map(|candidate| candidate.fits[index].as_ref()).collect();
        fitted.sort();
        fitted.dedup();
        fitted
    }

    /// Two chats already make a start ambiguous, so a third is not kept.
    pub fn add(&mut self, candidate: Candidate) {
        let matters = |(index, fit): (usize, &Option<String>)| {
            fit.as_ref().is_some_and(|fit| *fit == self.ids[index] || self.fitted_by(index).len() < 2)
        };
        if candidate.fits.iter().enumerate().any(matters) {
            self.all.push(candidate);
        }
        self.seen += 1;
    }

    /// It is an error if a start fits several ids.
    pub fn meant(self) -> Result<Vec<Tree>, Error> {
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
