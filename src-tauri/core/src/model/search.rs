//! A plain search for words as they stand.

use regex::{Regex, RegexBuilder};

/// Words to look for, in any letter case.
#[derive(Clone, Debug)]
pub struct Search {
    text: String,
    pattern: Regex,
}

impl Search {
    /// A search for `text` as it stands. `None` if it is blank, or too long to search for.
    pub fn new(text: &str) -> Option<Self> {
        let words: Vec<_> = text.split_whitespace().map(regex::escape).collect();
        let pattern = RegexBuilder::new(&words.join(r"\s+")).case_insensitive(true).build().ok()?;
        (!words.is_empty()).then(|| Self { text: text.to_owned(), pattern })
    }

    /// Whether `text` has a hit.
    pub fn is_in(&self, text: &str) -> bool {
        self.pattern.is_match(text)
    }

    /// What is looked for.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl serde::Serialize for Search {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.text.serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Search {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(deserializer)?).ok_or_else(|| serde::de::Error::custom("a blank search"))
    }
}
