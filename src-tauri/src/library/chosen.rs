//! What one save takes from the library. It holds no lock, so the window stays usable meanwhile.

use chatsift_core::desktop::telling_stem;
use chatsift_core::{Choice, Conversation, Error, ErrorKind, Progress, Role, Saved, Saver};
use parking_lot::RwLock;
use rayon::prelude::*;

use super::{Library, Snapshot};
use crate::wire::{Choices, Failure, Key, Scope};

/// How much is encoded side by side.
const BATCH_BYTES: usize = 4 << 20;
const MOST_IN_BATCH: usize = 32;

/// The branches in a scope, and which of their messages if only one.
pub struct Chosen {
    pub branches: Vec<(Key, Snapshot)>,
    pub message: Option<usize>,
    pub choices: Choices,
}

impl Chosen {
    pub fn new(library: &RwLock<Library>, scope: Scope, choices: Choices) -> Result<Self, Failure> {
        let (keys, message, all_branches) = match scope {
            Scope::Conversation { key } => (vec![key], None, false),
            Scope::Message { key, index } => (vec![key], Some(index), false),
            Scope::Ticked { keys } => (keys, None, choices.all_branches),
        };
        let library = library.read();
        let mut branches = Vec::new();
        for key in keys {
            let entry = library.entry(key)?;
            let places = if all_branches { 0..entry.ends.len() } else { entry.shown..entry.shown + 1 };
            branches.extend(places.map(|place| (key, entry.snapshot(place))));
        }
        Ok(Self { branches, message, choices })
    }

    /// One message is saved whether or not it is ticked.
    pub fn conversation(&self, branch: &Snapshot) -> Option<Conversation> {
        let version = branch.version();
        let ticks = branch.ticks(&version);
        let mut choice = Choice::default();
        choice.selection.dropped.clone_from(&self.choices.dropped);
        choice.selection.role = (self.choices.answers_only && self.message.is_none()).then_some(Role::Assistant);
        choice.apply(version.with(|index| self.message.map_or(ticks.get(index) != Some(&false), |only| only == index)))
    }

    pub fn all(&self) -> impl Iterator<Item = Conversation> {
        self.branches.iter().filter_map(|(_, branch)| self.conversation(branch))
    }

    pub fn first(&self) -> Result<Conversation, Error> {
        self.all().next().ok_or(ErrorKind::NothingToWrite.into())
    }

    pub fn stem(&self) -> String {
        // A chat without a title is named by its first words, which must be among those that are saved.
        let first = || self.all().next().as_ref().map(telling_stem).unwrap_or_default();
        match (&self.branches[..], self.message) {
            ([_], Some(index)) => format!("{} {index}", first()),
            ([_], None) => first(),
            _ => "conversations".to_owned(),
        }
    }

    pub fn write(&self, mut saver: Saver, progress: &Progress) -> Result<Option<Saved>, Error> {
        let encoder = saver.encoder();
        progress.expect(self.branches.len() as u64);
        let largest = self.branches.iter().map(|(_, branch)| branch.bytes).max().unwrap_or(0);
        for batch in self.branches.chunks((BATCH_BYTES / largest.max(1)).clamp(1, MOST_IN_BATCH)) {
            let encode = |(_, branch): &(Key, Snapshot)| Some(encoder.encode(self.conversation(branch)?));
            let encoded: Vec<_> = batch.par_iter().filter_map(encode).collect();
            encoded.into_iter().try_for_each(|encoded| saver.add(encoded))?;
            progress.advance(batch.len() as u64);
            if progress.is_cancelled() {
                return Ok(None);
            }
        }
        saver.finish().map(Some)
    }
}
