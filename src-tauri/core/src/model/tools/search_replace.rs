//! Edits in the text that aider, Cline and its forks take: a `SEARCH` line, the old text, a dividing line, the new, and `REPLACE`.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::pattern;

/// Roo Code says above the old text where it starts.
static BLOCK: LazyLock<Regex> = pattern!(
    r"(?xms) \A \s* [<-]{3,}\ SEARCH>?\ *\n (?: (?: :(?:start|end)_line:\ *[0-9]+\n )+ -{7}\n )?
      (.*?) ^={3,}\ *\n (.*?) ^[>+]{3,}\ REPLACE>?"
);

/// Each old text with its new one. `None` unless the text is such blocks and nothing else.
pub(crate) fn replacements(mut text: &str) -> Option<Vec<[&str; 2]>> {
    let mut replacements = Vec::new();
    while text.trim_start().starts_with(['<', '-']) {
        let (block, sides) = BLOCK.captures(text)?.extract();
        replacements.push(sides);
        text = &text[block.len()..];
    }
    (!replacements.is_empty() && text.trim().is_empty()).then_some(replacements)
}
