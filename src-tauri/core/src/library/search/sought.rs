//! A query, widened to the forms of its words that one library has.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;

use rusqlite::Connection;

use super::query::Term;
use super::words::{self, PART};
use super::{Query, index, stop_words, vocabulary};
use crate::Error;
use crate::letters::is_unspaced;
use crate::library::Snapshot;
use crate::library::writer::select;

/// A word that no more chats have is also looked for inside longer ones.
const RARE_CHATS: usize = 2;
/// A shorter word is in too many others, and too near to them.
const SHORTEST_WIDENED: usize = 4;
const MOST_FORMS: usize = 24;

/// What another form of a word, or a part of a name, is worth beside the word as it was typed.
const OTHER_FORM: f32 = 0.85;
/// A word with a slip, or one that has the typed word in it, if that is itself nowhere.
const STAND_IN: f32 = 0.8;
/// The same beside a word that is found, and a piece of something that was typed as a whole.
const HINT: f32 = 0.4;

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
    fn new(term: usize, words: &[String], weight: f32) -> Self {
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

    /// With each form also as a part of a name.
    fn with_forms(mut self, mut forms: Vec<String>) -> Self {
        forms.sort_by_key(|form| form.len().abs_diff(self.words[0].len()));
        forms.truncate(MOST_FORMS);
        self.other_forms = self.words.iter().chain(&forms).map(|form| format!("{PART}{form}")).collect();
        self.other_forms.extend(forms);
        self
    }
}

impl Snapshot {
    pub fn sought(&self, query: &Query) -> Result<Sought, Error> {
        let clues =
            self.read(|database| Widening { database, vocabulary: OnceCell::new(), clues: Vec::new() }.of(query))?;
        Ok(Sought { query: query.clone(), clues })
    }
}

struct Widening<'a> {
    database: &'a Connection,
    /// Only a rare word needs all of it.
    vocabulary: OnceCell<String>,
    clues: Vec<Clue>,
}

pub(super) fn says_nothing(term: &Term) -> bool {
    !term.is_quoted && !term.is_prefix && term.words.iter().all(|word| stop_words::has(word))
}

impl Widening<'_> {
    fn of(mut self, query: &Query) -> Result<Vec<Clue>, Error> {
        let has_telling_term = !query.wanted.iter().all(says_nothing);
        for (index, term) in query.wanted.iter().enumerate() {
            match &term.words[..] {
                _ if has_telling_term && says_nothing(term) => {}
                _ if term.is_date => self.clues.push(Clue { weight: HINT, ..Clue::of_term(index, term) }),
                _ if query.requires(term) || says_nothing(term) => self.clues.push(Clue::of_term(index, term)),
                [word] => self.add_word(Clue::of_term(index, term), &term.typed, word)?,
                _ => self.add_run(index, term)?,
            }
        }
        if !query.is_exact {
            self.add_joined_words(&query.wanted)?;
        }
        Ok(self.clues)
    }

    fn add_word(&mut self, clue: Clue, typed: &str, word: &str) -> Result<(), Error> {
        let (term, weight) = (clue.term, clue.weight);
        // A slip can happen to share its stem with some other word, which in a long word is the likelier cause.
        let may_be_slip = word.chars().count() >= vocabulary::LONG_WORD_LETTERS && self.chats_with(&clue)? == 0;
        let clue = clue.with_forms(vocabulary::other_forms(self.database, word)?);
        let forms = clue.other_forms.clone();
        let chats = self.chats_with(&clue)?;
        self.clues.push(clue);
        if chats > RARE_CHATS || word.chars().count() < SHORTEST_WIDENED || vocabulary::entry(word).is_none() {
            return Ok(());
        }
        if self.vocabulary.get().is_none() {
            _ = self.vocabulary.set(vocabulary::whole(self.database)?);
        }
        let whole = self.vocabulary.get().map_or("", String::as_str);
        let mut stand_ins: Vec<_> = vocabulary::containing(whole, word).into_iter().map(str::to_owned).collect();
        if chats == 0 || may_be_slip {
            for near in vocabulary::nearest(whole, word).into_iter().take(MOST_FORMS / 2) {
                stand_ins.extend(vocabulary::other_forms(self.database, near)?.into_iter().chain([near.to_owned()]));
            }
            stand_ins.retain(|other| !forms.contains(other));
        }
        if chats == 0 {
            self.clues.extend(
                vocabulary::halves(self.database, word)?.iter().map(|two| Clue::new(term, two, weight * STAND_IN)),
            );
            let parts =
                words::parts(typed).into_iter().map(|part| part[1..].to_owned()).filter(|part| !stop_words::has(part));
            self.clues.extend(parts.map(|part| Clue::new(term, &[part], weight * HINT).with_forms(Vec::new())));
        }
        stand_ins.sort_by_key(|other| (other.len().abs_diff(word.len()), other.clone()));
        stand_ins.dedup();
        if let Some((first, others)) = stand_ins.split_first() {
            let weight = weight * if chats == 0 || may_be_slip { STAND_IN } else { HINT };
            self.clues.push(Clue::new(term, std::slice::from_ref(first), weight).with_forms(others.to_vec()));
        }
        Ok(())
    }

    /// Words that were typed without a space, such as a path or a Chinese sentence. Each may be all that a chat has.
    fn add_run(&mut self, index: usize, term: &Term) -> Result<(), Error> {
        let is_character = |word: &String| word.starts_with(is_unspaced);
        let pairs: Vec<_> = term.words.windows(2).filter(|pair| pair.iter().all(is_character)).collect();
        let telling: Vec<_> =
            term.words.iter().filter(|word| word.len() > 1 && !is_character(word) && !stop_words::has(word)).collect();
        // An ending such as `'s` adds nothing to its word.
        if let ([word], 2) = (&telling[..], term.words.len())
            && term.words.iter().any(|word| stop_words::has(word))
        {
            return self.add_word(Clue::new(index, &[(*word).clone()], 1.0), word, word);
        }
        self.clues.push(Clue::of_term(index, term));
        if term.words.len() > 2 {
            self.clues.extend(pairs.iter().map(|pair| Clue::new(index, pair, STAND_IN)));
        }
        for word in telling {
            let weight = if pairs.is_empty() { HINT } else { 1.0 };
            self.add_word(Clue::new(index, std::slice::from_ref(word), weight), word, word)?;
        }
        Ok(())
    }

    /// `data base` finds `database`.
    fn add_joined_words(&mut self, terms: &[Term]) -> Result<(), Error> {
        for (index, pair) in terms.windows(2).enumerate() {
            if pair.iter().all(|term| term.words.len() == 1 && !term.is_quoted && !says_nothing(term)) {
                let joined = Clue::new(index, &[format!("{}{}", pair[0].words[0], pair[1].words[0])], STAND_IN);
                if self.chats_with(&joined)? > 0 {
                    self.clues.push(joined);
                }
            }
        }
        Ok(())
    }

    /// It stops counting once the clue is clearly not rare.
    fn chats_with(&self, clue: &Clue) -> Result<usize, Error> {
        if clue.is_prefix {
            // FTS5 would first join the places of all words that start so.
            let sql = "SELECT doc FROM search_places WHERE term >= ?1 AND term <= ?1 || char(1114111) LIMIT 512";
            let sections = select(self.database, sql, [&clue.words[0]])?;
            let chats = sections.into_iter().map(|(section,)| index::chat_of(section)).collect::<HashSet<_>>().len();
            if chats > RARE_CHATS {
                return Ok(chats);
            }
        }
        let own = format!("\"{}\"{}", clue.words[0], if clue.is_prefix { "*" } else { "" });
        let forms: Vec<_> = clue.other_forms.iter().map(|form| format!("\"{form}\"")).chain([own]).collect();
        let sql = "SELECT rowid FROM search_index WHERE search_index MATCH ? LIMIT 64";
        let sections = select(self.database, sql, [forms.join(" OR ")])?;
        Ok(sections.into_iter().map(|(section,)| index::chat_of(section)).collect::<HashSet<_>>().len())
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
