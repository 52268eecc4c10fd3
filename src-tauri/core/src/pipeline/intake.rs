//! Stores conversations in the library, and counts what became of them.

use std::collections::HashMap;

use crate::library::{Entry, Keeping, Outcome, Writer};
use crate::{Account, Added, Error, NoticeKind};

/// What storing did to a conversation. If several copies of it are stored, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    Unchanged,
    Updated,
    New,
}

pub(super) struct Intake<'a> {
    writer: &'a Writer,
    takes_back_removed: bool,
    /// By the conversation's row.
    effects: HashMap<i64, Effect>,
    pub account: Account,
}

impl Keeping {
    /// The library holds the pictures too, so that they outlive their export.
    pub(super) fn for_library() -> Self {
        Self { pictures: true, exported_at: chrono::Utc::now(), ..Self::default() }
    }
}

impl<'a> Intake<'a> {
    pub fn new(writer: &'a Writer, takes_back_removed: bool) -> Self {
        Self { writer, takes_back_removed, effects: HashMap::new(), account: Account::default() }
    }

    /// The conversation's row and what became of it. `None` if its owner removed it from the library.
    pub fn store(&mut self, entry: Entry) -> Result<Option<(i64, Effect)>, Error> {
        if self.takes_back_removed {
            self.writer.forget_removal(&entry)?;
        }
        let (row, effect) = match self.writer.store(entry)? {
            Outcome::New(row) => (row, Effect::New),
            Outcome::Merged(row) | Outcome::Replaced(row) => (row, Effect::Updated),
            Outcome::Unchanged(row) => (row, Effect::Unchanged),
            Outcome::Kept | Outcome::Removed => {
                self.account.file_notices.add(NoticeKind::RemovedChats, 1);
                return Ok(None);
            }
        };
        self.count(row, effect);
        Ok(Some((row, effect)))
    }

    pub fn count(&mut self, row: i64, effect: Effect) {
        let known = self.effects.entry(row).or_insert(effect);
        *known = effect.max(*known);
    }

    pub fn has_chats(&self) -> bool {
        !self.effects.is_empty()
    }

    pub fn finish(self) -> Added {
        let count = |effect| self.effects.values().filter(|other| **other == effect).count();
        let [new, updated, unchanged] = [Effect::New, Effect::Updated, Effect::Unchanged].map(count);
        Added { new, updated, unchanged, account: self.account }
    }
}
