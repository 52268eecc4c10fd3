//! Puts a chat into the search index, a section at a time.

use std::collections::HashMap;
use std::hash::Hasher;
use std::ops::Range;

use foldhash::HashSetExt;
use rusqlite::{Connection, params};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{vocabulary, words};
use crate::Error;
use crate::library::writer::select;
use crate::library::{Library, Store};
use crate::model::{Node, Part, Tools, Tree};

/// A result's passage is looked for in about this much text.
const SECTION_BYTES: usize = 24 << 10;
/// A section's id is its chat's row, shifted by this, plus its number. The last possible section takes the rest of a
/// chat.
const SECTION_BITS: u32 = 12;
/// Stands between two texts, so that no phrase runs across them. It can be in no query.
const BARRIER: &str = "§ ";
/// The parts of names such as `getUser` are indexed later, at a line end after this much text, so as to break no
/// phrase.
const PARTS_DELAY_BYTES: usize = 300;

/// The columns of the index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Column {
    Title,
    /// The messages on screen.
    Shown,
    /// Other branches and tool calls.
    Other,
    Private,
}

impl Column {
    pub fn named(name: &[u8]) -> Self {
        match name.first() {
            Some(b't') => Self::Title,
            Some(b's') => Self::Shown,
            Some(b'o') => Self::Other,
            _ => Self::Private,
        }
    }

    fn of(node: &Node, part: &Part, turn: TurnNumbers) -> Self {
        match turn {
            _ if node.is_private => Self::Private,
            Some(_) if !part.is_tool() => Self::Shown,
            _ => Self::Other,
        }
    }
}

/// The index of a node's message without tool calls and with them, if it is on screen.
pub(super) type TurnNumbers = Option<[usize; 2]>;

pub(super) fn turn_numbers(tree: &Tree) -> Vec<TurnNumbers> {
    let [without_tools, with_tools] = [Tools::Counted, Tools::Shown].map(|tools| tree.turn_numbers(tools));
    let mut numbers = vec![None; tree.nodes.len()];
    tree.path(tree.current).into_iter().for_each(|node| numbers[node] = Some([without_tools[node], with_tools[node]]));
    numbers
}

pub(super) fn chat_of(section: i64) -> i64 {
    section >> SECTION_BITS
}

fn sections_of(row: i64) -> [i64; 2] {
    [row << SECTION_BITS, ((row + 1) << SECTION_BITS) - 1]
}

/// A chat cut into runs of nodes.
pub(in crate::library) struct Sections {
    sections: Vec<Section>,
    turns: Vec<TurnNumbers>,
}

struct Section {
    nodes: Range<usize>,
    digest: i64,
    words: Option<Words>,
}

#[derive(Default)]
struct Words {
    columns: [String; 4],
    count: usize,
    /// Those that belong in the vocabulary, each once and with a space after it.
    distinct: String,
}

/// Gathers [`Words::distinct`]. Comparing hashes is quicker than comparing the words.
struct Distinct {
    words: String,
    hashes: foldhash::HashSet<u64>,
}

impl Distinct {
    fn add(&mut self, word: &str) {
        if word.len() > 2
            && self.hashes.insert(xxh3_64(word.as_bytes()))
            && let Some(word) = vocabulary::entry(word)
        {
            self.words.extend([word, " "]);
        }
    }
}

impl Sections {
    pub fn of(tree: &Tree) -> Self {
        let turns = turn_numbers(tree);
        let mut sections = Vec::new();
        let (mut start, mut bytes, mut digest) = (0, 0, Xxh3::new());
        digest.write(tree.head.title.as_bytes());
        for (index, (node, turn)) in tree.nodes.iter().zip(&turns).enumerate() {
            let [without_tools, with_tools] = turn.map_or([0, 0], |numbers| numbers.map(|number| number as u64 + 1));
            for number in [index as u64, without_tools, with_tools, node.is_private.into()] {
                digest.write(&number.to_le_bytes());
            }
            for text in node.parts.iter().flat_map(Part::texts) {
                digest.write(text.as_bytes());
                digest.write(&[0]);
                bytes += text.len();
            }
            let is_full = bytes >= SECTION_BYTES && sections.len() + 1 < 1 << SECTION_BITS;
            if is_full || index + 1 == tree.nodes.len() {
                sections.push(Section { nodes: start..index + 1, digest: digest.digest() as i64, words: None });
                (start, bytes) = (index + 1, 0);
                digest.reset();
            }
        }
        Self { sections, turns }
    }

    /// Cuts all into words in advance. Otherwise only those that the index lacks are cut, when they are stored.
    #[must_use]
    pub fn with_words(mut self, tree: &Tree) -> Self {
        self.sections.iter_mut().for_each(|it| it.words = Some(Words::of(tree, it.nodes.clone(), &self.turns)));
        self
    }
}

impl Words {
    fn of(tree: &Tree, nodes: Range<usize>, turns: &[TurnNumbers]) -> Self {
        let mut words = Self::default();
        let mut distinct = Distinct { words: String::new(), hashes: foldhash::HashSet::with_capacity(1024) };
        if nodes.start == 0 {
            words.add(&tree.head.title, Column::Title, &mut distinct);
        }
        for (node, turn) in tree.nodes[nodes.clone()].iter().zip(&turns[nodes]) {
            for part in &node.parts {
                words::texts(part, true)
                    .for_each(|text| words.add(&text, Column::of(node, part, *turn), &mut distinct));
            }
        }
        Self { distinct: distinct.words, ..words }
    }

    fn add(&mut self, text: &str, column: Column, distinct: &mut Distinct) {
        let column = &mut self.columns[column as usize];
        column.reserve(text.len());
        let (mut waiting_parts, mut last_flush, mut last_end) = (String::new(), 0, 0);
        words::each(text, |word, place| {
            if !waiting_parts.is_empty()
                && place.start > last_flush + PARTS_DELAY_BYTES
                && text[last_end..place.start].contains('\n')
            {
                column.push_str(&std::mem::take(&mut waiting_parts));
                last_flush = place.start;
            }
            column.push_str(word);
            column.push(' ');
            self.count += 1;
            last_end = place.end;
            distinct.add(word);
            for part in words::parts(&text[place]) {
                waiting_parts.extend([&part, " "]);
                distinct.add(&part);
            }
        });
        column.extend([&waiting_parts, BARRIER]);
    }
}

/// Brings the index of a chat, with its owner's changes made, up to date.
pub(in crate::library) fn index(
    store: &mut Store<'_>,
    row: i64,
    tree: &Tree,
    sections: Option<Sections>,
) -> Result<(), Error> {
    let Sections { sections, turns } = sections.unwrap_or_else(|| Sections::of(tree));
    let stored = store.select("SELECT id, digest, words FROM sections WHERE id BETWEEN ? AND ?", sections_of(row))?;
    let mut stored: HashMap<i64, (i64, i64)> =
        stored.into_iter().map(|(id, digest, words)| (id, (digest, words))).collect();
    let mut all_words = 0;
    for (id, Section { nodes, digest, words }) in (sections_of(row)[0]..).zip(sections) {
        match stored.remove(&id) {
            Some((stored_digest, words)) if stored_digest == digest => {
                all_words += words;
                continue;
            }
            Some(_) => delete(store.database, id)?,
            None => {}
        }
        let words = words.unwrap_or_else(|| Words::of(tree, nodes.clone(), &turns));
        let [title, shown, other, private] = &words.columns;
        // Plain statements, since any that may need undoing makes FTS5 write out all that it holds in memory.
        let insert = "INSERT INTO search_index (rowid, title, shown, other, private) VALUES (?, ?, ?, ?, ?)";
        store.execute(insert, params![id, title, shown, other, private])?;
        let turns = serde_json::to_string(&turns[nodes.clone()]).expect("numbers always serialise");
        let values = params![id, digest, words.count as i64, nodes.start as i64, turns];
        store.execute("INSERT INTO sections VALUES (?, ?, ?, ?, ?)", values)?;
        all_words += words.count as i64;
        for word in words.distinct.split_ascii_whitespace() {
            if !store.state.new_words.contains(word) {
                store.state.new_words.insert(word.into());
            }
        }
    }
    stored.into_keys().try_for_each(|id| delete(store.database, id))?;
    store.execute("UPDATE trees SET words = ? WHERE conversation_id = ?", [all_words, row]).map(drop)
}

pub(in crate::library) fn unindex(database: &Connection, row: i64) -> Result<(), Error> {
    let ids = select(database, "SELECT id FROM sections WHERE id BETWEEN ? AND ?", sections_of(row))?;
    ids.into_iter().try_for_each(|(id,)| delete(database, id))
}

fn delete(database: &Connection, section: i64) -> Result<(), Error> {
    database.prepare_cached("DELETE FROM search_index WHERE rowid = ?")?.execute([section])?;
    database.prepare_cached("DELETE FROM sections WHERE id = ?")?.execute([section])?;
    Ok(())
}

/// An index only marks deleted words, until it is written anew. Chats that another program deleted go too.
pub(in crate::library) fn rewrite_index(database: &Connection) -> Result<(), Error> {
    let orphans = "SELECT id FROM sections WHERE id >> ? NOT IN (SELECT conversation_id FROM trees)";
    select(database, orphans, [SECTION_BITS])?.into_iter().try_for_each(|(id,)| delete(database, id))?;
    database.execute_batch("INSERT INTO search_index (search_index) VALUES ('optimize')")?;
    vocabulary::rewrite(database)
}

impl Library {
    /// Indexes the chats of a library in memory that are new or have changed. Others can use it meanwhile.
    pub(crate) fn index_new_chats(&self) -> Result<(), Error> {
        if self.path().is_some() {
            return Ok(());
        }
        let (snapshot, unindexed) = (self.snapshot()?, "SELECT conversation_id FROM trees WHERE words IS NULL");
        self.with_writer(false, |mut writer| {
            for (row,) in snapshot.read(|database| select(database, unindexed, []))? {
                writer.run(|store| {
                    // It may have been closed, or indexed by another thread.
                    if store.database.prepare_cached(&format!("{unindexed} AND conversation_id = ?"))?.exists([row])? {
                        index(store, row, &store.load(row)?.with_changes_made(), None)?;
                    }
                    Ok(())
                })?;
                // A thread that waits for the database would otherwise wait for all chats.
                std::thread::yield_now();
            }
            writer.commit()
        })
    }
}
