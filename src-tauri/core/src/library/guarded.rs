//! The stored chats in which something is private or redacted, found by their words.
//!
//! A chat without an id that was edited, or is cut at other labels, is no copy of what it was. It must still not bring
//! out what is hidden in that.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use rusqlite::Connection;

use super::Snapshot;
use super::writer::select;
use crate::database::{self, Pictures};
use crate::model::{Part, Tree};
use crate::{Error, letters};

/// So many words in a row are seldom shared by chance.
const RUN_WORDS: usize = 3;
/// A greeting has fewer runs.
const LEAST_SHARED_RUNS: usize = 10;

pub(crate) struct Guarded {
    /// For a hash of each run of words, the rows of the chats that have it.
    rows_with: HashMap<u64, Vec<i64>>,
    /// How many different runs each of them has.
    runs: HashMap<i64, usize>,
}

impl Guarded {
    pub(super) fn of(database: &Connection) -> Result<Self, Error> {
        let sql = "SELECT DISTINCT conversation_id FROM changes
            WHERE json_extract(change, '$.kind') IN ('private', 'redact_phrase', 'redact_secrets')";
        let mut guarded = Self { rows_with: HashMap::default(), runs: HashMap::default() };
        for (row,) in select(database, sql, [])? {
            let runs = runs_of(&database::load(database, row, Pictures::None)?);
            guarded.runs.insert(row, runs.len());
            runs.into_iter().for_each(|run| guarded.rows_with.entry(run).or_default().push(row));
        }
        Ok(guarded)
    }

    /// The rows of those that share a third of their runs with a chat, or a third of its runs. Two very short ones must
    /// each share most of theirs.
    fn rows_like(&self, tree: &Tree) -> Vec<i64> {
        if self.runs.is_empty() {
            return Vec::new();
        }
        let (runs, mut shared) = (runs_of(tree), HashMap::<i64, usize>::default());
        for row in runs.iter().filter_map(|run| self.rows_with.get(run)).flatten() {
            *shared.entry(*row).or_default() += 1;
        }
        shared.retain(|row, count| {
            let (fewer, more) = (runs.len().min(self.runs[row]), runs.len().max(self.runs[row]));
            if *count >= LEAST_SHARED_RUNS { *count * 3 >= fewer } else { *count * 2 > more }
        });
        let mut rows: Vec<_> = shared.into_keys().collect();
        rows.sort_unstable();
        rows
    }

    /// Those that a chat is like, unless its stored `copy` was like them too.
    pub fn rows_newly_like(
        &self,
        tree: &Tree,
        copy: Option<i64>,
        load: impl FnOnce(i64) -> Result<Tree, Error>,
    ) -> Result<Vec<i64>, Error> {
        let mut rows = self.rows_like(tree);
        rows.retain(|row| Some(*row) != copy);
        if let Some(copy) = copy.filter(|_| !rows.is_empty()) {
            let known = self.rows_like(&load(copy)?);
            rows.retain(|row| !known.contains(row));
        }
        Ok(rows)
    }
}

impl Snapshot {
    pub fn guarded(&self) -> Result<Guarded, Error> {
        self.read(Guarded::of)
    }
}

/// No run goes past the end of a line, where a speaker's label may come or go. A shorter line is one run.
fn runs_of(tree: &Tree) -> HashSet<u64> {
    let parts = tree.nodes.iter().flat_map(|node| &node.parts).filter(|part| !part.is_tool());
    let (mut runs, mut words) = (HashSet::default(), Vec::new());
    for line in parts.flat_map(Part::texts).flat_map(str::lines) {
        words.clear();
        words.extend(letters::words(line));
        runs.extend(words.windows(words.len().clamp(1, RUN_WORDS)).map(|run| FixedState::default().hash_one(run)));
    }
    runs
}
