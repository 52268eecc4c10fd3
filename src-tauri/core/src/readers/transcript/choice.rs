//! Picks the one dialect of a text, and the lines that are its labels.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::dialects::{self, DIALECTS, Dialect, Kind};
use super::label::{Frame, Label, Style};
use super::marks::{self, Mark};
use super::{MOST_LINES_ABOVE, header, lines, opening};
use crate::Role;
use crate::readers::shared::Draft;

/// For each name, the dialects that have it.
static VOCABULARY: LazyLock<HashMap<String, Vec<(usize, Role)>>> = LazyLock::new(|| {
    let mut vocabulary = HashMap::<_, Vec<_>>::new();
    for (row, dialect) in DIALECTS.iter().enumerate() {
        let users = dialect.users.iter().map(|name| (name.to_string(), Role::User));
        let sites = dialects::site_names().map(|(name, _)| name).filter(|_| dialect.takes_site_names);
        let assistants = dialect.assistants.iter().map(ToString::to_string).chain(sites);
        for (name, role) in users.chain(assistants.map(|name| (name, Role::Assistant))) {
            vocabulary.entry(name).or_default().push((row, role));
        }
    }
    vocabulary
});

/// The dialects that have a name, as it stands or after a `*`.
fn uses(key: &str) -> impl Iterator<Item = (usize, Role)> {
    let endings = key.rmatch_indices(' ').take(2).map(|(at, _)| VOCABULARY.get(&format!("*{}", &key[at..])));
    VOCABULARY.get(key).or_else(|| endings.flatten().next()).into_iter().flatten().copied()
}

/// A heading of the first level may be a title that only names the site.
pub(super) fn has_label(text: &str) -> bool {
    let labels = text.lines().filter_map(Label::parse);
    labels.filter(|label| label.style.frame != Frame::Heading(1)).any(|label| VOCABULARY.contains_key(&label.key()))
}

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

type Turns<'m, 'a> = Vec<(Role, &'m Mark<'a>)>;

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
        keep_one_name(&mut turns, dialect, Role::User);
        keep_one_name(&mut turns, dialect, Role::Assistant);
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

/// VS Code and some scripts label prompts with the user's own name, which then opens the text and takes turns with
/// the assistant. Tells whether that is a guess.
fn add_named_user<'m, 'a>(turns: &mut Turns<'m, 'a>, marks: &'m [Mark<'a>], top: usize) -> bool {
    let Some(&(_, reply)) = turns.first() else { return false };
    let opener = marks.iter().find(|mark| mark.start == top && mark.label.style == reply.label.style);
    let Some(opener) = opener.filter(|opener| !VOCABULARY.contains_key(&opener.key)) else { return false };
    let prompts: Vec<_> =
        marks.iter().filter(|mark| mark.key == opener.key && mark.label.style == opener.label.style).collect();
    let is_vscode = !opener.key.contains(' ') && turns.iter().any(|(_, mark)| mark.key == "github copilot");
    let has_users = turns.iter().any(|(role, _)| *role == Role::User);
    let takes_turns = !has_users && prompts.last().is_some_and(|last| last.start > reply.start);
    if dialects::SYSTEM_NAMES.contains(&&*opener.key) || !(is_vscode || takes_turns) {
        return false;
    }
    turns.retain(|(role, _)| *role == Role::Assistant);
    turns.extend(prompts.into_iter().map(|mark| (Role::User, mark)));
    turns.sort_by_key(|(_, mark)| mark.start);
    !is_vscode
}

/// An answer that compares models has their names as headings, and a story has `She said:`. So where a dialect is
/// open to many names, a role keeps one: its usual name, else the most frequent, else the first.
fn keep_one_name(turns: &mut Turns<'_, '_>, dialect: &Dialect, role: Role) {
    let listed = if role == Role::User { dialect.users } else { dialect.assistants };
    let usual = if dialect.is_generic() { &listed[..1] } else { listed };
    let names = || turns.iter().filter(|turn| turn.0 == role).map(|(_, mark)| &*mark.key);
    let mut counts = HashMap::<_, usize>::new();
    names().for_each(|name| *counts.entry(name).or_default() += 1);
    let has_usual = usual.iter().any(|name| counts.contains_key(name));
    let frequent = names().min_by_key(|name| Reverse(counts[name])).map(str::to_owned);
    let is_kept = |key: &str| if has_usual { usual.contains(&key) } else { Some(key) == frequent.as_deref() };
    turns.retain(|(other, mark)| *other != role || is_kept(&mark.key));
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
        None if dialect.kind == Kind::Doubtful || style.is_indented => has_both && is_at_top,
        None if has_both => turns.len() > 2 || lines::count_filled(above.get(top..).unwrap_or("")) <= MOST_LINES_ABOVE,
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

/// A selection often misses the first label, which leaves a single exchange with only `ChatGPT said:`.
fn speaks_alone(dialect: &Dialect, mark: &Mark<'_>) -> bool {
    let is_phrase = mark.key.contains(' ') && (mark.label.style.has_colon || mark.key.ends_with(" said"));
    let is_whole = mark.label.rest.is_empty() || dialect.kind == Kind::PageWithPreviews;
    is_phrase && is_whole && VOCABULARY.contains_key(&mark.key)
}

/// A chat with one role, as Chatsift's own Markdown may be: that ends in a blank line. Or a clip that names its chat.
fn is_one_sided(text: &str, turns: &Turns<'_, '_>) -> bool {
    turns.first().is_some_and(|(role, first)| {
        let is_ours = first.key == role.as_str() && first.label.style.frame == Frame::Heading(2);
        is_ours && (turns.len() > 1 || first.start == 0 || text.ends_with("\n\n"))
            || header::message_count(&text[..first.start]).is_some()
    })
}
