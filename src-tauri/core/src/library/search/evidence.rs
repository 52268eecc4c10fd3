//! What the places of a search's clues say for a chat, and how that is scored.

use super::index::Column;
use super::sought::Clue;

/// BM25's constants: how soon repeating a word stops helping, and how much a chat's length counts against it.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;
/// Two clues stand beside each other if no more than a few small words are between them.
const BESIDE_WORDS: u32 = 3;
/// What a clue gains by that, as a share of its weight.
const BESIDE_BONUS: f32 = 0.25;

/// One occurrence of a clue.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub section: i64,
    pub column: Column,
    pub position: u32,
    pub clue: usize,
    /// The index of the word that stands there, among those that the search has met.
    pub word: usize,
    /// 1 for the word as it was typed, and less for another form.
    pub worth: f32,
}

/// What one chat has of one clue.
#[derive(Clone, Copy, Default)]
pub(super) struct Presence {
    /// The worth of all its places in the messages.
    pub in_messages: f32,
    /// The worth of its best place in the title.
    pub in_title: f32,
    pub best: Option<Place>,
}

/// What speaks for one chat.
pub(super) struct Evidence {
    /// For each clue.
    pub clues: Vec<Presence>,
    /// How many of its words fit any clue.
    pub count: usize,
    /// The score of its best passage.
    pub passage: f32,
    /// The section with the best passage that is not the title, and its score.
    pub section: Option<i64>,
    pub section_score: f32,
}

impl Evidence {
    pub fn new(clues: usize) -> Self {
        Self { clues: vec![Presence::default(); clues], count: 0, passage: 0.0, section: None, section_score: 0.0 }
    }

    /// `run` has the places in one column of one section, in order.
    pub fn add(&mut self, run: &[Place]) {
        self.count += run.chunk_by(|a, b| a.position == b.position).count();
        for place in run {
            let Presence { in_messages, in_title, best } = &mut self.clues[place.clue];
            if place.column == Column::Title {
                *in_title = in_title.max(place.worth);
            } else {
                *in_messages += place.worth;
            }
            if best.is_none_or(|best| place.worth > best.worth) {
                *best = Some(*place);
            }
        }
    }

    /// BM25 of the whole chat, whose `length` is given as a multiple of the average.
    pub fn whole(&self, clues: &[Clue], length: f32) -> f32 {
        let saturation = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length);
        let score = |(presence, clue): (&Presence, &Clue)| {
            let count = presence.in_messages + presence.in_title;
            clue.weight * count / (count + saturation)
        };
        self.clues.iter().zip(clues).map(score).sum()
    }
}

/// BM25's inverse document frequency.
pub(super) fn rarity(having: f32, all: f32) -> f32 {
    (1.0 + ((all - having).max(0.0) + 0.5) / (having + 0.5)).ln()
}

/// Adds up the weight of each term's best clue. `worth` scales the clue with an index.
pub(super) fn term_weights(clues: &[Clue], worth: impl Fn(usize) -> f32) -> f32 {
    let mut best = vec![0.0_f32; clues.iter().map(|clue| clue.term + 1).max().unwrap_or(0)];
    clues
        .iter()
        .enumerate()
        .for_each(|(index, clue)| best[clue.term] = best[clue.term].max(clue.weight * worth(index)));
    best.into_iter().sum()
}

/// The score of the best passage of so many words among some places, which are in order.
pub(super) fn best_passage(places: &[Place], words: u32, clues: &[Clue], weights: &[f32]) -> f32 {
    // For each clue: how often the passage has it, and how often right after another term.
    let mut counts = vec![(0.0_f32, 0_u32); clues.len()];
    let follows_another = |at: usize| {
        at.checked_sub(1).map(|before| places[before]).is_some_and(|before| {
            clues[before.clue].term != clues[places[at].clue].term
                && places[at].position - before.position <= BESIDE_WORDS
        })
    };
    let (mut best, mut first) = (0.0_f32, 0);
    for (last, place) in places.iter().enumerate() {
        counts[place.clue].0 += place.worth;
        counts[place.clue].1 += u32::from(follows_another(last));
        while places[first].position + words < place.position {
            counts[places[first].clue].0 -= places[first].worth;
            counts[places[first].clue].1 -= u32::from(follows_another(first));
            first += 1;
        }
        let score = |((count, beside), weight): (&(f32, u32), &f32)| {
            let count = count.max(0.0);
            weight * (count / (count + SATURATION) + if *beside > 0 { BESIDE_BONUS } else { 0.0 })
        };
        best = best.max(counts.iter().zip(weights).map(score).sum());
    }
    best
}
