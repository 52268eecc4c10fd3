//! The `:::writing{…}` and `:::contextList` lines around text that ChatGPT shows in a box.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use regex::Regex;

use crate::markdown;
use crate::pattern::pattern;

const COLONS: &str = ":::";

static NEXT_COLONS: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(COLONS));
static OPENER: LazyLock<Regex> = pattern!(r#"\A:::(?:writing|contextList)(?-u:\b)(?:\{(?:"[^"]*"|[^}])*\})? *"#);
/// An e-mail's subject is on screen, unlike the other attributes.
static SUBJECT: LazyLock<Regex> = pattern!(r#"[{ ]subject="((?:\\.|[^"\\])+)""#);

/// Keeps the boxed text as paragraphs of its own. A closer may be missing. Other `:::` blocks are the author's.
pub(super) fn remove(text: &str) -> Cow<'_, str> {
    if NEXT_COLONS.find(text.as_bytes()).is_none() {
        return text.into();
    }
    let code = markdown::Spans::of(text);
    let mut kept = String::new();
    let (mut is_open, mut at_edge) = (false, false);
    let mut inner_blocks = 0;
    let mut end = 0;
    for mut line in text.split_inclusive('\n') {
        end += line.len();
        let last = end - (line.len() - line.trim_end().len());
        let in_code = last.checked_sub(1).is_some_and(|last| code.in_block(last));
        let mut closes = false;
        if !in_code {
            if let Some(opener) = OPENER.find(line.trim_start()) {
                end_paragraph(&mut kept);
                if let Some(subject) = SUBJECT.captures(opener.as_str()) {
                    kept.extend([&subject[1].replace("\\\"", "\""), "\n\n"]);
                }
                (line, is_open, at_edge, inner_blocks) = (&line.trim_start()[opener.end()..], true, true, 0);
            }
            match line.trim_end().strip_suffix(COLONS) {
                Some(_) if inner_blocks > 0 => inner_blocks -= 1,
                Some(before) if is_open => (line, closes) = (before.trim_end(), true),
                _ => inner_blocks += usize::from(line.trim_start().starts_with(COLONS)),
            }
        }
        at_edge &= markdown::is_blank(line);
        if !at_edge {
            kept.push_str(line);
        }
        if closes {
            end_paragraph(&mut kept);
            (is_open, at_edge) = (false, true);
        }
    }
    kept.into()
}

fn end_paragraph(text: &mut String) {
    text.truncate(text.trim_end().len());
    if !text.is_empty() {
        text.push_str("\n\n");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_boxed_text_stays_apart() {
        assert_eq!(remove("A\n:::writing{id=\"}\"}\nB\n::: \n\nC"), "A\n\nB\n\nC");
        assert_eq!(remove(":::contextList\nA\n:::contextList\n\nB"), "A\n\nB");
        assert_eq!(remove(":::writing{id=\"1\" subject=\"Hi\"} A :::\nB"), "Hi\n\nA\n\nB");
    }

    #[test]
    fn the_authors_own_colons_stay() {
        for text in [":::note\nA\n:::", "```\n:::writing\nA\n:::\n```", "a ::: b"] {
            assert_eq!(remove(text), text);
            assert_eq!(remove(&format!(":::writing\n{text}\n:::")).trim_end(), text);
        }
    }
}
