//! Picks the one dialect of a text, and the lines that are its labels.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::dialects::{self, DIALECTS, Dialect, Kind};
use super::label::{Frame, Label, Style};
use super::marks::{self, Mark};
use super::speakers::{Turns, add_named_user, drop_false_prompts, keep_main_names};
use super::vocabulary::{has_label, is_known, uses};
use super::{MOST_LINES_ABOVE, header, lines, opening};
use crate::Role;
use crate::pattern::pattern;
use crate::readers::kit::Draft;

/// One way to read a text.
pub(super) struct Choice<'a> {
    pub dialect: &'static Dialect,
    /// In order, and never empty.
    pub turns: Vec<(Role, Mark<'a>)>,
    /// Lines that look the same and name someone else.
    pub others: Vec<Mark<'a>>,
    /// Whether the user's name is known only by its place.
    pub is_guess: bool,
}

pub(super) fn choose(text: &str) -> Option<Choice<'_>> {
    let marks = marks::find(text);
    let mut groups = HashMap::<_, Turns<'_, '_>>::new();
    for mark in &marks {
        for (row, role) in uses(&mark.key) {
            if let Some(style) = shared_style(&DIALECTS[row], mark) {
                groups.entry((row, style)).or_default().push((role, mark));
            }
        }
    }
    let top = header::length(text);
    let readings = groups.into_iter().filter_map(|((row, style), mut turns)| {
        let dialect = &DIALECTS[row];
        let is_guess = dialect.kind == Kind::Generic && add_named_user(&mut turns, &marks, top);
        keep_main_names(&mut turns, dialect);
        drop_false_prompts(&mut turns, dialect, text);
        Some(((rank(text, top, dialect, &turns)?, row), style, turns, is_guess))
    });
    let ((_, row), style, turns, is_guess) = readings.min_by_key(|(rank, ..)| *rank)?;
    let dialect = &DIALECTS[row];
    let is_taken = |mark: &Mark<'_>| turns.binary_search_by_key(&mark.start, |(_, turn)| turn.start).is_ok();
    let is_speaker = |key: &str| {
        dialects::SYSTEM_NAMES.contains(&key)
            || dialects::TOOL_NAMES.contains(&key)
            || uses(key).any(|(other, _)| other == row)
    };
    // Where only one role speaks, the other's labels may just be written in another way.
    let has_one_role = turns.windows(2).all(|pair| pair[0].0 == pair[1].0);
    let is_alike = |mark: &Mark<'_>| has_one_role || shared_style(dialect, mark) == Some(style);
    let is_other = |mark: &&Mark<'_>| !is_taken(mark) && is_alike(mark) && is_speaker(&mark.key);
    let others = marks.iter().filter(is_other).cloned().collect();
    let turns = turns.into_iter().map(|(role, mark)| (role, mark.clone())).collect();
    Some(Choice { dialect, turns, others, is_guess })
}

/// What a label has in common with the others of its transcript, if the dialect allows it at all.
fn shared_style<'a>(dialect: &Dialect, mark: &Mark<'a>) -> Option<Style<'a>> {
    let Label { style, rest, name, .. } = mark.label;
    let is_bare_word = style.is_plain() && !style.has_colon && !name.contains(' ');
    match dialect.kind {
        _ if dialect.frame.is_some_and(|frame| frame != style.frame) => None,
        Kind::PageWithPreviews => Some(Style::default()),
        _ if !rest.is_empty() && !style.has_colon => None,
        Kind::Page if is_bare_word => None,
        // Labels with text on their line are a group apart: among the others, such a line is prose.
        Kind::Page => Some(Style { has_colon: !rest.is_empty(), ..Style::default() }),
        Kind::Exporter | Kind::Steps => rest.is_empty().then_some(style),
        Kind::Doubtful if is_bare_word => None,
        Kind::Generic if rest.is_empty() && matches!(style.frame, Frame::Heading(_)) => {
            Some(Style { has_colon: false, ..style })
        }
        Kind::Generic | Kind::Doubtful => Some(style),
    }
}

/// The least rank is the best reading.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_unsigned: bool,
    /// Common words below other text may be an example inside a prompt whose own label is missing.
    is_weak: bool,
    /// A reading that starts earlier holds the other as a part of a message.
    start: usize,
    has_one_role: bool,
    page_labels: Reverse<usize>,
}

/// `None` if these labels do not make a transcript.
fn rank(text: &str, top: usize, dialect: &Dialect, turns: &Turns<'_, '_>) -> Option<Rank> {
    let &(role, first) = turns.first()?;
    let above = &text[..first.start];
    let is_at_top = first.start <= top;
    let has_both = turns.iter().any(|(other, _)| *other != role);
    let style = first.label.style;
    let is_transcript = match dialect.signature {
        Some(signature) => {
            let is_signed = signature.is_match(opening(above)) || signature.is_match(lines::split_last(text).1);
            is_signed && !has_label(&header::read(above, &mut Draft::default()))
        }
        None if dialect.is_page() => {
            has_both || (speaks_alone(dialect, first) && (role == Role::Assistant || is_at_top))
        }
        None if dialect.kind == Kind::Doubtful => has_both && is_at_top && role == Role::User,
        None if style.is_indented => has_both && is_at_top,
        None if has_both => !is_illustration(above.get(top..).unwrap_or(""), turns),
        None => is_at_top && dialect.is_generic() && is_one_sided(text, turns),
    };
    let is_weak = !is_at_top && dialect.is_generic() && (style.is_plain() || !first.label.rest.is_empty());
    let page_labels = Reverse(if dialect.is_page() { turns.len() } else { 0 });
    is_transcript.then_some(Rank {
        is_unsigned: dialect.signature.is_none(),
        is_weak,
        start: first.start,
        has_one_role: !has_both,
        page_labels,
    })
}

/// Whether the labels are a part of the document that starts `above` them, as in an answer about chat bots.
fn is_illustration(above: &str, turns: &Turns<'_, '_>) -> bool {
    static INTRODUCTION: LazyLock<Regex> = pattern!(
        r"(?i)\b(?:examples?|samples?|for instance|template|like this|such as)\b.*[:*]\z|\A#.*\b(?:example|sample)"
    );
    let [(role, first), .., (_, last)] = turns[..] else { return false };
    let is_system = |label: Label<'_>| dialects::SYSTEM_NAMES.contains(&&*label.key());
    if above.lines().next().and_then(Label::parse).is_some_and(is_system) {
        return false;
    }
    let is_long = lines::count_filled(above) > MOST_LINES_ABOVE;
    let is_introduced = INTRODUCTION.is_match(lines::split_last(above).1);
    let is_sibling = |line| Label::parse(line).is_some_and(|label| label.style == first.label.style);
    let is_section = matches!(first.label.style.frame, Frame::Heading(_)) && above.lines().any(is_sibling);
    let is_outweighed = is_long && above.len() > last.start - first.start;
    (is_long && turns.len() == 2)
        || (role == Role::User && (is_introduced || is_outweighed || (is_section && turns.len() == 2)))
}

/// A selection often misses the first label, which leaves a single exchange with only `ChatGPT said:`.
fn speaks_alone(dialect: &Dialect, mark: &Mark<'_>) -> bool {
    let is_phrase = mark.key.contains(' ') && (mark.label.style.has_colon || mark.key.ends_with(" said"));
    let is_whole = mark.label.rest.is_empty() || dialect.kind == Kind::PageWithPreviews;
    is_phrase && is_whole && is_known(&mark.key)
}

/// A chat with one role, as Chatsift's own Markdown may be: that ends in a blank line. Or a clip that names its chat.
fn is_one_sided(text: &str, turns: &Turns<'_, '_>) -> bool {
    turns.first().is_some_and(|(role, first)| {
        let is_ours = first.key == role.as_str() && first.label.style.frame == Frame::Heading(2);
        is_ours && (turns.len() > 1 || first.start == 0 || text.ends_with("\n\n"))
            || header::message_count(&text[..first.start]).is_some()
    })
}
