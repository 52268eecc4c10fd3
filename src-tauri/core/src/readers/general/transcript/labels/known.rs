//! Finds the labels of a known page or exporter.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::marks::{self, Mark, Turns, has_both_roles};
use super::speaker_line::{Frame, SpeakerLine, Style};
use super::{documents, header, names, previews};
use crate::Role;
use crate::markdown::{self, fences};
use crate::pattern::{Rare, pattern, rare};
use crate::readers::kit::lines;
use crate::readers::sites::text::{ANY_SITE, DIALECTS, Dialect, Kind};

/// A dialect's place in [`DIALECTS`], and that of one of its pairs of labels.
type Row = (usize, usize);

/// For each label, the rows that have it.
static ROWS: LazyLock<HashMap<&str, Vec<(Row, Role)>>> = LazyLock::new(|| {
    let mut rows = HashMap::<_, Vec<_>>::new();
    for (place, dialect) in DIALECTS.iter().enumerate() {
        for (pair, (users, assistants)) in dialect.labels.iter().enumerate() {
            for (role, names) in [(Role::User, users), (Role::Assistant, assistants)] {
                names.iter().for_each(|name| rows.entry(*name).or_default().push(((place, pair), role)));
            }
        }
    }
    rows
});

/// Prose has `She said:` and `As you said:`, and no custom GPT's name ends like these.
static PRONOUN: LazyLock<Regex> = pattern!(r"(?:\A| )(?:i|you|he|she|it|we|they|er|sie|ele|ela|él|ella|hij|zij)\z");

/// The rows that have a name: as it stands (`you said`), by its ending (`garden helper said`), or as a site's (`claude`).
fn rows_of(key: &str) -> impl Iterator<Item = (Row, Role)> {
    let by_ending = || {
        let last_gaps = key.rmatch_indices(' ').take(2).map(|(at, _)| at);
        last_gaps.filter(|at| !PRONOUN.is_match(&key[..*at])).find_map(|at| ROWS.get(&*format!("*{}", &key[at..])))
    };
    let as_site = if names::is_site(key) { ROWS.get(ANY_SITE) } else { None };
    ROWS.get(key).or_else(by_ending).into_iter().chain(as_site).flatten().copied()
}

/// Gemini's labels have no colon, and text may follow on their line: a preview, or the message where a formatter has
/// joined the lines. Adds such lines, as in `You said Why is the sea salty?`.
pub(super) fn add_joined_labels<'a>(marks: &mut Vec<Mark<'a>>, text: &'a str) {
    static JOINED: Rare = rare!(["You said ", "Gemini said "], r"(?m)^((?:You|Gemini) said) +([^\s:].*)");
    if !JOINED.is_match(text) {
        return;
    }
    let joined = |line: &fences::Line<'a>| {
        let (_, [name, rest]) = JOINED.captures(line.text)?.extract();
        let label = SpeakerLine { rest, ..SpeakerLine::parse(name)? };
        Some(Mark::new(label, line.start, line.end))
    };
    let lines = fences::transcript_lines(text, marks::is_label);
    let mut all: Vec<_> = lines.iter().filter(|line| !line.fenced).filter_map(joined).collect();
    // Without a reply that is joined too, `You said earlier that…` is prose.
    let has_joined_reply =
        all.iter().any(|mark| mark.role() == Some(Role::Assistant) && !mark.label.rest.starts_with(char::is_lowercase));
    all.retain(|mark| has_joined_reply || previews::is_bare_or_preview(mark, text));
    all.append(marks);
    all.sort_by_key(|mark| mark.start);
    all.dedup_by_key(|mark| mark.start);
    *marks = all;
}

/// The dialect that fits best, with its labels.
pub(super) fn find<'m, 'a>(text: &str, marks: &'m [Mark<'a>]) -> Option<(&'static Dialect, Turns<'m, 'a>)> {
    let mut groups = HashMap::<_, Turns<'_, '_>>::new();
    for mark in marks {
        for (row, role) in rows_of(&mark.label.key) {
            if let Some(style) = shared_style(DIALECTS[row.0], mark) {
                groups.entry((row, style)).or_default().push((role, mark));
            }
        }
    }
    let top = header::length(text);
    let readings = groups.into_iter().filter_map(|((row, _), candidates)| {
        let dialect = DIALECTS[row.0];
        let turns = match dialect.kind {
            Kind::Account => take_turns(with_account(candidates, marks, top)?, row, text),
            _ => take_turns(candidates, row, text),
        };
        is_transcript(text, top, dialect, &turns).then_some((row, turns))
    });
    // A signature counts most, unless no prompt goes with it: an exporter that fails to split a page saves all of it.
    // Then the reading that starts earlier wins, since it holds the other inside a message.
    let (row, turns) = readings.min_by_key(|(row, turns)| {
        let is_signed = DIALECTS[row.0].signature.is_some();
        let is_unsplit = is_signed && turns.iter().all(|(role, _)| *role == Role::Assistant);
        (is_unsplit, !is_signed, turns[0].1.start, !has_both_roles(turns), Reverse(turns.len()), *row)
    })?;
    Some((DIALECTS[row.0], turns))
}

/// What a label has in common with the others of its transcript, if the dialect allows it at all.
fn shared_style(dialect: &Dialect, mark: &Mark<'_>) -> Option<Style> {
    let SpeakerLine { style, rest, key, .. } = &mark.label;
    match dialect.kind {
        _ if dialect.heading.is_some_and(|level| style.frame != Frame::Heading(level)) => None,
        _ if matches!(style.frame, Frame::Quote | Frame::ListItem) || style.has_number => None,
        Kind::PageWithPreviews => Some(Style::default()),
        Kind::Buttons => style.is_bare().then_some(*style),
        Kind::Page if style.is_bare() && !key.contains(' ') => None,
        // Labels with text on their line are a group apart: among the others, such a line is prose.
        Kind::Page => Some(Style { has_colon: !rest.is_empty(), ..Style::default() }),
        // `## Prompt 1` is somebody's own numbering.
        Kind::Exporter if mark.label.written.contains(|c: char| c.is_ascii_digit()) => None,
        Kind::Exporter | Kind::Steps => rest.is_empty().then_some(*style),
        Kind::Account => (style.is_plain() && style.has_colon).then_some(*style),
    }
}

/// Adds the prompts to the replies. Their label is the one word that opens the text, as in `wren: Is it right?`.
fn with_account<'m, 'a>(mut turns: Turns<'m, 'a>, marks: &'m [Mark<'a>], top: usize) -> Option<Turns<'m, 'a>> {
    let style = turns.first()?.1.label.style;
    // A writer may have turned the prompts into quotes.
    let styles = [style, Style { frame: Frame::Quote, ..style }];
    let opener = marks.iter().find(|mark| mark.start == top && styles.contains(&mark.label.style))?;
    if opener.label.written.contains(' ') || turns[0].1.start == opener.start {
        return None;
    }
    let is_prompt =
        |mark: &&Mark<'_>| mark.label.style == opener.label.style && mark.label.written == opener.label.written;
    turns.extend(marks.iter().filter(is_prompt).map(|mark| (Role::User, mark)));
    turns.sort_by_key(|(_, mark)| mark.start);
    Some(turns)
}

/// Where a dialect is open to many names, the assistant keeps one: a listed one, else the one that answers first.
fn take_turns<'m, 'a>(candidates: Turns<'m, 'a>, (place, pair): Row, text: &str) -> Turns<'m, 'a> {
    let (_, assistants) = DIALECTS[place].labels[pair];
    let is_listed = |key: &str| assistants.contains(&key);
    let mut replies = candidates.iter().filter(|(role, _)| *role == Role::Assistant).map(|(_, mark)| &*mark.label.key);
    let main_name = replies.clone().find(|key| is_listed(key)).or(replies.next());
    let is_main = |(role, mark): &(Role, &Mark<'_>)| {
        *role == Role::User || is_listed(&mark.label.key) || Some(&*mark.label.key) == main_name
    };
    let (main, others) = candidates.iter().copied().partition(is_main);
    let mut turns = marks::add_stand_ins(&main, &others);
    marks::drop_odd_labels(&mut turns, text);
    if DIALECTS[place].kind == Kind::PageWithPreviews {
        drop_quoted_labels(&mut turns, text);
    }
    turns
}

/// An answer may quote with `You said: hi`. No reply follows that line, and no message repeats its text.
fn drop_quoted_labels(turns: &mut Turns<'_, '_>, text: &str) {
    let is_certain = |at: usize| turns[at..].iter().take(2).any(|(role, _)| *role == Role::Assistant);
    let is_usual = |at: usize| previews::is_bare_or_preview(turns[at].1, text);
    if has_both_roles(turns) && (0..turns.len()).filter(|at| is_certain(*at)).all(is_usual) {
        *turns = (0..turns.len()).filter(|at| *at == 0 || is_usual(*at)).map(|at| turns[at]).collect();
    }
}

fn is_transcript(text: &str, top: usize, dialect: &Dialect, turns: &Turns<'_, '_>) -> bool {
    let Some(&(role, first)) = turns.first() else { return false };
    if dialect.kind == Kind::Buttons {
        // Any text may have such words, so they must take turns, below a prompt that has no label.
        let changes = turns.windows(2).filter(|pair| pair[0].0 != pair[1].0).count();
        let take_turns = role == Role::Assistant && changes * 3 >= turns.len() * 2 - 1;
        take_turns && !marks::has_label(&text[..first.start]) && dialect.signature.is_some_and(|it| it.is_match(text))
    } else if dialect.signature.is_some() {
        is_signed(dialect, text, first)
    } else if dialect.is_page() {
        has_both_roles(turns) || (speaks_alone(dialect, first) && (role == Role::Assistant || first.start <= top))
    } else {
        has_both_roles(turns) && !documents::is_illustration(text, top, turns)
    }
}

/// Below another label, a signature belongs to a file that someone pasted into a message.
pub(super) fn is_signed(dialect: &Dialect, text: &str, first: &Mark<'_>) -> bool {
    let above = &text[..first.start];
    let places = [lines::opening(&text[..first.end]), markdown::split_last_line(text).1];
    let has_signature = dialect.signature.is_some_and(|signature| places.iter().any(|place| signature.is_match(place)));
    has_signature && !marks::has_label(&header::parse(above).1)
}

/// A selection often misses the first label, which leaves a single exchange with only `ChatGPT said:`.
fn speaks_alone(dialect: &Dialect, mark: &Mark<'_>) -> bool {
    let SpeakerLine { style, key, rest, .. } = &mark.label;
    let is_heading = matches!(style.frame, Frame::Heading(_));
    let is_phrase = key.contains(' ') && (style.has_colon || is_heading || key.ends_with(" said"));
    let is_whole = rest.is_empty() || (dialect.kind == Kind::PageWithPreviews && style.has_colon);
    is_phrase && is_whole && key != "chatgpt plus" && ROWS.contains_key(&**key)
}
