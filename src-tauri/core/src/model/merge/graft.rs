//! Adds to the newer copy the turns that only the older has.

use std::collections::HashSet;

use super::matching::Match;
use super::turns::{TurnCopy, TurnTree};
use crate::model::{Node, Speaker};

pub(super) fn graft(mut newer: TurnTree, older: TurnTree, matches: Vec<Option<Match>>) -> TurnTree {
    let own_turns = newer.turns.len();
    let ended_at_current = newer.turns.iter().all(|turn| turn.parent != Some(newer.current));
    let mut places: Vec<usize> = Vec::with_capacity(older.turns.len());
    let with_tokens = newer.turns.iter().flat_map(|turn| &turn.nodes).filter(|node| node.usage.is_some());
    let counted: HashSet<_> = with_tokens.filter_map(|node| node.id.clone()).collect();
    for (mut turn, found) in older.turns.into_iter().zip(matches) {
        let parent = turn.parent.map(|parent| places[parent]);
        places.push(match found {
            Some(Match { turn, united }) => {
                newer.turns[turn].nodes = united;
                if let Some(parent) = parent {
                    put_before(&mut newer, own_turns, parent, turn);
                }
                turn
            }
            None => {
                // Two forms of a message cost its tokens once.
                let is_counted = |node: &&mut Node| node.id.as_ref().is_some_and(|id| counted.contains(id));
                turn.nodes.iter_mut().filter(is_counted).for_each(|node| node.usage = None);
                newer.turns.push(TurnCopy { parent, ..turn });
                newer.turns.len() - 1
            }
        });
    }
    // A copy that merely stops early, as one part of a log does, hides nothing that the other has after it.
    let older_current = places.get(older.current).copied();
    let goes_further = |end: &usize| ended_at_current && newer.ancestors(*end).any(|turn| turn == newer.current);
    newer.current = older_current.filter(goes_further).unwrap_or(newer.current);
    let added_ends = older.ends.iter().map(|end| places[*end]).filter(|end| *end >= own_turns);
    newer.ends.splice(..0, added_ends);
    newer
}

/// In the older copy, a run of added turns ends at `last_added` and is followed by `shared`, which both copies have.
/// The run is moved in front of `shared` if the newer copy has nothing there, or if times settle the order. Otherwise
/// it stays a branch of its own.
fn put_before(turns: &mut TurnTree, own_turns: usize, last_added: usize, shared: usize) {
    let mut added: Vec<_> =
        [last_added].into_iter().chain(turns.ancestors(last_added)).take_while(|turn| *turn >= own_turns).collect();
    added.reverse();
    let Some(anchor) = added.first().map(|first| turns.turns[*first].parent) else { return };
    let mut between: Vec<_> = turns.ancestors(shared).take_while(|turn| Some(*turn) != anchor).collect();
    between.reverse();
    let starts_at_anchor = turns.turns[between.first().copied().unwrap_or(shared)].parent == anchor;
    if !starts_at_anchor || between.iter().any(|turn| added.contains(turn)) {
        return;
    }
    let has_words = |chain: &[usize]| chain.iter().any(|turn| turns.turns[*turn].has_words());
    let order = match (has_words(&between), has_words(&added)) {
        (false, _) => Some([between, added].concat()),
        (true, false) => Some([added, between].concat()),
        (true, true) => by_time(turns, &between, &added),
    };
    let mut parent = anchor;
    for turn in order.into_iter().flat_map(|order| order.into_iter().chain([shared])) {
        turns.turns[turn].parent = parent.replace(turn);
    }
}

/// Two chains as one, oldest first. `None` without times, and where the two have turns of one moment, which are then
/// versions of each other.
fn by_time(turns: &TurnTree, first: &[usize], second: &[usize]) -> Option<Vec<usize>> {
    let timed = |chain: &[usize]| {
        let mut latest = turns.turns[*chain.first()?].millis()?;
        let with_time = |turn: &usize| {
            latest = latest.max(turns.turns[*turn].millis().unwrap_or(latest));
            (latest, *turn)
        };
        Some(chain.iter().map(with_time).collect::<Vec<_>>())
    };
    let (first, second) = (timed(first)?, timed(second)?);
    let starts_reply = |chain: &[(i64, usize)]| turns.turns[chain[0].1].speaker() != Speaker::User;
    let share_moment = second.iter().any(|(time, _)| first.binary_search_by_key(time, |(time, _)| *time).is_ok());
    let are_versions = share_moment
        || starts_reply(&first)
        || starts_reply(&second)
        || turns.turns[first[0].1].shares_id(&turns.turns[second[0].1]);
    let mut all = [first, second].concat();
    all.sort_by_key(|(time, _)| *time);
    (!are_versions).then(|| all.into_iter().map(|(_, turn)| turn).collect())
}
