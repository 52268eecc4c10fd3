//! Recognises an id or a text again without keeping it.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

/// A log can have millions of ids and messages, which would fill the memory if they were kept for comparing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(value: impl Hash) -> Self {
        Self(FixedState::default().hash_one(value))
    }
}
