//! Labels that a person names, where guessing finds none or the wrong ones.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Choice;
use super::marks::{self, Mark};
use super::speaker_line::{Frame, SpeakerLine, Style};
use crate::markdown::fences::{self, Line};
use crate::pattern::pattern;
use crate::readers::general::transcript::words;
use crate::{Labels, NoticeKind, Notices, Role, markdown};

struct Label<'l> {
    role: Role,
    text: &'l str,
    pattern: Regex,
    style: Style,
}

impl<'l> Label<'l> {
    fn new((role, text): (Role, &'l str)) -> Option<Self> {
        const NUMBER: &str = r"[0-9]+(?:\s*[AaPp][Mm]\b)?";
        static PIECE: LazyLock<Regex> = pattern!(&format!(r"({NUMBER})|(\s+)|."));
        let pieces = PIECE.replace_all(text.trim_start(), |piece: &Captures<'_>| match (piece.get(1), piece.get(2)) {
            (Some(_), _) => NUMBER.to_owned(),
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
    let labels: Vec<_> = given.all().filter_map(Label::new).collect();
    let longest = |line: &str| {
        let found = labels.iter().filter_map(|label| Some((label, label.pattern.find(line)?.end())));
        found.max_by_key(|(_, length)| *length)
    };
    let lines = marks::all_lines(text, |line| longest(line).is_some());
    let (mut turns, mut unused, mut end_of_quote) = (Vec::new(), given.all().collect::<Vec<_>>(), None);
    for line in lines.iter().filter(|line| !line.fenced) {
        let Some((label, length)) = longest(line.text) else { continue };
        if end_of_quote != Some(line.start) || !label.is_quote() {
            let (written, rest) = line.text.split_at(length);
            turns.push((label.role, mark(label.style, written.trim(), rest.trim_start(), line.start, line.end)));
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
        add_unmarked(&mut turns, Role::Assistant, text, |before, own| end_of_first_paragraph(before?, own));
    } else if lacks(Role::User) {
        notices.add(NoticeKind::UnclearSpeaker, 1);
        add_unmarked(&mut turns, Role::User, text, start_of_last_paragraph);
        turns.pop_if(|(role, _)| *role == Role::User);
    }
    Some(Choice { dialect: None, is_given: true, turns, others: Vec::new(), replies_follow_quotes: false })
}

fn mark<'a>(style: Style, written: &'a str, rest: &'a str, start: usize, end: usize) -> Mark<'a> {
    Mark::new(SpeakerLine { style, written, key: words::key(written), rest, has_dash: false }, start, end)
}

/// Adds the turns of the side that has no label. `find` is given each label, or none for the top of the text, and the
/// lines from there to the next.
fn add_unmarked(
    turns: &mut Vec<(Role, Mark<'_>)>,
    role: Role,
    text: &str,
    find: impl Fn(Option<&Mark<'_>>, &[Line<'_>]) -> Option<usize>,
) {
    let marks = || turns.iter().map(|(_, mark)| mark);
    let ends = marks().map(|mark| mark.start).chain([text.len()]);
    let starts = [None].into_iter().chain(marks().map(Some)).zip(ends).filter_map(|(before, end)| {
        let start = before.map_or(0, |mark| mark.end);
        Some(start + find(before, &fences::lines(&text[start..end]))?)
    });
    let style = Style { frame: Frame::None, ..turns[0].1.label.style };
    let added: Vec<_> = starts.map(|start| (role, mark(style, "", "", start, start))).collect();
    turns.extend(added);
    turns.sort_by_key(|(_, mark)| mark.start);
}

fn end_of_first_paragraph(prompt: &Mark<'_>, below: &[Line<'_>]) -> Option<usize> {
    let is_alone = markdown::is_blank(prompt.label.rest);
    let own = below.iter().skip_while(|line| is_alone && line.is_blank());
    let is_prompt = |line: &&Line<'_>| match prompt.label.style.frame {
        Frame::Heading(_) if !is_alone => false,
        Frame::Quote => line.text.starts_with('>'),
        _ => !parts_paragraphs(line),
    };
    own.skip_while(is_prompt).find(|line| !line.is_blank()).map(|line| line.start)
}

fn start_of_last_paragraph(reply: Option<&Mark<'_>>, below: &[Line<'_>]) -> Option<usize> {
    let filled = &below[..=below.iter().rposition(|line| !line.is_blank())?];
    let start = filled.iter().rposition(parts_paragraphs).map_or(0, |blank| blank + 1);
    // A reply has words of its own. Without a blank line after them, only the last line is taken for the prompt.
    let has_own_words = reply.is_none_or(|reply| !markdown::is_blank(reply.label.rest));
    match start {
        0 if reply.is_some() && (has_own_words || filled.len() > 1) => filled.last().map(|line| line.start),
        _ if has_own_words || filled[..start].iter().any(|line| !line.is_blank()) => Some(filled[start].start),
        _ => None,
    }
}

fn parts_paragraphs(line: &Line<'_>) -> bool {
    line.is_blank() && !line.fenced
}
