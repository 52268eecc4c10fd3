//! Widens a query to the forms of its words that one library has.

use std::cell::OnceCell;
use std::collections::HashSet;

use rusqlite::Connection;

use super::query::Term;
use super::sought::Clue;
use super::words::{self, PART};
use super::{Query, Sought, index, stop_words, vocabulary};
use crate::Error;
use crate::letters::is_unspaced;
use crate::library::Snapshot;
use crate::library::writer::select;

/// A word that at most this many chats have is also looked for inside longer words.
const RARE_CHATS: usize = 2;
/// A shorter word is in too many others, and too near to them.
const SHORTEST_WIDENED: usize = 4;
const MOST_FORMS: usize = 24;

/// The weight of a similar or longer word, where no chat has the typed one.
const STAND_IN: f32 = 0.8;
/// The weight of such a word where the typed one is found, and of one piece of a typed name, path or date.
const HINT: f32 = 0.4;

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

impl Widening<'_> {
    fn of(mut self, query: &Query) -> Result<Vec<Clue>, Error> {
        let has_telling_term = !query.wanted.iter().all(Term::is_filler);
        for (index, term) in query.wanted.iter().enumerate() {
            match &term.words[..] {
                _ if has_telling_term && term.is_filler() => {}
                _ if term.is_date => self.clues.push(Clue { weight: HINT, ..Clue::of_term(index, term) }),
                _ if query.requires(term) || term.is_filler() => self.clues.push(Clue::of_term(index, term)),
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
        // A long word that no chat has is probably mistyped, even if it happens to share its stem with another word.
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
            if pair.iter().all(|term| term.words.len() == 1 && !term.is_quoted && !term.is_filler()) {
                let joined = Clue::new(index, &[format!("{}{}", pair[0].words[0], pair[1].words[0])], STAND_IN);
                if self.chats_with(&joined)? > 0 {
                    self.clues.push(joined);
                }
            }
        }
        Ok(())
    }

    /// How many chats have a clue. It stops counting once the clue is clearly not rare.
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

impl Clue {
    /// With each form also as a part of a name.
    fn with_forms(mut self, mut forms: Vec<String>) -> Self {
        forms.sort_by_key(|form| form.len().abs_diff(self.words[0].len()));
        forms.truncate(MOST_FORMS);
        self.other_forms = self.words.iter().chain(&forms).map(|form| format!("{PART}{form}")).collect();
        self.other_forms.extend(forms);
        self
    }
}
