//! What a person types to search. No query is an error.

use std::ops::Range;

use chrono::NaiveDate;

use super::{dates, stop_words, words};
use crate::letters::is_unspaced;

/// More would only slow the search down.
const MOST_TERMS: usize = 48;
const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// What a person remembers of a chat. Words count in any order, also in another form or with a slip, and so does a date.
/// A `"phrase"` must stand as it is, a `-word` must be absent, and `wor*` is any word with that start.
#[derive(Clone, Debug, Default)]
pub struct Query {
    pub(super) wanted: Vec<Term>,
    pub(super) unwanted: Vec<Term>,
    pub(super) days: Option<Range<NaiveDate>>,
    pub(super) is_exact: bool,
}

/// Words in a row, such as those of `node.js`. Never empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Term {
    pub typed: String,
    pub words: Vec<String>,
    pub is_prefix: bool,
    /// Whether it is one word, and a prefix only because someone is still typing it.
    pub is_unfinished: bool,
    pub is_quoted: bool,
    /// Whether it is a part of the query's date, which a chat need not have among its words.
    pub is_date: bool,
}

impl Query {
    /// The query that `text` spells.
    pub fn new(text: &str) -> Self {
        let (days, date) = dates::find(text).unzip();
        let mut query = Self { days, ..Self::default() };
        let mut rest = text.trim_start();
        while !rest.is_empty() && query.wanted.len() + query.unwanted.len() < MOST_TERMS {
            let is_date = date.as_ref().is_some_and(|date| date.contains(&(text.len() - rest.len())));
            // One dash excludes, but `--force` is an option that someone looks for.
            let unsigned = rest.trim_start_matches('-');
            let is_unwanted = rest.len() - unsigned.len() == 1;
            // A quote that never closes is a slip, or stands for inches.
            let phrase = unsigned.strip_prefix(QUOTES).and_then(|phrase| phrase.split_once(QUOTES));
            let (typed, after, is_quoted) = match phrase {
                Some((typed, after)) => (typed, after, true),
                None => {
                    let unsigned = unsigned.trim_start_matches(QUOTES);
                    let end =
                        unsigned.find(|c: char| c.is_whitespace() || QUOTES.contains(&c)).unwrap_or(unsigned.len());
                    (&unsigned[..end], &unsigned[end..], false)
                }
            };
            rest = after.trim_start();
            // `**bold**` is Markdown.
            let is_prefix = typed.ends_with('*') && !typed.starts_with('*');
            let mut term = Term { is_prefix, is_quoted, is_date: is_date && !is_quoted, ..Term::default() };
            let mut written: Option<Range<usize>> = None;
            words::each(typed, |word, place| {
                term.words.push(word.to_owned());
                written.get_or_insert(place.clone()).end = place.end;
            });
            if let Some(written) = written {
                term.typed = typed[written].to_owned();
                if is_unwanted { &mut query.unwanted } else { &mut query.wanted }.push(term);
            }
        }
        query
    }

    /// The query of a search field, in which the last word may not be finished yet.
    pub fn as_typed(text: &str) -> Self {
        let last = text.rsplit(' ').next().unwrap_or("");
        let may_go_on = last.chars().count() > 1 && last.ends_with(char::is_alphanumeric) && !last.starts_with('-');
        // In a script without spaces, each character is a whole word.
        let may_go_on = may_go_on && !last.ends_with(is_unspaced);
        let mut query = Self::new(&format!("{text}{}", if may_go_on { "*" } else { "" }));
        if let Some(term) = query.wanted.last_mut() {
            term.is_unfinished = may_go_on && term.is_prefix && term.words.len() == 1;
        }
        query
    }

    /// Finds only chats that have every word as it was typed.
    #[must_use]
    pub fn exact(mut self) -> Self {
        self.wanted.iter_mut().for_each(|term| term.is_date = false);
        Self { is_exact: true, days: None, ..self }
    }

    /// Whether it has no word at all.
    pub fn is_empty(&self) -> bool {
        self.wanted.is_empty() && self.unwanted.is_empty()
    }

    /// Whether a chat without this term is no result at all.
    pub(super) fn requires(&self, term: &Term) -> bool {
        self.is_exact || term.is_quoted
    }
}

impl Term {
    /// Whether it has only words such as `the`, and nothing shows that they are meant.
    pub fn is_filler(&self) -> bool {
        !self.is_quoted && !self.is_prefix && self.words.iter().all(|word| stop_words::has(word))
    }

    /// In FTS5's syntax. Words hold no quotes, so nothing that was typed is taken for an operator.
    pub fn expression(&self) -> String {
        format!("\"{}\"{}", self.words.join(" "), if self.is_prefix { "*" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> [String; 2] {
        let query = Query::new(text);
        [query.wanted, query.unwanted].map(|terms| terms.iter().map(Term::expression).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn phrases_exclusions_and_prefixes() {
        assert_eq!(
            parsed(r#"Node.js “a pool” -docker -"x y" post*"#),
            [r#""node js" "a pool" "post"*"#, r#""docker" "x y""#]
        );
    }

    #[test]
    fn nothing_that_is_typed_is_syntax() {
        assert_eq!(parsed(r#"--force **bold** - ( "open NEAR( OR"#), [r#""force" "bold" "open" "near" "or""#, ""]);
        assert!(Query::new("* \"\" -").is_empty());
    }
}
