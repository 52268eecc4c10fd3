//! Holds the trees of several files until all are read, then hands on each conversation with its copies merged.

use std::ops::ControlFlow;

use foldhash::HashMap;

use super::outbox::{Outbox, Output};
use super::run::{Take, without_panic};
use super::shelf::{Shelf, Shelved};
use super::workers;
use crate::model::{CopyKey, Tree};
use crate::{Error, ErrorKind, NoticeKind};

const BATCH_BYTES: usize = 256 << 10;

/// A tree on the shelf, and the keys by which its copies are known.
pub(super) struct Waiting {
    keys: Vec<CopyKey>,
    tree: Shelved,
}

impl Waiting {
    pub fn on(shelf: &Shelf, tree: Tree) -> Result<Self, Error> {
        Ok(Self { keys: tree.copy_keys(), tree: shelf.put(tree)? })
    }
}

/// The copies of one conversation.
type Group = Vec<Shelved>;

#[derive(Default)]
pub(super) struct Copies {
    /// In the order in which the conversations were first seen.
    groups: Vec<Group>,
    group_of: HashMap<CopyKey, usize>,
    bytes: usize,
}

impl Copies {
    pub fn add(&mut self, Waiting { keys, tree }: Waiting) {
        self.bytes += tree.length;
        let known: Vec<_> = keys.iter().filter_map(|key| self.group_of.get(key).copied()).collect();
        let group = known.iter().copied().min().unwrap_or(self.groups.len());
        self.groups.resize_with(self.groups.len().max(group + 1), Vec::new);
        // A copy with both an id and an address joins those that have only one of the two.
        for other in known.into_iter().filter(|other| *other != group) {
            let joined = std::mem::take(&mut self.groups[other]);
            self.groups[group].extend(joined);
            self.group_of.values_mut().filter(|known| **known == other).for_each(|known| *known = group);
        }
        self.groups[group].reserve_exact(1);
        self.groups[group].push(tree);
        self.group_of.extend(keys.into_iter().map(|key| (key, group)));
    }

    /// Runs `take` on each conversation, on all cores and in order. The outputs' progress adds up to `total`.
    pub fn merge<T: Send>(
        self,
        shelf: &Shelf,
        total: u64,
        take: &Take<'_, T>,
        consume: impl FnMut(Output<T>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Self { groups, bytes: all_bytes, .. } = self;
        let produce = move |submit: workers::Submit<'_, (Vec<Group>, usize)>| {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            for group in groups.into_iter().filter(|group| !group.is_empty()) {
                bytes += group.iter().map(|copy| copy.length).sum::<usize>();
                batch.push(group);
                if bytes > BATCH_BYTES {
                    submit((std::mem::take(&mut batch), bytes), std::mem::take(&mut bytes))?;
                }
            }
            submit((batch, bytes), bytes)
        };
        let work = |(batch, bytes): (Vec<Group>, usize), deliver: workers::Deliver<'_, Output<T>>| {
            let mut outbox = Outbox::new(0, deliver);
            for group in batch {
                let merged = without_panic(|| merge(group, shelf, take, &mut outbox));
                outbox.account.errors.extend(merged.err());
            }
            outbox.send((total as f64 * bytes as f64 / all_bytes.max(1) as f64) as u64);
        };
        workers::in_order(produce, work, consume)
    }
}

fn merge<T>(group: Group, shelf: &Shelf, take: &Take<'_, T>, outbox: &mut Outbox<'_, T>) -> Result<(), Error> {
    outbox.account.file_notices.add(NoticeKind::MergedCopies, group.len() - 1);
    let copies = group.into_iter().map(|copy| shelf.take(copy)).collect::<Result<_, _>>()?;
    take(Tree::merged(copies).ok_or(ErrorKind::Internal)?, outbox);
    Ok(())
}
