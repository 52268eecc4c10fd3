//! Stores an owner's changes. A redaction takes its words out of the stored chat at once, so undoing one needs the
//! chat as it was, which only the program that made it has.

use rusqlite::params;

use super::readings::Reading;
use super::{Glance, Store, snapshot};
use crate::locks::lock;
use crate::model::{Change, DatedChange, Tree};
use crate::{Error, Picture, Redaction, database};

/// A chat as it was before a redaction.
#[derive(Clone)]
pub(crate) struct Unredacted {
    chat: Tree,
    readings: Vec<Reading>,
    /// The address of each stored picture, by its rowid.
    picture_addresses: Vec<(i64, String)>,
    held_pictures: Option<Vec<Picture>>,
}

impl Store<'_> {
    /// Makes a change now. For a redaction it returns the chat and its sub-agents as they were.
    pub fn make_change(&mut self, row: i64, change: Change) -> Result<(DatedChange, Vec<Unredacted>), Error> {
        let dated = DatedChange::after(&database::changes(self.database, row)?, change);
        let unredacted = self.add_changes(row, std::slice::from_ref(&dated))?;
        Ok((dated, unredacted))
    }

    /// Gives a chat those of some changes that it lacks.
    pub fn add_changes(&mut self, row: i64, changes: &[DatedChange]) -> Result<Vec<Unredacted>, Error> {
        let known = database::changes(self.database, row)?;
        let new: Vec<_> = changes.iter().filter(|new| known.iter().all(|known| known.id != new.id)).cloned().collect();
        if new.is_empty() {
            return Ok(Vec::new());
        }
        let redactions: Vec<_> = new.iter().filter(|dated| dated.change.is_redaction()).cloned().collect();
        if redactions.is_empty() {
            let redaction = Redaction::of_changes(&known);
            for mut dated in new.iter().cloned() {
                redaction.apply_to_change(&mut dated.change);
                self.write_change(row, &dated)?;
            }
            self.reload_glance_and_index(row, new.iter().all(|dated| dated.change.is_label()))?;
            return Ok(Vec::new());
        }
        let mut unredacted = vec![self.redact(row, new)?];
        for sub_agent in self.sub_agents_of(row)? {
            unredacted.push(self.redact(sub_agent, redactions.clone())?);
        }
        Ok(unredacted)
    }

    fn redact(&mut self, row: i64, changes: Vec<DatedChange>) -> Result<Unredacted, Error> {
        let (chat, readings) = self.load_readings(row)?;
        let picture_addresses = self.select("SELECT rowid, url FROM pictures WHERE conversation_id = ?", [row])?;
        let held_pictures = self.state.held_pictures.as_ref().and_then(|held| lock(held).get(&row).cloned());
        let mut changed = chat.clone();
        changed.changes.extend(changes);
        changed.changes.sort_by_key(|dated| dated.id);
        self.mark_unwiped(row)?;
        self.rewrite(row, readings.clone(), &[changed], self.layout_of(row)?)?;
        Ok(Unredacted { chat, readings, picture_addresses, held_pictures })
    }

    /// Takes one change back, and leaves those that were made since.
    pub fn drop_change(&mut self, row: i64, id: i64, unredacted: &[Unredacted]) -> Result<(), Error> {
        if unredacted.is_empty() {
            self.execute("DELETE FROM changes WHERE conversation_id = ? AND id = ?", [row, id])?;
            return self.reload_glance_and_index(row, false);
        }
        self.unredact(row, id, &unredacted[0])?;
        for sub_agent in &unredacted[1..] {
            if let Some(row) = self.row_with(&sub_agent.chat.id())? {
                self.unredact(row, id, sub_agent)?;
            }
        }
        Ok(())
    }

    fn unredact(&mut self, row: i64, id: i64, before: &Unredacted) -> Result<(), Error> {
        self.execute("DELETE FROM changes WHERE conversation_id = ? AND id = ?", [row, id])?;
        let (mut chat, mut readings) = self.load_readings(row)?;
        for reading in &mut readings {
            match before.readings.iter().find(|old| old.digest == reading.digest) {
                Some(old) => reading.tree = old.tree.clone(),
                None if reading.has_file => self.read_again(row, &mut reading.digest)?,
                // A window stored this reading after the redaction. The chat from before that still has the words.
                None => {
                    reading.tree = Tree::merged(vec![reading.tree.clone(), before.chat.clone()]).unwrap_or_default()
                }
            }
        }
        for dated in chat.changes.iter_mut() {
            if let Some(old) = before.chat.changes.iter().find(|old| old.id == dated.id) {
                let mut old = old.change.clone();
                dated.change.texts_mut().into_iter().zip(old.texts_mut()).for_each(|(text, old)| text.clone_from(old));
            }
        }
        for (picture, url) in &before.picture_addresses {
            self.execute(
                "UPDATE OR IGNORE pictures SET url = ? WHERE rowid = ? AND conversation_id = ?",
                params![url, picture, row],
            )?;
        }
        self.write_pictures(row, before.held_pictures.clone().unwrap_or_default())?;
        self.rewrite(row, readings, &[chat], self.layout_of(row)?).map(drop)
    }

    pub(super) fn write_change(&self, row: i64, DatedChange { id, change }: &DatedChange) -> Result<(), Error> {
        let json = serde_json::json!(change).to_string();
        self.execute("INSERT OR REPLACE INTO changes VALUES (?, ?, ?)", params![row, id, json]).map(drop)
    }

    /// For a star or a tag, the messages need not be loaded.
    fn reload_glance_and_index(&mut self, row: i64, only_labels: bool) -> Result<(), Error> {
        if !only_labels {
            return self.write_glance_and_index(row, &self.load(row)?.with_changes_made(), None, None);
        }
        let mut changes = database::changes(self.database, row)?;
        changes.retain(|dated| dated.change.is_label());
        let Tree { is_starred, tags, .. } = Tree { changes, ..Tree::default() }.with_changes_made();
        self.write_glance(row, &Glance { is_starred, tags, ..snapshot::glance(self.database, row)? })
    }

    /// Redacts the addresses of stored pictures as those in the messages were, so that the two still match.
    pub(super) fn redact_picture_addresses(&self, row: i64, redaction: &Redaction) -> Result<(), Error> {
        if redaction.is_empty() {
            return Ok(());
        }
        if let Some(held) = &self.state.held_pictures {
            lock(held)
                .get_mut(&row)
                .into_iter()
                .flatten()
                .for_each(|picture| _ = redaction.text(picture.pointer_mut()));
        }
        for (picture, mut url) in
            self.select::<(i64, String)>("SELECT rowid, url FROM pictures WHERE conversation_id = ?", [row])?
        {
            if redaction.text(&mut url) > 0 {
                self.execute("UPDATE OR REPLACE pictures SET url = ? WHERE rowid = ?", params![url, picture])?;
            }
        }
        Ok(())
    }
}
