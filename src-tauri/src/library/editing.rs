//! Makes, undoes and redoes changes. A chat that is both open and kept gets them in both places.

use chatsift_core::desktop::{Correction, Edits};

use super::Library;
use crate::wire::{Edit, Failure, Key};

impl Library {
    /// `revision` is that of the messages which the page showed, since a correction names its place among those.
    pub fn edit(&self, key: Key, revision: u32, edit: Edit) -> Result<(), Failure> {
        let _editing = self.editing.lock();
        let shown = self.shown(key)?;
        let mut edits = shown.chat.edits.clone();
        let mut undone = self.visits.lock().entry(key).or_default().undone.clone();
        let names_place = !matches!(
            edit,
            Edit::Undo
                | Edit::Redo
                | Edit::Star { .. }
                | Edit::Correct {
                    correction: Correction::Describe { .. } | Correction::RedactSecrets | Correction::RedactText { .. }
                }
        );
        if names_place && revision != shown.revision {
            return Err(Failure::Gone);
        }
        match edit {
            Edit::ShowBranch { end } => {
                self.visits.lock().entry(key).or_default().branch = shown.edited.key(end);
                return Ok(());
            }
            Edit::Correct { correction } => {
                edits.changes.push(shown.edited.change(correction, &shown.turns).ok_or(Failure::Refused)?);
                undone.clear();
            }
            Edit::Undo => undone.extend(edits.changes.pop()),
            Edit::Redo => edits.changes.extend(undone.pop()),
            Edit::Star { starred } => edits.starred = starred,
        }
        self.set_edits(key, &edits)?;
        self.visits.lock().entry(key).or_default().undone = undone;
        Ok(())
    }

    pub fn can_redo(&self, key: Key) -> bool {
        self.visits.lock().get(&key).is_some_and(|visit| !visit.undone.is_empty())
    }

    /// The chat's key in the library, if it is there.
    pub fn kept_as(&self, key: Key) -> Option<Key> {
        if key.row().is_some() { Some(key) } else { self.open.read().entry(key).ok()?.kept_as }
    }

    fn set_edits(&self, key: Key, edits: &Edits) -> Result<(), Failure> {
        let kept = self.kept_as(key);
        kept.and_then(Key::row).map_or(Ok(()), |row| self.kept.set_edits(row, edits))?;
        let mut open = self.open.write();
        let copies =
            open.entries.iter().filter(|(own, entry)| **own == key || (kept.is_some() && entry.kept_as == kept));
        for copy in copies.map(|(key, _)| *key).collect::<Vec<_>>() {
            open.change(copy, |chat| chat.edits = edits.clone());
        }
        Ok(())
    }
}
