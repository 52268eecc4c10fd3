//! Takes a page's or an exporter's own markup out of a message, by [rules](super::rules).

use std::sync::LazyLock;

use regex::Regex;

use super::lines;
use crate::readers::kit::Draft;
use crate::{NoticeKind, Role, markdown};

pub(crate) type Rules = LazyLock<Vec<Rule>>;

/// Where in a message a rule applies. None applies inside a fence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// Before the message's own text.
    Start,
    /// The same, if text follows: alone, these words are the message.
    AboveText,
    Anywhere,
    /// On the last line, below the message's own text.
    End,
}

/// What becomes of the lines that a rule matches. The text that it keeps is the pattern's group.
#[derive(Clone, Copy)]
pub(crate) enum Effect {
    Drop,
    Count(NoticeKind),
    /// Matches only if its first and last line are equal.
    CountIfRepeated(NoticeKind),
    Thinking,
    QuotedThinking,
    /// Reasoning between tool calls, which does not join the block before it.
    StepThinking,
    Attachment,
    /// A template such as `$1`.
    Replace(&'static str),
}

pub(crate) struct Rule {
    role: Option<Role>,
    place: Place,
    pattern: Regex,
    effect: Effect,
}

impl Rule {
    /// The pattern must match whole lines. Without a role, the rule applies to both.
    pub(crate) fn lines(role: Option<Role>, place: Place, pattern: &str, effect: Effect) -> Self {
        Self::new(role, place, &format!(r"(?:{pattern})[ \t]*(?:\n|\z)"), effect)
    }

    /// For the text between two patterns. A block that is never closed runs to the end of the message.
    pub(crate) fn block(role: Role, place: Place, opener: &str, closer: &str, effect: Effect) -> Self {
        Self::new(Some(role), place, &format!(r"(?:{opener})((?s:.*?))(?:{closer}|\z)[ \t]*\n?"), effect)
    }

    /// A space also stands for a no-break space, which copied pages have.
    fn new(role: Option<Role>, place: Place, pattern: &str, effect: Effect) -> Self {
        let pattern = Regex::new(&format!(r"\A{}", pattern.replace(' ', r"[ \xA0]")));
        Self { role, place, pattern: pattern.expect("a pattern in the program is valid"), effect }
    }

    /// The length of the match that opens `text`.
    fn find(&self, text: &str, is_at_start: bool) -> Option<usize> {
        let is_repeated = |lines: &str| lines.lines().next() == lines.lines().next_back();
        let holds = |matched: &&str| !matches!(self.effect, Effect::CountIfRepeated(_)) || is_repeated(matched);
        let length = || self.pattern.find(text).map(|found| found.as_str()).filter(holds).map(str::len);
        match self.place {
            Place::Start if is_at_start => length(),
            Place::AboveText if is_at_start => length().filter(|length| !markdown::is_blank(&text[*length..])),
            Place::Anywhere => length(),
            _ => None,
        }
    }

    /// `kept` is the message's own text that the draft does not have yet.
    fn apply(&self, matched: &str, kept: &mut String, draft: &mut Draft) {
        let expand = |template| self.pattern.replace(matched, template);
        if matches!(self.effect, Effect::Thinking | Effect::QuotedThinking | Effect::StepThinking | Effect::Attachment)
        {
            draft.text(&std::mem::take(kept));
        }
        match self.effect {
            Effect::Drop => {}
            Effect::Count(kind) | Effect::CountIfRepeated(kind) => draft.note(kind),
            Effect::Thinking => draft.thinking(&expand("$1")),
            Effect::QuotedThinking => draft.thinking(&lines::unquote(&expand("$1"))),
            Effect::StepThinking => match markdown::trim(&expand("$1")) {
                "" => {}
                reasoning => draft.verbatim(&markdown::thinking(reasoning)),
            },
            Effect::Attachment => draft.attachment(&expand("$1"), ""),
            Effect::Replace(template) => kept.extend([expand(template).trim_end(), "\n"]),
        }
    }
}

/// Adds a message's parts to the turn that the draft has open.
pub(crate) fn write(body: &str, role: Role, rules: &[Rule], draft: &mut Draft) {
    let rules = || rules.iter().filter(|rule| rule.role.is_none_or(|only| only == role));
    let mut kept = String::new();
    let (mut matched_to, mut is_at_start, mut is_after_match) = (0, true, false);
    for line in lines::split(body) {
        let is_doubled_gap = line.is_blank() && is_after_match && (kept.is_empty() || kept.ends_with("\n\n"));
        if line.end <= matched_to || is_doubled_gap {
            continue;
        }
        // A block may end in the middle of a line.
        while let start = line.start.max(matched_to)
            && start < line.end
        {
            let find = || rules().find_map(|rule| Some((rule, rule.find(&body[start..], is_at_start)?)));
            let found = if line.fenced || line.is_blank() { None } else { find() };
            is_after_match = found.is_some();
            let Some((rule, length)) = found else {
                kept.push_str(&body[start..line.end]);
                is_at_start &= line.is_blank();
                break;
            };
            matched_to = start + length;
            rule.apply(&body[start..matched_to], &mut kept, draft);
        }
    }
    let mut text = &*kept;
    while let (above, last) = lines::split_last(text)
        && !markdown::is_blank(above)
        && let Some(rule) = rules().find(|rule| rule.place == Place::End && rule.pattern.is_match(last))
    {
        rule.apply(last, &mut String::new(), draft);
        text = above;
    }
    draft.text(text);
}
