//! Labels that a first look misses: in the middle of a line, oddly written, or in code that a reply left open.

use std::sync::LazyLock;

use regex::Regex;

use super::marks::{self, Mark};
use super::names::Proof;
use super::speaker_line::SpeakerLine;
use crate::Role;
use crate::markdown::languages;
use crate::pattern::pattern;
use crate::readers::general::prose;
use crate::readers::kit::lines;

/// What a log puts between a prompt and its reply.
static SEPARATOR: LazyLock<Regex> = pattern!(r"\s*(?:[|,;\t]| - | [-=]> )\s*");

/// Each is tried as the start of a label, which is slow on a line of data.
const MOST_SEPARATORS: usize = 200;

/// Cuts each line such as `User: Hi | Bot: Hello` in two, if that is how the text has most of its replies.
pub(super) fn split_exchanges<'a>(marks: &mut Vec<Mark<'a>>, text: &'a str) {
    let exchanges: Vec<_> =
        marks.iter().enumerate().filter_map(|(at, mark)| Some((at, as_exchange(mark, text)?))).collect();
    let other_replies = marks.iter().filter(|mark| mark.role() == Some(Role::Assistant)).count();
    // `User: ann, Model: X200` is a record.
    let in_prose = exchanges.iter().filter(|(_, [_, reply])| prose::is_prose(reply.label.rest)).count();
    if exchanges.len() <= other_replies || in_prose * 2 < exchanges.len() {
        return;
    }
    let first = exchanges[0].1.clone();
    for (at, [prompt, reply]) in exchanges {
        marks[at] = prompt;
        marks.push(reply);
    }
    marks.sort_by_key(|mark| mark.start);
    add_replies_below_long_prompts(marks, &first, text);
}

/// A prompt of several lines has its reply on the last, after the same signs as in the `first` exchange.
fn add_replies_below_long_prompts<'a>(marks: &mut Vec<Mark<'a>>, first: &[Mark<'a>; 2], text: &'a str) {
    let [prompt, reply] = first;
    let separator = SEPARATOR.find_iter(&text[prompt.start..reply.start]).last().map_or("", |found| found.as_str());
    let joint = format!("{separator}{}", reply.label.written);
    let speakers = marks.iter().filter(|mark| first.iter().any(|usual| usual.label.key == mark.label.key));
    let ends = speakers.clone().skip(1).map(|next| (next.start, next.role())).chain([(text.len(), None)]);
    let unanswered =
        speakers.zip(ends).filter(|(mark, (_, next))| mark.role() == prompt.role() && *next != reply.role());
    let find_reply = |(mark, (end, _)): (&Mark<'a>, (usize, _))| {
        let start = mark.end + text[mark.end..end].find(&joint)?;
        let line = text[start..end].split_inclusive('\n').next()?;
        let label = SpeakerLine::parse(line.get(separator.len()..)?.trim_end())?;
        Some(Mark::new(label, start, start + line.len()))
    };
    let mut replies: Vec<_> = unanswered.filter_map(find_reply).collect();
    marks.append(&mut replies);
    marks.sort_by_key(|mark| mark.start);
}

fn as_exchange<'a>(line: &Mark<'a>, text: &str) -> Option<[Mark<'a>; 2]> {
    let names = |role, mark: &Mark<'_>| {
        mark.role() == Some(role) && mark.proof() > Some(Proof::Hint) && mark.label.style.has_colon
    };
    let rest =
        Some(line.label.rest).filter(|rest| names(Role::User, line) && (rest.contains(':') || rest.contains('：')))?;
    SEPARATOR.find_iter(rest).take(MOST_SEPARATORS).find_map(|separator| {
        let label = SpeakerLine::parse(&rest[separator.end()..])?;
        let rest_start = line.start + memchr::memmem::rfind(&text.as_bytes()[line.start..line.end], rest.as_bytes())?;
        let reply = Mark::new(label, rest_start + separator.end(), line.end);
        let label = SpeakerLine { rest: &rest[..separator.start()], ..line.label.clone() };
        let prompt = Mark { label, end: reply.start, ..line.clone() };
        names(Role::Assistant, &reply).then_some([prompt, reply])
    })
}

/// Where a speaker would miss a turn, it is enough that a line starts much as their first one does.
pub(super) fn add_odd_labels<'a>(turns: &mut Vec<(Role, Mark<'a>)>, text: &'a str) {
    let first_with_text = |role| {
        let (_, first) = turns.iter().find(|(own, mark)| *own == role && !mark.label.rest.is_empty())?;
        let line = &text[first.start..first.end];
        Some((role, first, line[..line.rfind(first.label.rest)?].trim_end())).filter(|(.., label)| !label.is_empty())
    };
    let mut added = Vec::new();
    for (role, first, label) in [Role::User, Role::Assistant].into_iter().filter_map(first_with_text) {
        // The last prompt awaits a reply as if another followed.
        let nexts = turns.iter().skip(1).map(|(role, mark)| (*role, mark.start)).chain([(Role::User, text.len())]);
        for ((_, mark), (_, end)) in
            turns.iter().zip(nexts).filter(|((own, _), (next, _))| *own != role && *next != role)
        {
            let offset = mark.end;
            let between = lines::with_steps_fenced(&text[offset..end], marks::is_label);
            added.extend(between.iter().filter(|line| !line.fenced).find_map(|line| {
                let rest = after_odd_label(line.text, label, &first.label)?;
                let label = SpeakerLine { rest: rest.trim_start(), ..first.label.clone() };
                Some((role, Mark::new(label, offset + line.start, offset + line.end)))
            }));
        }
    }
    turns.append(&mut added);
    turns.sort_by_key(|(_, mark)| mark.start);
}

/// A message's first signs can make its label look like a link or an address: `[User][worker] failed`, `User:/help`.
/// A name in capitals may open a sentence, and a long name may be mistyped. `written` is all of the `usual` label.
fn after_odd_label<'a>(line: &'a str, written: &str, usual: &SpeakerLine<'_>) -> Option<&'a str> {
    const LONG_NAME: usize = 6;
    let is_long = usual.key.chars().count() >= LONG_NAME;
    let is_in_capitals = is_long && usual.written.chars().all(char::is_uppercase);
    let rest = line.strip_prefix(written).or_else(|| line.strip_prefix(usual.written).filter(|_| is_in_capitals));
    let is_slip = |label: &SpeakerLine<'_>| {
        is_long && label.style == usual.style && strsim::osa_distance(&label.key, &usual.key) == 1
    };
    rest.filter(|rest| !rest.starts_with(char::is_alphanumeric))
        .or_else(|| SpeakerLine::parse(line).filter(is_slip).map(|label| label.rest))
}

/// A reply that broke off in its code may go on, one prompt later, without opening a block anew. Its last line then
/// seems to close the first block, around two labels. They are added if they are headings or bold, and to the letter
/// those of the first exchange. A block of text or Markdown may show such a dialogue, and stays whole.
pub(super) fn add_labels_in_code<'a>(turns: &mut Vec<(Role, Mark<'a>)>, text: &'a str) {
    let label_of = |role| {
        let (_, first) = turns.iter().find(|(own, _)| *own == role)?;
        let stands_out = !first.label.style.is_plain() && first.label.rest.is_empty();
        stands_out.then(|| (first.clone(), text[first.start..first.end].trim_end()))
    };
    let Some((user, assistant)) = label_of(Role::User).zip(label_of(Role::Assistant)) else { return };
    let prompts = turns.iter().filter(|(role, _)| *role == Role::User).count();
    if memchr::memmem::find_iter(text.as_bytes(), user.1).nth(prompts).is_none() {
        return;
    }
    let (mut is_code, mut prompt) = (false, None);
    for line in lines::with_steps_fenced(text, marks::is_label) {
        let here = |first: &Mark<'a>| Mark { start: line.start, end: line.end, ..first.clone() };
        if !line.fenced {
            (is_code, prompt) = (opens_code(line.text), None);
        } else if is_code && line.text.trim_end() == user.1 {
            prompt = Some(here(&user.0));
        } else if line.text.trim_end() == assistant.1
            && let Some(prompt) = prompt.take()
        {
            turns.extend([(Role::User, prompt), (Role::Assistant, here(&assistant.0))]);
        }
    }
    turns.sort_by_key(|(_, mark)| mark.start);
}

fn opens_code(line: &str) -> bool {
    let extension = line.strip_prefix("```").and_then(|language| languages::extension(language.trim()));
    extension.is_some_and(|extension| !["md", "txt"].contains(&extension))
}
