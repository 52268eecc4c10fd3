//! Ranks chats by where the index has a search's clues: in the whole chat, in its best passage, and in its title.

use std::ops::{Range, RangeInclusive};

use chrono::{Days, NaiveDate};
use foldhash::{HashMap, HashSet};
use rusqlite::{Connection, params};

use super::evidence::{Evidence, Place, Presence, best_passage, rarity, term_weights};
use super::index::{Column, chat_of};
use super::query::Term;
use super::sought::{Clue, Sought};
use super::stop_words;
use crate::Error;
use crate::library::writer::select;
use crate::library::{Snapshot, ids};

const PASSAGE_WORDS: u32 = 120;
/// Clues that share a sentence or two tell more than those that only share a passage.
const SENTENCE_WORDS: u32 = 30;
/// What a fitting title and date add to a score, in which the best chat and the best passage each count 1.
const TITLE_BONUS: f32 = 0.8;
const DATE_BONUS: f32 = 1.0;
/// People remember a date loosely.
const DATE_SLACK: Days = Days::new(3);
/// A word that is more than this share of all words tells little, and reading all its places would take long.
const MOST_SHARE: f32 = 0.005;
const MOST_PLACES: RangeInclusive<f32> = 40_000.0..=150_000.0;

/// A chat that a search found.
#[derive(Clone, Debug)]
pub(crate) struct Ranked {
    pub row: i64,
    /// The indexes of the wanted terms that it lacks as they were typed.
    pub(super) lacking: Vec<usize>,
    /// For each clue, the best word by which the chat has it.
    pub(super) forms: Vec<Option<String>>,
    pub(super) count: usize,
    /// The section with its best passage, which may be a sub-agent's.
    pub(super) section: Option<i64>,
    score: f32,
}

impl Ranked {
    pub fn is_near(&self) -> bool {
        !self.lacking.is_empty()
    }
}

struct Ranker<'a> {
    database: &'a Connection,
    with_private: bool,
    /// The sessions of sub-agents, where those count with them.
    sessions: std::collections::HashMap<i64, i64>,
    /// How many words each chat has.
    lengths: HashMap<i64, f32>,
    words: Vec<String>,
}

impl Snapshot {
    /// The chats that have any of what is sought, best first. It also weighs the clues by how rare they are.
    pub fn rank(
        &self,
        sought: &mut Sought,
        with_private: bool,
        has_sub_agents_apart: bool,
    ) -> Result<Vec<Ranked>, Error> {
        if sought.query.is_empty() {
            return Ok(Vec::new());
        }
        self.read(|database| {
            let sessions = if has_sub_agents_apart { Default::default() } else { ids::sessions(database)? };
            let mut ranker =
                Ranker { database, with_private, sessions, lengths: HashMap::default(), words: Vec::new() };
            for (row, words) in select::<(i64, Option<i64>)>(database, "SELECT conversation_id, words FROM trees", [])?
            {
                *ranker.lengths.entry(ranker.session(row)).or_default() += words.unwrap_or(0) as f32;
            }
            ranker.rank(sought)
        })
    }
}

impl Ranker<'_> {
    fn session(&self, row: i64) -> i64 {
        if self.sessions.is_empty() { row } else { self.sessions.get(&row).copied().unwrap_or(row) }
    }

    fn rank(mut self, sought: &mut Sought) -> Result<Vec<Ranked>, Error> {
        let query = &sought.query;
        let has_telling_term = !query.wanted.iter().all(Term::is_filler);
        let counts = |term: &Term| query.requires(term) || !(term.is_date || (has_telling_term && term.is_filler()));
        let mut with_term = Vec::new();
        for (index, term) in query.wanted.iter().enumerate().filter(|(_, term)| counts(term)) {
            let chats = if term.is_unfinished {
                self.chats_with_start(index, term)
            } else {
                self.chats_with(&term.expression())
            };
            with_term.push((index, chats?));
        }
        let mut excluded = HashSet::default();
        for term in &query.unwanted {
            excluded.extend(self.chats_with(&term.expression())?.into_keys());
        }

        let mut places = Vec::new();
        for (index, clue) in sought.clues.iter().enumerate() {
            places.extend(self.places_of(index, clue)?);
        }
        let mut evidence = self.gather(&mut places, &mut sought.clues);
        // A chat whose places were not all read still has its words.
        let everywhere =
            if query.wanted.is_empty() { self.lengths.keys().map(|row| (*row, None)).collect() } else { Vec::new() };
        let matched = with_term.iter().flat_map(|(_, chats)| chats.iter().map(|(row, section)| (*row, Some(*section))));
        for (row, section) in matched.chain(everywhere) {
            let known = evidence.entry(row).or_insert_with(|| Evidence::new(sought.clues.len()));
            known.section = known.section.or(section);
        }

        let is_required = |index: &usize| query.requires(&query.wanted[*index]);
        let lacking = |row: &i64| {
            with_term.iter().filter(|(_, chats)| !chats.contains_key(row)).map(|(index, _)| *index).collect::<Vec<_>>()
        };
        evidence.retain(|row, _| {
            self.lengths.contains_key(row) && !excluded.contains(row) && !lacking(row).iter().any(is_required)
        });
        let dated = query.days.as_ref().map(|days| self.chats_around(days)).transpose()?.unwrap_or_default();
        let best_passage = evidence.values().map(|it| it.passage).fold(f32::MIN_POSITIVE, f32::max);
        let usual_length = self.lengths.values().sum::<f32>() / self.lengths.len() as f32;
        let whole =
            |row: &i64, evidence: &Evidence| evidence.whole(&sought.clues, self.lengths[row] / usual_length.max(1.0));
        let best_whole = evidence.iter().map(|(row, it)| whole(row, it)).fold(f32::MIN_POSITIVE, f32::max);
        let all_weight = term_weights(&sought.clues, |_| 1.0).max(f32::MIN_POSITIVE);

        // A date counts less the more chats it fits.
        let all_chats = self.lengths.len() as f32;
        let date_bonus = DATE_BONUS * rarity(dated.len() as f32, all_chats) / rarity(1.0, all_chats);

        let ranked = evidence.iter().map(|(row, evidence)| {
            let title = term_weights(&sought.clues, |clue| evidence.clues[clue].in_title) / all_weight;
            let date = if dated.contains(row) { date_bonus } else { 0.0 };
            let score =
                whole(row, evidence) / best_whole + evidence.passage / best_passage + TITLE_BONUS * title + date;
            let lacking = lacking(row);
            let form = |presence: &Presence| presence.best.map(|place| self.words[place.word].clone());
            let forms = if lacking.is_empty() { Vec::new() } else { evidence.clues.iter().map(form).collect() };
            Ranked { row: *row, lacking, forms, count: evidence.count, section: evidence.section, score }
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.row.cmp(&a.row)));
        Ok(ranked)
    }

    /// The chats that fit an expression of FTS5's, each with the first section that does.
    fn chats_with(&self, expression: &str) -> Result<HashMap<i64, i64>, Error> {
        let sections = self.sections_with(expression)?.into_iter().rev();
        Ok(sections.map(|section| (self.session(chat_of(section)), section)).collect())
    }

    /// The same for a word that is being typed. Only its first places are read, since a common prefix has very many,
    /// and the next letter narrows it anyway.
    fn chats_with_start(&mut self, index: usize, term: &Term) -> Result<HashMap<i64, i64>, Error> {
        let places = self.places_of(index, &Clue::of_term(index, term))?;
        Ok(places.iter().rev().map(|place| (self.session(chat_of(place.section)), place.section)).collect())
    }

    fn sections_with(&self, expression: &str) -> Result<Vec<i64>, Error> {
        let expression = if self.with_private { expression.to_owned() } else { format!("- private : {expression}") };
        let sections =
            select(self.database, "SELECT rowid FROM search_index WHERE search_index MATCH ?", [expression])?;
        Ok(sections.into_iter().map(|(section,)| section).collect())
    }

    fn chats_around(&self, days: &Range<NaiveDate>) -> Result<HashSet<i64>, Error> {
        let [first, end] = [days.start - DATE_SLACK, days.end + DATE_SLACK].map(|day| day.to_string());
        let sql = "SELECT id FROM conversations WHERE created_at < ?2 AND coalesce(updated_at, created_at) >= ?1";
        Ok(select(self.database, sql, [first, end])?.into_iter().map(|(row,)| row).collect())
    }

    fn places_of(&mut self, index: usize, clue: &Clue) -> Result<Vec<Place>, Error> {
        let telling =
            |(at, word): &(usize, &String)| !stop_words::has(word) || (clue.is_prefix && at + 1 == clue.words.len());
        let words: Vec<_> = clue.words.iter().enumerate().filter(telling).collect();
        let Some(((first_at, first), others)) = words.split_first() else { return Ok(Vec::new()) };
        let is_prefix = |at: usize| clue.is_prefix && at + 1 == clue.words.len();
        let mut places = self.places_of_word(index, clue, first, is_prefix(*first_at))?;
        for form in clue.other_forms.iter().filter(|form| !(clue.is_prefix && form.starts_with(*first))) {
            places.extend(self.places_of_word(index, clue, form, false)?);
        }
        // For a phrase, keep those places of its first word after which the other words follow.
        for (at, word) in others {
            if places.is_empty() {
                break;
            }
            let next = self.places_of_word(index, clue, word, is_prefix(*at))?;
            let next: HashSet<_> = next.iter().map(|it| (it.section, it.column as u8, it.position)).collect();
            places.retain(|it| next.contains(&(it.section, it.column as u8, it.position + (at - first_at) as u32)));
        }
        if words.len() < clue.words.len() {
            let whole = Term { words: clue.words.clone(), is_prefix: clue.is_prefix, ..Term::default() };
            let sections = self.sections_with(&whole.expression())?;
            places.retain(|place| sections.binary_search(&place.section).is_ok());
        }
        Ok(places)
    }

    fn places_of_word(&mut self, index: usize, clue: &Clue, word: &str, is_prefix: bool) -> Result<Vec<Place>, Error> {
        let last = if is_prefix { format!("{word}{}", char::MAX) } else { word.to_owned() };
        let mut select = self.database.prepare_cached(if is_prefix {
            "SELECT doc, col, offset, term FROM search_places WHERE term >= ?1 AND term <= ?2 LIMIT ?3"
        } else {
            "SELECT doc, col, offset FROM search_places WHERE term = ?1 LIMIT ?3"
        })?;
        let most = (self.lengths.values().sum::<f32>() * MOST_SHARE).clamp(*MOST_PLACES.start(), *MOST_PLACES.end());
        let mut rows = select.query(params![word, last, most as i64])?;
        let mut places = Vec::new();
        self.words.push(word.to_owned());
        while let Some(row) = rows.next()? {
            let column = Column::named(row.get_ref(1)?.as_bytes().unwrap_or_default());
            if column == Column::Private && !self.with_private {
                continue;
            }
            let found = if is_prefix { row.get_ref(3)?.as_str().unwrap_or(word) } else { word };
            if self.words.last().is_none_or(|last| last != found) {
                self.words.push(found.to_owned());
            }
            let worth = if clue.words.len() > 1 { 1.0 } else { clue.worth(found) };
            places.push(Place {
                section: row.get(0)?,
                column,
                position: row.get(2)?,
                clue: index,
                word: self.words.len() - 1,
                worth,
            });
        }
        Ok(places)
    }

    fn gather(&self, places: &mut [Place], clues: &mut [Clue]) -> HashMap<i64, Evidence> {
        let mut evidence: HashMap<i64, Evidence> = HashMap::default();
        places.sort_unstable_by_key(|place| (place.section, place.column, place.position));
        let runs = || places.chunk_by(|a, b| (a.section, a.column) == (b.section, b.column));
        for run in runs() {
            evidence
                .entry(self.session(chat_of(run[0].section)))
                .or_insert_with(|| Evidence::new(clues.len()))
                .add(run);
        }
        // A word can be in most chats and still in few passages.
        let (all_chats, all_passages) =
            (self.lengths.len() as f32, self.lengths.values().sum::<f32>() / PASSAGE_WORDS as f32);
        let mut in_passage = Vec::new();
        for (index, clue) in clues.iter_mut().enumerate() {
            let chats = evidence.values().filter(|it| it.clues[index].best.is_some()).count() as f32;
            let count: f32 = evidence.values().map(|it| it.clues[index].in_messages).sum();
            let among_passages = rarity(count, all_passages.max(all_chats) + count);
            in_passage.push(clue.weight * among_passages.midpoint(rarity(chats, all_chats)));
            clue.weight *= rarity(chats, all_chats);
        }
        for run in runs() {
            let Some(known) = evidence.get_mut(&self.session(chat_of(run[0].section))) else { continue };
            let score = [PASSAGE_WORDS, SENTENCE_WORDS]
                .iter()
                .map(|words| best_passage(run, *words, clues, &in_passage))
                .sum::<f32>();
            known.passage = known.passage.max(score);
            if run[0].column != Column::Title && score > known.section_score {
                (known.section_score, known.section) = (score, Some(run[0].section));
            }
        }
        // A clue that no chat has must not lower the score of every title.
        let is_somewhere = |index: usize| evidence.values().any(|it| it.clues[index].best.is_some());
        clues.iter_mut().enumerate().filter(|(index, _)| !is_somewhere(*index)).for_each(|(_, clue)| clue.weight = 0.0);
        evidence
    }
}
