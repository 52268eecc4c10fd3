//! What one save takes from the library. It holds no lock, so the window stays usable meanwhile.

use std::sync::Arc;

use chatsift_core::{Conversation, Error, ErrorKind, Progress, Saved, Saver, file_stem};
use parking_lot::RwLock;
use rayon::prelude::*;

use super::{Library, Version};
use crate::wire::{Choices, Failure, Key, Scope};

/// How many conversations are encoded side by side.
const BATCH: usize = 32;

/// The branches in a scope, and which of their messages if only one.
pub struct Chosen {
    pub versions: Vec<(Key, Arc<Version>)>,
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
        let mut versions = Vec::new();
        for key in keys {
            let entry = library.entry(key)?;
            let branches = if all_branches { &entry.branches } else { std::slice::from_ref(entry.version()) };
            versions.extend(branches.iter().map(|version| (key, version.clone())));
        }
        Ok(Self { versions, message, choices })
    }

    fn conversation(&self, version: &Version) -> Option<Conversation> {
        match self.message {
            Some(index) => version.chosen_message(index, &self.choices),
            None => version.chosen(&self.choices),
        }
    }

    pub fn first(&self) -> Result<Conversation, Error> {
        self.versions.iter().find_map(|(_, version)| self.conversation(version)).ok_or(ErrorKind::NothingToWrite.into())
    }

    pub fn stem(&self) -> String {
        match (&self.versions[..], self.message) {
            ([(_, version)], Some(index)) => format!("{} {index}", file_stem(&version.head)),
            ([(_, version)], None) => file_stem(&version.head),
            _ => "conversations".to_owned(),
        }
    }

    pub fn write(&self, mut saver: Saver, progress: &Progress) -> Result<Option<Saved>, Error> {
        let encoder = saver.encoder();
        progress.expect(self.versions.len() as u64);
        for batch in self.versions.chunks(BATCH) {
            let encode = |(_, version): &(Key, Arc<Version>)| Some(encoder.encode(self.conversation(version)?));
            batch
                .par_iter()
                .filter_map(encode)
                .collect::<Vec<_>>()
                .into_iter()
                .try_for_each(|encoded| saver.add(encoded))?;
            progress.advance(batch.len() as u64);
            if progress.is_cancelled() {
                return Ok(None);
            }
        }
        saver.finish().map(Some)
    }
}
