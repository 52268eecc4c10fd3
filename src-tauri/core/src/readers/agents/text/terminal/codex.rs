//! Codex's screen. Prose and tool calls have the same bullet.

use std::sync::LazyLock;

use regex::Regex;

use super::Screen;
use super::block::{Block, count_furniture, write_call, write_text};
use crate::pattern::{Rare, pattern, rare};
use crate::readers::agents::text::sections;
use crate::readers::kit::Draft;
use crate::{NoticeKind, Role};

pub(super) const SCREEN: Screen =
    Screen { site: "codex", banner: &BANNER, mark: &MARK, prompt: &PROMPT, reply: &REPLY, telltale: &TELLTALE, write };

static BANNER: Rare = rare!(["OpenAI Codex"], r"(?m)^(?: *╭─+╮ *\n│)? *>_ OpenAI Codex \(v[0-9]");
static MARK: LazyLock<Regex> =
    pattern!(r"(?m)^(?:[›•◦■⚠✔✗](?:[ \u{a0}]|$)|─{20}|─ Worked for |╭─|Token usage: total=)");
static PROMPT: LazyLock<Regex> = pattern!(r"(?m)^›[ \u{a0}]");
static REPLY: Rare = rare!(["• "], r"(?m)^• ");
static TELLTALE: LazyLock<Regex> = pattern!(r"(?m)^(?:• (?:Ran .*|Explored) *\n  [└│] |─ Worked for [0-9].* ─)");

/// The line below the input box, whose text is a hint or was not sent.
static STATUS_BAR: LazyLock<Regex> = pattern!(
    r"(?m)^ *(?:.* · (?:[0-9]+% (?:left|used)|Context [0-9]+%|[~/]|[A-Z]:\\).*|.*(?:\? for shortcuts|[0-9]% context left).*)$"
);
/// A choice in a menu, such as that for approving a command.
static MENU: LazyLock<Regex> = pattern!(r"\A[0-9]\. (?:Yes|No), .*\n *[0-9]\. (?:Yes|No), ");
static STATUS: LazyLock<Regex> = pattern!(
    r"\A(?:.*\([0-9].* esc to interrupt\)|Context compacted\b.*|Model changed to .*|Permissions updated to .*)\n"
);
/// Calls that have no corner below them.
static CALL_WITHOUT_RESULT: LazyLock<Regex> = pattern!(
    r"\A(?:(?:Edited|Added|Deleted) .* \(\+[0-9]+ -[0-9]+\)\n|(?:Ran [^`\n]* (?:\|\||&&) .*[^.\n]|Searched https?://\S+|Searching the web|Searched the web.*|Waited for background terminal.*)\s*\z)"
);
static QUESTIONS: LazyLock<Regex> = pattern!(r"\AQuestions [0-9]+/[0-9]+ answered.*\n");
/// Opens a question, its answer, or what the person added to that.
static IN_QUESTIONS: LazyLock<Regex> = pattern!(r"(?m)^(?:(?<question>• )| +(?:answer|note): )");
static TIMER: LazyLock<Regex> = pattern!(r"\n\nWorked for [0-9][0-9hms ]*(?:• .*)?\s*\z");

fn write(blocks: &[Block], draft: &mut Draft) {
    for block in blocks {
        match block.mark {
            '›' if MENU.is_match(&block.body) => draft.note(NoticeKind::Widgets),
            '›' if !is_input_box(block) => write_text(Role::User, &block.body, draft),
            '•' | '◦' if STATUS.is_match(&block.body) => draft.note(NoticeKind::ServiceMessages),
            '•' if QUESTIONS.is_match(&block.body) => write_questions(block.below_first_line(), draft),
            '•' if block.body.starts_with("Proposed Plan\n") => {
                write_text(Role::Assistant, block.below_first_line(), draft)
            }
            '•' | '◦' => write_bullet(block, draft),
            '■' | '⚠' | '✔' | '✗' => draft.note(NoticeKind::ServiceMessages),
            '─' => write_text(Role::Assistant, block.below_first_line(), draft),
            _ => count_furniture(&block.body, draft),
        }
    }
}

fn is_input_box(block: &Block) -> bool {
    let below = block.body.trim_end().split_once("\n\n").map_or(block.below_first_line(), |(_, below)| below).trim();
    below.lines().count() <= 2 && STATUS_BAR.is_match(below)
}

fn write_questions(list: &str, draft: &mut Draft) {
    let (before, items) = sections::anywhere(list, &IN_QUESTIONS);
    write_text(Role::Assistant, before, draft);
    for item in items {
        let role = if item.group("question").is_some() { Role::Assistant } else { Role::User };
        write_text(role, &item.body.lines().map(str::trim).collect::<Vec<_>>().join("\n"), draft);
    }
}

/// A call's output hangs right below it, after `└`. A long command goes on after `│`.
fn write_bullet(block: &Block, draft: &mut Draft) {
    let (own, result) = block.split_at_corner("└ ");
    let has_more_lines = own.trim_end().contains('\n');
    let goes_on_as_command = own.trim_end().lines().skip(1).all(|line| line.starts_with('│'));
    // A screen that was redrawn can lack the output, or have a blank line above it.
    let is_command = own.starts_with("Ran ") && (has_more_lines || result.is_some());
    let hangs_below = result.is_some() && !own.ends_with("\n\n");
    if goes_on_as_command && (is_command || hangs_below) {
        let (name, input) = own.split_once([' ', '\n']).unwrap_or((own, ""));
        write_call(name, &input.replace("\n│ ", "\n"), result.as_deref(), draft);
    } else if CALL_WITHOUT_RESULT.is_match(&block.body) {
        let (name, input) = block.body.split_once(' ').unwrap_or_default();
        write_call(name, input, None, draft);
    } else {
        let timer = TIMER.find(&block.body).map_or(block.body.len(), |timer| timer.start());
        write_text(Role::Assistant, &block.body[..timer], draft);
        count_furniture(&block.body[timer..], draft);
    }
}
