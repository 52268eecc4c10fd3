//! Where the turns start of a side that has no label.

use super::marks::Mark;
use super::speaker_line::{Frame, SpeakerLine, Style};
use crate::markdown::fences::{self, Line};
use crate::{Role, markdown};

/// Given a label, or none for the top of the text, and the lines from there to the next: where the other side starts.
type FindStart = fn(Option<&Mark<'_>>, &[Line<'_>]) -> Option<usize>;

pub(super) fn add(turns: &mut Vec<(Role, Mark<'_>)>, role: Role, text: &str, find: FindStart) {
    let marks = || turns.iter().map(|(_, mark)| mark);
    let ends = marks().map(|mark| mark.start).chain([text.len()]);
    let starts = [None].into_iter().chain(marks().map(Some)).zip(ends).filter_map(|(before, end)| {
        let start = before.map_or(0, |mark| mark.end);
        Some(start + find(before, &fences::lines(&text[start..end]))?)
    });
    let style = Style { frame: Frame::None, ..turns[0].1.label.style };
    let added: Vec<_> =
        starts.map(|at| (role, Mark::new(SpeakerLine { style, ..Default::default() }, at, at))).collect();
    turns.extend(added);
    turns.sort_by_key(|(_, mark)| mark.start);
}

/// The words below the quote that holds a prompt, as in `#### User⏎> Why?⏎⏎Because.`.
pub(super) fn below_quote(prompt: Option<&Mark<'_>>, below: &[Line<'_>]) -> Option<usize> {
    let mut lines = below.iter().skip_while(|line| line.is_blank()).peekable();
    lines.next_if(|line| line.text.starts_with('>') && prompt.is_some_and(|prompt| prompt.label.rest.is_empty()))?;
    let mut rest = lines.skip_while(|line| line.text.starts_with('>'));
    rest.clone().find(|line| line.text.contains(char::is_alphanumeric)).and(rest.next()).map(|line| line.start)
}

pub(super) fn below_first_paragraph(prompt: Option<&Mark<'_>>, below: &[Line<'_>]) -> Option<usize> {
    let SpeakerLine { rest, style, .. } = prompt?.label;
    let is_alone = markdown::is_blank(rest);
    let own = below.iter().skip_while(|line| is_alone && line.is_blank());
    let is_prompt = |line: &&Line<'_>| match style.frame {
        Frame::Heading(_) if !is_alone => false,
        Frame::Quote => line.text.starts_with('>'),
        _ => !parts_paragraphs(line),
    };
    own.skip_while(is_prompt).find(|line| !line.is_blank()).map(|line| line.start)
}

pub(super) fn last_paragraph(reply: Option<&Mark<'_>>, below: &[Line<'_>]) -> Option<usize> {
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
