//! What stands between the messages of a transcript: rules, headings of turns, times and a footer.

use std::sync::LazyLock;

use regex::Regex;

use super::labels::Style;
use super::words;
use crate::readers::kit::lines;

use crate::pattern::pattern;
use crate::readers::kit::Draft;
use crate::{NoticeKind, markdown};

/// The words of a counter or a timer, as in `Turn 3` and `<sub>⏱️ 12s</sub>`.
static COUNTER_WORDS: LazyLock<Regex> =
    pattern!(&format!(r"\A(?:(?:{}|time|timestamp|date|sub|small|时间|時間)(?: |\z))*\z", words::COUNTED));
static ANCHOR: LazyLock<Regex> = pattern!(r"\A\s*(?:<a (?:id|name)=[^>]*>\s*</a>|<br */?>|<hr */?>)\s*\z");
static CLOSING_TAG: LazyLock<Regex> =
    pattern!(r"(?i)\A\s*</(user|human|assistant|ai|model|prompt|response|details|div)>\s*\z");
static FOOTER: LazyLock<Regex> = pattern!(
    r"(?ix) \A \W* (?:<sub>)? (?: (?:this\ )? (?:chat|conversation|transcript|log|session|document)\ (?:was\ )? )?
      (?: (?:exported|generated|saved|powered) (?:\ (?:on|at|by|from|with|using) | \W+[0-9]+)
        | end\ of\ (?:the\ )?(?:chat|conversation|transcript|log|session) | last\ updated ) \b"
);
/// A last line that needs no rule above it.
static END_MARK: LazyLock<Regex> = pattern!(
    r"(?ix) \A \W* (?: end\ of\ (?:the\ )?(?:chat|conversation|transcript|log|session)
      | (?:chat|conversation|session)\ ended\ (?:at|on)\ [0-9\W]+ ) \W* \z"
);
const MOST_FOOTER_LINES: usize = 3;

fn is_counter(line: &str) -> bool {
    if line.len() > 80 || !line.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let key = words::key(line);
    if key.is_empty() { words::is_time(line) } else { COUNTER_WORDS.is_match(&key) }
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
    // A message may end in `10:30`. A counter is the transcript's own if it stands above many labels.
    let ends_in_counter =
        |body: &&str| is_counter(markdown::split_last_line(lines::before_rule(body).unwrap_or(body)).1);
    let counted = others.iter().copied().chain([*above]).filter(ends_in_counter).count();
    let has_counters = counted >= 2 && counted * 3 > others.len();
    let mut has_rules = false;
    for body in others {
        let own = without_lead_in(body, style, has_counters, draft);
        has_rules |= body[own.len()..].lines().any(lines::is_rule);
        *body = without_closing_tag(own);
    }
    if has_rules {
        *last = lines::before_rule(last).unwrap_or(last);
    }
    if is_counter(markdown::split_last_line(above).1) {
        draft.note(NoticeKind::Furniture);
        *above = markdown::split_last_line(above).0;
    }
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
        let leads_in = (is_heading || (has_counters && is_counter(last))) && !markdown::is_blank(above);
        if leads_in {
            draft.note(if is_counter(last) { NoticeKind::Furniture } else { NoticeKind::PassedOver });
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

/// Removes `End of chat`, or a few lines below the last rule if they start like `*Exported from…*`.
fn without_footer<'a>(body: &'a str, draft: &mut Draft) -> &'a str {
    let (above, last) = markdown::split_last_line(body);
    if END_MARK.is_match(last) && !markdown::is_blank(above) {
        draft.note(NoticeKind::Furniture);
        return lines::before_rule(above).unwrap_or(above);
    }
    let mut rest = body;
    for count in 1..=MOST_FOOTER_LINES {
        let (above, line) = markdown::split_last_line(rest);
        if let Some(own) = lines::before_rule(above).filter(|_| FOOTER.is_match(line)) {
            draft.notices.add(NoticeKind::Furniture, count);
            return own;
        }
        rest = above;
    }
    body
}
