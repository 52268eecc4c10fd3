//! Finds, for each turn of the older copy, the same turn in the newer.

use std::collections::HashMap;
use std::ops::Range;

use super::forms;
use super::turns::{TurnCopy, TurnTree};
use crate::Picture;
use crate::model::Node;

/// A text this long is not typed twice by chance. A shorter one, such as `Go on.`, needs more to go by.
const DISTINCTIVE_BYTES: usize = 40;
/// Some files round their times to the minute.
const CLOCK_SLACK_MILLIS: i64 = 60_000;

pub(super) struct Match {
    /// The turn of the newer copy.
    pub turn: usize,
    /// The messages that have all of both forms.
    pub united: Vec<Node>,
}

pub(super) fn find(newer: &TurnTree, older: &TurnTree, pictures: &[Picture]) -> Vec<Option<Match>> {
    let mut matcher = Matcher::new(newer, older);
    let mut places: Vec<Place> = Vec::with_capacity(older.turns.len());
    let mut matches = Vec::with_capacity(older.turns.len());
    for (index, turn) in older.turns.iter().enumerate() {
        let before = turn.parent.map_or_else(Place::default, |parent| places[parent]);
        let unite = |candidate: usize| {
            Some(Match { turn: candidate, united: forms::united(&newer.turns[candidate], turn, pictures)? })
        };
        // A chat may repeat one prompt thousands of times, so the search is widened only if it must be.
        let near = matcher.fitting(index, before, matcher.near(index, before));
        let sure = near.into_iter().take_while(|other| matcher.doubts(index, before, *other) == [false; 3]);
        let all = std::iter::once_with(|| matcher.fitting(index, before, matcher.near_and_far(index, before)));
        let found = sure.chain(all.flatten()).find_map(unite);
        places.push(match &found {
            Some(found) => Place { anchor: Some(found.turn), has_gap: false },
            None => Place { has_gap: before.has_gap || turn.has_words(), ..before },
        });
        if let Some(found) = &found {
            matcher.is_taken[found.turn] = true;
        }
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

struct Matcher<'a> {
    newer: &'a TurnTree,
    older: &'a TurnTree,
    children: Vec<Vec<usize>>,
    older_children: Vec<Vec<usize>>,
    /// For each turn, the range that it and its descendants take in a depth-first walk.
    subtrees: Vec<Range<usize>>,
    by_id: HashMap<&'a str, Vec<usize>>,
    by_time: HashMap<i64, Vec<usize>>,
    by_text: HashMap<&'a str, Vec<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Matcher<'a> {
    fn new(newer: &'a TurnTree, older: &'a TurnTree) -> Self {
        let (mut by_id, mut by_time, mut by_text) =
            <(HashMap<_, Vec<_>>, HashMap<_, Vec<_>>, HashMap<_, Vec<_>>)>::default();
        for (index, turn) in newer.turns.iter().enumerate() {
            turn.ids().for_each(|id| by_id.entry(id).or_default().push(index));
            if let Some(time) = turn.millis() {
                by_time.entry(time).or_default().push(index);
            }
            by_text.entry(&*turn.text).or_default().push(index);
        }
        let (children, older_children) = (newer.children(), older.children());
        let (subtrees, is_taken) = (subtrees(newer), vec![false; newer.turns.len()]);
        Self { newer, older, children, older_children, subtrees, by_id, by_time, by_text, is_taken }
    }

    /// The turns of the newer copy that share an id with this one, or stand in its place.
    fn near(&self, index: usize, place: Place) -> Vec<usize> {
        let ids = self.older.turns[index].ids();
        let mut found: Vec<_> = ids.filter_map(|id| self.by_id.get(id)).flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        if !place.has_gap {
            found.extend(self.next_turns(place.anchor).into_iter().filter(|other| self.may_be_one(index, *other)));
        }
        found
    }

    /// The same, and then those with its time or its text.
    fn near_and_far(&self, index: usize, place: Place) -> Vec<usize> {
        let same_time = self.older.turns[index].millis().and_then(|time| self.by_time.get(&time));
        // The newer copy may lack what came between, or else the older one may.
        let mut same_text = if place.has_gap { self.next_turns(place.anchor) } else { self.repetitions(index) };
        same_text.retain(|other| self.is_repeated(index, *other));
        let far = same_time.into_iter().flatten().copied().chain(same_text);
        let mut found = self.near(index, place);
        found.extend(far.filter(|other| self.may_be_one(index, *other)));
        found
    }

    /// All turns that may [repeat](Self::is_repeated) this one. A short text must go on alike, so it is looked for by
    /// what follows it, if that is rarer.
    fn repetitions(&self, index: usize) -> Vec<usize> {
        let with_text_of =
            |turn: &usize| self.by_text.get(&*self.older.turns[*turn].text).map_or(&[][..], Vec::as_slice);
        let (same, followers) = (with_text_of(&index), self.older_children[index].iter().map(with_text_of));
        if self.older.turns[index].text.len() >= DISTINCTIVE_BYTES
            || same.len() <= followers.clone().map(<[_]>::len).sum()
        {
            return same.to_vec();
        }
        let mut found: Vec<_> = followers.flatten().filter_map(|next| self.newer.turns[*next].parent).collect();
        found.sort_unstable();
        found
    }

    fn may_be_one(&self, in_older: usize, in_newer: usize) -> bool {
        let turn = &self.older.turns[in_older];
        !are_two_messages(turn, &self.newer.turns[in_newer], turn.parent.is_none())
    }

    /// Those of some candidates that can be this turn, likeliest first.
    fn fitting(&self, index: usize, place: Place, mut found: Vec<usize>) -> Vec<usize> {
        let turn = &self.older.turns[index];
        let siblings = &self.older_children[turn.parent.unwrap_or(self.older.turns.len())];
        found.retain(|index| {
            let other = &self.newer.turns[*index];
            let fits_a_sibling =
                other.text != turn.text && siblings.iter().any(|it| self.older.turns[*it].text == other.text);
            // An earlier merge may have left a rewritten message as a short branch, with its replies on the other
            // branch. So a turn with the same id or time counts wherever it stands.
            let is_in_place = self.is_below(place, *index) || turn.is_one_message_with(other);
            is_in_place && !self.is_taken[*index] && !fits_a_sibling && other.speaker() == turn.speaker()
        });
        found.sort_by_cached_key(|other| self.doubts(index, place, *other));
        found
    }

    /// What speaks against a candidate, the gravest first.
    fn doubts(&self, in_older: usize, place: Place, in_newer: usize) -> [bool; 3] {
        let has_other_text = self.newer.turns[in_newer].text != self.older.turns[in_older].text;
        [!self.is_below(place, in_newer), has_other_text, !self.go_on_alike(in_older, in_newer)]
    }

    fn is_below(&self, place: Place, turn: usize) -> bool {
        place.anchor.is_none_or(|anchor| anchor != turn && self.subtrees[anchor].contains(&self.subtrees[turn].start))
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
        let is_long = self.older.turns[in_older].text.len() >= DISTINCTIVE_BYTES;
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
        is_first && apart > CLOCK_SLACK_MILLIS && a.text.len() < DISTINCTIVE_BYTES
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
