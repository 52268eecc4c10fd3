//! Takes a page's or an exporter's own lines out of a message, by rules. What it takes out is counted.

mod rule;

pub(crate) use self::rule::{Effect, Place, Rule, Rules};
use super::{Draft, lines, wrappers};
use crate::Role;
use crate::markdown::{self, fences};

/// Each costs a look at the rest of its message.
const MOST_REOPENINGS: usize = 50;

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
        let (mut lines, mut next, mut reopened) = (lines::with_steps_fenced(body, |_| false), 0, 0);
        while let Some(line) = lines.get(next).copied() {
            next += 1;
            // A step may hold a fence of its own, as the diff of a README does. None stays open below it.
            if is_after_step && line.start == matched_to && line.fenced && reopened < MOST_REOPENINGS {
                let below = lines::with_steps_fenced(&body[matched_to..], |_| false).into_iter();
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
            let is_announced = lines::announces(above);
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
