//! Edits in the text that aider, Cline and its forks take: a `SEARCH` line, the old text, a dividing line, the new, and `REPLACE`.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::pattern;

/// Roo Code says above the old text where it starts.
static OPENING: LazyLock<Regex> =
    pattern!(r"(?x) \A \s* [<-]{3,}\ SEARCH>?\ *\n (?: (?: :(?:start|end)_line:\ *[0-9]+\n )+ -{7}\n )?");
static DIVIDER: LazyLock<Regex> = pattern!(r"(?m)^={3,} *\n");
static CLOSING: LazyLock<Regex> = pattern!(r"(?m)^[>+]{3,} REPLACE>?");

/// Each old text with its new one. `None` unless the text is such blocks and nothing else.
pub(crate) fn replacements(mut text: &str) -> Option<Vec<[&str; 2]>> {
    let mut replacements = Vec::new();
    while text.trim_start().starts_with(['<', '-']) {
        let old = OPENING.find(text)?.end();
        let divider = DIVIDER.find_at(text, old)?;
        let closing = CLOSING.find_at(text, divider.end())?;
        replacements.push([&text[old..divider.start()], &text[divider.end()..closing.start()]]);
        text = &text[closing.end()..];
    }
    (!replacements.is_empty() && text.trim().is_empty()).then_some(replacements)
}
