//! A conversation's star and changes, as the library holds them.

use std::sync::Arc;

use super::{Change, Edited};
use crate::Error;
use crate::library::{Library, Notes, Writer};
use crate::model::Tree;

/// What a person added to a conversation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edits {
    /// Whether it has a star.
    pub starred: bool,
    /// Oldest first.
    pub changes: Vec<Change>,
}

impl From<Notes> for Edits {
    /// A change of a kind that a later version wrote costs only itself.
    fn from(Notes { starred, changes }: Notes) -> Self {
        Self { starred, changes: changes.into_iter().filter_map(|it| serde_json::from_value(it).ok()).collect() }
    }
}

impl Library {
    /// A conversation with its owner's corrections and redactions. Ticks only choose what the window saves.
    pub(crate) fn load_edited(&self, row: i64) -> Result<Tree, Error> {
        let edits = Edits::from(self.notes(row)?);
        Ok(Arc::unwrap_or_clone(Edited::tree_of(self.load(row)?.into(), &edits.changes)))
    }
}

impl Writer {
    pub(crate) fn set_edits(&self, row: i64, Edits { starred, changes }: &Edits) -> Result<(), Error> {
        self.describe(row, &Edited::tree_of(self.load(row)?.into(), changes))?;
        let changes = changes.iter().map(|change| serde_json::json!(change)).collect();
        self.set_notes(row, &Notes { starred: *starred, changes })
    }

    /// Adds to the edits of a conversation that was just stored, and returns them all. The list and the search then
    /// go by the changed conversation again.
    pub(crate) fn add_edits(&self, row: i64, new: Edits) -> Result<Edits, Error> {
        let mut edits = Edits::from(self.notes(row)?);
        let shared = edits.changes.iter().zip(&new.changes).take_while(|(own, other)| own == other).count();
        edits.starred |= new.starred;
        edits.changes.extend(new.changes.into_iter().skip(shared));
        if edits != Edits::default() {
            self.set_edits(row, &edits)?;
        }
        Ok(edits)
    }
}
