//! The lines outside fences that have the shape of a label, and what it means for some of them to take turns.

use std::borrow::Cow;
use std::collections::HashMap;

use super::names::{self, Proof};
use super::speaker_line::{Frame, SpeakerLine};
use super::{lines, words};
use crate::Role;
use crate::markdown::fences::{self, Line};
use crate::readers::kit::roles::Voice;

#[derive(Clone)]
pub(super) struct Mark<'a> {
    pub label: SpeakerLine<'a>,
    pub meaning: Option<(Voice, Proof)>,
    pub start: usize,
    /// Where the line after the label starts.
    pub end: usize,
}

impl<'a> Mark<'a> {
    pub fn is(&self, voice: Voice) -> bool {
        self.meaning.is_some_and(|(own, _)| own == voice)
    }

    pub fn role(&self) -> Option<Role> {
        self.meaning?.0.role()
    }

    /// The message that runs from this label to `end`.
    pub fn body(&self, text: &'a str, end: usize) -> Cow<'a, str> {
        match (self.label.rest, &text[self.end..end]) {
            ("", below) => below.into(),
            (rest, below) => format!("{rest}\n{below}").into(),
        }
    }
}

pub(super) fn find(text: &str) -> Vec<Mark<'_>> {
    let lines = fences::transcript_lines(text, is_label);
    let outside = lines.iter().enumerate().filter(|(_, line)| !line.fenced);
    outside.filter_map(|(at, line)| mark(line, lines.get(at + 1))).collect()
}

fn mark<'a>(line: &Line<'a>, next: Option<&Line<'_>>) -> Option<Mark<'a>> {
    let mut label = SpeakerLine::parse(line.text)?;
    let underline = next.filter(|next| label.style.is_plain() && !label.style.has_colon && is_underline(next.text));
    if underline.is_some() {
        label.style.frame = Frame::Underlined;
    }
    Some(Mark { meaning: meaning(&label), label, start: line.start, end: underline.unwrap_or(line).end })
}

/// Where the name tells nothing, its aside or its icon may: `Pat (User)`, `Companion (Anthropic)`, `🤖 Marvin`.
fn meaning(label: &SpeakerLine<'_>) -> Option<(Voice, Proof)> {
    let of_aside = || names::meaning(&words::key(label.aside())).filter(|(_, proof)| *proof == Proof::Strong);
    names::meaning(&label.key).or_else(of_aside).or_else(|| names::of_icon(label.style.icon?))
}

fn is_underline(line: &str) -> bool {
    let line = line.trim_end();
    line.len() >= 3 && line.trim_start_matches(['-', '=']).is_empty()
}

/// Whether a line is likely to start a message, before anything is known of the text.
pub(super) fn is_label(line: &str) -> bool {
    let label = Some(line).filter(|line| !line.starts_with([' ', '\t'])).and_then(SpeakerLine::parse);
    label
        .and_then(|label| names::meaning(&label.key))
        .is_some_and(|(voice, proof)| voice.role().is_some() && proof > Proof::Hint)
}

/// A heading of the first level may be a title that only names the site.
pub(super) fn has_label(text: &str) -> bool {
    let is_strong = |label: SpeakerLine<'_>| {
        names::meaning(&label.key).is_some_and(|(voice, proof)| voice.role().is_some() && proof == Proof::Strong)
    };
    text.lines().filter(|line| !line.starts_with("# ")).filter_map(SpeakerLine::parse).any(is_strong)
}

/// Labels in the order of the text.
pub(super) type Turns<'m, 'a> = Vec<(Role, &'m Mark<'a>)>;

pub(super) fn has_both_roles(turns: &Turns<'_, '_>) -> bool {
    turns.windows(2).any(|pair| pair[0].0 != pair[1].0)
}

/// How often a reply follows a prompt.
pub(super) fn count_exchanges(turns: &Turns<'_, '_>) -> usize {
    turns.windows(2).filter(|pair| (pair[0].0, pair[1].0) == (Role::User, Role::Assistant)).count()
}

/// Adds labels of another name only where a role would otherwise miss its turn, as after a change of model. Elsewhere
/// they are a message's own, as in an answer that compares `Claude` and `Gemini` under those headings.
pub(super) fn add_stand_ins<'m, 'a>(turns: &Turns<'m, 'a>, stand_ins: &Turns<'m, 'a>) -> Turns<'m, 'a> {
    let mut all = Turns::new();
    for (at, &(role, mark)) in turns.iter().enumerate() {
        // The last prompt awaits a reply as if another followed.
        let (next_role, end) = turns.get(at + 1).map_or((Role::User, usize::MAX), |(role, next)| (*role, next.start));
        let later = &stand_ins[stand_ins.partition_point(|(_, other)| other.start <= mark.start)..];
        let mut between = later.iter().take_while(|(_, other)| other.start < end);
        all.push((role, mark));
        all.extend(between.find(|(other_role, _)| next_role == role && *other_role != role));
    }
    all
}

/// Drops labels that stand out of turn and differ from most others. Among `User:` lines, a `user: {` in a prompt is
/// data. Where each label follows a rule, a `**User**` without one that gets no reply is an answer's heading.
pub(super) fn drop_odd_labels(turns: &mut Turns<'_, '_>, text: &str) {
    let role_at = |at: usize| turns.get(at).map(|(role, _)| *role);
    let is_in_turn = |at: usize| at == 0 || (role_at(at - 1) != role_at(at) && role_at(at + 1) != role_at(at));
    let is_ruled = |mark: &Mark<'_>| lines::before_rule(&text[..mark.start]).is_some();
    let is_answered = |at: &usize| role_at(*at) == Some(Role::Assistant) || role_at(at + 1) == Some(Role::Assistant);
    let certain: Vec<_> = (1..turns.len()).filter(is_answered).map(|at| turns[at].1).collect();
    let are_ruled = certain.len() > 1 && certain.iter().all(|mark| is_ruled(mark));

    let (mut names, mut spellings) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
    for (_, Mark { label, .. }) in turns.iter() {
        *names.entry(&*label.key).or_default() += 1;
        *spellings.entry((&*label.key, label.spelling())).or_default() += 1;
    }
    let is_usual = |((key, _), count): &((&str, &str), usize)| count * 2 > names[key];
    let usual: HashMap<_, _> = spellings.into_iter().filter(is_usual).map(|(spelling, _)| spelling).collect();
    let is_respelt = |mark: &Mark<'_>| usual.get(&*mark.label.key).is_some_and(|usual| *usual != mark.label.spelling());

    let is_kept = |at: &usize| is_in_turn(*at) || !(is_respelt(turns[*at].1) || (are_ruled && !is_ruled(turns[*at].1)));
    *turns = (0..turns.len()).filter(is_kept).map(|at| turns[at]).collect();
}
