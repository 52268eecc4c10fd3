//! Stores a reading of a chat, and merges the chat anew from all its readings.
//!
//! A file's new reading takes the place of its earlier one if the file has only grown or is read better. Otherwise the
//! earlier one stays until some reading has all of it, so nothing that a source once held is lost.

use rusqlite::params;

use super::copies::is_removed;
use super::readings::{Reading, StoredReading};
use super::writer::Purpose;
use super::{Entry, Growth, Guarded, Layout, SourceFile, Store};
use crate::choosing::follow_messages;
use crate::database::{self, Pictures};
use crate::locks::lock;
use crate::model::{CopyKeys, KeyKind, Tools, Tree, is_derived_id};
use crate::{Error, NoticeKind, Redaction};

/// What became of a chat, with its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    /// Its owner removed it from the library.
    Removed,
    /// The stored chat had all of it.
    Unchanged(i64),
    Updated(i64),
    New(i64),
}

impl Outcome {
    pub fn row(self) -> Option<i64> {
        match self {
            Self::Removed => None,
            Self::Unchanged(row) | Self::Updated(row) | Self::New(row) => Some(row),
        }
    }
}

impl Store<'_> {
    /// `file` is what the entry was read from, if a refresh can read that again.
    pub fn store(
        &mut self,
        mut entry: Entry,
        mut file: Option<&mut SourceFile>,
        takes_back_removed: bool,
    ) -> Result<Outcome, Error> {
        let mut copies = self.copies_of(&entry, file.as_deref())?;
        if takes_back_removed {
            copies.extract_if(.., |row| is_removed(*row)).try_for_each(|row| self.forget_removal(row))?;
        } else if copies.is_empty() {
            copies.extend(self.removed_session_of(&entry.tree)?.or(self.removed_like(&entry)?));
        }
        let (origin, digest, first_message) =
            (entry.tree.container().to_owned(), entry.digest.clone(), entry.first_message());
        let (keys, pictures) = (std::mem::take(&mut entry.keys), std::mem::take(&mut entry.tree.pictures));
        let ids = [entry.tree.head.id.clone(), entry.tree.lasting_id.clone()];

        // A chat from a database has what its owner hid, and no more.
        if !keys.has_name() && !entry.is_from_database() && !copies.first().is_some_and(|row| is_removed(*row)) {
            self.hide_like_earlier_chats(&mut entry.tree, copies.first().copied(), file.as_deref())?;
        }
        let (row, mut outcome) = match copies[..] {
            [removed, ..] if is_removed(removed) => {
                self.describe_removed(removed, &entry.tree).map(|()| (removed, Outcome::Removed))?
            }
            [] => self.insert(entry).map(|row| (row, Outcome::New(row)))?,
            [row, ..] if self.update(&copies, entry, file.as_deref_mut())? => (row, Outcome::Updated(row)),
            [row, ..] => (row, Outcome::Unchanged(row)),
        };
        self.add_keys(row, &keys)?;
        if outcome != Outcome::Removed {
            self.add_ids(row, ids.iter().flatten())?;
            let (added, missing) = self.write_pictures(row, pictures)?;
            if added > 0 {
                outcome = outcome.max(Outcome::Updated(row));
            }
            if let Some(file) = &mut file {
                file.lacks_pictures |= missing > 0;
            }
        }
        if let Some(file) = file {
            self.note_found(file, row, &digest, first_message)?;
        }
        self.state.chats_by_origin.entry(origin).or_default().insert(row);
        Ok(outcome)
    }

    /// The row of a stored copy.
    pub fn copy_of(&self, entry: &Entry) -> Result<Option<i64>, Error> {
        Ok(self.copies_of(entry, None)?.into_iter().find(|row| !is_removed(*row)))
    }

    /// Whether the stored chat is this very one.
    pub fn holds(&self, row: i64, entry: &Entry) -> Result<bool, Error> {
        let mut find = self.database.prepare_cached("SELECT 1 FROM trees WHERE conversation_id = ? AND digest = ?")?;
        Ok(find.exists(params![row, entry.digest])?)
    }

    /// Puts an entry in the place of all that is stored of a chat, whose words are then wiped from the file.
    pub fn replace(&mut self, row: i64, mut entry: Entry) -> Result<(), Error> {
        self.execute("DELETE FROM found_in WHERE conversation_id = ?", [row])?;
        self.state.chats_by_origin.entry(entry.tree.container().to_owned()).or_default().insert(row);
        self.write_pictures(row, std::mem::take(&mut entry.tree.pictures))?;
        entry.layout.has_flat_rows = self.state.has_flat_rows;
        self.mark_unwiped(row)?;
        let reading = Reading { digest: entry.digest, tree: entry.tree, has_file: false };
        self.rewrite(row, vec![reading], &[self.load(row)?], entry.layout).map(drop)
    }

    /// Hides in a chat what is hidden in those whose words it has gained. A new one, which has no `copy`, also hides what
    /// the one did that its file held before.
    fn hide_like_earlier_chats(
        &mut self,
        tree: &mut Tree,
        copy: Option<i64>,
        file: Option<&SourceFile>,
    ) -> Result<(), Error> {
        let guarded = self.state.guarded.take().map_or_else(|| Guarded::of(self.database), Ok)?;
        let alike = guarded.rows_newly_like(tree, copy, |row| self.load(row));
        self.state.guarded = Some(guarded);
        let alike = alike?;
        let earlier = file.and_then(SourceFile::only_earlier_chat).filter(|row| copy.is_none() && !alike.contains(row));
        for row in alike.into_iter().chain(earlier) {
            // One that has become a part of another chat meanwhile has none left.
            if !database::changes(self.database, row)?.is_empty() {
                tree.hide_like(self.load(row)?, Some(row) != earlier);
            }
        }
        Ok(())
    }

    fn insert(&mut self, mut entry: Entry) -> Result<i64, Error> {
        let id = self.free_id(&entry.tree)?;
        entry.tree.lasting_id = Some(id.clone());
        // A sub-agent that comes after its session was redacted is redacted too.
        let of_session =
            self.parent_of(&entry.tree)?.map(|parent| database::changes(self.database, parent)).transpose()?;
        entry.tree.changes.extend(of_session.into_iter().flatten().filter(|dated| dated.change.is_redaction()));
        let (digest, layout) = (entry.digest.clone(), entry.layout);
        let row = if entry.tree.changes.is_empty() {
            let row = self.write_chat(None, entry)?;
            self.write_only_reading(row, &digest).map(|()| row)?
        } else {
            // No word that a change redacts may reach the file, so the chat starts empty.
            let empty = Tree { lasting_id: Some(id.clone()), ..Tree::default() };
            let row = self.write_chat(None, Entry::without_keys(empty, layout))?;
            let reading = Reading { digest, tree: entry.tree.clone(), has_file: true };
            self.rewrite(row, vec![reading], &[entry.tree], layout).map(|_| row)?
        };
        if is_derived_id(&id) {
            self.add_key(row, &CopyKeys::of_id(&id), KeyKind::Words)?;
        }
        self.add_ids(row, [&id]).map(|()| row)
    }

    /// Merges an entry into its copies, which become the first of them. Returns whether that changed.
    fn update(&mut self, copies: &[i64], mut entry: Entry, file: Option<&mut SourceFile>) -> Result<bool, Error> {
        let row = copies[0];
        let (stored_layout, has_file) = (self.layout_of(row)?, file.is_some());
        let layout = widened(stored_layout, entry.layout);
        // A log that names an earlier file which is gone lacks turns, though it has only grown itself.
        let is_whole = !entry.tree.all_notices().has(NoticeKind::MissingEarlierLog);
        let growth = match &file {
            Some(file) if is_whole => file.growth,
            _ => Growth::Rewritten,
        };
        if let Some(file) = file.as_deref().filter(|file| file.was_edited()) {
            self.unlink_gone_files(row, file)?;
        }
        let earlier = file.map_or(Ok(Vec::new()), |file| self.take_earlier_readings(file, copies))?;
        if growth != Growth::Same && !earlier.is_empty() {
            entry = self.with_lost_head(row, entry)?;
        }

        let changes = database::changes(self.database, row)?;
        let brings_changes = entry.tree.changes.iter().any(|new| changes.iter().all(|known| known.id != new.id));
        let stored = copies.iter().map(|copy| self.stored_readings(*copy)).collect::<Result<Vec<_>, _>>()?;
        let is_outdated = |it: &StoredReading| {
            it.digest == entry.digest || (growth != Growth::Rewritten && !it.has_file && earlier.contains(&it.digest))
        };
        if let [readings] = &stored[..]
            && !brings_changes
        {
            let is_known = readings.iter().any(|it| it.digest == entry.digest);
            if is_known && layout == stored_layout && earlier.iter().all(|digest| *digest == entry.digest) {
                return Ok(false);
            }
            // The usual refresh of a log needs nothing of what was stored.
            if readings.iter().all(is_outdated) && changes.iter().all(|dated| dated.change.is_label()) {
                let has_changed = !self.holds(row, &entry)? || layout != stored_layout;
                self.write_only_reading(row, &entry.digest)?;
                (entry.tree.lasting_id, entry.tree.changes) = (Some(self.id_of(row)?), changes);
                return self.write_chat(Some(row), entry.with_layout(layout)).map(|_| has_changed);
            }
        }

        let (mut readings, mut earlier_chats) = (Vec::new(), Vec::new());
        let has_file = has_file || stored.iter().flatten().any(|it| it.digest == entry.digest && it.has_file);
        for (copy, stored) in copies.iter().zip(&stored) {
            let chat = self.load(*copy)?;
            for reading in stored.iter().filter(|it| !is_outdated(it)) {
                readings.push(reading.load(&chat)?);
            }
            earlier_chats.push(chat);
        }
        if !entry.tree.changes.is_empty() {
            earlier_chats.push(entry.tree.clone());
        }
        let redaction = Redaction::of_changes(earlier_chats.iter().flat_map(|chat| &chat.changes));
        self.add_reading(&mut readings, Reading { digest: entry.digest, tree: entry.tree, has_file }, &redaction);
        copies[1..].iter().try_for_each(|copy| self.absorb(*copy, row))?;
        if !redaction.is_empty() && (brings_changes || copies.len() > 1) {
            self.mark_unwiped(row)?;
        }
        Ok(self.rewrite(row, readings, &earlier_chats, layout)? || brings_changes || copies.len() > 1)
    }

    /// A reading that no file gives stays only while it has something that the others lack, once all are redacted.
    fn add_reading(&self, readings: &mut Vec<Reading>, mut new: Reading, redaction: &Redaction) {
        // Correcting a title changes no time, so the merge would not prefer it. In an output, the later save wins.
        if self.state.purpose == Purpose::Output && !new.tree.head.title.is_empty() {
            let not_newer = readings.iter_mut().filter(|old| old.tree.head.updated_at <= new.tree.head.updated_at);
            not_newer.for_each(|old| old.tree.head.title.clone_from(&new.tree.head.title));
        }
        readings.iter_mut().chain([&mut new]).for_each(|reading| redaction.apply(&mut reading.tree));
        readings.retain(|old| old.has_file || !new.tree.has_all_of(&old.tree));
        if new.has_file || !readings.iter().any(|old| old.tree.has_all_of(&new.tree)) {
            readings.push(new);
        }
    }

    /// A title or a project can come from a file beside the log, which may be gone. The digest stays that of the reading.
    fn with_lost_head(&self, row: i64, mut entry: Entry) -> Result<Entry, Error> {
        let stored = database::load_head(self.database, row)?.head;
        let head = &mut entry.tree.head;
        for (new, old) in [(&mut head.title, stored.title), (&mut head.project, stored.project)] {
            if new.is_empty() && !old.is_empty() {
                (*new, entry.glance, entry.sections, entry.flat_rows) = (old, None, None, None);
            }
        }
        Ok(entry)
    }

    /// Moves the keys, ids, pictures, files and changes of `copy` to the chat at `row`, and deletes `copy`.
    fn absorb(&mut self, copy: i64, row: i64) -> Result<(), Error> {
        for table in ["copy_keys", "chat_ids", "pictures", "found_in", "changes"] {
            self.execute(
                &format!("UPDATE OR IGNORE {table} SET conversation_id = ? WHERE conversation_id = ?"),
                [row, copy],
            )?;
        }
        if let Some(held) = &self.state.held_pictures {
            let pictures = lock(held).remove(&copy);
            self.write_pictures(row, pictures.unwrap_or_default())?;
        }
        self.delete(copy)
    }

    pub(super) fn load(&self, row: i64) -> Result<Tree, Error> {
        database::load(self.database, row, Pictures::None)
    }

    /// A stored chat and its readings.
    pub(super) fn load_readings(&self, row: i64) -> Result<(Tree, Vec<Reading>), Error> {
        let chat = self.load(row)?;
        let readings = self.stored_readings(row)?.iter().map(|it| it.load(&chat)).collect::<Result<_, _>>()?;
        Ok((chat, readings))
    }

    /// Stores the chat that some readings give, without what its owner has redacted. `earlier` are the chats whose
    /// changes it takes over. Returns whether its words changed.
    pub(super) fn rewrite(
        &mut self,
        row: i64,
        mut readings: Vec<Reading>,
        earlier: &[Tree],
        layout: Layout,
    ) -> Result<bool, Error> {
        let redaction = Redaction::of_changes(earlier.iter().flat_map(|chat| &chat.changes));
        for reading in &mut readings {
            redaction.apply(&mut reading.tree);
            reading.tree.changes.clear();
        }
        // What no file gives any more is kept as one reading, so that those do not pile up.
        if readings.iter().filter(|reading| !reading.has_file).count() > 1 {
            let kept = Tree::merged(readings.extract_if(.., |it| !it.has_file).map(|it| it.tree).collect())
                .unwrap_or_default();
            let Entry { tree, digest, .. } = Entry::without_keys(kept, layout);
            readings.push(Reading { digest, tree, has_file: false });
        }
        let Some(mut chat) = Reading::merged(&readings) else { return self.delete(row).map(|()| true) };
        chat.lasting_id = Some(self.id_of(row)?);
        for mut dated in earlier.iter().flat_map(|before| follow_messages(before, &chat)) {
            redaction.apply_to_change(&mut dated.change);
            self.write_change(row, &dated)?;
        }
        chat.changes = database::changes(self.database, row)?;
        match &readings[..] {
            [only] => self.write_only_reading(row, &only.digest)?,
            several => self.write_readings(row, several, &chat)?,
        }
        self.redact_picture_addresses(row, &redaction)?;
        let entry = Entry::without_keys(chat, layout);
        let has_changed = !self.holds(row, &entry)? || layout != self.layout_of(row)?;
        self.write_chat(Some(row), entry).map(|_| has_changed)
    }
}

/// A stored chat keeps the rows that it has, and gains those that a new save asks for.
fn widened(stored: Layout, asked: Layout) -> Layout {
    Layout {
        has_branch_rows: asked.has_branch_rows || stored.has_branch_rows,
        tools: if asked.tools == Tools::Shown { Tools::Shown } else { stored.tools },
        ..stored
    }
}
