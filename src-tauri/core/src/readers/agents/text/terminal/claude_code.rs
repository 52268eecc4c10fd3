//! Claude Code's screen. Prose and tool calls have the same bullet.

use std::sync::LazyLock;

use regex::Regex;

use super::Screen;
use super::block::{Block, count_furniture, write_call, write_text};
use crate::pattern::{Rare, pattern, rare};
use crate::readers::agents::text::sections;
use crate::readers::kit::{Draft, Stamp};
use crate::{NoticeKind, Role};

pub(super) const SCREEN: Screen = Screen {
    site: "claude-code",
    banner: &BANNER,
    mark: &MARK,
    prompt: &PROMPT,
    reply: &REPLY,
    telltale: &TELLTALE,
    write,
};

static BANNER: Rare =
    rare!(["Claude Code"], r"(?m)^(?: *╭─+╮ *\n)? *[╭│▐▛✻▗].*(?:Claude Code v[0-9]|Welcome to Claude Code)");
static MARK: LazyLock<Regex> = pattern!(r"(?m)^(?:[>❯!⏺●∴✻✢✳✶✽※](?:[ \u{a0}]|$)|─{20}|╭─)");
static PROMPT: LazyLock<Regex> = pattern!(r"(?m)^[>❯][ \u{a0}]");
static REPLY: Rare = rare!(["⏺ ", "● "], r"(?m)^[⏺●] ");
static TELLTALE: LazyLock<Regex> = pattern!(r"(?m)^(?:⏺ |  ⎿)");

static CALL: LazyLock<Regex> = pattern!(r"\A(?:[A-Z][A-Za-z]*(?: [A-Z][a-z]+)?\(|.*\(MCP\))");
/// Needs no result to be known as a call.
static WHOLE_CALL: LazyLock<Regex> =
    pattern!(r"\A(?:[A-Z][A-Za-z]*(?: [A-Z][a-z]+)?\(.*\)\s*\z|.*\((?:MCP|ctrl\+[or] to expand)\))");
/// A run of calls is folded into one line, which has no mark of its own.
static FOLDED_CALLS: LazyLock<Regex> =
    pattern!(r"(?m)^(?<calls>(?:Searched for|Read|Listed|Ran|Recalled|Wrote) [0-9]+ .*) \(ctrl\+o to expand\)$");
static BACKGROUND_STATUS: Rare =
    rare!(["Background command"], r#"\ABackground command "[^"]*"\s+(?:completed|failed|was)\b[^.]{0,40}\z"#);
/// In 2025, the screen shows a command with what it is doing.
static RUNNING_COMMAND: Rare = rare!(["…"], r"\A(/\S+) is (?:running|analyzing your codebase)…");
/// Such as `· Which colour? → Red`.
static ANSWER: LazyLock<Regex> = pattern!(r"(?m)^ *· ");

fn write(blocks: &[Block], draft: &mut Draft) {
    let is_rule = |at: Option<usize>| at.and_then(|at| blocks.get(at)).is_some_and(|block| block.mark == '─');
    for (at, block) in blocks.iter().enumerate() {
        let (own, result) = block.split_at_corner("⎿");
        let is_input_box = is_rule(at.checked_sub(1)) && is_rule(Some(at + 1));
        match block.mark {
            '>' | '❯' if !is_input_box => {
                write_prose(Role::User, &RUNNING_COMMAND.replace_all(own, "$1"), draft);
                if result.is_some() {
                    draft.note(NoticeKind::ToolMessages);
                }
            }
            '⏺' | '●' if BACKGROUND_STATUS.is_match(own) => draft.note(NoticeKind::ServiceMessages),
            '⏺' | '●' => {
                let (result, further_calls) = result.as_deref().map(split_at_further_calls).unzip();
                write_bullet(own, result, draft);
                write_prose(Role::Assistant, further_calls.unwrap_or(""), draft);
            }
            '∴' | '✻' if own.starts_with("Th") => {
                draft.turn(Role::Assistant, Stamp::default());
                draft.thinking(own.split_once('\n').map_or("", |(_caption, reasoning)| reasoning));
            }
            '!' => write_call("shell", own, result.as_deref(), draft),
            '✻' | '✢' | '✳' | '✶' | '✽' | '※' => draft.note(NoticeKind::ServiceMessages),
            '╭' if !BANNER.is_match(&format!("╭{own}")) => {
                write_box(&block.inside_box(), draft);
                let below = block.body.rsplit_once('╯').map_or("", |(_, below)| below);
                count_furniture(below, draft);
            }
            // A rule inside a message. Below the last one is the status bar.
            '─' if at + 1 < blocks.len() => draft.text(block.below_first_line()),
            _ => count_furniture(&block.body, draft),
        }
    }
}

/// A box holds a plan, or else a menu or a request for permission. A plan that starts a session is its prompt.
fn write_box(inside: &str, draft: &mut Draft) {
    match inside.trim_start().strip_prefix("Plan to implement\n") {
        Some(plan) if draft.messages().is_empty() => write_text(Role::User, plan, draft),
        Some(plan) => write_text(Role::Assistant, plan, draft),
        None => draft.note(NoticeKind::Widgets),
    }
}

fn write_bullet(own: &str, result: Option<&str>, draft: &mut Draft) {
    match result {
        Some(answers) if own.starts_with("User answered Claude's questions") && own.trim_end().lines().count() == 1 => {
            write_answers(answers, draft)
        }
        _ if is_call(own, result) => {
            let call = if CALL.is_match(own) { without_timeout(own.trim_end()).strip_suffix(')') } else { None };
            let (name, input) = call.and_then(|call| call.split_once('(')).unwrap_or(("", own));
            write_call(name.trim(), input, result, draft);
        }
        _ => {
            write_prose(Role::Assistant, own, draft);
            if result.is_some() {
                draft.note(NoticeKind::ServiceMessages);
            }
        }
    }
}

/// As in `Bash(make) timeout: 5m 0s`.
fn without_timeout(call: &str) -> &str {
    call.rsplit_once(" timeout: ").filter(|(_, time)| !time.contains(')')).map_or(call, |(call, _)| call)
}

/// Folded calls below a blank line are no part of the result above them.
fn split_at_further_calls(result: &str) -> (&str, &str) {
    let further = FOLDED_CALLS.find_iter(result).find(|calls| result[..calls.start()].ends_with("\n\n"));
    further.map_or((result, ""), |calls| (result[..calls.start()].trim_end(), &result[calls.start()..]))
}

/// Below prose, a result tells of an interruption or an error.
fn is_call(own: &str, result: Option<&str>) -> bool {
    let is_caption =
        |result: &str| own.lines().count() == 1 && !result.contains("Interrupted") && !result.contains("API Error");
    WHOLE_CALL.is_match(own) || result.is_some_and(|result| is_caption(result) || CALL.is_match(own))
}

/// A further corner below the answers tells what became of the plan that they were about.
fn write_answers(result: &str, draft: &mut Draft) {
    let (answers, further) = result.split_once('⎿').unwrap_or((result, ""));
    for pair in ANSWER.split(answers) {
        let (question, answer) = pair.split_once('→').unwrap_or((pair, ""));
        write_text(Role::Assistant, question.trim(), draft);
        write_text(Role::User, answer.trim(), draft);
    }
    if !further.is_empty() {
        draft.turn(Role::Assistant, Stamp::default());
        draft.tool_result("", "", || further.trim().into());
    }
}

fn write_prose(role: Role, text: &str, draft: &mut Draft) {
    let (before, folded) = sections::outside_code(text, &FOLDED_CALLS);
    write_text(role, before, draft);
    for calls in folded {
        write_call("", calls.group("calls").unwrap_or(""), None, draft);
        write_text(role, calls.body, draft);
    }
}
