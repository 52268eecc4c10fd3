//! The order of rows. The service writes the newest first, and a prompt and its answer often share a time, so rows
//! are reversed and never sorted.

use std::cmp::Ordering;

use super::sheet::Row;
use crate::Role;

/// Someone may have sorted the file, so its direction is taken from all of its chats together.
pub(super) fn oldest_first(chats: &mut [Vec<Row>]) {
    let pairs = chats.iter().flat_map(|chat| chat.windows(2));
    let by_time = majority(pairs.filter_map(|pair| Some(pair[0].time?.cmp(&pair[1].time?))));
    if by_time.then_with(|| majority(chats.iter().map(|chat| by_speakers(chat)))).is_ge() {
        return chats.iter_mut().for_each(|chat| chat.reverse());
    }
    // Sorting by time leaves the rows that share one as they were.
    let share_time = |a: &Row, b: &Row| a.date == b.date;
    if majority(chats.iter().flat_map(|chat| chat.chunk_by(share_time)).map(by_speakers)).is_gt() {
        chats.iter_mut().flat_map(|chat| chat.chunk_by_mut(share_time)).for_each(<[Row]>::reverse);
    }
}

/// `Less` for rows that run from a prompt to an answer, and `Greater` for the reverse.
fn by_speakers(rows: &[Row]) -> Ordering {
    let is_answer = |row: &Row| row.role == Role::Assistant;
    rows.first().map(is_answer).cmp(&rows.last().map(is_answer))
}

fn majority(votes: impl Iterator<Item = Ordering>) -> Ordering {
    votes.map(|vote| vote as i64).sum::<i64>().cmp(&0)
}
