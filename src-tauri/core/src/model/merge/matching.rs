//! Finds, for each turn of the older copy, the same turn in the newer.

use std::collections::HashMap;
use std::ops::Range;

use super::forms;
use super::turns::{TurnCopy, TurnTree};
use crate::Picture;
use crate::model::Node;

/// A text this long is not typed twice by chance. A shorter one, such as `Go on.`, needs more to go by.
const TELLING_BYTES: usize = 40;
/// Some files round their times to the minute.
const CLOCK_SLACK_MILLIS: i64 = 60_000;

pub(super) struct Match {
    /// The turn of the newer copy.
    pub turn: usize,
    /// What holds both forms.
    pub united: Vec<Node>,
}

pub(super) fn find(newer: &TurnTree, older: &TurnTree, pictures: &[Picture]) -> Vec<Option<Match>> {
    let mut search = Search::new(newer, older);
    let mut places: Vec<Place> = Vec::with_capacity(older.turns.len());
    let mut matches = Vec::with_capacity(older.turns.len());
    for (index, turn) in older.turns.iter().enumerate() {
        let before = turn.parent.map_or_else(Place::default, |parent| places[parent]);
        let found = search.candidates(index, before).into_iter().find_map(|candidate| {
            Some(Match { turn: candidate, united: forms::united(&newer.turns[candidate], turn, pictures)? })
        });
        places.push(match &found {
            Some(found) => Place { anchor: Some(found.turn), has_gap: false },
            None => Place { has_gap: before.has_gap || turn.has_words(), ..before },
        });
        found.iter().for_each(|found| search.is_taken[found.turn] = true);
        matches.push(found);
    }
    matches
}

/// Where a turn of the older copy stands in the newer.
#[derive(Clone, Copy, Default)]
struct Place {
    /// The last turn that both have.
    anchor: Option<usize>,
    /// Whether the older copy has had words of its own since then.
    has_gap: bool,
}

struct Search<'a> {
    newer: &'a TurnTree,
    older: &'a TurnTree,
    children: Vec<Vec<usize>>,
    older_children: Vec<Vec<usize>>,
    /// For each turn, the places of itself and all below it in a walk of the tree.
    subtrees: Vec<Range<usize>>,
    by_id: HashMap<&'a str, Vec<usize>>,
    by_time: HashMap<i64, Vec<usize>>,
    by_text: HashMap<&'a str, Vec<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Search<'a> {
    fn new(newer: &'a TurnTree, older: &'a TurnTree) -> Self {
        let (mut by_id, mut by_time, mut by_text) =
            <(HashMap<_, Vec<_>>, HashMap<_, Vec<_>>, HashMap<_, Vec<_>>)>::default();
        for (index, turn) in newer.turns.iter().enumerate() {
            turn.ids().for_each(|id| by_id.entry(id).or_default().push(index));
            turn.millis().into_iter().for_each(|time| by_time.entry(time).or_default().push(index));
            by_text.entry(&*turn.text).or_default().push(index);
        }
        let (children, older_children) = (newer.children(), older.children());
        let (subtrees, is_taken) = (subtrees(newer), vec![false; newer.turns.len()]);
        Self { newer, older, children, older_children, subtrees, by_id, by_time, by_text, is_taken }
    }

    /// The turns of the newer copy that may be this one, likeliest first.
    fn candidates(&self, index: usize, place: Place) -> Vec<usize> {
        let turn = &self.older.turns[index];
        let listed = |found: Option<&Vec<usize>>| found.cloned().unwrap_or_default();
        let mut found: Vec<_> = turn.ids().flat_map(|id| listed(self.by_id.get(id))).collect();
        found.sort_unstable();
        found.dedup();

        let next = self.next_turns(place.anchor);
        let mut without_id = listed(turn.millis().and_then(|time| self.by_time.get(&time)));
        let is_repeated = |other: &usize| self.is_repeated(index, *other);
        if place.has_gap {
            // The newer copy may lack what came between.
            without_id.extend(next.into_iter().filter(is_repeated));
        } else {
            without_id.splice(..0, next);
            // The older copy may lack what came between.
            without_id.extend(self.by_text.get(&*turn.text).into_iter().flatten().copied().filter(is_repeated));
        }
        let is_first = turn.parent.is_none();
        found.extend(
            without_id.into_iter().filter(|other| !are_two_messages(turn, &self.newer.turns[*other], is_first)),
        );

        let siblings = &self.older_children[turn.parent.unwrap_or(self.older.turns.len())];
        let is_below = |other: usize| {
            let has_below =
                |anchor: usize| anchor != other && self.subtrees[anchor].contains(&self.subtrees[other].start);
            place.anchor.is_none_or(has_below)
        };
        found.retain(|index| {
            let other = &self.newer.turns[*index];
            let is_a_siblings =
                other.text != turn.text && siblings.iter().any(|it| self.older.turns[*it].text == other.text);
            // An earlier merge leaves a rewritten message as a short branch, and what followed it only on the other.
            let is_in_place = is_below(*index) || turn.is_one_message_with(other);
            is_in_place && !self.is_taken[*index] && !is_a_siblings && other.speaker() == turn.speaker()
        });
        found.sort_by_cached_key(|other| {
            (!is_below(*other), self.newer.turns[*other].text != turn.text, !self.go_on_alike(index, *other))
        });
        found
    }

    /// The turns right after `anchor`, looking through those without words, which a copy may well lack.
    fn next_turns(&self, anchor: Option<usize>) -> Vec<usize> {
        let mut next = self.children[anchor.unwrap_or(self.newer.turns.len())].clone();
        let mut looked_at = 0;
        while let Some(turn) = next.get(looked_at).copied() {
            if !self.newer.turns[turn].has_words() {
                next.extend(&self.children[turn]);
            }
            looked_at += 1;
        }
        next
    }

    /// Whether two turns have the same text, and that is no accident: it is long, or they go on alike.
    fn is_repeated(&self, in_older: usize, in_newer: usize) -> bool {
        let is_long = self.older.turns[in_older].text.len() >= TELLING_BYTES;
        self.have_same_words(in_older, in_newer) && (is_long || self.go_on_alike(in_older, in_newer))
    }

    fn go_on_alike(&self, in_older: usize, in_newer: usize) -> bool {
        let is_in_newer =
            |next: &usize| self.children[in_newer].iter().any(|other| self.have_same_words(*next, *other));
        self.older_children[in_older].iter().any(is_in_newer)
    }

    fn have_same_words(&self, in_older: usize, in_newer: usize) -> bool {
        let older = &self.older.turns[in_older];
        older.has_words() && older.text == self.newer.turns[in_newer].text
    }
}

/// Whether ids or times tell apart two turns that share no id. Exporters' clocks may be in any zone, so times alone
/// count only where a copy starts: a log's second part may open with the same `Go on.` as its first.
fn are_two_messages(a: &TurnCopy, b: &TurnCopy, is_first: bool) -> bool {
    let have_other_ids = a.ids().next().is_some() && b.ids().next().is_some() && !a.shares_id(b);
    let apart = a.millis().zip(b.millis()).map_or(0, |(a, b)| (a - b).abs());
    if have_other_ids {
        a.text != b.text || apart > 0
    } else {
        is_first && apart > CLOCK_SLACK_MILLIS && a.text.len() < TELLING_BYTES
    }
}

/// Parents come before their children, so sizes add up backwards and places are handed out forwards.
fn subtrees(turns: &TurnTree) -> Vec<Range<usize>> {
    let count = turns.turns.len();
    let parent = |index: usize| turns.turns[index].parent.unwrap_or(count);
    let mut sizes = vec![1; count + 1];
    (0..count).rev().for_each(|index| sizes[parent(index)] += sizes[index]);
    let mut next_free = vec![0; count + 1];
    let place = |index: usize| {
        let start = next_free[parent(index)];
        (next_free[parent(index)], next_free[index]) = (start + sizes[index], start + 1);
        start..start + sizes[index]
    };
    (0..count).map(place).collect()
}
