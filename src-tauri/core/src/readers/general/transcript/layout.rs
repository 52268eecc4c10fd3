//! Takes a transcript's layout off its messages: what stands between them, and the marks that set them apart.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::labels::{self, Choice, Mark};
use super::{log, scaffolding};
use crate::markdown::fences::{self, Fence};
use crate::pattern::{Rare, pattern, rare};
use crate::readers::general::prose;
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

/// The message in each section. `above` is what precedes the first label, and may lose a heading of the first turn.
pub(super) fn messages<'s>(
    above: &mut &str,
    sections: &'s [Cow<'_, str>],
    voices: &[Voice],
    choice: &Choice<'_>,
    draft: &mut Draft,
) -> Vec<Cow<'s, str>> {
    let mut bodies: Vec<_> = sections.iter().map(|section| &**section).collect();
    if choice.dialect.is_some() {
        scaffolding::drop_dividers(&mut bodies, draft);
        return unindented(&bodies);
    }
    scaffolding::drop_all(above, &mut bodies, choice.first().label.style, draft);
    let mut bodies = unindented(&bodies);
    unwrap_messages(voices, &mut bodies);
    bodies
}

/// Where a label opens with a time, so does each entry of its log. The lines of a log that someone pasted into the
/// message have times from before it.
fn next_log_entry(text: &str, mark: &Mark<'_>, end: usize) -> Option<usize> {
    let (own, next) = (log::time(&text[mark.start..])?, log::time(&text[end..]));
    let is_in_between = |time: &str| time.len() == own.len() && own <= time && next.is_none_or(|next| time <= next);
    let below = &text[mark.end..end];
    let entry = fences::lines(below)
        .into_iter()
        .find(|line| !line.fenced && log::time(line.text).is_some_and(is_in_between))?;
    // A label may have an entry to itself, and its message the next.
    let has_words = !mark.label.rest.is_empty() || !markdown::is_blank(&below[..entry.start]);
    has_words.then_some(mark.end + entry.start)
}

/// Rows of tildes between the turns would open and close code. They become rules of the same length.
pub(super) fn with_tildes_as_rules(text: Cow<'_, str>) -> Cow<'_, str> {
    static TILDES: Rare = rare!(["~~~~"], r"(?m)^(~{4,})[ \t]*$\s*");
    let is_divider = |row: &regex::Match<'_>| text[row.end()..].lines().next().is_none_or(labels::is_label);
    let rows: Vec<_> = TILDES.for_text(&text).into_iter().flat_map(|tildes| tildes.find_iter(&text)).collect();
    let dividers: Vec<_> = rows.iter().copied().filter(is_divider).collect();
    // At most every other row of a fence closes it, and so stands above a label.
    if dividers.len() < 2 || dividers.len() * 3 < rows.len() * 2 {
        return text;
    }
    let (mut ruled, mut copied) = (String::new(), 0);
    for row in dividers {
        ruled.extend([&text[copied..row.start()], &row.as_str().replace('~', "*")]);
        copied = row.end();
    }
    (ruled + &text[copied..]).into()
}

/// Takes off the indentation that every line of every message has.
fn unindented<'a>(bodies: &[&'a str]) -> Vec<Cow<'a, str>> {
    let indents = bodies.iter().flat_map(|body| lines::filled(body));
    let mut indents = indents.map(|line| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]);
    let mut shared = if bodies.len() > 1 { indents.next().unwrap_or("") } else { "" };
    while !shared.is_empty()
        && let Some(indent) = indents.next()
    {
        shared = &shared[..shared.bytes().zip(indent.bytes()).take_while(|(a, b)| a == b).count()];
    }
    let unindent = |body: &'a str| body.split_inclusive('\n').map(|line| line.strip_prefix(shared).unwrap_or(line));
    bodies.iter().map(|body| if shared.is_empty() { (*body).into() } else { unindent(body).collect() }).collect()
}

/// Where each message of a role is all one quote, or prose in one fence, that is how the transcript sets them. A single
/// one is a message's own.
fn unwrap_messages(voices: &[Voice], bodies: &mut [Cow<'_, str>]) {
    for voice in [Voice::User, Voice::Assistant] {
        let own: Vec<_> = (0..bodies.len()).filter(|at| voices[*at] == voice).collect();
        let unwrapped: Option<Vec<_>> = own.iter().map(|at| unwrapped(&bodies[*at])).collect();
        if own.len() > 1
            && let Some(unwrapped) = unwrapped
        {
            own.into_iter().zip(unwrapped).for_each(|(at, body)| bodies[at] = body.into());
        }
    }
}

fn unwrapped(body: &str) -> Option<String> {
    if lines::filled(body).all(|line| line.starts_with('>')) {
        return Some(markdown::unquote_lines(body));
    }
    let (language, inside) = in_one_fence(body.trim_start_matches('\n'))?;
    let first = lines::filled(inside).next()?;
    let is_code = first.contains(['=', '{', ';', '#', '/']) || !prose::is_prose(first);
    (["", "text", "txt"].contains(&language) && !is_code).then(|| inside.to_owned())
}

/// The language and the lines of a text that is all one fenced block.
pub(super) fn in_one_fence(text: &str) -> Option<(&str, &str)> {
    let (rest, last) = markdown::split_last_line(text);
    let (first, inside) = rest.split_once('\n')?;
    let opener = Fence::parse(first)?;
    let closes = |line: &str| Fence::parse(line).is_some_and(|fence| fence.closes(&opener));
    (closes(last) && !inside.lines().any(closes)).then(|| (first.trim_start_matches(['`', '~']).trim(), inside))
}

/// Some editors part a reply under two headings of their own. Gives the reasoning, and the answer.
pub(super) fn headed_reasoning(body: &str) -> Option<(&str, &str)> {
    let (first, below) = body.trim_start().split_once('\n')?;
    let (level, _) = lines::heading(first).filter(|(_, title)| ["Reasoning", "Thinking"].contains(title))?;
    let is_answer = |line: &fences::Line<'_>| !line.fenced && lines::heading(line.text) == Some((level, "Response"));
    let heading = fences::lines(below).into_iter().find(is_answer)?;
    Some((&below[..heading.start], &below[heading.end..]))
}

/// Editors write an empty fence where a reply showed an edit or a widget.
pub(super) fn without_empty_fences(body: &str) -> Cow<'_, str> {
    static EMPTY: LazyLock<Regex> = pattern!(r"(?m)\A`{3,}[[:word:]-]*[ \t]*\n\s*`{3,}[ \t]*$\n*");
    if !markdown::may_have_fence(body) {
        return body.into();
    }
    let (mut kept, mut removed_to) = (String::new(), 0);
    for line in fences::lines(body) {
        let opens_block = !line.fenced && line.text.starts_with("```");
        let may_be_empty = opens_block && body[line.end..].trim_start().starts_with("```");
        if may_be_empty && let Some(empty) = EMPTY.find(&body[line.start..]) {
            removed_to = line.start + empty.end();
        } else if line.start >= removed_to {
            kept.push_str(&body[line.start..line.end]);
        }
    }
    kept.into()
}
