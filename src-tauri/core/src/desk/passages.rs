//! A branch line by line, for repairing it, with the lines of a paste that are in no message.

use serde::Serialize;

use super::{Shown, Spot};
use crate::markdown::fences;
use crate::model::{Part, excerpt};

/// Markdown has words that the copied text lacks, such as those of a link's address.
const MOST_WORDS_BETWEEN: usize = 40;
/// A shorter line, such as `Copy`, could be found anywhere by chance, so it must come next.
const TELLING_WORDS: usize = 4;
/// A fence's language and a list's number may still stand before it.
const MOST_WORDS_BEFORE_SHORT: usize = 3;
const SHOWN_BYTES: usize = 400;

/// A line or a code block of a message, or a line that was left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Passage {
    /// The turn that it is in, or would be put back in.
    pub index: usize,
    /// Where it starts, or would be put back.
    pub at: Spot,
    /// Its start, or the whole of one that was left out.
    pub text: String,
    /// Whether it is in no message.
    pub is_left_out: bool,
}

/// A word of a message.
struct Word {
    /// In lower case.
    text: String,
    /// The place of its passage among all.
    passage: usize,
    /// The number of the line after that passage.
    next_line: usize,
}

fn words(text: &str) -> impl Iterator<Item = String> {
    crate::letters::words(text).map(str::to_lowercase)
}

impl Shown {
    /// The lines of the paste that no message has stand where they were.
    pub fn passages(&self) -> Vec<Passage> {
        // Pasted JSON or HTML is mostly syntax, which nobody wants back.
        let pasted = self.pasted.as_deref().filter(|text| !text.trim_start().starts_with(['{', '[', '<']));
        let (mut passages, mut all_words) = (Vec::new(), Vec::new());
        for (index, turn) in self.turns.iter().enumerate() {
            let parts =
                turn.nodes.iter().flat_map(|node| (0..).zip(&self.tree().nodes[*node].parts).map(|it| (*node, it)));
            for (node, (part, content)) in parts {
                for (line, text) in blocks(content) {
                    let next_line = line + text.lines().count().max(1);
                    if pasted.is_some() {
                        all_words.extend(words(&text).map(|text| Word { text, passage: passages.len(), next_line }));
                    }
                    let shown = text[..text.floor_char_boundary(SHOWN_BYTES)].to_owned();
                    let text = if matches!(content, Part::Text(_)) { shown } else { excerpt(&shown) };
                    passages.push(Passage { index, at: Spot { node, part, line }, text, is_left_out: false });
                }
            }
        }
        let mut pasted = pasted.unwrap_or("").to_owned();
        self.edited.redaction.text(&mut pasted);
        for (place, passage) in left_out(&pasted, &passages, &all_words).into_iter().rev() {
            passages.insert(place, passage);
        }
        passages
    }
}

/// Each line that has something on it, by its number. A cut inside code would leave a fence open, so code is one.
fn blocks(part: &Part) -> Vec<(usize, String)> {
    let Part::Text(text) = part else { return vec![(0, part.texts().join(" "))] };
    let mut blocks: Vec<(usize, String)> = Vec::new();

    for (number, line) in fences::lines(text).into_iter().enumerate() {
        match blocks.last_mut() {
            Some((_, code)) if line.fenced => code.extend(["\n", line.text]),
            _ if line.is_blank() => {}
            _ => blocks.push((number, line.text.to_owned())),
        }
    }
    blocks
}

/// Walks the paste and the messages' words side by side. Each result has its place among `passages`.
fn left_out(pasted: &str, passages: &[Passage], all_words: &[Word]) -> Vec<(usize, Passage)> {
    let (mut found, mut passed) = (Vec::new(), 0);
    for line in pasted.lines().map(str::trim) {
        let wanted: Vec<_> = words(line).collect();
        // `User: Hello` is kept without its label.
        let unlabelled: Vec<_> = line.split_once(':').into_iter().flat_map(|(_, rest)| words(rest)).collect();
        let rest = &all_words[passed..];
        if let Some(taken) = follow(&wanted, rest).or_else(|| follow(&unlabelled, rest)) {
            passed += taken;
        } else if let Some(first) = passages.first()
            && !wanted.is_empty()
        {
            let (place, index, at) = match all_words[..passed].last() {
                Some(&Word { passage, next_line, .. }) => {
                    (passage + 1, passages[passage].index, Spot { line: next_line, ..passages[passage].at })
                }
                None => (0, first.index, first.at),
            };
            found.push((place, Passage { index, at, text: line.to_owned(), is_left_out: true }));
        }
    }
    found
}

/// How many of `words` it takes to have seen all of `wanted` in order.
fn follow(wanted: &[String], words: &[Word]) -> Option<usize> {
    let (first, others) = wanted.split_first()?;
    let is_telling = wanted.len() >= TELLING_WORDS;
    let (reach, gap) = if is_telling { (words.len(), MOST_WORDS_BETWEEN) } else { (MOST_WORDS_BEFORE_SHORT + 1, 0) };
    let from = |start: usize| {
        others.iter().try_fold(start + 1, |taken, wanted| {
            Some(taken + words[taken..].iter().take(gap + 1).position(|word| word.text == *wanted)? + 1)
        })
    };
    (0..reach.min(words.len())).filter(|start| words[*start].text == *first).find_map(from)
}
