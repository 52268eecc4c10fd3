//! The search of either shelf. The open chats have an index in memory, and the kept ones that of the library's file.

use chatsift_core::desktop::{Index, Words};
use chatsift_core::{Error, Query};
use rayon::prelude::*;

use super::{Chat, Library};
use crate::wire::{Key, Shelf};

/// How many chats are indexed between two chances for other work.
const INDEXED_AT_ONCE: usize = 128;

/// The last word may not be finished yet, so it stands for any word with that start.
pub fn as_typed(search: &str) -> Query {
    let last = search.rsplit(' ').next().unwrap_or("");
    let may_go_on = last.chars().count() > 1 && last.ends_with(char::is_alphanumeric) && !last.starts_with('-');
    Query::new(&format!("{search}{}", if may_go_on { "*" } else { "" }))
}

impl Library {
    /// Brings the search's index of the open chats up to date.
    pub fn index_open_chats(&self) -> Result<(), Error> {
        loop {
            let mut index = self.index.lock();
            let mut open = self.open.write();
            let keys: Vec<_> = std::iter::from_fn(|| open.unindexed.pop_first()).take(INDEXED_AT_ONCE).collect();
            let chats: Vec<_> =
                keys.iter().map(|key| (key.0, open.entry(*key).ok().map(|it| it.chat.clone()))).collect();
            drop(open);
            if chats.is_empty() {
                return Ok(());
            }
            let words = |chat: Chat| Words::of(&chat.corrected());
            let chats: Vec<_> = chats.into_par_iter().map(|(number, chat)| (number, chat.map(words))).collect();
            match &mut *index {
                Some(index) => index.put(&chats)?,
                none => none.insert(Index::new()?).put(&chats)?,
            }
            // Without this, the loop would take the lock again before a waiting Clear could.
            parking_lot::MutexGuard::unlock_fair(index);
        }
    }

    pub(super) fn ranked(&self, shelf: Shelf, words: &Query) -> Result<Vec<Key>, Error> {
        if shelf == Shelf::Kept {
            return Ok(self.kept.file()?.ranked(words)?.into_iter().map(Key::of_row).collect());
        }
        self.index_open_chats()?;
        let found = self.index.lock().as_ref().map(|index| index.ranked(words)).transpose()?;
        Ok(found.into_iter().flatten().map(Key).collect())
    }
}
