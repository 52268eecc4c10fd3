//! Takes a transcript's layout off its messages, in one pass: first what stands between them, as the table of
//! [`endings`] has it, then the [`footer`], and then the [`wrapping`] that sets each apart.

mod endings;
mod footer;
pub(super) mod wrapping;

use std::borrow::Cow;

use self::endings::{Endings, Next};
use super::labels::{Choice, Mark};
use super::log;
use crate::markdown::fences;
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Draft, lines};
use crate::{NoticeKind, markdown};

/// The text from each label to the next. What else a log has recorded in between is counted.
pub(super) fn sections<'t>(
    text: &'t str,
    marks: &[&Mark<'t>],
    choice: &Choice<'_>,
    draft: &mut Draft,
) -> Vec<Cow<'t, str>> {
    let ends = marks.iter().skip(1).map(|next| next.start).chain([text.len()]);
    let section = |(mark, end): (&&Mark<'t>, usize)| {
        // A person may not have named every speaker yet.
        let own_end = if choice.is_given { end } else { next_log_entry(text, mark, end).unwrap_or(end) };
        draft.notices.add(NoticeKind::PassedOver, lines::filled(&text[own_end..end]).count());
        choice.body(mark, text, own_end)
    };
    marks.iter().zip(ends).map(section).collect()
}

/// The message in each section. `above` is what precedes the first label, and may lose the number of the first turn.
pub(super) fn messages<'s>(
    above: &mut &str,
    sections: &'s [Cow<'_, str>],
    voices: &[Voice],
    choice: &Choice<'_>,
    draft: &mut Draft,
) -> Vec<Cow<'s, str>> {
    let mut bodies: Vec<_> = sections.iter().map(|section| &**section).collect();
    let is_known = choice.dialect.is_some();
    if !is_known {
        endings::drop_openings(&mut bodies, draft);
    }
    let endings = Endings::learn(above, &bodies, choice);
    let Some((last, others)) = bodies.split_last_mut() else { return Vec::new() };
    let mut between = Vec::new();
    for (body, pair) in others.iter_mut().zip(voices.windows(2)) {
        let next = if pair == [Voice::Assistant; 2] { Next::Piece } else { Next::Turn };
        let own = endings.take_off(body, next, draft);
        between.extend(body[own.len()..].lines());
        *body = own;
    }
    *last = endings.take_off(if is_known { last } else { footer::take_off(last, draft) }, Next::Nothing, draft);
    if is_known {
        return wrapping::unindented(&bodies);
    }

    let level_of_turns = between.into_iter().filter_map(heading_level).min();
    *last = footer::without_closing_remark(last, others, endings.have_rules(), level_of_turns, draft);
    if let Some(level) = level_of_turns {
        note_sections(&bodies, level, draft);
    }
    if let Some(rest) = endings::above_line(above, endings::is_counter) {
        draft.note(NoticeKind::Furniture);
        *above = rest;
    }
    let mut bodies = wrapping::unindented(&bodies);
    wrapping::unwrap(voices, &mut bodies);
    bodies
}

fn heading_level(line: &str) -> Option<usize> {
    lines::heading(line).map(|(level, _)| level)
}

/// Where turns stand under headings such as `## Step 2`, a `## Summary` in a message may be the writer's own section.
/// It may as well be the reply's, so it stays, with a notice.
fn note_sections(bodies: &[&str], level_of_turns: usize, draft: &mut Draft) {
    let is_section =
        |line: &fences::Line<'_>| !line.fenced && heading_level(line.text).is_some_and(|own| own <= level_of_turns);
    let unclear = bodies.iter().filter(|body| fences::lines(body).iter().any(is_section)).count();
    // Where many replies have such headings, they are their own.
    draft.notices.add(NoticeKind::UnclearSpeaker, if unclear <= 2 { unclear } else { 0 });
}

/// Where a label opens with a time, so does each entry of its log. The lines of a log that someone pasted into the
/// message have times from before it.
fn next_log_entry(text: &str, mark: &Mark<'_>, end: usize) -> Option<usize> {
    // A reply may stand on its prompt's line.
    let line_start = memchr::memrchr(b'\n', &text.as_bytes()[..mark.start]).map_or(0, |newline| newline + 1);
    let (own, next) = (log::time(&text[line_start..])?, log::time(&text[end..]));
    let is_in_between = |time: &str| time.len() == own.len() && own <= time && next.is_none_or(|next| time <= next);
    let below = &text[mark.end..end];
    let entry = fences::lines(below)
        .into_iter()
        .find(|line| !line.fenced && log::time(line.text).is_some_and(is_in_between))?;
    // A label may have an entry to itself, and its message the next.
    let has_words = !mark.label.rest.is_empty() || !markdown::is_blank(&below[..entry.start]);
    has_words.then_some(mark.end + entry.start)
}

/// Some editors part a reply under two headings of their own. Gives the reasoning, and the answer.
pub(super) fn headed_reasoning(body: &str) -> Option<(&str, &str)> {
    let (first, below) = body.trim_start().split_once('\n')?;
    let (level, _) = lines::heading(first).filter(|(_, title)| ["Reasoning", "Thinking"].contains(title))?;
    let is_answer = |line: &fences::Line<'_>| !line.fenced && lines::heading(line.text) == Some((level, "Response"));
    let heading = fences::lines(below).into_iter().find(is_answer)?;
    Some((&below[..heading.start], &below[heading.end..]))
}
