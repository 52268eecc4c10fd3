//! Recognises an id or a text again without keeping it.

use std::hash::{DefaultHasher, Hash, Hasher};

/// A log can have millions of ids and messages, which would fill the memory if they were kept for comparing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self(hasher.finish())
    }
}
