//! A plain search for words as they stand.

use regex::{Regex, RegexBuilder};

/// Words to look for, in any letter case.
#[derive(Clone, Debug)]
pub struct Search(Regex);

impl Search {
    /// A search for `text` as it stands. `None` if it is blank, or too long to search for.
    pub fn new(text: &str) -> Option<Self> {
        let words: Vec<_> = text.split_whitespace().map(regex::escape).collect();
        let pattern = RegexBuilder::new(&words.join(r"\s+")).case_insensitive(true).build().ok()?;
        (!words.is_empty()).then_some(Self(pattern))
    }

    /// Whether `text` has a hit.
    pub fn is_in(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    /// The byte ranges of the hits in `text`.
    pub(crate) fn hits<'a>(&'a self, text: &'a str) -> impl Iterator<Item = std::ops::Range<usize>> + 'a {
        self.0.find_iter(text).map(|hit| hit.range())
    }
}
