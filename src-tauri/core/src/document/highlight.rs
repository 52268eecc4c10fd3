//! Colours code with a handful of CSS classes.

use std::ops::Range;
use std::sync::LazyLock;

use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::markdown::languages;

/// Grammars are slow on long blocks and on minified lines, which then stay plain.
const MOST_BYTES: usize = 30_000;
const MOST_LINE_BYTES: usize = 1_000;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The first row that matches the innermost scope decides. An empty class keeps the text plain.
static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    let rows = [
        ("comment", "comment"),
        ("string", "string"),
        ("markup.inserted", "string"),
        ("keyword.operator.word", "keyword"),
        ("keyword.operator.logical", "keyword"),
        ("keyword.operator", ""),
        ("keyword", "keyword"),
        ("storage", "keyword"),
        ("markup.deleted", "keyword"),
        ("entity.name.tag", "keyword"),
        ("constant", "constant"),
        ("entity.other.attribute-name", "constant"),
        ("entity.name", "name"),
        ("support", "name"),
        ("markup.heading", "name"),
    ];
    rows.into_iter().filter_map(|(scope, class)| Some((Scope::new(scope).ok()?, class))).collect()
});

/// The coloured stretches of `code`, in order. None if the language is unknown: it is never guessed.
pub(super) fn classes(language: &str, code: &str) -> Option<Vec<(Range<usize>, &'static str)>> {
    if language.is_empty() || code.len() > MOST_BYTES || code.lines().any(|line| line.len() > MOST_LINE_BYTES) {
        return None;
    }
    let by_extension = || SYNTAXES.find_syntax_by_extension(languages::extension(language)?);
    let mut parser = ParseState::new(SYNTAXES.find_syntax_by_token(language).or_else(by_extension)?);
    let mut scopes = ScopeStack::new();
    let mut stretches: Vec<(Range<usize>, &str)> = Vec::new();
    let mut start = 0;
    for line in code.split_inclusive('\n') {
        let changes = parser.parse_line(line, &SYNTAXES).ok()?;
        for (range, change) in ScopeRangeIterator::new(&changes, line) {
            scopes.apply(change).ok()?;
            let range = start + range.start..start + range.end;
            match (class(&scopes).filter(|class| !class.is_empty() && !range.is_empty()), stretches.last_mut()) {
                (Some(class), Some(last)) if last.1 == class && last.0.end == range.start => last.0.end = range.end,
                (Some(class), _) => stretches.push((range, class)),
                (None, _) => {}
            }
        }
        start += line.len();
    }
    Some(stretches)
}

fn class(scopes: &ScopeStack) -> Option<&'static str> {
    let row = |scope: &Scope| CLASSES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope));
    scopes.as_slice().iter().rev().find_map(row).map(|(_, class)| *class)
}
