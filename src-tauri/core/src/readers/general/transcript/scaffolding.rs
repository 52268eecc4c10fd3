//! What stands between the messages of a transcript: rules, headings of turns, times and a footer.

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
    pattern!(&format!(r"\A(?:(?:{}|time|timestamp|date|sub|small|时间|時間)(?: |\z))*\z", words::COUNTED));
/// As in `[Planner] - 2026-03-04 09:15:00`.
static DATE_AND_TIME: LazyLock<Regex> = pattern!(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}:[0-9]{2}");
const MOST_WORDS_IN_STAMP: usize = 2;
static ANCHOR: Rare = rare!(["<a ", "<br", "<hr"], r"\A\s*(?:<a (?:id|name)=[^>]*>\s*</a>|<br */?>|<hr */?>)\s*\z");
static CLOSING_TAG: Rare =
    rare!(["</"], r"(?i)\A\s*</(user|human|assistant|ai|model|prompt|response|details|div)>\s*\z");
static FOOTER: LazyLock<Regex> = pattern!(
    r"(?ix) \A \W* (?:<sub>)? (?: (?:this\ )? (?:chat|conversation|transcript|log|session|document)\ (?:was\ )? )?
      (?: (?:exported|generated|saved|powered) (?:\ (?:on|at|by|from|with|using) | \W+[0-9]+)
        | end\ of\ (?:the\ )?(?:chat|conversation|transcript|log|session) | last\ updated ) \b"
);
/// A last line that needs no rule above it.
static END_MARK: Rare = rare!(
    ["end of ", " ended "],
    r"(?ix) \A \W* (?: end\ of\ (?:the\ )?(?:chat|conversation|transcript|log|session)
      | (?:chat|conversation|session)\ ended\ (?:at|on)\ [0-9\W]+ ) \W* \z"
);
const MOST_FOOTER_LINES: usize = 3;

fn is_counter(line: &str) -> bool {
    if line.len() > 80 || !line.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let key = words::key(line);
    let is_stamped = DATE_AND_TIME.is_match(line) && key.split(' ').count() <= MOST_WORDS_IN_STAMP;
    is_stamped || if key.is_empty() { words::is_time(line) } else { COUNTER_WORDS.is_match(&key) }
}

/// Removes the rules between turns, and the one at the end of a file that has them.
pub(super) fn drop_rules(bodies: &mut [&str]) {
    let between_turns = &bodies[..bodies.len().saturating_sub(1)];
    if between_turns.iter().any(|body| lines::before_rule(body).is_some()) {
        bodies.iter_mut().for_each(|body| *body = lines::before_rule(body).unwrap_or(body));
    }
}

/// Removes all scaffolding from the messages of a text in no known format. `above` is what precedes the first label.
pub(super) fn drop_all(above: &mut &str, bodies: &mut [&str], style: Style, draft: &mut Draft) {
    drop_opening_counters(bodies, draft);
    let Some((last, others)) = bodies.split_last_mut() else { return };
    *last = without_closing_tag(without_footer(last, draft));
    let has_counters = most_end_in_counter(above, others);
    let mut lead_ins = Vec::new();
    for body in others.iter_mut() {
        let own = without_lead_in(body, style, has_counters, draft);
        lead_ins.extend(body[own.len()..].lines());
        *body = without_closing_tag(own);
    }
    if lead_ins.iter().any(|line| lines::is_rule(line)) {
        *last = lines::before_rule(last).unwrap_or(last);
        if !others.iter().any(|body| body.lines().any(lines::is_rule)) {
            *last = without_closing_remark(last, draft);
        }
    }
    if is_counter(markdown::split_last_line(above).1) {
        draft.note(NoticeKind::Furniture);
        *above = markdown::split_last_line(above).0;
    }
    drop_measurements(bodies, draft);
    note_sections(bodies, &lead_ins, draft);
}

/// Removes what a log adds to each reply, such as a line `Latency: 1.2 s` or ` | Intent: greeting`.
fn drop_measurements(bodies: &mut [&str], draft: &mut Draft) {
    static MEASUREMENT: Rare = rare!(
        [" | ", "latency", "time", "duration", "tokens"],
        r"(?ix) (?: \n \W* (?:latency | (?:response\ |elapsed\ )?time(?:\ taken)? | duration | tokens(?:\ used)?) \W+ [0-9].{0,30}
          | (?: \ \|\ \w[\w\ ]{0,20}:\ [^|\n]{1,30} )+ ) \s* \z"
    );
    let start = |body: &str| {
        // A name and its figure may stand on two lines.
        let (above, last) = markdown::split_last_line(body);
        let may_end_so = last.contains(|c: char| c.is_ascii_digit() || c == ':')
            && [last, markdown::split_last_line(above).1].iter().any(|line| MEASUREMENT.has_word_in(line));
        let found = if may_end_so { MEASUREMENT.regex.find(body) } else { None };
        Some(found?.start()).filter(|start| !markdown::is_blank(&body[..*start]))
    };
    let count = bodies.iter().filter_map(|body| start(body)).count();
    // Half of the messages are replies, and a few of those may lack it.
    if count >= 2 && count * 5 >= bodies.len() * 2 {
        bodies.iter_mut().for_each(|body| *body = &body[..start(body).unwrap_or(body.len())]);
        draft.notices.add(NoticeKind::Furniture, count);
    }
}

/// A message may end in `10:30`. A counter is the transcript's own if it stands above many labels.
fn most_end_in_counter(above: &str, bodies: &[&str]) -> bool {
    let ends_in_counter =
        |text: &&str| is_counter(markdown::split_last_line(lines::before_rule(text).unwrap_or(text)).1);
    let counted = bodies.iter().copied().chain([above]).filter(ends_in_counter).count();
    counted >= 2 && counted * 3 > bodies.len()
}

/// Where turns stand under headings such as `## Step 2`, a `## Summary` in a message may be the writer's own section.
/// It may as well be the reply's, so it stays, with a notice.
fn note_sections(bodies: &[&str], lead_ins: &[&str], draft: &mut Draft) {
    let level = |line: &str| lines::heading(line).map(|(level, _)| level);
    let Some(of_turns) = lead_ins.iter().filter_map(|line| level(line)).min() else { return };
    let is_section = |line: &fences::Line<'_>| !line.fenced && level(line.text).is_some_and(|own| own <= of_turns);
    let unclear = bodies.iter().filter(|body| fences::lines(body).iter().any(is_section)).count();
    // Where many replies have such headings, they are their own.
    draft.notices.add(NoticeKind::UnclearSpeaker, if unclear <= 2 { unclear } else { 0 });
}

/// Removes the time below each label, if most messages open with one.
fn drop_opening_counters(bodies: &mut [&str], draft: &mut Draft) {
    fn below_counter(body: &str) -> Option<&str> {
        let (first, below) = body.trim_start().split_once('\n')?;
        (is_counter(first) && !markdown::is_blank(below)).then_some(below)
    }
    let count = bodies.iter().filter_map(|body| below_counter(body)).count();
    if count >= 2 && count * 2 >= bodies.len() {
        bodies.iter_mut().for_each(|body| *body = below_counter(body).unwrap_or(body));
        draft.notices.add(NoticeKind::Furniture, count);
    }
}

/// Removes the lines at the end of a message that lead in to the next label.
fn without_lead_in<'a>(mut body: &'a str, style: Style, has_counters: bool, draft: &mut Draft) -> &'a str {
    loop {
        let (above, last) = markdown::split_last_line(body);
        // No message ends in a heading, but in copied text `# done` may be the last line of some code.
        let is_heading = lines::heading(last).is_some_and(|(level, _)| level > 1 || !style.is_plain());
        let is_wordless = lines::is_rule(last) || ANCHOR.is_match(last);
        // Where several exports were joined, the next one's `_Exported on…_` stands here.
        let is_export_line = last.starts_with("_Exported on ");
        let leads_in = is_heading || is_export_line || (has_counters && is_counter(last));
        if leads_in && !markdown::is_blank(above) {
            draft.note(if is_heading && !is_counter(last) { NoticeKind::PassedOver } else { NoticeKind::Furniture });
        } else if !is_wordless {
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

/// Where rules stand only between turns, a line in italics below the last is the writer's: `*Kept for the course.*`.
fn without_closing_remark<'a>(body: &'a str, draft: &mut Draft) -> &'a str {
    static ITALIC: LazyLock<Regex> = pattern!(r"\A(?:\*[^*]+\*|_[^_]+_)\z");
    let (above, last) = markdown::split_last_line(body);
    let own = lines::before_rule(above).filter(|own| ITALIC.is_match(last) && !markdown::is_blank(own));
    own.inspect(|_| draft.note(NoticeKind::PassedOver)).unwrap_or(body)
}

/// Removes `End of chat`, or a few lines below the last rule if they start like `*Exported from…*`.
fn without_footer<'a>(body: &'a str, draft: &mut Draft) -> &'a str {
    let (above, last) = markdown::split_last_line(body);
    if END_MARK.is_match(last) && !markdown::is_blank(above) {
        draft.note(NoticeKind::Furniture);
        return lines::before_rule(above).unwrap_or(above);
    }
    // What the writer adds below a mark that is set off by a rule is their own.
    for mark in fences::lines(body).iter().filter(|line| !line.fenced && END_MARK.is_match(line.text)) {
        if let Some(own) = lines::before_rule(&body[..mark.start]).filter(|own| !markdown::is_blank(own)) {
            draft.note(NoticeKind::Furniture);
            let added = lines::filled(&body[mark.end..]).filter(|line| !lines::is_rule(line));
            draft.notices.add(NoticeKind::PassedOver, added.count());
            return own;
        }
    }
    let mut rest = body;
    for count in 1..=MOST_FOOTER_LINES {
        let (above, line) = markdown::split_last_line(rest);
        if let Some(own) = lines::before_rule(above)
            && FOOTER.is_match(line)
        {
            draft.notices.add(NoticeKind::Furniture, count);
            return own;
        }
        rest = above;
    }
    body
}
