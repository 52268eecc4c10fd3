//! What a person types to search. No query is an error.

use std::sync::LazyLock;

use regex::Regex;

use super::words;
use crate::pattern::pattern;

/// An optional minus, then a phrase in straight or curly quotes, which need not close, or else a run without spaces.
static TERM: LazyLock<Regex> = pattern!(r#"(-*)(?:["“„]([^"“”]*)["“”]?|([^\s"“”„]+))"#);

/// More would only slow the search down.
const MOST_TERMS: usize = 64;

/// Words that must all be somewhere in a conversation, in any order. `"a phrase"` must stand as it is, `-word` must
/// be absent, and `wor*` is any word with that start.
#[derive(Clone, Debug, Default)]
pub struct Query {
    pub(super) wanted: Vec<Term>,
    pub(super) unwanted: Vec<Term>,
}

/// Words in a row, such as those of `node.js`. Never empty.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub words: Vec<String>,
    /// Whether the last word may go on.
    pub is_prefix: bool,
}

impl Query {
    /// Signs that are no part of a word are passed over.
    pub fn new(text: &str) -> Self {
        let mut query = Self::default();
        for found in TERM.captures_iter(text).take(MOST_TERMS) {
            let typed = found.get(2).or(found.get(3)).map_or("", |typed| typed.as_str());
            // `**bold**` is Markdown, and `--force` an option that someone looks for.
            let mut term = Term { words: Vec::new(), is_prefix: typed.ends_with('*') && !typed.starts_with('*') };
            words::each(typed, |word, _| term.words.push(word.to_owned()));
            if !term.words.is_empty() {
                if found[1].len() == 1 { &mut query.unwanted } else { &mut query.wanted }.push(term);
            }
        }
        query
    }

    /// Whether it has no word at all.
    pub fn is_empty(&self) -> bool {
        self.wanted.is_empty() && self.unwanted.is_empty()
    }
}

/// The terms in FTS5's syntax. Words hold no quotes, so nothing that was typed is taken for an operator.
pub(super) fn expression(terms: &[Term], operator: &str) -> String {
    let phrase = |term: &Term| format!("\"{}\"{}", term.words.join(" "), if term.is_prefix { "*" } else { "" });
    terms.iter().map(phrase).collect::<Vec<_>>().join(operator)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> [String; 2] {
        let query = Query::new(text);
        [query.wanted, query.unwanted].map(|terms| expression(&terms, " "))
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
        assert_eq!(parsed(r#"--force **bold** - ( "open NEAR( OR"#), [r#""force" "bold" "open near or""#, ""]);
        assert!(Query::new("* \"\" -").is_empty());
    }
}
