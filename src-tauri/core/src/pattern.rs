//! Regular expressions that are part of the program.
//!
//! Each `\w` or `\W` takes a fifth of a millisecond to compile, and a count such as `{1,30}` multiplies that. Where ASCII
//! is meant, write `[[:word:]]`.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use memchr::memmem::Finder;
use regex::{Captures, Match, Regex};

/// The value of a `static LazyLock<Regex>`, compiled on first use.
macro_rules! pattern {
    ($source:expr) => {
        std::sync::LazyLock::new(|| regex::Regex::new($source).expect("a pattern in the program is valid"))
    };
}

pub(crate) use pattern;

/// The value of a `static Rare`. Every match has one of the words, which are in lower case if the pattern starts with
/// the flag `i`.
macro_rules! rare {
    ($words:expr, $source:expr) => {
        $crate::pattern::Rare {
            words: &$words,
            finders: std::sync::OnceLock::new(),
            ignores_case: matches!($source.as_bytes(), [b'(', b'?', b'i', ..]),
            regex: $crate::pattern::pattern!($source),
        }
    };
}
pub(crate) use rare;

/// A pattern that few texts match. Compiling it takes longer than reading a small file, so it waits for a text that
/// has one of its words.
pub(crate) struct Rare {
    pub words: &'static [&'static str],
    pub finders: OnceLock<Vec<Finder<'static>>>,
    pub ignores_case: bool,
    pub regex: LazyLock<Regex>,
}

impl Rare {
    pub fn has_word_in(&self, text: &str) -> bool {
        let finders = self.finders.get_or_init(|| self.words.iter().map(Finder::new).collect());
        let has_word = |text: &str| finders.iter().any(|word| word.find(text.as_bytes()).is_some());
        if self.ignores_case { has_word(&text.to_ascii_lowercase()) } else { has_word(text) }
    }

    /// The pattern, unless it cannot match.
    pub fn for_text(&self, text: &str) -> Option<&Regex> {
        let has_word = self.has_word_in(text);
        // A few letters beyond ASCII, such as the Kelvin sign, are a case of one in it.
        debug_assert!(has_word || !text.is_ascii() || !self.regex.is_match(text), "{:?} lacks a word", self.words);
        has_word.then(|| &*self.regex)
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.for_text(text).is_some_and(|regex| regex.is_match(text))
    }

    pub fn find<'a>(&self, text: &'a str) -> Option<Match<'a>> {
        self.for_text(text)?.find(text)
    }

    pub fn replace_all<'a>(&self, text: &'a str, template: &str) -> Cow<'a, str> {
        self.for_text(text).map_or(text.into(), |regex| regex.replace_all(text, template))
    }

    pub fn captures<'a>(&self, text: &'a str) -> Option<Captures<'a>> {
        self.for_text(text)?.captures(text)
    }
}
