//! Stores a conversation, merged with the copy that the database holds.

use rusqlite::{OptionalExtension, params};

use super::entry::StoredCopy;
use super::rows::Rows;
use super::{Access, Entry, Keeping, Words, Writer};
use crate::model::record::time;
use crate::model::{Tools, Tree};
use crate::readers::own::database;
use crate::{Error, ErrorKind};

/// What became of a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    New(i64),
    /// It added to the stored copy.
    Merged(i64),
    Replaced(i64),
    /// The stored copy had all of it.
    Unchanged(i64),
    /// It is only a selection, so the stored copy stays.
    Kept,
    /// Its owner removed it from the library.
    Removed,
}

impl Writer {
    pub fn store(&self, entry: Entry) -> Result<Outcome, Error> {
        self.merge_and_write(entry).map_err(|error| self.blame(error))
    }

    /// Lets a conversation that was removed be stored again.
    pub fn forget_removal(&self, entry: &Entry) -> Result<(), Error> {
        let forget =
            |key| self.connection.execute("DELETE FROM copy_keys WHERE key = ? AND conversation_id IS NULL", [key]);
        entry.keys.iter().try_for_each(|key| forget(key).map(drop)).map_err(|error| self.blame(error))
    }

    fn merge_and_write(&self, entry: Entry) -> Result<Outcome, Error> {
        let mut copies = Vec::new();
        for key in &entry.keys {
            let mut find = self.connection.prepare_cached("SELECT conversation_id FROM copy_keys WHERE key = ?")?;
            match find.query_row([key], |row| row.get::<_, Option<i64>>(0)).optional()? {
                Some(None) => return Ok(Outcome::Removed),
                Some(Some(id)) if !copies.contains(&id) => copies.push(id),
                _ => {}
            }
        }
        let Some((&id, other_copies)) = copies.split_first() else { return self.write(None, &entry).map(Outcome::New) };
        let mut find = self
            .connection
            .prepare_cached("SELECT digest, has_branch_rows, shows_tools FROM trees WHERE conversation_id = ?")?;
        let (digest, has_branch_rows, shows_tools): (String, bool, bool) =
            find.query_row([id], |row| row.try_into())?;
        let asked = entry.keeping;
        let keeping = Keeping {
            branch_rows: asked.branch_rows || has_branch_rows,
            tools: if shows_tools { Tools::Shown } else { asked.tools },
            ..asked
        };
        let needs_rows = keeping.branch_rows != has_branch_rows || (keeping.tools == Tools::Shown) != shows_tools;
        let is_stored = |entry: &Entry| entry.digest == digest && other_copies.is_empty() && !needs_rows;
        match asked.stored_copy {
            _ if is_stored(&entry) => return self.write_pictures(id, &entry).map(|()| Outcome::Unchanged(id)),
            StoredCopy::Keep => return Ok(Outcome::Kept),
            StoredCopy::Replace => {
                self.delete(&copies)?;
                return self.write(None, &entry).map(Outcome::Replaced);
            }
            StoredCopy::Merge | StoredCopy::MergeBranch { .. } => {}
        }

        let mut keys = entry.keys;
        let merged = Entry::new(self.merged(entry.tree, &copies, asked.stored_copy)?, keeping);
        keys.extend(merged.keys.iter().cloned());
        let merged = merged.known_by(keys);
        if is_stored(&merged) {
            return self.write_pictures(id, &merged).map(|()| Outcome::Unchanged(id));
        }
        for other in other_copies {
            for table in ["copy_keys", "pictures", "found_in"] {
                let sql = format!("UPDATE OR IGNORE {table} SET conversation_id = ? WHERE conversation_id = ?");
                self.connection.execute(&sql, [id, *other])?;
            }
            self.add_notes_of(*other, id)?;
        }
        self.delete(other_copies)?;
        self.write(Some(id), &merged).map(Outcome::Merged)
    }

    fn merged(&self, new: Tree, copies: &[i64], how: StoredCopy) -> Result<Tree, Error> {
        let load = |id: &i64| database::load(&self.connection, *id, database::Pictures::Beside(&self.path));
        let stored = Tree::merged(copies.iter().map(load).collect::<Result<_, _>>()?).ok_or(ErrorKind::Internal)?;
        let millis = |tree: &Tree| tree.head.updated_at.map(|time| time.timestamp_millis());
        Ok(match how {
            StoredCopy::MergeBranch { on_screen: true } if millis(&new) >= millis(&stored) => new.with_older(stored),
            StoredCopy::MergeBranch { .. } => stored.with_older(new),
            _ => Tree::merged(vec![stored, new]).ok_or(ErrorKind::Internal)?,
        })
    }

    /// Deletes conversations with their other branches. Triggers delete what hangs on them.
    pub(super) fn delete(&self, ids: &[i64]) -> rusqlite::Result<()> {
        ids.iter().try_for_each(|id| {
            self.delete_branch_rows(*id)?;
            Words::remove(&self.connection, *id)?;
            self.connection.execute("DELETE FROM conversations WHERE id = ?", [id]).map(drop)
        })
    }

    fn delete_branch_rows(&self, id: i64) -> rusqlite::Result<()> {
        let sql = "DELETE FROM conversations WHERE id IN (SELECT branch_id FROM branches WHERE conversation_id = ?)";
        self.connection.prepare_cached(sql)?.execute([id]).map(drop)
    }

    fn write(&self, known: Option<i64>, entry: &Entry) -> Result<i64, Error> {
        let Keeping { branch_rows, tools, exported_at, .. } = entry.keeping;
        let (tree, key) = (&entry.tree, &entry.keys[0]);
        if let Some(id) = known {
            self.delete_branch_rows(id)?;
            for table in ["nodes", "trees"] {
                self.connection
                    .prepare_cached(&format!("DELETE FROM {table} WHERE conversation_id = ?"))?
                    .execute([id])?;
            }
        }
        let only_head = || Rows::of(tree.without_messages());
        let id = match entry.rows.as_ref().filter(|_| self.access != Access::Scratch) {
            Some(rows) => rows.store(&self.connection, known, key, exported_at)?,
            None => only_head().store(&self.connection, known, key, exported_at)?,
        };
        if branch_rows && tree.ends().len() > 1 {
            let others =
                tree.branches(tools).filter(|view| view.branch.as_ref().is_some_and(|branch| !branch.on_screen));
            for other in others {
                self.link_branch(Rows::of(other).store(&self.connection, None, &id.to_string(), exported_at)?, id)?;
            }
        }
        self.write_tree(id, entry)?;
        self.write_pictures(id, entry).map(|()| id)
    }

    pub(super) fn link_branch(&self, branch: i64, conversation: i64) -> rusqlite::Result<()> {
        self.connection.prepare_cached("INSERT INTO branches VALUES (?, ?)")?.execute([branch, conversation]).map(drop)
    }

    /// Fills the tables of version 2.
    pub(super) fn write_tree(&self, id: i64, entry: &Entry) -> rusqlite::Result<()> {
        let Entry { tree, keeping, digest, words, rows, .. } = entry;
        let statement = |sql| self.connection.prepare_cached(sql);
        let (current, shows_tools) = (tree.current as i64, keeping.tools == Tools::Shown);
        statement("INSERT INTO trees VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?.execute(params![
            id,
            tree.chat_id(),
            tree.head.project,
            current,
            tree.preamble,
            keeping.branch_rows,
            shows_tools,
            digest
        ])?;
        words.store(&self.connection, id)?;
        rows.iter().try_for_each(|rows| super::notes::store_glance(&self.connection, id, &rows.glance))?;
        for key in &entry.keys {
            statement("INSERT OR IGNORE INTO copy_keys VALUES (?, ?)")?.execute(params![key, id])?;
        }
        let mut insert = statement("INSERT INTO nodes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        for (position, (node, parts)) in (0_i64..).zip(tree.nodes.iter().zip(&entry.parts)) {
            let role = node.speaker.as_str();
            let counts =
                node.usage.map(|it| [it.input_tokens, it.output_tokens, it.cache_read_tokens, it.cache_write_tokens]);
            let [input, output, read, written] =
                [0, 1, 2, 3].map(|kind| counts.map(|all| i64::try_from(all[kind]).unwrap_or(i64::MAX)));
            let (parent, created_at) = (node.parent.map(|parent| parent as i64), node.created_at.map(time));
            insert.execute(params![
                id,
                position,
                parent,
                node.id,
                role,
                created_at,
                node.model,
                input,
                output,
                read,
                written,
                node.stands_apart,
                parts
            ])?;
        }
        Ok(())
    }

    /// Pictures are only ever added, so one that a later export lacks stays.
    fn write_pictures(&self, id: i64, entry: &Entry) -> Result<(), Error> {
        for picture in entry.tree.pictures.iter().filter(|_| entry.keeping.pictures) {
            let mut find =
                self.connection.prepare_cached("SELECT 1 FROM pictures WHERE conversation_id = ? AND url = ?")?;
            if !find.exists(params![id, picture.pointer()])?
                && let Some(file) = picture.load()
            {
                self.connection.prepare_cached("INSERT INTO pictures VALUES (?, ?, ?)")?.execute(params![
                    id,
                    picture.pointer(),
                    file.bytes
                ])?;
            }
        }
        Ok(())
    }
}
