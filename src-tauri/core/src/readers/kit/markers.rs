//! Citation markers, such as `[1]`, that stand in a text and name a source kept beside it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Draft;
use crate::NoticeKind;
use crate::markdown::{
    self,
    citations::{self, Citation},
};
use crate::pattern::pattern;

/// `[1]` or `[1, 2]`, which may also be the author's own words.
pub(crate) static PLAIN: LazyLock<Regex> = pattern!(r"\[([1-9][0-9]{0,2}(?:, ?[1-9][0-9]{0,2})*)\]");

/// Markdown resumes right after these tags, where CommonMark wants a blank line. One takes the place of the `>`.
static BLOCK_END: LazyLock<Regex> = pattern!(r"(</(?:details|think|xaiArtifact))>\n");

/// The matches that do not start inside code or a link.
pub(crate) fn in_prose<'t>(text: &'t str, pattern: &Regex) -> Vec<Captures<'t>> {
    let mut matches: Vec<_> = pattern.captures_iter(text).collect();
    if !matches.is_empty() {
        let spans = markdown::Spans::of(&BLOCK_END.replace_all(text, "$1\n\n"));
        matches.retain(|found| spans.at(found.get_match().start()).is_none());
    }
    matches
}

/// Each match in prose with the text before it, and then the rest without one.
pub(crate) fn split<'t>(text: &'t str, pattern: &Regex) -> impl Iterator<Item = (&'t str, Option<Captures<'t>>)> {
    let mut start = 0;
    in_prose(text, pattern).into_iter().map(Some).chain([None]).map(move |found| {
        let place = found.as_ref().map_or(text.len()..text.len(), |found| found.get_match().range());
        (&text[std::mem::replace(&mut start, place.end)..place.start], found)
    })
}

/// Turns each run of markers into links. The pattern's first group holds the keys of the sources, between commas.
/// A marker without an address is counted and goes, unless it is [`PLAIN`].
pub(crate) fn link<'t, 's>(
    text: &'t str,
    pattern: &Regex,
    draft: &mut Draft,
    source: impl Fn(&str) -> Option<Citation<'s>>,
) -> Cow<'t, str> {
    let markers = in_prose(text, pattern);
    if markers.is_empty() {
        return text.into();
    }
    let mut linked = String::new();
    let mut copied = 0;
    for run in markers.chunk_by(|a, b| a.get_match().end() == b.get_match().start()) {
        let mut links = Vec::new();
        for marker in run {
            let whole = marker.get_match();
            linked.push_str(&text[copied..whole.start()]);
            copied = whole.end();
            let is_plain = PLAIN.find(whole.as_str()).is_some_and(|plain| plain.len() == whole.len());
            let keys = marker.get(1).map_or("", |keys| keys.as_str());
            let found: Vec<_> = keys.split(',').map(|key| source(key.trim())).collect();
            let missing = found.iter().filter(|citation| citation.is_none()).count();
            draft.notices.add(NoticeKind::Citations, missing);
            linked.push_str(if is_plain && missing > 0 { whole.as_str() } else { "" });
            links.extend(found.into_iter().flatten());
        }
        let ends_phrase = text[copied..].starts_with([' ', '.', ',', ';', '\n']);
        if links.is_empty() && ends_phrase && linked.ends_with(' ') {
            linked.pop();
        }
        citations::push_links(&mut linked, &links);
    }
    (linked + &text[copied..]).into()
}

/// The item that a marker's number names, counting from 1.
pub(crate) fn numbered<'a, T>(items: &'a [T], number: &str) -> Option<&'a T> {
    items.get(number.parse::<usize>().ok()?.checked_sub(1)?)
}

/// Adds a paragraph of links, for sources that the input ties to a whole answer and to no place in it.
pub(crate) fn append<'s>(draft: &mut Draft, sources: impl IntoIterator<Item = Option<Citation<'s>>>) {
    let sources: Vec<_> = sources.into_iter().collect();
    draft.notices.add(NoticeKind::Citations, sources.iter().filter(|source| source.is_none()).count());
    let mut links = String::new();
    citations::push_links(&mut links, &sources.into_iter().flatten().collect::<Vec<_>>());
    draft.verbatim(&links);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linked(text: &str, pattern: &Regex) -> String {
        let source = |key: &str| Citation::new(key.to_owned(), numbered(&["u", "v"], key).copied()?);
        link(text, pattern, &mut Draft::default(), source).into_owned()
    }

    #[test]
    fn a_run_of_markers_is_one_group_and_code_is_untouched() {
        assert_eq!(linked("Tea[1][2][1]. `a[1]` [1](w)", &PLAIN), "Tea ([1](u), [2](v)). `a[1]` [1](w)");
        assert_eq!(linked("Tea [1, 2]", &PLAIN), "Tea ([1](u), [2](v))");
    }

    #[test]
    fn without_an_address_only_a_plain_marker_stays() {
        assert_eq!(linked("Tea[9][1] and [9].", &PLAIN), "Tea[9] ([1](u)) and [9].");
        assert_eq!(linked("Tea [[9]]. More", &Regex::new(r"\[\[(\d)\]\]").unwrap()), "Tea. More");
    }
}
