//! What a search looks for, and where that stands in a text.

use std::ops::Range;

use super::query::Term;
use super::{Query, words};

/// What another form of a word, or a part of a name, is worth beside the word as it was typed.
const OTHER_FORM: f32 = 0.85;
/// What a search looks for. It finds those words in a text too, for marking them.
#[derive(Clone, Debug, Default)]
pub struct Sought {
    pub(super) query: Query,
    pub(super) clues: Vec<Clue>,
}

/// One thing whose presence speaks for a chat.
#[derive(Clone, Debug)]
pub(super) struct Clue {
    /// The index of the wanted term that it comes from.
    pub term: usize,
    /// Words in a row. A single one may also stand in any of its other forms.
    pub words: Vec<String>,
    pub other_forms: Vec<String>,
    pub is_prefix: bool,
    /// How much it counts. Ranking multiplies that by how rare it is.
    pub weight: f32,
}

/// One occurrence of the clue with this index.
pub(super) type Occurrence = (Range<usize>, usize);

impl Clue {
    pub fn new(term: usize, words: &[String], weight: f32) -> Self {
        Self { term, words: words.to_vec(), other_forms: Vec::new(), is_prefix: false, weight }
    }

    pub fn of_term(index: usize, term: &Term) -> Self {
        Self { is_prefix: term.is_prefix, ..Self::new(index, &term.words, 1.0) }
    }

    /// What an indexed word that fits it is worth.
    pub fn worth(&self, word: &str) -> f32 {
        if self.words[0] == word { 1.0 } else { OTHER_FORM }
    }

    fn fits(&self, place: usize, word: &str) -> bool {
        let is_start = self.is_prefix && place + 1 == self.words.len() && word.starts_with(&self.words[place]);
        is_start || self.words[place] == word || self.other_forms.iter().any(|form| form == word)
    }
}

impl Sought {
    /// Where the words that are looked for stand in a text, in order and apart.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        joined(&occurrences(&self.clues, text))
    }

    /// The passage of about `bytes` that has most of what is looked for, and a measure of how much that is.
    pub fn best_passage(&self, text: &str, bytes: usize) -> Option<(Range<usize>, f32)> {
        let (hits, score) = self.densest(&occurrences(&self.clues, text), bytes * 3 / 4)?;
        let spare = bytes.saturating_sub(hits.len());
        let mut start = text.floor_char_boundary(hits.start.saturating_sub(spare / 3));
        let mut end = text.floor_char_boundary(start + bytes).max(hits.end);
        // Whole words, where the text has spaces.
        if start > 0 {
            start += text[start..hits.start].find([' ', '\n']).map_or(0, |space| space + 1);
        }
        if end < text.len() {
            end = text[hits.end..end].rfind([' ', '\n']).map_or(end, |space| hits.end + space);
        }
        Some((start..end, score))
    }

    /// The first stretch of at most `bytes` in which different clues weigh most.
    fn densest(&self, found: &[Occurrence], bytes: usize) -> Option<(Range<usize>, f32)> {
        let mut best: Option<(Range<usize>, f32)> = None;
        for (first, (place, _)) in found.iter().enumerate() {
            let (mut seen, mut end) = (Vec::new(), place.end);
            for (next, clue) in found[first..].iter().take_while(|(next, _)| next.start <= place.start + bytes) {
                if !seen.contains(clue) {
                    seen.push(*clue);
                    end = end.max(next.end);
                }
                if seen.len() == self.clues.len() {
                    break;
                }
            }
            seen.sort_unstable();
            let score: f32 = seen.iter().map(|clue| self.clues[*clue].weight).sum();
            if best.as_ref().is_none_or(|(_, best)| score > *best) {
                best = Some((place.start..end, score));
            }
        }
        best
    }
}

/// The clues in a text, by where they start.
pub(super) fn occurrences(clues: &[Clue], text: &str) -> Vec<Occurrence> {
    let mut found = Vec::new();
    if clues.is_empty() {
        return found;
    }
    // For each run of words that has begun: its clue, how many of its words were seen, and where it began.
    let mut begun: Vec<(usize, usize, usize)> = Vec::new();
    words::each(text, |word, place| {
        let parts = words::parts(&text[place.clone()]);
        let fits =
            |clue: &Clue, seen| clue.fits(seen, word) || parts.iter().any(|part| clue.other_forms.contains(part));
        begun.extend((0..clues.len()).map(|clue| (clue, 0, place.start)));
        begun.retain_mut(|(clue, seen, start)| {
            let fits = fits(&clues[*clue], *seen);
            *seen += 1;
            let is_last = *seen == clues[*clue].words.len();
            found.extend((fits && is_last).then_some((*start..place.end, *clue)));
            fits && !is_last
        });
    });
    found.sort_by_key(|(place, _)| place.start);
    found
}

/// Places that overlap or touch become one.
fn joined(found: &[Occurrence]) -> Vec<Range<usize>> {
    let mut places: Vec<Range<usize>> = Vec::new();
    for (place, _) in found {
        match places.last_mut() {
            Some(last) if place.start <= last.end => last.end = last.end.max(place.end),
            _ => places.push(place.clone()),
        }
    }
    places
}
