//! Finds the stored copies of a chat, and those that were removed.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};

use rusqlite::{Connection, OptionalExtension, params};

use super::writer::select;
use super::{Entry, Growth, Snapshot, SourceFile, Store};
use crate::database::{self, Pictures};
use crate::model::{Collection, CopyKeys, KeyKind, Part, Tools, Tree, Turn, record};
use crate::{Error, Redaction, Role, letters};

const MOST_LATER_MESSAGES: usize = 16;
/// So many are no greeting that two chats share, however many others were edited or redacted.
const ENOUGH_LATER_MESSAGES: usize = 3;

/// How many of an earlier chat's [later messages](later_messages) a new one has.
struct Overlap {
    shared: usize,
    of: usize,
}

impl Overlap {
    fn is_large(&self) -> bool {
        self.shared * 2 > self.of || self.shared >= ENOUGH_LATER_MESSAGES
    }

    /// A program that uses its file anew for each chat may always answer a greeting in the same words.
    fn is_only_greeting(&self) -> bool {
        self.shared <= 1 && self.of >= ENOUGH_LATER_MESSAGES
    }
}

struct Stored<'a> {
    database: &'a Connection,
    new: &'a Tree,
    from_same_file: Option<&'a HashSet<i64>>,
}

impl Collection for Stored<'_> {
    fn with_key(&mut self, key: &str, most: usize) -> Result<Vec<i64>, Error> {
        let sql = "SELECT conversation_id FROM copy_keys WHERE key = ? ORDER BY conversation_id DESC LIMIT ?";
        let rows = select(self.database, sql, params![key, i64::try_from(most).unwrap_or(-1)])?;
        Ok(rows.into_iter().map(|(row,)| row).collect())
    }

    fn has_name(&mut self, chat: i64) -> Result<bool, Error> {
        let mut find =
            self.database.prepare_cached("SELECT 1 FROM copy_keys WHERE conversation_id = ? AND kind = ?")?;
        Ok(find.exists(params![chat, KeyKind::Name as u8])?)
    }

    fn is_from_same_file(&self, chat: i64) -> bool {
        self.from_same_file.is_some_and(|chats| chats.contains(&chat))
    }

    fn starts_alike(&mut self, chat: i64) -> Result<bool, Error> {
        if is_removed(chat) {
            let mut find =
                self.database.prepare_cached("SELECT bytes, digest FROM removed WHERE conversation_id = ?")?;
            let removed: Option<(u32, String)> = find.query_row([chat], |row| row.try_into()).optional()?;
            let script = self.new.script();
            let starts = |(bytes, digest): (u32, String)| {
                script
                    .get(..bytes as usize)
                    .is_some_and(|start| record::digest([start]) == digest && !is_greeting(start))
            };
            return Ok(removed.is_some_and(starts));
        }
        Ok(database::load(self.database, chat, Pictures::None)?.starts_like(self.new.clone()))
    }
}

/// What is left of a removed chat has a negative row.
pub(super) fn is_removed(row: i64) -> bool {
    row < 0
}

/// Whether a [script](Tree::script) has only one short prompt such as `Hi there`, with which any later chat may open.
fn is_greeting(script: &str) -> bool {
    const LONGEST_CHARS: usize = 20;
    let mut prompts = script.split('\0').filter_map(|message| message.strip_prefix(Role::User.as_str()));
    let is_short = |prompt: &str| prompt.trim().chars().count() <= LONGEST_CHARS && !prompt.contains(char::is_numeric);
    prompts.next().is_some_and(is_short) && prompts.next().is_none()
}

fn later_messages(tree: &Tree) -> impl Iterator<Item = String> {
    messages_from(1, tree)
}

/// The words of each line, whoever speaks.
fn lines_of(tree: &Tree) -> HashSet<String> {
    let lines = tree.nodes.iter().flat_map(|node| node.words()).flat_map(str::lines);
    lines.map(letters::words_alone).filter(|words| !words.is_empty()).collect()
}

/// A digest of each message on screen from this one on, apart from short ones, which any chat may have.
fn messages_from(first: usize, tree: &Tree) -> impl Iterator<Item = String> {
    const SHORTEST_BYTES: usize = 12;
    let words = |turn: Turn<'_>| {
        let texts = turn.parts().filter(|part| part.is_words()).flat_map(Part::texts);
        texts.map(letters::words_alone).collect::<Vec<_>>().join(" ")
    };
    let texts = tree.shown_turns(tree.current, Tools::Counted).skip(first).map(words);
    texts.filter(|text| text.len() >= SHORTEST_BYTES).map(|text| record::digest(["later message", &text]))
}

impl Snapshot {
    /// The row of a copy of a chat from elsewhere.
    pub fn copy_of(&self, tree: &Tree, keys: &CopyKeys) -> Result<Option<i64>, Error> {
        let copies = self.read(|database| keys.copies_in(&mut Stored { database, new: tree, from_same_file: None }))?;
        Ok(copies.into_iter().find(|row| !is_removed(*row)))
    }
}

impl Store<'_> {
    /// The rows of the chats of which an entry is a copy, oldest first.
    pub(super) fn copies_of(&self, entry: &Entry, file: Option<&SourceFile>) -> Result<Vec<i64>, Error> {
        let from_same_file = self.state.chats_by_origin.get(entry.tree.container());
        let mut copies =
            entry.keys.copies_in(&mut Stored { database: self.database, new: &entry.tree, from_same_file })?;
        let Some(file) = file else { return Ok(copies) };
        if copies.is_empty() {
            copies.extend(self.earlier_in_its_place(entry, file)?);
        }
        if !copies.iter().any(|row| file.rows_of_second_version.contains(row)) {
            copies.extend(self.read_otherwise_by_second_version(&entry.tree, file)?);
            copies.sort_unstable();
        }
        Ok(copies)
    }

    /// The chat that version 2 made of the same text. Its readers may have given it another site, and other turns.
    fn read_otherwise_by_second_version(&self, tree: &Tree, file: &SourceFile) -> Result<Option<i64>, Error> {
        // A file gives its chats in the same order each time.
        const MOST_COMPARED: usize = 16;
        let own = LazyCell::new(|| lines_of(tree));
        for row in file.rows_of_second_version.iter().copied().take(MOST_COMPARED) {
            // It may have become a part of another chat meanwhile.
            if self.stored_readings(row)?.is_empty() {
                continue;
            }
            let earlier_id = database::load_head(self.database, row)?.head.id;
            let is_same = match earlier_id.zip(tree.head.id.as_deref()) {
                Some((earlier_id, id)) => earlier_id == id,
                None => {
                    let earlier = lines_of(&self.load(row)?);
                    own.intersection(&earlier).count() * 2 > own.len().min(earlier.len())
                }
            };
            if is_same {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// The chat that its file had in the same place before. A chat that is being written is not always the start of
    /// what it becomes, and a session that is resumed can change its id.
    fn earlier_in_its_place(&self, entry: &Entry, file: &SourceFile) -> Result<Option<i64>, Error> {
        let Some(earlier) = file.earlier_in_next_place() else { return Ok(None) };
        let opens_alike = earlier.first_message == entry.first_message();
        let is_same = match file.growth {
            Growth::Rewritten if entry.keys.has_name() => false,
            Growth::Rewritten if opens_alike => !self.overlap(earlier.row, &entry.tree)?.is_only_greeting(),
            Growth::Rewritten => file.had_one_chat() && self.overlap(earlier.row, &entry.tree)?.is_large(),
            // A better reader may find a chat before this one, and many chats open with the same greeting.
            _ if entry.keys.has_name() => opens_alike && file.had_one_chat(),
            Growth::Same | Growth::Appended => opens_alike || file.had_one_chat(),
        };
        if !is_same || is_removed(earlier.row) {
            return Ok(is_same.then_some(earlier.row));
        }
        // Then this one only began like it, and has now gone its own way.
        if self.is_given_elsewhere(earlier.row, file)? {
            return Ok(None);
        }
        if entry.keys.has_name() {
            self.execute(
                "DELETE FROM copy_keys WHERE conversation_id = ? AND kind = ?",
                params![earlier.row, KeyKind::Name as u8],
            )?;
        }
        Ok(Some(earlier.row))
    }

    /// Compares a chat with the stored or removed one at `row`.
    fn overlap(&self, row: i64, tree: &Tree) -> Result<Overlap, Error> {
        let (redaction, mut tree) =
            (Redaction::of_changes(&database::changes(self.database, row)?), Cow::Borrowed(tree));
        if !redaction.is_empty() {
            redaction.apply(tree.to_mut());
        }
        self.overlap_with(row, &later_messages(&tree).collect())
    }

    fn overlap_with(&self, row: i64, own: &HashSet<String>) -> Result<Overlap, Error> {
        let earlier: Vec<_> = if is_removed(row) {
            let sql = "SELECT key FROM copy_keys WHERE conversation_id = ? AND kind = ?";
            let keys = self.select::<(String,)>(sql, params![row, KeyKind::LaterMessage as u8])?;
            keys.into_iter().map(|(key,)| key).collect()
        } else {
            later_messages(&self.load(row)?).take(MOST_LATER_MESSAGES).collect()
        };
        Ok(Overlap { shared: earlier.iter().filter(|key| own.contains(*key)).count(), of: earlier.len() })
    }

    /// The removed chat of which one without an id is an edited copy. Half of the messages may be a bot's stock replies.
    pub(super) fn removed_like(&self, entry: &Entry) -> Result<Option<i64>, Error> {
        if entry.keys.has_name() || !self.database.prepare_cached("SELECT 1 FROM removed")?.exists([])? {
            return Ok(None);
        }
        let (sql, mut rows) = ("SELECT conversation_id FROM copy_keys WHERE key = ?", BTreeMap::<i64, usize>::new());
        // If its first exchange was deleted, it opens with what was a later message.
        let own: Vec<_> = messages_from(0, &entry.tree).collect();
        for key in own.iter().take(MOST_LATER_MESSAGES) {
            self.select(sql, [key])?.into_iter().for_each(|(row,)| *rows.entry(row).or_default() += 1);
        }
        let own = HashSet::from_iter(own);
        for (row, _) in rows.into_iter().filter(|(_, shared)| *shared >= ENOUGH_LATER_MESSAGES) {
            let Overlap { shared, of } = self.overlap_with(row, &own)?;
            if shared >= ENOUGH_LATER_MESSAGES && shared * 3 > of * 2 {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// Lets a chat be known after its removal, even if its file then gets another first message.
    pub(super) fn add_later_messages(&self, removed: i64, chat: &Tree) -> Result<(), Error> {
        later_messages(chat)
            .take(MOST_LATER_MESSAGES)
            .try_for_each(|key| self.add_key(removed, &key, KeyKind::LaterMessage))
    }

    /// Version 2 kept only the key of a removed chat, by which no other chat in its file could be told from it.
    pub(super) fn describe_removed(&self, removed: i64, copy: &Tree) -> Result<(), Error> {
        let sql = "SELECT 1 FROM removed WHERE conversation_id = ?1
            UNION ALL SELECT 1 FROM copy_keys WHERE conversation_id = ?1 AND kind = ?2";
        let is_described = self.database.prepare_cached(sql)?.exists(params![removed, KeyKind::LaterMessage as u8])?;
        if is_described { Ok(()) } else { self.add_later_messages(removed, copy) }
    }

    pub(super) fn add_keys(&self, row: i64, keys: &CopyKeys) -> Result<(), Error> {
        keys.all().try_for_each(|(key, kind)| self.add_key(row, key, kind))
    }

    pub(super) fn add_key(&self, row: i64, key: &str, kind: KeyKind) -> Result<(), Error> {
        self.execute("INSERT OR IGNORE INTO copy_keys VALUES (?, ?, ?)", params![key, row, kind as u8]).map(drop)
    }
}
