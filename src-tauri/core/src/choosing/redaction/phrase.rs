//! Finds a phrase as a reader sees it: in any letter case, across Markdown's marks, and as whole words or as parts of a
//! name such as `ann_smith`. Only a digest of the phrase is needed.

use std::ops::Range;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;

use super::Place;
use crate::letters;
use crate::model::{Phrase, record};
use crate::pattern::pattern;

/// Letters that a reader does not see: a link's address, a tag, an entity, and the escapes of URLs and strings.
static UNSEEN: LazyLock<Regex> =
    pattern!(r"\]\([^)\s]*\)|</?[A-Za-z][^<>\n]*>|&#?[A-Za-z0-9]{2,8};|%[0-9A-Fa-f]{2}|\\[nrt]");

/// What can stand inside a word without showing.
const MARKS: [char; 9] = ['*', '_', '~', '`', '\\', '\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}'];
/// These come in pairs or make a table, so they stay when the words between them go.
const KEPT_MARKS: [char; 7] = ['*', '_', '~', '`', '[', ']', '|'];
const MOST_SIGNS_BETWEEN_WORDS: usize = 12;
/// A phrase with fewer letters, such as `C++` or `$100`, matches only together with its signs.
const TELLING_BYTES: usize = 4;

/// A text cut into its words, and those into the parts that a name has.
pub(super) struct Words<'a> {
    text: &'a str,
    /// All their letters, as they are compared.
    letters: String,
    /// Where each stands in the text, and where it ends in `letters`.
    words: Vec<(Range<usize>, usize)>,
    unseen: Vec<Range<usize>>,
}

impl<'a> Words<'a> {
    /// The text as it is written, as it is seen, and with the escapes of its URLs undone, as far as those differ.
    pub fn of(text: &'a str) -> Vec<Self> {
        let unseen: Vec<_> = UNSEEN.find_iter(text).map(|found| found.range()).collect();
        let has_escapes = unseen.iter().any(|range| text[range.clone()].contains('%'));
        let decoded = has_escapes.then(|| Self::of_characters(text, percent_decoded(text), Vec::new()));
        let as_seen = (!unseen.is_empty()).then(|| Self::without(text, unseen));
        [Self::without(text, Vec::new())].into_iter().chain(as_seen).chain(decoded).collect()
    }

    fn without(text: &'a str, unseen: Vec<Range<usize>>) -> Self {
        Self::of_characters(text, text.char_indices().map(|(at, c)| (at..at + c.len_utf8(), c)), unseen)
    }

    fn of_characters(
        text: &'a str,
        characters: impl Iterator<Item = (Range<usize>, char)>,
        unseen: Vec<Range<usize>>,
    ) -> Self {
        let (mut folded, mut words) = (String::with_capacity(text.len()), Vec::<(Range<usize>, usize)>::new());
        let mut skipped = unseen.iter().peekable();
        let mut characters = characters.peekable();
        let mut before = None;
        while let Some((Range { start: at, end: after_it }, c)) = characters.next() {
            while skipped.next_if(|range| range.end <= at).is_some() {}
            if !letters::is_in_word(c) || skipped.peek().is_some_and(|range| range.contains(&at)) {
                before = None;
                continue;
            }
            letters::push_folded(c, &mut folded);
            let after = characters.peek().map(|(_, after)| *after);
            let starts_word = before.replace(c).is_none_or(|before| {
                letters::starts_part(before, c, after) || letters::is_unspaced(before) || letters::is_unspaced(c)
            });
            match words.last_mut() {
                Some((range, end)) if !starts_word => (range.end, *end) = (after_it, folded.len()),
                _ => words.push((at..after_it, folded.len())),
            }
        }
        Self { text, letters: folded, words, unseen }
    }

    fn start_in_letters(&self, word: usize) -> usize {
        word.checked_sub(1).map_or(0, |before| self.words[before].1)
    }

    /// What shows between a word and the next.
    fn gap_after(&self, word: usize) -> String {
        let gap = self.words[word].0.end..self.words[word + 1].0.start;
        let first = self.unseen.partition_point(|range| range.end <= gap.start);
        let (mut shown, mut copied) = (String::new(), gap.start);
        for range in self.unseen[first..].iter().take_while(|range| range.start < gap.end) {
            let stand_in = match self.text.as_bytes()[range.start] {
                b']' => "]",
                b'<' => "",
                _ => " ",
            };
            shown.extend([&self.text[copied..range.start], stand_in]);
            copied = range.end;
        }
        shown + &self.text[copied..gap.end]
    }
}

/// Each character with the bytes that spell it, which for `é` may be `%C3%A9`.
fn percent_decoded(text: &str) -> impl Iterator<Item = (Range<usize>, char)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, first) = (at, text[at..].chars().next()?);
        let escaped = |bytes: usize| {
            let decoded = percent_decode_str(text.get(start..start + 3 * bytes)?).decode_utf8().ok()?;
            Some((3 * bytes, decoded.chars().next().filter(|c| (c.len_utf8(), decoded.len()) == (bytes, bytes))?))
        };
        let (length, c) =
            if first == '%' { (1..=4).find_map(escaped) } else { None }.unwrap_or((first.len_utf8(), first));
        at += length;
        Some((start..at, c))
    })
}

impl Phrase {
    /// The phrase of a text. `None` if that is blank.
    pub fn new(text: &str) -> Option<Self> {
        let text = Some(text.trim()).filter(|text| !text.is_empty())?;
        let words = Words::without(text, Vec::new());
        let lengths = (0..words.words.len()).map(|word| words.words[word].1 - words.start_in_letters(word)).collect();
        let first = words.words.first().map_or(text.len(), |(range, _)| range.start);
        let last = words.words.last().map_or(text.len(), |(range, _)| range.end);
        let signs = [&text[..first], &text[last..]].map(str::to_owned);
        Some(Self { lengths, digest: record::digest([&*words.letters]), signs })
    }

    pub(super) fn find(&self, words: &Words<'_>) -> Vec<Place> {
        if self.lengths.is_empty() {
            let signs = words.text.match_indices(&self.signs[0]);
            return signs.map(|(at, signs)| Place::plain(at..at + signs.len())).collect();
        }
        let bytes: usize = self.lengths.iter().sum();
        let place_from = |first: usize| {
            let start = words.start_in_letters(first);
            let last = (first..words.words.len()).find(|word| words.words[*word].1 >= start + bytes)?;
            let is_same = words.words[last].1 == start + bytes
                && record::digest([&words.letters[start..start + bytes]]) == self.digest;
            if is_same { self.place(words, first, last) } else { None }
        };
        (0..words.words.len()).filter_map(place_from).collect()
    }

    /// Where some words stand that have the phrase's letters. `None` if they are divided otherwise than it is.
    fn place(&self, words: &Words<'_>, first: usize, last: usize) -> Option<Place> {
        let (start, end) = (words.words[first].0.start, words.words[last].0.end);
        let mut place = Place::plain(self.with_signs(words.text, start..end)?);
        let mut length = words.start_in_letters(first);
        let mut word_ends = self.lengths.iter().map(|bytes| {
            length += bytes;
            length
        });
        let mut next_end = word_ends.next();
        for word in first..last {
            while next_end.is_some_and(|end| end < words.words[word].1) {
                next_end = word_ends.next();
            }
            let gap = words.gap_after(word);
            let fits = if next_end == Some(words.words[word].1) {
                gap.chars().filter(|c| !c.is_whitespace()).count() <= MOST_SIGNS_BETWEEN_WORDS
            } else {
                gap.chars().all(|c| MARKS.contains(&c))
            };
            if !fits {
                return None;
            }
            place.keep_marks(&gap, &words.text[..start]);
        }
        if place.opening_marks == place.closing_marks {
            place = Place::plain(place.range);
        }
        Some(place)
    }

    fn with_signs(&self, text: &str, words: Range<usize>) -> Option<Range<usize>> {
        let [before, after] = &self.signs;
        let start = text[..words.start].strip_suffix(before).map(str::len);
        let end = text[words.end..].starts_with(after).then_some(words.end + after.len());
        if self.lengths.iter().sum::<usize>() < TELLING_BYTES {
            Some(start?..end?)
        } else {
            Some(start.unwrap_or(words.start)..end.unwrap_or(words.end))
        }
    }
}

impl Place {
    /// Marks that touch the word before a gap close something, and those that touch the word after it open something.
    fn keep_marks(&mut self, gap: &str, text_before: &str) {
        let kept = |signs: &str| signs.chars().filter(|c| KEPT_MARKS.contains(c)).collect::<String>();
        match gap.split_once(char::is_whitespace) {
            Some((closing, opening)) => {
                self.closing_marks += &kept(closing);
                self.opening_marks += &kept(opening);
            }
            // Inside a word, an underscore is no mark.
            None => match kept(&gap.replace('_', "")) {
                marks if text_before.ends_with(&marks) => self.closing_marks += &marks,
                marks => self.opening_marks += &marks,
            },
        }
    }
}
