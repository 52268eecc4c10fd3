//! The lines outside fences that have the shape of a label, and what it means for some of them to take turns.

use std::borrow::Cow;
use std::collections::HashMap;

use super::names::{self, Proof};
use super::speaker_line::{Frame, SpeakerLine};
use crate::Role;
use crate::markdown::fences::Line;
use crate::readers::general::transcript::words;
use crate::readers::kit::lines;
use crate::readers::kit::roles::Voice;

#[derive(Clone)]
pub(crate) struct Mark<'a> {
    pub label: SpeakerLine<'a>,
    pub meaning: Option<(Voice, Proof)>,
    pub start: usize,
    /// Where the line after the label starts.
    pub end: usize,
}

impl<'a> Mark<'a> {
    pub fn new(label: SpeakerLine<'a>, start: usize, end: usize) -> Self {
        Self { meaning: meaning(&label), label, start, end }
    }

    pub fn is(&self, voice: Voice) -> bool {
        self.meaning.is_some_and(|(own, _)| own == voice)
    }

    pub fn role(&self) -> Option<Role> {
        self.meaning?.0.role()
    }

    /// How well its name shows a user or an assistant.
    pub fn proof(&self) -> Option<Proof> {
        self.role().and(self.meaning).map(|(_, proof)| proof)
    }

    /// The message that runs from this label to `end`.
    pub fn body(&self, text: &'a str, end: usize) -> Cow<'a, str> {
        match (self.label.rest, &text[self.end..end]) {
            ("", below) => below.into(),
            (rest, below) => format!("{rest}\n{below}").into(),
        }
    }

    /// The same below a label such as `- User:`, without the indentation that makes the lines a part of that item.
    pub fn body_of_item(&self, text: &'a str, end: usize) -> String {
        let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
        let below = &text[self.end..end];
        let usual = lines::filled(below).next().map_or(0, indent);
        let own_lines = below.split_inclusive('\n').map(|line| &line[indent(line).min(usual)..]);
        [self.label.rest, "\n"].into_iter().chain(own_lines).collect()
    }
}

pub(super) fn find(text: &str) -> Vec<Mark<'_>> {
    let lines = lines::with_steps_fenced(text, is_label);
    let outside = lines.iter().enumerate().filter(|(_, line)| !line.fenced);
    outside.filter_map(|(at, line)| mark(line, lines.get(at + 1))).collect()
}

fn mark<'a>(line: &Line<'a>, next: Option<&Line<'_>>) -> Option<Mark<'a>> {
    let mut label = SpeakerLine::parse(line.text)?;
    let underline = next.filter(|next| label.style.is_plain() && !label.style.has_colon && is_underline(next.text));
    if underline.is_some() {
        label.style.frame = Frame::Underlined;
    }
    Some(Mark::new(label, line.start, underline.unwrap_or(line).end))
}

/// Where the name tells nothing, its ending, its aside or its icon may: `Pat (User)`, `Companion (Anthropic)`, `🤖 Marvin`.
fn meaning(label: &SpeakerLine<'_>) -> Option<(Voice, Proof)> {
    let of_aside = || names::meaning(&words::key(label.aside())).filter(|(_, proof)| *proof == Proof::Strong);
    let of_ending = || if label.key.contains(' ') { None } else { names::of_ending(label.spelling()) };
    names::meaning(&label.key).or_else(of_ending).or_else(of_aside).or_else(|| names::of_icon(label.style.icon?))
}

fn is_underline(line: &str) -> bool {
    let line = line.trim_end();
    line.len() >= 3 && line.trim_start_matches(['-', '=']).is_empty()
}

/// What the name on a line tells, before anything is known of the text.
pub(super) fn meaning_of_line(line: &str) -> Option<(Voice, Proof)> {
    names::meaning(&SpeakerLine::parse(line)?.key)
}

fn names_role(line: &str, least: Proof) -> bool {
    meaning_of_line(line).is_some_and(|(voice, proof)| voice.role().is_some() && proof >= least)
}

/// Whether a line is likely to start a message.
pub(crate) fn is_label(line: &str) -> bool {
    !line.starts_with([' ', '\t']) && names_role(line, Proof::Weak)
}

/// A heading of the first level may be a title that only names the site.
pub(crate) fn has_label(text: &str) -> bool {
    text.lines().any(|line| !line.starts_with("# ") && names_role(line, Proof::Strong))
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
    let follows_rule = |at: usize| lines::before_rule(&text[..turns[at].1.start]).is_some();
    let is_part_of_exchange = |at: &usize| [role_at(*at), role_at(at + 1)].contains(&Some(Role::Assistant));
    let certain = || (1..turns.len()).filter(is_part_of_exchange);
    let all_follow_rules = certain().count() > 1 && certain().all(follows_rule);

    let (mut names, mut spellings) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
    for &(_, Mark { label, .. }) in turns.iter() {
        *names.entry(&*label.key).or_default() += 1;
        *spellings.entry((&*label.key, label.spelling())).or_default() += 1;
    }
    spellings.retain(|(key, _), count| *count * 2 > names[key]);
    let usual: HashMap<_, _> = spellings.into_keys().collect();
    let is_respelt = |label: &SpeakerLine<'_>| usual.get(&*label.key).is_some_and(|usual| *usual != label.spelling());
    let is_odd = |at: usize| is_respelt(&turns[at].1.label) || (all_follow_rules && !follows_rule(at));
    *turns = (0..turns.len()).filter(|at| is_in_turn(*at) || !is_odd(*at)).map(|at| turns[at]).collect();
}
