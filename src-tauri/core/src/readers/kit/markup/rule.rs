//! One kind of line or block that a page or an exporter adds to a message, and what becomes of it.

use std::sync::LazyLock;

use regex::Regex;

use crate::markdown::{self, fences};
use crate::readers::kit::{Arguments, Draft, lines};
use crate::{NoticeKind, Role};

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

/// What becomes of the lines that a rule matches. The text that it keeps is the match's [body](Rule::name_and_body).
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
    /// A call, which has the group `name`. A fence of plain text at the end of the body is its result.
    ToolCall,
    /// A result alone, which may have that group too.
    ToolResult,
    /// A template such as `$1`.
    Replace(&'static str),
}

pub(crate) struct Rule {
    role: Option<Role>,
    pub(super) place: Place,
    pub(super) pattern: Regex,
    pub(super) effect: Effect,
    extent: Extent,
}

/// How far a rule's match reaches. Only the two ends of a block have patterns, since groups are slow to find in a long
/// match.
enum Extent {
    Pattern,
    /// To this closer. A block that is never closed runs to the end of the message.
    Block(Regex),
    /// Over a [tool step](lines::tool_steps), whose end no pattern can find. This closer is no part of its body.
    ToolStep(Regex),
}

/// A space also stands for a no-break space, which copied pages have.
fn compiled(pattern: &str) -> Regex {
    Regex::new(&pattern.replace(' ', r"[ \xA0]")).expect("a pattern in the program is valid")
}

impl Rule {
    /// The pattern must match whole lines. Without a role, the rule applies to both.
    pub fn lines(role: Option<Role>, place: Place, pattern: &str, effect: Effect) -> Self {
        let pattern = compiled(&format!(r"\A(?:{pattern})[ \t]*(?:\n|\z)"));
        Self { role, place, pattern, effect, extent: Extent::Pattern }
    }

    /// For the text between two patterns, which is its body.
    pub fn block(role: Role, place: Place, opener: &str, closer: &str, effect: Effect) -> Self {
        let extent = Extent::Block(compiled(&format!(r"(?:{closer})[ \t]*\n?")));
        Self { role: Some(role), place, pattern: compiled(&format!(r"\A(?:{opener})")), effect, extent }
    }

    /// A call in a tool step. Its body stands between the two patterns.
    pub fn tool_step(opener: &str, closer: &str) -> Self {
        let (pattern, closer) = (compiled(&format!(r"\A(?:{opener})")), compiled(&format!(r"(?:{closer})[ \t]*\z")));
        let (role, extent) = (Some(Role::Assistant), Extent::ToolStep(closer));
        Self { role, place: Place::Anywhere, pattern, effect: Effect::ToolCall, extent }
    }

    pub(super) fn is_for(&self, role: Role) -> bool {
        self.role.is_none_or(|only| only == role)
    }

    /// The length of the match that opens `text`, the rest of a message.
    pub(super) fn find(&self, (above, text): (&str, &str), is_at_start: bool, is_last_message: bool) -> Option<usize> {
        let is_repeated = |lines: &str| lines.lines().next() == lines.lines().next_back();
        let length = || {
            let found = self.pattern.find(text)?;
            match &self.extent {
                _ if matches!(self.effect, Effect::CountIfRepeated(_)) && !is_repeated(found.as_str()) => None,
                Extent::Pattern => Some(found.end()),
                Extent::Block(closer) => Some(closer.find_at(text, found.end()).map_or(text.len(), |end| end.end())),
                Extent::ToolStep(_) => lines::tool_step_length(text),
            }
        };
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

    /// The group `name` of a match, and its body: that of a block, else the group `body`, else the first unnamed one.
    fn name_and_body<'t>(&self, matched: &'t str) -> (&'t str, &'t str) {
        let Some(found) = self.pattern.captures(matched) else { return ("", matched) };
        let name = found.name("name");
        let body = match &self.extent {
            Extent::Pattern => {
                found.name("body").or(found.get(1).filter(|_| name.is_none())).map_or("", |body| body.as_str())
            }
            Extent::Block(closer) | Extent::ToolStep(closer) => {
                let start = found.get_match().end();
                &matched[start..closer.find_at(matched, start).map_or(matched.len(), |end| end.start())]
            }
        };
        (name.map_or("", |name| name.as_str()), body)
    }

    /// `kept` is the message's own text that the draft does not have yet.
    pub(super) fn apply(&self, matched: &str, kept: &mut String, draft: &mut Draft) {
        let adds_part = !matches!(
            self.effect,
            Effect::Furniture | Effect::Count(_) | Effect::CountIfRepeated(_) | Effect::Replace(_)
        );
        if adds_part {
            let text = std::mem::take(kept);
            draft.text(if self.effect.is_step() { before_dividing_lines(&text) } else { &text });
        }
        let (name, body) = if adds_part { self.name_and_body(matched) } else { ("", "") };
        match self.effect {
            Effect::Furniture => draft.note(NoticeKind::Furniture),
            Effect::Count(kind) | Effect::CountIfRepeated(kind) => draft.note(kind),
            Effect::Thinking => draft.thinking(body),
            Effect::QuotedThinking => draft.thinking(&markdown::unquote_lines(body)),
            Effect::StepThinking => match markdown::trim(body) {
                "" => {}
                reasoning => draft.verbatim(&markdown::thinking(reasoning)),
            },
            Effect::Attachment => draft.attachment(body, ""),
            Effect::ToolCall => write_call(name, body, draft),
            Effect::ToolResult => draft.tool_result("", name, || markdown::trim(body).into()),
            Effect::Replace("") => {}
            Effect::Replace(template) => kept.extend([self.pattern.replace(matched, template).trim_end(), "\n"]),
        }
    }
}

impl Effect {
    /// Some exporters put a dividing line around each step of a reply.
    pub(super) fn is_step(self) -> bool {
        matches!(self, Self::ToolCall | Self::ToolResult | Self::StepThinking)
    }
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

fn write_call(name: &str, body: &str, draft: &mut Draft) {
    let (input, output) = split_result(body.trim());
    // A step's caption may be the summary of a fold.
    draft.tool_step(name, || Arguments::text(input.replacen("</summary>", "", 1).trim()), output);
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
