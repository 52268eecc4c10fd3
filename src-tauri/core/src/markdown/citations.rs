//! Citations as inline links.

use std::borrow::Cow;

use crate::markdown::{self, Spans};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Citation<'a> {
    /// May be empty; the host then stands in.
    pub title: Cow<'a, str>,
    pub url: Cow<'a, str>,
}

impl<'a> Citation<'a> {
    /// `None` without an address: none is ever made up.
    pub fn new(title: impl Into<Cow<'a, str>>, url: impl Into<Cow<'a, str>>) -> Option<Self> {
        Some(Self { title: title.into(), url: url.into() }).filter(|citation| !markdown::is_blank(&citation.url))
    }

    pub fn link(&self) -> String {
        let title = Some(&*self.title).filter(|title| !markdown::is_blank(title));
        markdown::link(title.or(markdown::host(&self.url)).unwrap_or(&self.url), self.url.trim())
    }
}

/// Appends `([title](url), [title](url))`, each address once, with a space before it if there is none.
pub(crate) fn push_links(text: &mut String, citations: &[Citation<'_>]) {
    let mut seen = foldhash::HashSet::default();
    let links: Vec<_> = citations.iter().filter(|citation| seen.insert(&citation.url)).map(Citation::link).collect();
    if links.is_empty() {
        return;
    }
    if !text.is_empty() && !text.ends_with(char::is_whitespace) {
        text.push(' ');
    }
    text.extend(["(", &links.join(", "), ")"]);
}

/// Puts links at byte offsets, for formats whose text has no markers. An offset inside a word, code or a link
/// moves to its end.
pub(crate) fn insert_links(text: &str, mut citations: Vec<(usize, Citation<'_>)>) -> String {
    if citations.is_empty() {
        return text.to_owned();
    }
    let unbreakable = Spans::of(text);
    let mut places = Vec::new();
    citations.sort_by_key(|(offset, _)| *offset);
    for (offset, citation) in citations {
        let mut at = word_end(text, offset);
        let around = at.checked_sub(1).and_then(|last| unbreakable.at(last));
        at = around.map_or(at, |span| text[..span.range.end].trim_end().len());
        let after_block = around.is_some_and(|span| span.is_block);
        match places.last_mut() {
            Some((last, _, group)) if *last >= at => Vec::push(group, citation),
            _ => places.push((at, after_block, vec![citation])),
        }
    }
    let mut cited = String::new();
    let mut copied = 0;
    for (at, after_block, group) in places {
        cited.push_str(&text[copied..at]);
        cited.push_str(if after_block { "\n\n" } else { "" });
        push_links(&mut cited, &group);
        copied = at;
    }
    cited + &text[copied..]
}

/// Scripts without spaces have no word to finish.
fn word_end(text: &str, offset: usize) -> usize {
    let at = text[..text.ceil_char_boundary(offset)].trim_end().len();
    let in_word = |c: char| (c.is_alphanumeric() && c < '\u{0e00}') || ('\u{1e00}'..'\u{2000}').contains(&c);
    let rest = if text[..at].ends_with(in_word) { text[at..].trim_start_matches(in_word) } else { &text[at..] };
    let end = text.len() - rest.trim_start_matches('*').len();
    // After a row's last pipe, a link would be a cell of its own.
    text[..end].strip_suffix('|').map_or(end, |row| row.trim_end().len())
}

/// Turns offsets in code points into offsets in bytes. One past the end gives the end.
pub(crate) fn byte_offsets(text: &str) -> impl Fn(usize) -> usize + use<> {
    let starts: Option<Vec<_>> = (!text.is_ascii()).then(|| text.char_indices().map(|(at, _)| at).collect());
    let length = text.len();
    move |offset| starts.as_ref().map_or(offset.min(length), |starts| starts.get(offset).copied().unwrap_or(length))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cite(text: &str, offsets: &[usize]) -> String {
        let citation = || Citation::new("", "https://www.e.org/a").unwrap();
        insert_links(text, offsets.iter().map(|at| (*at, citation())).collect())
            .replace("([e.org](https://www.e.org/a))", "@")
    }

    #[test]
    fn a_link_never_splits_a_word_code_or_a_row() {
        assert_eq!(cite("Cafés open.", &[4, 4, 99]), "Cafés @ open. @");
        assert_eq!(cite("Use `a b` now", &[6]), "Use `a b` @ now");
        assert_eq!(cite("```\nx y\n```\nNext", &[5]), "```\nx y\n```\n\n@\nNext");
        assert_eq!(cite("**Bold** text", &[6]), "**Bold** @ text");
        assert_eq!(cite("| a |\n|---|\n| b |\n", &[18]), "| a |\n|---|\n| b @ |\n");
    }
}
