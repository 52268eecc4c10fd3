//! Loads a chat as the window has it: with its stored changes, those of its twin, its ticks and the branch that is shown.

use super::{Desk, Key, Shelf};
use crate::choosing::{Edited, follow_messages};
use crate::library::Snapshot;
use crate::locks::lock;
use crate::model::{Change, MessageKey, Tree};
use crate::{Error, ErrorKind};

/// The branch and the ticks of a chat that was viewed. They last until the window closes.
#[derive(Clone, Default)]
pub(super) struct Visit {
    /// The last message of the branch that was switched to.
    pub branch: Option<MessageKey>,
    /// The chat as it was at the last tick, with its ticks among its changes. A message is known by its words, so the
    /// ticks could not otherwise follow it through a redaction or a merge.
    pub ticked: Option<Tree>,
}

/// All that loading one chat takes, so that any thread can do it later.
pub(super) struct Address {
    shelf: Shelf,
    id: String,
    twin: Option<String>,
    visit: Visit,
}

/// Both libraries, open for reading.
pub(super) struct Loader {
    open: Option<Snapshot>,
    kept: Option<Snapshot>,
}

impl Desk {
    pub(super) fn address(&self, key: Key) -> Address {
        let session = lock(&self.session);
        Address {
            shelf: key.shelf(),
            id: self.catalog(key.shelf()).id(key),
            twin: session.twins.get(&key).map(|twin| self.kept.id(*twin)),
            visit: session.visits.get(&key).cloned().unwrap_or_default(),
        }
    }

    /// A damaged library is not in the way of a chat that has nothing to do with it.
    pub(super) fn loader(&self, addresses: &[Address]) -> Result<Loader, Error> {
        let needs_kept = addresses.iter().any(|it| it.shelf == Shelf::Kept || it.twin.is_some());
        Ok(Loader { open: self.open.snapshot()?, kept: if needs_kept { self.kept.snapshot()? } else { None } })
    }

    /// With its changes not yet made.
    pub(super) fn load(&self, key: Key) -> Result<Tree, Error> {
        let address = [self.address(key)];
        self.loader(&address)?.load(&address[0])
    }
}

impl Loader {
    /// With its changes not yet made.
    pub fn load(&self, address: &Address) -> Result<Tree, Error> {
        let snapshot = if address.shelf == Shelf::Open { &self.open } else { &self.kept };
        let snapshot = snapshot.as_ref().ok_or(ErrorKind::UnknownId)?;
        let mut tree = snapshot.load(snapshot.row_with(&address.id)?.ok_or(ErrorKind::UnknownId)?)?;
        // Another program may have changed the twin.
        if let (Some(kept), Some(twin)) = (&self.kept, &address.twin)
            && let Some(row) = kept.row_with(twin)?
        {
            tree.adopt_changes(kept, row)?;
        }
        if let Some(ticked) = &address.visit.ticked {
            let mut ticks = follow_messages(ticked, &tree);
            ticks.retain(|dated| matches!(dated.change, Change::Tick { .. }));
            tree.add_changes(ticks);
        }
        Ok(tree)
    }
}

impl Address {
    pub fn has_ticks(&self) -> bool {
        self.visit.ticked.is_some()
    }

    pub fn is_as_stored(&self) -> bool {
        self.visit.branch.is_none() && self.visit.ticked.is_none()
    }

    /// The end of the branch through the message that was switched to: of the one on screen if that has it, else of the
    /// newest.
    pub fn end_in(&self, edited: &Edited) -> usize {
        let tree = &edited.tree;
        let Some(node) = self.visit.branch.as_ref().and_then(|key| edited.find(key)) else { return tree.current };
        let mut ends = [tree.current].into_iter().chain(tree.ends().into_iter().rev());
        ends.find(|end| tree.path(*end).binary_search(&node).is_ok()).unwrap_or(tree.current)
    }
}

impl Tree {
    /// Takes over the changes of a stored copy.
    pub(super) fn adopt_changes(&mut self, library: &Snapshot, row: i64) -> Result<(), Error> {
        let mut changes = library.changes(row)?;
        changes.retain(|dated| self.changes.iter().all(|own| own.id != dated.id));
        if changes.iter_mut().any(|dated| !dated.change.messages_mut().is_empty()) {
            changes = follow_messages(&library.load(row)?, self);
        }
        self.add_changes(changes);
        Ok(())
    }
}
