//! What a writer or a program adds below the last message.

use std::sync::LazyLock;

use regex::Regex;

use super::endings::END_MARK;
use super::wrapping::is_quote;
use crate::NoticeKind;
use crate::markdown::{self, fences};
use crate::pattern::{Rare, pattern, rare};
use crate::readers::general::transcript::words;
use crate::readers::kit::Draft;
use crate::readers::kit::lines::announces;
use crate::readers::kit::lines::{self, without_rule};

static FOOTER: LazyLock<Regex> = pattern!(
    r"(?ix) \A \W* (?:<sub>)? (?: (?:this\ )? (?:chat|conversation|transcript|log|session|document)\ (?:was\ )? )?
      (?: (?:exported|generated|saved|powered) (?:\ (?:on|at|by|from|with|using) | \W+[0-9]+)
        | end\ of\ (?:the\ )?(?:chat|conversation|transcript|log|session) | last\ updated ) \b"
);
const MOST_FOOTER_LINES: usize = 3;

/// Removes a last line such as `End of chat`. Below a rule, that line takes with it all that the writer added, and a
/// few last lines go if they start like `*Exported from…*`.
pub(super) fn take_off<'a>(body: &'a str, draft: &mut Draft) -> &'a str {
    for line in fences::lines(body).iter().filter(|line| !line.fenced && !line.is_blank()) {
        let (above, below) = (&body[..line.start], lines::filled(&body[line.end..]));
        let (is_set_off, lines_below) =
            (lines::before_rule(above).is_some(), below.clone().take(MOST_FOOTER_LINES).count());
        let is_end = (is_set_off || lines_below == 0)
            && END_MARK.is_match(line.text)
            && !markdown::is_blank(without_rule(above));
        let is_credit = is_set_off && lines_below < MOST_FOOTER_LINES && FOOTER.is_match(line.text);
        if (is_end || is_credit) && !announces(without_rule(above)) {
            draft.note(NoticeKind::Furniture);
            let added = below.filter(|line| !lines::is_rule(line)).count();
            draft.notices.add(if is_end { NoticeKind::PassedOver } else { NoticeKind::Furniture }, added);
            return without_rule(above);
        }
    }
    body
}

/// What follows a rule in the last message may be the writer's, if no other message has such a rule. Where rules part
/// the turns, it is if it is a line in italics, as `*Kept for the course.*`, or a summary whose heading outranks those
/// of the turns. Where all messages are quotes, it is the writer's unless it is quoted too. A reply's own document may
/// stand below a rule too, so anything else stays, and a few lines get a notice.
pub(super) fn without_closing_remark<'a>(
    body: &'a str,
    others: &[&str],
    rules_part_turns: bool,
    level_of_turns: Option<usize>,
    draft: &mut Draft,
) -> &'a str {
    static ITALIC: Rare = rare!(["*", "_"], r"\A(?:\*[^*]+\*|_[^_]+_)\s*\z");
    for line in fences::lines(body).iter().filter(|line| !line.fenced && !line.is_blank()) {
        let Some(own) = lines::before_rule(&body[..line.start]).filter(|own| !markdown::is_blank(own)) else {
            continue;
        };
        let (rule, remark) = (body[own.len()..line.start].trim(), &body[line.start..]);
        if others.iter().any(|other| other.lines().any(|line| line.trim() == rule)) {
            continue;
        }
        let is_summary = lines::heading(line.text).is_some_and(|(level, title)| {
            level_of_turns.is_some_and(|of_turns| level < of_turns)
                && ["summary", "reflection", "notes"].contains(&&*words::key(title))
        });
        let (length, is_italic) = (lines::filled(remark).count(), ITALIC.is_match(remark));
        let ends_quotes = others.iter().chain([&own]).all(|message| is_quote(message)) && !is_quote(remark);
        if ends_quotes || (rules_part_turns && (is_summary || (length == 1 && is_italic))) {
            draft.notices.add(NoticeKind::PassedOver, length);
            return own;
        }
        if length <= MOST_FOOTER_LINES && (others.len() > 1 || is_italic) {
            draft.note(NoticeKind::UnclearSpeaker);
        }
    }
    body
}
