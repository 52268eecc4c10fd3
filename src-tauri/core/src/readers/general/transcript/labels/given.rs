//! Labels that a person names, where guessing finds none or the wrong ones.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::marks::Mark;
use super::speaker_line::{SpeakerLine, Style};
use super::{Choice, header, names, unmarked};
use crate::pattern::{Rare, pattern, rare};
use crate::readers::general::prose;
use crate::readers::general::transcript::{log, words};
use crate::readers::kit::lines;
use crate::readers::kit::roles::Voice;
use crate::{Labels, NoticeKind, Notices, Role};

struct Label<'l> {
    role: Role,
    text: &'l str,
    pattern: Regex,
    style: Style,
}

impl<'l> Label<'l> {
    /// With `takes_any_number`, `Question 1:` also finds `Question 2:`.
    fn new((role, text): (Role, &'l str), takes_any_number: bool) -> Option<Self> {
        const NUMBER: &str = r"[0-9]+(?:\s*[AaPp][Mm]\b)?";
        static PIECE: LazyLock<Regex> = pattern!(&format!(r"({NUMBER})|(\s+)|."));
        let pieces = PIECE.replace_all(text.trim_start(), |piece: &Captures<'_>| match (piece.get(1), piece.get(2)) {
            (Some(_), _) if takes_any_number => NUMBER.to_owned(),
            (_, Some(_)) => r"(?:\s+|\z)".to_owned(),
            _ => regex::escape(&piece[0]),
        });
        // `Ann` does not start `Anna`, and needs no colon to be typed. Chinese has no spaces to end a word.
        let ends_in_word = text.ends_with(|c: char| c.is_alphanumeric() && c < '\u{e00}');
        let end = if ends_in_word { r"\b[:：]?" } else { "" };
        let style = SpeakerLine::parse(&format!("{text}x")).map(|line| line.style).unwrap_or_default();
        let pattern = Regex::new(&format!(r"\A\s*{pieces}{end}")).ok()?;
        Some(Self { role, text, pattern, style: Style { has_colon: true, ..style } })
    }

    /// A bare `>` opens every line of its message.
    fn is_quote(&self) -> bool {
        self.text.trim() == ">"
    }
}

/// `None` if no line begins with any of the labels. Those that begin none are noted.
pub(crate) fn choose<'a>(text: &'a str, given: &Labels, notices: &mut Notices) -> Option<Choice<'a>> {
    let mut labels: Vec<_> = given.all().filter_map(|label| Label::new(label, true)).collect();
    let clash = |a: &Label<'_>, b: &Label<'_>| a.role != b.role && a.pattern.as_str() == b.pattern.as_str();
    // Only their numbers tell `Speaker 1:` from `Speaker 2:`.
    if labels.iter().any(|label| labels.iter().any(|other| clash(label, other))) {
        labels = given.all().filter_map(|label| Label::new(label, false)).collect();
    }
    let longest_at = |line: &str, start: usize, needs_colon: bool| {
        let possible = labels.iter().filter(|label| !needs_colon || label.text.trim_end().ends_with(':'));
        let found = possible.filter_map(|label| Some((label, start + label.pattern.find(&line[start..])?.end())));
        found.max_by_key(|(_, length)| *length)
    };
    let at_start = |line: &str| longest_at(line, 0, false);
    let in_log = |line: &str| {
        log::message_starts(line).into_iter().find_map(|(start, is_sure)| longest_at(line, start, !is_sure))
    };
    // Where most labels have no time, a line such as `10:00 Ann: keynote` is a message's own.
    let bare_labels = text.lines().filter_map(at_start).count();
    let is_log = bare_labels == 0 || text.lines().filter_map(in_log).count() * 2 >= bare_labels;
    let longest = |line: &str| at_start(line).or_else(|| in_log(line).filter(|_| is_log));
    let lines = lines::with_steps_fenced(text, |line| longest(line).is_some());
    let (mut turns, mut unused, mut end_of_quote) = (Vec::new(), given.all().collect::<Vec<_>>(), None);
    for line in lines.iter().filter(|line| !line.fenced) {
        let Some((label, length)) = longest(line.text) else { continue };
        if end_of_quote != Some(line.start) || !label.is_quote() {
            let (written, rest) = line.text.split_at(length);
            let (written, rest) = (written.trim(), without_closing_tag(rest.trim_start(), label.text));
            let found = SpeakerLine { style: label.style, written, key: words::key(written), rest, has_dash: false };
            turns.push((label.role, Mark::new(found, line.start, line.end)));
            unused.retain(|(_, text)| *text != label.text);
        }
        end_of_quote = label.is_quote().then_some(line.end);
    }
    unused.iter().for_each(|(_, label)| notices.add_named(NoticeKind::UnusedLabel, label));
    if turns.is_empty() {
        return None;
    }

    let lacks = |role| given.all().all(|(own, _)| own != role);
    if lacks(Role::Assistant) {
        unmarked::add(&mut turns, Role::Assistant, text, unmarked::below_first_paragraph);
    } else if lacks(Role::User) {
        notices.add(NoticeKind::UnclearSpeaker, 1);
        unmarked::add(&mut turns, Role::User, text, unmarked::last_paragraph);
        turns.pop_if(|(role, _)| *role == Role::User);
    }
    Some(Choice { dialect: None, is_given: true, turns, others: Vec::new() })
}

/// A label such as `<summary>` opens an element, which may end on the same line.
fn without_closing_tag<'a>(rest: &'a str, label: &str) -> &'a str {
    let closer = label.trim_end().rsplit_once('<').map(|(_, tag)| format!("</{tag}"));
    closer.and_then(|closer| rest.trim_end().strip_suffix(&closer)).unwrap_or(rest)
}

/// A text that opens with a person's icon, and in which a robot's takes turns with that, has no other labels to find.
pub(super) fn by_icons(text: &str) -> Option<Choice<'_>> {
    const MOST_ICONS: usize = 4;
    let icon_of = |voice, line: &str| {
        let (icon, _) = line.split_once(' ').filter(|(icon, _)| icon.chars().all(words::is_icon))?;
        names::of_icon(icon.chars().next()?).filter(|(own, _)| *own == voice).map(|_| format!("{icon} "))
    };
    icon_of(Voice::User, text[header::length(text)..].lines().next()?)?;
    let all_of = |voice| Vec::from_iter(BTreeSet::from_iter(text.lines().filter_map(|line| icon_of(voice, line))));
    let labels = Labels { user: all_of(Voice::User), assistant: all_of(Voice::Assistant) };
    let has_few = (1..=MOST_ICONS).contains(&labels.assistant.len()) && labels.user.len() <= MOST_ICONS;
    let choice = has_few.then(|| choose(text, &labels, &mut Notices::default()))??;
    let takes_turns = choice.turns.windows(2).all(|pair| pair[0].0 != pair[1].0);
    takes_turns.then_some(Choice { is_given: false, ..choice })
}

/// Claude's page of 2025 has no labels, but a time below each prompt.
pub(super) fn by_times(text: &str) -> Option<Choice<'_>> {
    static TIME: Rare = rare!(["M\n"], r"\A(?:.+\n)+?([0-9]{1,2}:[0-9]{2}\s[AP]M)\n\n");
    let time = TIME.captures(lines::opening(text))?[1].to_owned();
    let choice = choose(text, &Labels { user: Vec::new(), assistant: vec![time] }, &mut Notices::default())?;
    let is_exchange = |pair: &[(Role, Mark<'_>)]| {
        matches!(pair, [(Role::User, prompt), (Role::Assistant, reply)]
            if reply.label.rest.is_empty() && prose::is_prose(&text[prompt.end..reply.start]))
    };
    (choice.turns.len() > 2 && choice.turns.chunks(2).all(is_exchange)).then_some(Choice { is_given: false, ..choice })
}
