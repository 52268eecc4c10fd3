//! Takes a page's or an exporter's own lines out of a message, by rules. What it takes out is counted.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{Arguments, Draft, lines, wrappers};
use crate::markdown::{self, fences};
use crate::{NoticeKind, Role};

/// Each costs a look at the rest of its message.
const MOST_REOPENINGS: usize = 50;

pub(crate) type Rules = LazyLock<Vec<Rule>>;

/// Where in a message a rule applies. None applies inside a fence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// Before the message's own text.
    Start,
    /// The same, if text follows: alone, these words are the message.
    AboveText,
    Anywhere,
    /// Below a line that ends in one space, as a sentence does before a citation's chip.
    BelowSpace,
    /// From a dividing line to the next, or to the message's end.
    Step,
    /// Where a page ends: at the end of a message, or anywhere in the last one.
    Foot,
    /// On the last line, below the message's own text, unless that announces it with a colon.
    End,
    /// The same, for words that a message may well end in, such as `10:30`. They must end most messages of their role.
    EndOfMost,
    /// The same, or a blank line sets them apart, as the buttons before `4o` leave one.
    EndApart,
}

/// What becomes of the lines that a rule matches. The text that it keeps is the pattern's first group.
#[derive(Clone, Copy)]
pub(crate) enum Effect {
    /// A button, a caption or a footer.
    Furniture,
    Count(NoticeKind),
    /// Matches only if its first and last line are equal.
    CountIfRepeated(NoticeKind),
    Thinking,
    QuotedThinking,
    /// Reasoning between tool calls, which does not join the block before it.
    StepThinking,
    Attachment,
    /// A call, from the groups `name` and `body`. A fence of plain text at the end of the body is its result.
    ToolCall,
    /// A result alone, from the same groups.
    ToolResult,
    /// A template such as `$1`.
    Replace(&'static str),
}

pub(crate) struct Rule {
    role: Option<Role>,
    place: Place,
    pattern: Regex,
    effect: Effect,
    /// Whether the pattern is for the whole of a [tool step](lines::tool_steps), whose end no pattern can find.
    is_tool_step: bool,
}

impl Rule {
    /// The pattern must match whole lines. Without a role, the rule applies to both.
    pub fn lines(role: Option<Role>, place: Place, pattern: &str, effect: Effect) -> Self {
        Self::new(role, place, &format!(r"(?:{pattern})[ \t]*(?:\n|\z)"), effect)
    }

    /// For the text between two patterns, which is the group `body`. A block that is never closed runs to the end of
    /// the message.
    pub fn block(role: Role, place: Place, opener: &str, closer: &str, effect: Effect) -> Self {
        Self::new(Some(role), place, &format!(r"(?:{opener})(?<body>(?s:.*?))(?:{closer}|\z)[ \t]*\n?"), effect)
    }

    /// A call in a [tool step](lines::tool_steps). Its `body` stands between the two patterns.
    pub fn tool_step(opener: &str, closer: &str) -> Self {
        let pattern = format!(r"(?:{opener})(?<body>(?s:.*?))(?:{closer})?[ \t]*\z");
        Self { is_tool_step: true, ..Self::new(Some(Role::Assistant), Place::Anywhere, &pattern, Effect::ToolCall) }
    }

    /// A space also stands for a no-break space, which copied pages have.
    fn new(role: Option<Role>, place: Place, pattern: &str, effect: Effect) -> Self {
        let pattern = Regex::new(&format!(r"\A{}", pattern.replace(' ', r"[ \xA0]")));
        Self { role, place, pattern: pattern.expect("a pattern in the program is valid"), effect, is_tool_step: false }
    }

    fn is_for(&self, role: Role) -> bool {
        self.role.is_none_or(|only| only == role)
    }

    /// The length of the match that opens `text`, the rest of a message.
    fn find(&self, (above, text): (&str, &str), is_at_start: bool, is_last_message: bool) -> Option<usize> {
        if self.is_tool_step {
            let length = lines::tool_step_length(text)?;
            return self.pattern.is_match(&text[..length]).then_some(length);
        }
        let is_repeated = |lines: &str| lines.lines().next() == lines.lines().next_back();
        let holds = |matched: &&str| !matches!(self.effect, Effect::CountIfRepeated(_)) || is_repeated(matched);
        let length = || self.pattern.find(text).map(|found| found.as_str()).filter(holds).map(str::len);
        match self.place {
            Place::Start if is_at_start => length(),
            Place::AboveText if is_at_start => length().filter(|length| !markdown::is_blank(&text[*length..])),
            Place::Foot => length().filter(|length| is_last_message || markdown::is_blank(&text[*length..])),
            Place::Step => length().filter(|length| lines::filled(&text[*length..]).next().is_none_or(lines::is_rule)),
            Place::BelowSpace if above.ends_with(" \n") && !above.ends_with("  \n") => length(),
            Place::Anywhere => length(),
            _ => None,
        }
    }

    /// `kept` is the message's own text that the draft does not have yet.
    fn apply(&self, matched: &str, kept: &mut String, draft: &mut Draft) {
        let expand = |template| self.pattern.replace(matched, template);
        let adds_part = !matches!(
            self.effect,
            Effect::Furniture | Effect::Count(_) | Effect::CountIfRepeated(_) | Effect::Replace(_)
        );
        if adds_part {
            let text = std::mem::take(kept);
            draft.text(if self.effect.is_step() { before_dividing_lines(&text) } else { &text });
        }
        match self.effect {
            Effect::Furniture => draft.note(NoticeKind::Furniture),
            Effect::Count(kind) | Effect::CountIfRepeated(kind) => draft.note(kind),
            Effect::Thinking => draft.thinking(&expand("$1")),
            Effect::QuotedThinking => draft.thinking(&markdown::unquote_lines(&expand("$1"))),
            Effect::StepThinking => match markdown::trim(&expand("$1")) {
                "" => {}
                reasoning => draft.verbatim(&markdown::thinking(reasoning)),
            },
            Effect::Attachment => draft.attachment(&expand("$1"), ""),
            Effect::ToolCall => self.pattern.captures(matched).iter().for_each(|found| write_call(found, draft)),
            Effect::ToolResult => draft.tool_result("", &expand("$name"), || markdown::trim(&expand("$body")).into()),
            Effect::Replace("") => {}
            Effect::Replace(template) => kept.extend([expand(template).trim_end(), "\n"]),
        }
    }
}

impl Effect {
    /// Some exporters put a dividing line around each step of a reply.
    fn is_step(self) -> bool {
        matches!(self, Self::ToolCall | Self::ToolResult | Self::StepThinking)
    }
}

fn lines_of(message: &str) -> Vec<fences::Line<'_>> {
    fences::lines_around(message, &lines::tool_steps(message).closed, |_| false)
}

fn before_dividing_lines(mut text: &str) -> &str {
    // Directly below text, such a line underlines a heading.
    while let Some(above) = lines::before_rule(text)
        .filter(|above| markdown::is_blank(above) || text[above.trim_end().len()..].starts_with("\n\n"))
    {
        text = above;
    }
    text
}

fn write_call(found: &Captures<'_>, draft: &mut Draft) {
    let group = |name| found.name(name).map_or("", |group| group.as_str());
    let (input, output) = split_result(group("body").trim());
    // A step's caption may be the summary of a fold.
    draft.tool_step(group("name"), || Arguments::text(input.replacen("</summary>", "", 1).trim()), output);
}

/// What a step shows of its call, and the inside of the fence of plain text that ends it.
fn split_result(step: &str) -> (&str, Option<&str>) {
    let lines = fences::lines(step);
    let opener = lines.iter().rfind(|line| !line.fenced).filter(|line| line.end < step.len());
    match opener.filter(|line| matches!(line.text.trim().trim_start_matches('`'), "" | "text" | "plaintext")) {
        Some(opener) => (&step[..opener.start], Some(markdown::split_last_line(&step[opener.end..]).0)),
        None => (step, None),
    }
}

/// Some rules, and what they learn from a whole conversation.
pub(crate) struct Markup<'r> {
    /// Each rule, and whether it matches the last line of most messages.
    rules: Vec<(&'r Rule, bool)>,
}

impl<'r> Markup<'r> {
    /// For messages that are taken one at a time.
    pub fn new(rules: &'r [Rule]) -> Self {
        Self::learn(rules, &[])
    }

    pub fn learn(rules: &'r [Rule], messages: &[(Role, &str)]) -> Self {
        let ends_most = |rule: &Rule| {
            let last_lines = || {
                messages
                    .iter()
                    .filter(|(role, _)| rule.is_for(*role))
                    .map(|(_, body)| markdown::split_last_line(body).1)
            };
            let matches = last_lines().filter(|line| rule.pattern.is_match(line)).count();
            matches >= 2 && matches * 2 >= last_lines().count()
        };
        let goes_by_most_messages = |rule: &Rule| matches!(rule.place, Place::EndOfMost | Place::EndApart);
        Self { rules: rules.iter().map(|rule| (rule, goes_by_most_messages(rule) && ends_most(rule))).collect() }
    }

    /// Adds a message's parts to the turn that the draft has open.
    pub fn write(&self, body: &str, role: Role, draft: &mut Draft) {
        self.write_message(body, role, false, draft);
    }

    /// The same for the last message, below which the page goes on.
    pub fn write_last(&self, body: &str, role: Role, draft: &mut Draft) {
        self.write_message(body, role, true, draft);
    }

    fn write_message(&self, body: &str, role: Role, is_last: bool, draft: &mut Draft) {
        let rules = || self.rules.iter().map(|(rule, _)| *rule).filter(|rule| rule.is_for(role));
        let mut kept = String::with_capacity(body.len());
        let (mut matched_to, mut is_at_start, mut is_after_match, mut is_after_step) = (0, true, false, false);
        let (mut lines, mut next, mut reopened) = (lines_of(body), 0, 0);
        while let Some(line) = lines.get(next).copied() {
            next += 1;
            // A step may hold a fence of its own, as the diff of a README does. None stays open below it.
            if is_after_step && line.start == matched_to && line.fenced && reopened < MOST_REOPENINGS {
                let below = lines_of(&body[matched_to..]).into_iter();
                lines = below
                    .map(|line| fences::Line { start: line.start + matched_to, end: line.end + matched_to, ..line })
                    .collect();
                (next, reopened) = (0, reopened + 1);
                continue;
            }
            let is_doubled_gap = line.is_blank() && is_after_match && (kept.is_empty() || kept.ends_with("\n\n"));
            if line.end <= matched_to || is_doubled_gap {
                continue;
            }
            // A block may end in the middle of a line.
            while let start = line.start.max(matched_to)
                && start < line.end
            {
                let find =
                    || rules().find_map(|rule| Some((rule, rule.find(body.split_at(start), is_at_start, is_last)?)));
                let found = if line.fenced || line.is_blank() { None } else { find() };
                if found.is_none() && is_after_step && lines::is_rule(line.text) {
                    break;
                }
                is_after_match = found.is_some();
                let Some((rule, length)) = found else {
                    kept.push_str(&body[start..line.end]);
                    is_at_start &= line.is_blank();
                    is_after_step &= markdown::is_blank(&body[start..line.end]);
                    break;
                };
                matched_to = start + length;
                is_after_step = rule.effect.is_step();
                rule.apply(&body[start..matched_to], &mut kept, draft);
            }
        }
        let text = self.without_last_lines(&kept, role, draft);
        // The rules come first, since they may keep more of what a program injected, such as a command's output.
        let text = if role == Role::User { wrappers::strip(text, &mut draft.notices) } else { text };
        draft.text(text);
    }

    fn without_last_lines<'t>(&self, mut text: &'t str, role: Role, draft: &mut Draft) -> &'t str {
        // The page has each of them once, so of two clock times the upper is the message's own.
        let mut unused = self.rules.clone();
        loop {
            let (above, last) = markdown::split_last_line(text);
            let is_announced = super::lines::announces(above);
            let is_apart = above.rsplit('\n').next().is_some_and(markdown::is_blank);
            let applies = |(rule, ends_most): &(&Rule, bool)| {
                let is_in_place = match rule.place {
                    Place::End => !is_announced,
                    Place::EndOfMost => *ends_most,
                    Place::EndApart => *ends_most || (is_apart && !is_announced),
                    _ => false,
                };
                is_in_place && rule.is_for(role) && rule.pattern.is_match(last)
            };
            if markdown::is_blank(above) {
                return text;
            }
            let Some(at) = unused.iter().position(applies) else { return text };
            unused.remove(at).0.apply(last, &mut String::new(), draft);
            text = above;
        }
    }
}
