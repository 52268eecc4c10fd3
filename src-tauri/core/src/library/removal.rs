//! Removes chats. Only digests of them stay, under a negative row, so that a refresh does not bring them back.

use std::collections::HashMap;

use rusqlite::{OptionalExtension, params};

use super::copies::is_removed;
use super::writer::select;
use super::{Entry, Library, Store, ids};
use crate::locks::lock;
use crate::model::{Head, KeyKind, Tree, record};
use crate::{Error, ErrorKind, Picture, PictureFile};

/// A row of `copy_keys`, with the length and the digest that `removed` has for its chat.
type RemovedKey = (i64, String, u8, Option<i64>, Option<String>);

impl Store<'_> {
    /// Returns the chats' names.
    pub fn remove(&mut self, ids: &[String]) -> Result<Vec<String>, Error> {
        let (mut rows, mut names) = (Vec::new(), Vec::new());
        for id in ids {
            match ids::row_of(self.database, id) {
                // A run that was cut short has removed it, but not wiped it.
                Err(error) if error.kind == ErrorKind::UnknownId && self.is_unwiped(id)? => names.push(String::new()),
                row => rows.push(row?),
            }
        }
        rows.sort_unstable();
        rows.dedup();
        let sessions = ids::sessions(self.database)?;
        let is_named = |row: &i64| rows.binary_search(row).is_ok();
        let sub_agents = sessions.iter().filter(|(row, session)| is_named(session) && !is_named(row));
        for row in sub_agents.map(|(row, _)| row) {
            self.remove_row(*row)?;
        }
        for row in &rows {
            names.push(self.remove_row(*row)?);
        }
        self.forget_emptied_files().map(|()| names)
    }

    /// Some chats and their sub-agents with the bytes of their pictures, so that storing them undoes their removal.
    pub fn whole_copies(&self, rows: &[i64]) -> Result<Vec<Tree>, Error> {
        let whole = |row| {
            let mut tree = self.load(row)?;
            tree.pictures = match &self.state.held_pictures {
                Some(held) => lock(held).get(&row).cloned().unwrap_or_default(),
                None => {
                    let stored = self.select("SELECT url, bytes FROM pictures WHERE conversation_id = ?", [row])?;
                    stored
                        .into_iter()
                        .filter_map(|(url, bytes)| Some(Picture::new(url, PictureFile::from_bytes(bytes)?)))
                        .collect()
                }
            };
            Ok(tree)
        };
        let mut sub_agents: HashMap<i64, Vec<i64>> = HashMap::new();
        for (row, session) in self.sessions()? {
            sub_agents.entry(session).or_default().push(row);
        }
        let with_sub_agents = |row: &i64| [*row].into_iter().chain(sub_agents.remove(row).unwrap_or_default());
        rows.iter().flat_map(with_sub_agents).map(whole).collect()
    }

    fn remove_row(&mut self, row: i64) -> Result<String, Error> {
        let chat = self.load(row)?;
        let removed = self.note_removed(&chat)?;
        for table in ["copy_keys", "found_in"] {
            self.execute(&format!("UPDATE {table} SET conversation_id = ? WHERE conversation_id = ?"), [removed, row])?;
        }
        self.discard(row).map(|()| chat.with_changes_made().name())
    }

    /// Deletes a chat, with nothing to keep it from being stored again.
    pub fn discard(&self, row: i64) -> Result<(), Error> {
        self.mark_unwiped(row)?;
        self.delete(row)
    }

    pub(super) fn discard_all(&self) -> Result<(), Error> {
        self.select("SELECT conversation_id FROM trees", [])?.into_iter().try_for_each(|(row,)| self.discard(row))
    }

    /// Keeps a chat that the library does not have from coming with a refresh.
    pub fn refuse(&self, entry: &Entry) -> Result<(), Error> {
        if self.copies_of(entry, None)?.is_empty() {
            self.add_keys(self.note_removed(&entry.tree)?, &entry.keys)?;
        }
        Ok(())
    }

    /// What was removed from another library stays removed here, unless this one has it.
    pub fn take_removals_from(&self, other: &Library) -> Result<(), Error> {
        let keys =
            "SELECT conversation_id, key, kind, bytes, digest FROM copy_keys LEFT JOIN removed USING (conversation_id)
            WHERE conversation_id < 0 ORDER BY conversation_id";
        // If the other library is damaged, reading its chats has already reported that.
        let keys: Vec<RemovedKey> =
            other.snapshot().and_then(|it| it.read(|it| select(it, keys, []))).unwrap_or_default();
        let mut find = self.database.prepare_cached("SELECT 1 FROM copy_keys WHERE key = ? AND kind IN (?, ?)")?;
        for of_one_chat in keys.chunk_by(|a, b| a.0 == b.0) {
            let is_known = of_one_chat
                .iter()
                .map(|(_, key, ..)| find.exists(params![key, KeyKind::Name as u8, KeyKind::Words as u8]));
            if is_known.collect::<Result<Vec<_>, _>>()?.contains(&true) {
                continue;
            }
            let row = self.new_removed_row()?;
            for (_, key, kind, bytes, digest) in of_one_chat {
                self.add_key(row, key, KeyKind::of_number(*kind))?;
                self.execute("INSERT OR IGNORE INTO removed VALUES (?, ?, ?)", params![row, bytes, digest])?;
            }
        }
        Ok(())
    }

    fn note_removed(&self, chat: &Tree) -> Result<i64, Error> {
        let (removed, script) = (self.new_removed_row()?, chat.script());
        self.add_later_messages(removed, chat)?;
        let values = params![removed, script.len() as i64, record::digest([&*script])];
        self.execute("INSERT INTO removed VALUES (?, ?, ?)", values).map(|_| removed)
    }

    pub(super) fn new_removed_row(&self) -> Result<i64, Error> {
        let lowest = "SELECT min(coalesce((SELECT min(conversation_id) FROM copy_keys), 0),
            coalesce((SELECT min(conversation_id) FROM removed), 0), 0) - 1";
        Ok(self.database.prepare_cached(lowest)?.query_row([], |row| row.get(0))?)
    }

    /// Lets a removed chat be stored again. Its files may have grown meanwhile, so the next refresh reads them.
    pub(super) fn forget_removal(&self, removed: i64) -> Result<(), Error> {
        self.read_files_again(removed, None)?;
        for table in ["copy_keys", "found_in", "removed"] {
            self.execute(&format!("DELETE FROM {table} WHERE conversation_id = ?"), [removed])?;
        }
        Ok(())
    }

    /// A sub-agent that comes after its session was removed goes with it.
    pub(super) fn removed_session_of(&self, tree: &Tree) -> Result<Option<i64>, Error> {
        let Some(parent) = &tree.head.parent else { return Ok(None) };
        let head = Head { site: tree.head.site.clone(), id: Some(parent.clone()), ..Head::default() };
        let mut find = self.database.prepare_cached("SELECT conversation_id FROM copy_keys WHERE key = ?")?;
        let name = Tree { head, ..Tree::default() }.source_names().pop();
        Ok(find.query_row([name], |row| row.get(0)).optional()?.filter(|row| is_removed(*row)))
    }

    /// Notes that words of a chat are about to go, and must be wiped from the file.
    pub(super) fn mark_unwiped(&self, row: i64) -> Result<(), Error> {
        self.execute("INSERT INTO unwiped SELECT chat_id FROM trees WHERE conversation_id = ?", [row]).map(drop)
    }

    fn is_unwiped(&self, id: &str) -> Result<bool, Error> {
        Ok(self.database.prepare("SELECT 1 FROM unwiped WHERE substr(chat_id, 1, length(?1)) = ?1")?.exists([id])?)
    }
}
