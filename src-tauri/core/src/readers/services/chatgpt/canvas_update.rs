//! One change to a canvas document, which ChatGPT applies with Python's `re`.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex, RegexBuilder};
use serde::Deserialize;

use crate::pattern::pattern;

/// The pattern that stands for the whole document.
pub(super) const WHOLE: &str = ".*";

/// In a replacement: `\1`, `\g<1>` and escaped characters.
static ESCAPE: LazyLock<Regex> = pattern!(r"\\(?:([1-9nt\\])|g<([0-9]+)>)");
/// In a pattern: an escape, a count of repeats, or a brace that is neither.
static SYNTAX: LazyLock<Regex> = pattern!(r"(?s)\\.|\{[0-9]+,?[0-9]*\}|\{");

#[derive(Deserialize)]
pub(super) struct Update {
    pub pattern: String,
    pub replacement: String,
    multiple: Option<bool>,
}

impl Update {
    pub fn replaces_all(&self) -> bool {
        self.pattern == WHOLE
    }

    /// `None` if the pattern does not match, needs more than the `regex` crate has, or gives more than `room` bytes.
    pub fn apply(&self, body: &str, room: usize) -> Option<String> {
        if self.replaces_all() {
            return Some(self.replacement.clone());
        }
        if body.len() > room {
            return None;
        }
        let pattern =
            RegexBuilder::new(&from_python(&self.pattern)).dot_matches_new_line(true).multi_line(true).build().ok()?;
        let most = if self.multiple == Some(true) { usize::MAX } else { 1 };
        let mut updated = String::new();
        let (mut copied, mut has_matched) = (0, false);
        for found in pattern.captures_iter(body).take(most) {
            let span = found.get_match().range();
            updated.push_str(&body[copied..span.start]);
            self.expand(&found, &mut updated, room)?;
            (copied, has_matched) = (span.end, true);
        }
        if has_matched { Some(updated + &body[copied..]) } else { None }
    }

    /// Appends the replacement for one match, if there is room. `\3` stays as it is if the pattern has no third group.
    fn expand(&self, found: &Captures<'_>, updated: &mut String, room: usize) -> Option<()> {
        let mut push = |text: &str| {
            if updated.len() + text.len() > room {
                return None;
            }
            updated.push_str(text);
            Some(())
        };
        let mut copied = 0;
        for escape in ESCAPE.captures_iter(&self.replacement) {
            let meaning = match escape.extract() {
                (_, ["n"]) => "\n",
                (_, ["t"]) => "\t",
                (_, ["\\"]) => "\\",
                (whole, [number]) => match number.parse().ok().filter(|number| *number < found.len()) {
                    Some(number) => found.get(number).map_or("", |group| group.as_str()),
                    None => whole,
                },
            };
            push(&self.replacement[copied..escape.get_match().start()])?;
            push(meaning)?;
            copied = escape.get_match().end();
        }
        push(&self.replacement[copied..])
    }
}

fn from_python(pattern: &str) -> Cow<'_, str> {
    SYNTAX.replace_all(pattern, |found: &Captures<'_>| {
        match &found[0] {
            r"\Z" => r"\z",
            r"\<" => "<",
            r"\>" => ">",
            "{" => r"\{",
            same => same,
        }
        .to_owned()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn update(pattern: &str, replacement: &str, multiple: bool) -> Option<String> {
        let update = Update { pattern: pattern.into(), replacement: replacement.into(), multiple: Some(multiple) };
        update.apply("a = 1\nb = 2", 40)
    }

    #[test]
    fn patterns_work_as_in_python() {
        assert_eq!(update(r"\d", "$0", false).unwrap(), "a = $0\nb = 2");
        assert_eq!(update(r"^(\w) = (\d)$", r"\2\g<1>\3", true).unwrap(), "1a\\3\n2b\\3");
        assert_eq!(update("1.b", "c", false).unwrap(), "a = c = 2");
        assert_eq!(update(r"\d{1}\Z", r"3\nc = '\\n'", false).unwrap(), "a = 1\nb = 3\nc = '\\n'");
        assert_eq!(from_python(r"\<a\> {\\Z}"), r"<a> \{\\Z}");
    }

    #[test]
    fn an_update_that_cannot_be_followed_is_refused() {
        assert_eq!(update("c", "d", false), None);
        assert_eq!(update("a(?= )", "d", false), None);
        assert_eq!(update("", "too long", true), None);
    }
}
