//! Where in a conversation a query's words stand, and the passage that shows them best.

use std::collections::HashSet;
use std::ops::Range;

use serde::Serialize;

use super::query::Term;
use super::{Query, words};
use crate::model::{Head, Speaker, Tree};

const BYTES_BEFORE: usize = 60;
const SNIPPET_BYTES: usize = 200;

/// Where a passage was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Place {
    /// In a message of the branch on screen.
    Message,
    /// In a message of another branch.
    Branch,
    /// In a tool call or its result.
    Tool,
    /// In the system prompt.
    System,
    /// Only in the title.
    Title,
}

/// A conversation that a search found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// What `--id` takes.
    pub id: String,
    /// Its title, site and times.
    pub head: Head,
    /// How often the words occur.
    pub count: usize,
    /// Where the snippet is from.
    pub place: Place,
    /// The index of the snippet's message, if that is on screen.
    pub message: Option<usize>,
    /// The best passage, on one line and in pieces. Each says whether it is one of the words.
    pub snippet: Vec<(String, bool)>,
}

/// One occurrence of the term with this index.
type Found = (Range<usize>, usize);

impl Query {
    /// Each place in a text where a wanted term stands, as it is written there.
    #[doc(hidden)]
    pub fn occurrences<'a>(&self, text: &'a str) -> Vec<&'a str> {
        if self.wanted.is_empty() {
            return Vec::new();
        }
        self.find(text).into_iter().map(|(range, _)| &text[range]).collect()
    }

    /// `None` if the tree lacks one of the wanted terms.
    #[doc(hidden)]
    pub fn hit(&self, tree: &Tree) -> Option<Hit> {
        let in_title = self.find(&tree.head.title);
        let mut terms_seen: HashSet<_> = in_title.iter().map(|(_, term)| *term).collect();
        let mut hit = Hit {
            id: tree.chat_id(),
            head: tree.head.clone(),
            count: in_title.len(),
            place: Place::Title,
            message: None,
            snippet: snippet(&tree.head.title, &in_title, 0),
        };
        let indexes = tree.message_indexes();
        let mut most_terms = 0;
        for (node, message) in tree.nodes.iter().zip(indexes) {
            for part in &node.parts {
                let place = match message {
                    _ if part.is_tool() => Place::Tool,
                    _ if node.speaker == Speaker::System => Place::System,
                    Some(_) => Place::Message,
                    None => Place::Branch,
                };
                for text in words::texts(part) {
                    let found = self.find(&text);
                    hit.count += found.len();
                    terms_seen.extend(found.iter().map(|(_, term)| *term));
                    let (terms, first) = densest(&found);
                    if terms > most_terms || (terms == most_terms && terms > 0 && place < hit.place) {
                        (most_terms, hit.place, hit.message, hit.snippet) =
                            (terms, place, message, snippet(&text, &found, first));
                    }
                }
            }
        }
        (terms_seen.len() == self.wanted.len()).then_some(hit)
    }

    /// The end of a branch that has a wanted term in a message which the branch to `shown` lacks.
    #[doc(hidden)]
    pub fn other_branch(&self, tree: &Tree, shown: usize) -> Option<usize> {
        let has_term = |index: &usize| {
            tree.nodes[*index].parts.iter().flat_map(words::texts).any(|text| !self.occurrences(&text).is_empty())
        };
        let path = tree.path(shown);
        let node = (0..tree.nodes.len()).filter(|index| path.binary_search(index).is_err()).find(has_term)?;
        tree.ends().into_iter().rfind(|end| tree.path(*end).contains(&node))
    }

    /// The wanted terms in a text, by where they start.
    fn find(&self, text: &str) -> Vec<Found> {
        let mut found = Vec::new();
        // For each term that has begun: its index, how many of its words were seen, and where it began.
        let mut begun: Vec<(usize, usize, usize)> = Vec::new();
        words::each(text, |word, range| {
            begun.extend((0..self.wanted.len()).map(|term| (term, 0, range.start)));
            begun.retain_mut(|(term, seen, start)| {
                let Term { words, is_prefix } = &self.wanted[*term];
                let is_last = *seen + 1 == words.len();
                let fits = if is_last && *is_prefix { word.starts_with(&words[*seen]) } else { word == words[*seen] };
                *seen += 1;
                found.extend((fits && is_last).then_some((*start..range.end, *term)));
                fits && !is_last
            });
        });
        found.sort_by_key(|(range, _)| range.start);
        found
    }
}

/// How many different terms one snippet can show at most, and the first occurrence from which it does.
fn densest(found: &[Found]) -> (usize, usize) {
    let terms_from = |first: usize| {
        let end = found[first].0.start + SNIPPET_BYTES - BYTES_BEFORE;
        let near = found[first..].iter().take_while(|(range, _)| range.start < end);
        near.fold(0_u64, |terms, (_, term)| terms | 1 << term).count_ones() as usize
    };
    (0..found.len()).rev().map(|first| (terms_from(first), first)).max_by_key(|(terms, _)| *terms).unwrap_or((0, 0))
}

fn snippet(text: &str, found: &[Found], first: usize) -> Vec<(String, bool)> {
    let anchor = found.get(first).map_or(0..0, |(range, _)| range.clone());
    let mut start = text.floor_char_boundary(anchor.start.saturating_sub(BYTES_BEFORE));
    let mut end = text.floor_char_boundary(start + SNIPPET_BYTES).max(anchor.end);
    // Whole words, where the text has spaces.
    if start > 0 {
        start += text[start..anchor.start].find([' ', '\n']).map_or(0, |space| space + 1);
    }
    if end < text.len() {
        end = text[anchor.end..end].rfind([' ', '\n']).map_or(end, |space| anchor.end + space);
    }
    let mut pieces = Vec::new();
    let mut copied = start;
    for (range, _) in found.iter().filter(|(range, _)| range.end <= end) {
        if range.start >= copied {
            pieces
                .extend([(on_one_line(&text[copied..range.start]), false), (on_one_line(&text[range.clone()]), true)]);
            copied = range.end;
        }
    }
    pieces.push((on_one_line(&text[copied..end]) + if end < text.len() { "…" } else { "" }, false));
    pieces[0].0.insert_str(0, if start > 0 { "…" } else { "" });
    pieces.retain(|(piece, _)| !piece.is_empty());
    pieces
}

/// Without emphasis and code marks, and without control characters, which a terminal would obey.
fn on_one_line(text: &str) -> String {
    let mut line = String::new();
    for c in text.replace("**", "").chars().filter(|c| *c != '`') {
        match c {
            _ if !c.is_whitespace() && !c.is_control() => line.push(c),
            _ if !line.ends_with(' ') => line.push(' '),
            _ => {}
        }
    }
    line
}
