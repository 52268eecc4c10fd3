//! What stands between the messages of a transcript: rules, comments, headings of turns, times and a footer.

use std::sync::LazyLock;

use regex::Regex;

use super::labels::Style;
use super::words;
use crate::NoticeKind;
use crate::markdown::{self, fences};
use crate::pattern::{Rare, pattern, rare};
use crate::readers::kit::{Draft, lines};

/// The words of a counter or a timer, as in `Turn 3` and `<sub>⏱️ 12s</sub>`.
static COUNTER_WORDS: LazyLock<Regex> =
    pattern!(&format!(r"\A(?:(?:{}|time|timestamp|date|sub|small|时间|時間)(?: |\z))+\z", words::COUNTED));
static ANCHOR: Rare = rare!(
    ["<a ", "<br", "<hr", "<details>"],
    r"\A\s*(?:<a (?:id|name)=[^>]*>\s*</a>|<br */?>|<hr */?>|<details>)\s*\z"
);
static CLOSING_TAG: Rare =
    rare!(["</"], r"(?i)\A\s*</(user|human|assistant|ai|model|prompt|response|details|div)>\s*\z");
/// What a log adds to a reply, such as a line `Latency: 1.2 s` or ` | Intent: greeting`.
static MEASUREMENT: Rare = rare!(
    [" | ", "latency", "time", "duration", "tokens"],
    r"(?ix) (?: \n \W* (?:latency | (?:response\ |elapsed\ )?time(?:\ taken)? | duration | tokens(?:\ used)?) \W+ [0-9].{0,30}
      | (?: \ \|\ \b[^|:.,(\n]{1,21}:\ [^|\n]{1,30} )+ ) \s* \z"
);
static FOOTER: LazyLock<Regex> = pattern!(
    r"(?ix) \A \W* (?:<sub>)? (?: (?:this\ )? (?:chat|conversation|transcript|log|session|document)\ (?:was\ )? )?
      (?: (?:exported|generated|saved|powered) (?:\ (?:on|at|by|from|with|using) | \W+[0-9]+)
        | end\ of\ (?:the\ )?(?:chat|conversation|transcript|log|session) | last\ updated ) \b"
);
static END_MARK: Rare = rare!(
    ["end of ", " ended"],
    r"(?ix) \A \W* (?: end\ of\ (?:the\ )?(?:chat|conversation|transcript|log|session)
      | (?:chat|conversation|session)\ ended (?:\ by\ (?:the\ )?user | \ at | \ on)? [0-9\W]* ) \W* \z"
);
/// Where several logs or exports were joined, the next one's top stands at the end of a message.
static START_MARK: Rare = rare!(
    ["new ", " started", "exported on "],
    r"(?ix) \A (?: _Exported\ on\  | \W* (?: new\ (?:chat|conversation|session) | (?:chat|conversation|session)\ started )
      (?:\ at|\ on)? \W+ [0-9][0-9\W]* \z )"
);
const MOST_FOOTER_LINES: usize = 3;

/// Removes the comments between the turns of a known format, and the rules if they part its turns.
pub(super) fn drop_dividers(bodies: &mut [&str], draft: &mut Draft) {
    while drop_habit(bodies, above_comment, draft) {}
    if bodies.iter().rev().skip(1).any(|body| lines::before_rule(body).is_some()) {
        bodies.iter_mut().for_each(|body| *body = without_rule(body));
    }
}

/// Removes all scaffolding from the messages of a text in no known format. `above` is what precedes the first label.
pub(super) fn drop_all(above: &mut &str, bodies: &mut [&str], style: Style, draft: &mut Draft) {
    while drop_habit(bodies, above_comment, draft) {}
    drop_habit(bodies, above_boxed_line, draft);
    drop_habit(bodies, below_counter, draft);
    let Some((last, others)) = bodies.split_last_mut() else { return };
    drop_record_heads(above, others, draft);
    *last = without_closing_tag(without_footer(last, draft));
    fn last_line(text: &str) -> &str {
        markdown::split_last_line(without_rule(text)).1
    }
    // `Date: 12 June` may be what a reply says, unless such a line stands above the first turn too.
    let may_be_said = |line: &str| words::field(line) == Some("Date") && line.matches(':').count() == 1;
    let opens_with_counter = is_counter(last_line(above));
    let ends_in_counter =
        |text: &&&str| is_counter(last_line(text)) && (opens_with_counter || !may_be_said(last_line(text)));
    let has_counters = is_habit(others.iter().chain([&*above]).filter(ends_in_counter).count(), others.len());
    let mut lead_ins = Vec::new();
    for body in others.iter_mut() {
        let own = without_lead_in(body, style, has_counters, draft);
        lead_ins.extend(body[own.len()..].lines());
        *body = without_closing_tag(own);
    }
    let level_of_turns = lead_ins.iter().filter_map(|line| heading_level(line)).min();
    if lead_ins.iter().any(|line| lines::is_rule(line)) {
        *last = without_rule(last);
        if !others.iter().any(|body| body.lines().any(lines::is_rule)) {
            *last = without_closing_remark(last, level_of_turns, draft);
        }
    }
    if is_counter(markdown::split_last_line(above).1) {
        draft.note(NoticeKind::Furniture);
        *above = markdown::split_last_line(above).0;
    }
    drop_habit(bodies, above_measurement, draft);
    if let Some(level) = level_of_turns {
        note_sections(bodies, level, draft);
    }
}

/// One message may end in `10:30`. What nearly all prompts or all replies have is the transcript's own.
fn is_habit(count: usize, messages: usize) -> bool {
    count >= 2 && count * 3 > messages
}

/// Tells whether there was such a habit. `without` gives the rest of a message that has it.
fn drop_habit(bodies: &mut [&str], without: fn(&str) -> Option<&str>, draft: &mut Draft) -> bool {
    let count = bodies.iter().filter_map(|body| without(body)).count();
    let is_habit = is_habit(count, bodies.len());
    if is_habit {
        bodies.iter_mut().for_each(|body| *body = without(body).unwrap_or(body));
        draft.notices.add(NoticeKind::Furniture, count);
    }
    is_habit
}

/// A log may open each exchange with fields such as `Time:` and `Session:`. Those of the first stand `above` it.
fn drop_record_heads(above: &str, bodies: &mut [&str], draft: &mut Draft) {
    let names: Vec<_> = lines::filled(above).rev().map_while(words::field).collect();
    let without_head = |body| {
        let strip = |body, name: &&str| {
            let (above, last) = markdown::split_last_line(body);
            (words::field(last) == Some(name)).then_some(above)
        };
        names.iter().try_fold(body, strip).filter(|own| !names.is_empty() && !markdown::is_blank(own))
    };
    // Every exchange but the last is followed by one.
    if bodies.iter().filter_map(|body| without_head(body)).count() * 3 < bodies.len() {
        return;
    }
    for body in bodies {
        if let Some(own) = without_head(body) {
            draft.notices.add(NoticeKind::PassedOver, names.len());
            *body = own;
        }
    }
}

fn above_comment(body: &str) -> Option<&str> {
    let (above, last) = markdown::split_last_line(body);
    (last.starts_with("<!--") && last.trim_end().ends_with("-->")).then_some(above)
}

/// A heading in plain text: one line between two equal rules.
fn above_boxed_line(body: &str) -> Option<&str> {
    let mut from_end = body.trim_end().rsplitn(4, '\n');
    let (lower, line, upper, above) = (from_end.next()?, from_end.next()?, from_end.next()?, from_end.next()?);
    let is_boxed = lines::is_rule(lower) && upper.trim_end() == lower && !markdown::is_blank(line);
    // A program may also draw such a box around an answer.
    (is_boxed && above.ends_with('\n') && !markdown::is_blank(above)).then_some(above)
}

fn below_counter(body: &str) -> Option<&str> {
    let (first, below) = body.trim_start().split_once('\n')?;
    (is_counter(first) && !markdown::is_blank(below)).then_some(below)
}

fn above_measurement(body: &str) -> Option<&str> {
    // A name and its figure may stand on two lines.
    let (above, last) = markdown::split_last_line(body);
    let may_end_so = last.contains(|c: char| c.is_ascii_digit() || c == ':')
        && [last, markdown::split_last_line(above).1].iter().any(|line| MEASUREMENT.has_word_in(line));
    let found = if may_end_so { MEASUREMENT.regex.find(body) } else { None };
    Some(&body[..found?.start()]).filter(|own| !markdown::is_blank(own))
}

fn is_counter(line: &str) -> bool {
    line.len() <= 80
        && line.contains(|c: char| c.is_ascii_digit())
        && (words::is_time(line) || COUNTER_WORDS.is_match(&words::key(line)))
}

pub(super) fn without_rule(body: &str) -> &str {
    lines::before_rule(body).unwrap_or(body)
}

fn heading_level(line: &str) -> Option<usize> {
    lines::heading(line).map(|(level, _)| level)
}

/// Where turns stand under headings such as `## Step 2`, a `## Summary` in a message may be the writer's own section.
/// It may as well be the reply's, so it stays, with a notice.
fn note_sections(bodies: &[&str], level_of_turns: usize, draft: &mut Draft) {
    let is_section =
        |line: &fences::Line<'_>| !line.fenced && heading_level(line.text).is_some_and(|own| own <= level_of_turns);
    let unclear = bodies.iter().filter(|body| fences::lines(body).iter().any(is_section)).count();
    // Where many replies have such headings, they are their own.
    draft.notices.add(NoticeKind::UnclearSpeaker, if unclear <= 2 { unclear } else { 0 });
}

/// Removes the lines at the end of a message that lead in to the next label.
fn without_lead_in<'a>(mut body: &'a str, style: Style, has_counters: bool, draft: &mut Draft) -> &'a str {
    loop {
        let (above, last) = markdown::split_last_line(body);
        // No message ends in a heading, but in copied text `# done` may be the last line of some code.
        let is_heading = lines::heading(last).is_some_and(|(level, _)| level > 1 || !style.is_plain());
        let parts_sessions = END_MARK.is_match(last) || START_MARK.is_match(last);
        let leads_in = is_heading || parts_sessions || (has_counters && is_counter(last));
        if leads_in && !markdown::is_blank(above) {
            draft.note(if is_heading && !is_counter(last) { NoticeKind::PassedOver } else { NoticeKind::Furniture });
        } else if !lines::is_rule(last) && !ANCHOR.is_match(last) {
            return body;
        }
        body = above;
    }
}

/// Removes the end of the element that the label opened, as `</user>` is of `<user>`.
fn without_closing_tag(body: &str) -> &str {
    let (above, last) = markdown::split_last_line(body);
    let closes_label = CLOSING_TAG.captures(last).is_some_and(|tag| !above.contains(&format!("<{}", &tag[1])));
    if closes_label { above } else { body }
}

/// Where rules stand only between turns, what follows one in the last message may be the writer's. It is if it is a line
/// in italics, as `*Kept for the course.*`, or a summary whose heading outranks those of the turns. A reply's own
/// document may stand below a rule too, under any other title.
fn without_closing_remark<'a>(body: &'a str, level_of_turns: Option<usize>, draft: &mut Draft) -> &'a str {
    static ITALIC: Rare = rare!(["*", "_"], r"\A(?:\*[^*]+\*|_[^_]+_)\s*\z");
    for line in fences::lines(body).iter().filter(|line| !line.fenced && !line.is_blank()) {
        let Some(own) = lines::before_rule(&body[..line.start]).filter(|own| !markdown::is_blank(own)) else {
            continue;
        };
        let remark = &body[line.start..];
        let is_summary = lines::heading(line.text).is_some_and(|(level, title)| {
            level_of_turns.is_some_and(|of_turns| level < of_turns)
                && ["summary", "reflection", "notes"].contains(&&*words::key(title))
        });
        if is_summary || (!remark.trim_end().contains('\n') && ITALIC.is_match(remark)) {
            draft.notices.add(NoticeKind::PassedOver, lines::filled(remark).count());
            return own;
        }
    }
    body
}

/// Removes a last line such as `End of chat`. Below a rule, that line takes with it all that the writer added, and a
/// few last lines go if they start like `*Exported from…*`.
fn without_footer<'a>(body: &'a str, draft: &mut Draft) -> &'a str {
    for line in fences::lines(body).iter().filter(|line| !line.fenced && !line.is_blank()) {
        let (above, below) = (&body[..line.start], lines::filled(&body[line.end..]));
        let (is_set_off, lines_below) =
            (lines::before_rule(above).is_some(), below.clone().take(MOST_FOOTER_LINES).count());
        let is_end = (is_set_off || lines_below == 0)
            && END_MARK.is_match(line.text)
            && !markdown::is_blank(without_rule(above));
        if is_end || (is_set_off && lines_below < MOST_FOOTER_LINES && FOOTER.is_match(line.text)) {
            draft.note(NoticeKind::Furniture);
            let added = below.filter(|line| !lines::is_rule(line)).count();
            draft.notices.add(if is_end { NoticeKind::PassedOver } else { NoticeKind::Furniture }, added);
            return without_rule(above);
        }
    }
    body
}
