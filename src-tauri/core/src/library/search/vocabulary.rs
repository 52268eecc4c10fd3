//! The words that the index has, in which other forms of a typed word are looked for.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::{Connection, OptionalExtension};
use rust_stemmers::{Algorithm, Stemmer};

use super::irregular;
use super::words::PART;
use crate::Error;
use crate::library::Store;
use crate::library::writer::select;

const LONGEST_BYTES: usize = 48;
/// A word with more is a number, a hash or an id, of which nobody types another form.
const MOST_DIGITS: usize = 2;
/// From this many letters on, a word may have two slips.
pub(super) const LONG_WORD_LETTERS: usize = 8;

/// An indexed word as the vocabulary has it, if it belongs there.
pub(super) fn entry(word: &str) -> Option<&str> {
    let word = word.trim_start_matches(PART);
    let is_word = word.len() <= LONGEST_BYTES && word.chars().nth(2).is_some();
    (is_word && word.bytes().filter(u8::is_ascii_digit).count() <= MOST_DIGITS).then_some(word)
}

fn start_of(word: &str) -> &str {
    word.char_indices().nth(2).map_or(word, |(third, _)| &word[..third])
}

fn starting_alike(database: &Connection, word: &str) -> Result<String, Error> {
    let mut find = database.prepare_cached("SELECT words FROM vocabulary WHERE start = ?")?;
    Ok(find.query_row([start_of(word)], |row| row.get(0)).optional()?.unwrap_or_default())
}

pub(in crate::library) fn store_new_words(store: &mut Store<'_>) -> Result<(), Error> {
    let words = std::mem::take(&mut store.state.new_words);
    add(store.database, words.iter().map(|word| &**word))
}

pub(super) fn rewrite(database: &Connection) -> Result<(), Error> {
    database.execute_batch("DELETE FROM vocabulary")?;
    let indexed: Vec<(String,)> = select(database, "SELECT term FROM search_words", [])?;
    add(database, indexed.iter().filter_map(|(word,)| entry(word)))
}

fn add<'a>(database: &Connection, words: impl Iterator<Item = &'a str>) -> Result<(), Error> {
    let mut by_start: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    words.for_each(|word| by_start.entry(start_of(word)).or_default().push(word));
    for (start, new) in by_start {
        let stored = starting_alike(database, start)?;
        let all: BTreeSet<_> = stored.split_whitespace().chain(new).collect();
        let all: String = ["\n"].into_iter().chain(all.into_iter().flat_map(|word| [word, "\n"])).collect();
        if all != stored {
            database.prepare_cached("INSERT OR REPLACE INTO vocabulary VALUES (?, ?)")?.execute([start, &all])?;
        }
    }
    Ok(())
}

/// Such as `recipes` for `recipe`, and `wrote` for `write`.
pub(super) fn other_forms(database: &Connection, word: &str) -> Result<Vec<String>, Error> {
    let mut forms = regular_forms(database, word)?;
    let stem = Stemmer::create(Algorithm::English).stem(word);
    for form in irregular::forms(word).chain(irregular::forms(&stem)).filter(|form| *form != word) {
        forms.extend(regular_forms(database, form)?.into_iter().chain([form.to_owned()]));
    }
    forms.sort_unstable();
    forms.dedup();
    forms.retain(|form| form != word);
    Ok(forms)
}

fn regular_forms(database: &Connection, word: &str) -> Result<Vec<String>, Error> {
    // English rules also find most plurals of its neighbours.
    let is_cyrillic = word.starts_with(|c| matches!(c, 'а'..='я'));
    let stemmer = Stemmer::create(if is_cyrillic { Algorithm::Russian } else { Algorithm::English });
    let stem = stemmer.stem(word);
    // A stem can end in a letter that no form has, as `studi` does for `study`.
    let shared = &stem[..stem.char_indices().last().map_or(0, |(last, _)| last)];
    let alike = starting_alike(database, word)?;
    let forms =
        alike.lines().filter(|other| other.starts_with(shared) && *other != word && stemmer.stem(other) == stem);
    Ok(forms.map(str::to_owned).collect())
}

/// The ways to cut a word into two that the index has, as `blackholes` into `black` and `holes`.
pub(super) fn halves(database: &Connection, word: &str) -> Result<Vec<[String; 2]>, Error> {
    let is_known = |half: &str| Ok::<_, Error>(starting_alike(database, half)?.contains(&format!("\n{half}\n")));
    let mut found = Vec::new();
    for (first, second) in word.char_indices().skip(3).map(|(at, _)| word.split_at(at)) {
        if is_known(first)? && is_known(second)? {
            found.push([first, second].map(str::to_owned));
        }
    }
    Ok(found)
}

/// The whole vocabulary, with each word between two line ends.
pub(super) fn whole(database: &Connection) -> Result<String, Error> {
    Ok(select::<(String,)>(database, "SELECT words FROM vocabulary", [])?.into_iter().map(|(words,)| words).collect())
}

/// The longer words that have this one in them, shortest first.
pub(super) fn containing<'a>(whole: &'a str, word: &str) -> Vec<&'a str> {
    let word_at = |at: usize| whole[whole[..at].rfind('\n')? + 1..].lines().next();
    let places = memchr::memmem::find_iter(whole.as_bytes(), word);
    let mut found: Vec<_> = places.filter_map(word_at).filter(|other| *other != word).collect();
    found.dedup();
    found.sort_by_key(|other| other.len());
    found
}

/// The words that the fewest slips turn into this one, if those are few enough.
pub(super) fn nearest<'a>(whole: &'a str, word: &str) -> Vec<&'a str> {
    let most_slips = if word.chars().count() >= LONG_WORD_LETTERS { 2 } else { 1 };
    // A slip changes at most two of the letters that a word has, which is much quicker to test than the distance.
    let letters = |word: &str| word.chars().fold(0_u64, |set, c| set | 1 << (c as u32 % 64));
    let (own_letters, most_bytes) = (letters(word), most_slips * if word.is_ascii() { 1 } else { 3 });
    let may_be_near = |other: &&str| {
        other.len().abs_diff(word.len()) <= most_bytes
            && (letters(other) ^ own_letters).count_ones() as usize <= 2 * most_slips
    };
    let measured = whole.split('\n').filter(may_be_near).map(|other| (strsim::osa_distance(word, other), other));
    let near: Vec<_> = measured.filter(|(slips, _)| (1..=most_slips).contains(slips)).collect();
    let fewest = near.iter().map(|(slips, _)| *slips).min();
    near.into_iter().filter(|(slips, _)| Some(*slips) == fewest).map(|(_, other)| other).collect()
}
