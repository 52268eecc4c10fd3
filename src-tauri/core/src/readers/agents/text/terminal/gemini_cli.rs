//! Gemini CLI's screen. Tool calls stand in boxes, and so do the prompts of early versions.

use std::sync::LazyLock;

use regex::Regex;

use super::Screen;
use super::block::{Block, count_furniture, write_call, write_text};
use crate::pattern::{Rare, pattern, rare};
use crate::readers::agents::text::sections;
use crate::readers::kit::Draft;
use crate::{NoticeKind, Role, markdown};

pub(super) const SCREEN: Screen = Screen {
    site: "gemini-cli",
    banner: &BANNER,
    mark: &MARK,
    prompt: &PROMPT,
    reply: &REPLY,
    telltale: &TELLTALE,
    write,
};

/// The logo has no letters, so the tips below it stand for it.
static BANNER: Rare = rare!(
    ["Gemini CLI v", "Tips for getting started:"],
    r"(?m)^(?:[ █░]+\n)*\s*?^(?:[ ▝▜▄▗▟▀]+Gemini CLI v[0-9]| *Tips for getting started: *\n *1\. (?:Ask questions, edit files|Create GEMINI\.md))"
);
/// A call that was refused has a dash, and two spaces after its name tell it from the item of a list.
static MARK: LazyLock<Regex> = pattern!(
    r"(?m)^(?: ?(?:[>✦ℹ⚠✕](?:[ \u{a0}]|$)|[╭╰]─|[▀▄─]{20})| {2,4}✦ | {0,2}(?:[✓✔x?⊷]  [A-Z][[:word:]]+ |-  [A-Z][[:word:]]+  ))"
);
static PROMPT: LazyLock<Regex> = pattern!(r"(?m)^ ?(?:╭─+╮ *\n ?│ +)?>[ \u{a0}]");
static REPLY: Rare = rare!(["✦ "], r"(?m)^ ?✦ ");
static TELLTALE: LazyLock<Regex> = pattern!(r"(?m)^ ?│ +[✓✔] +[A-Z]\w+ |^[ │]*> +Type your message");

/// In a box, such as `✓  ReadFile a.txt`.
static CALL: LazyLock<Regex> = pattern!(r"(?m)^ *[✓✔✗x?o⊷-]  +(?<name>[A-Za-z][\w.-]*) ?(?<input>.*)$");

const INPUT_HINT: &str = "Type your message";

fn write(blocks: &[Block], draft: &mut Draft) {
    // The input box and the status bar are the last things on the screen.
    let last_reply = blocks.iter().rposition(|block| block.mark == '✦').unwrap_or(0);
    let has_input_box = blocks[last_reply..].iter().any(|block| block.body.contains(INPUT_HINT));
    for (at, block) in blocks.iter().enumerate() {
        match block.mark {
            '>' if !block.body.starts_with(INPUT_HINT) => write_text(Role::User, &block.body, draft),
            '✦' => {
                // In a copy whose margin drifts, a prompt looks like a quote at the end of the reply before it.
                let (above, last_line) = markdown::split_last_line(&block.body);
                let is_answered = blocks.get(at + 1).is_some_and(|next| next.mark == '✦');
                if is_answered
                    && above.ends_with('\n')
                    && let Some(typed) = last_line.trim_start().strip_prefix("> ")
                {
                    write_text(Role::Assistant, above, draft);
                    write_text(Role::User, typed, draft);
                } else {
                    write_text(Role::Assistant, &block.body, draft);
                }
            }
            '╭' => write_box(&block.inside_box(), draft),
            '✓' | '✔' | 'x' | '?' | '⊷' | '-' => write_box(&format!("{}  {}", block.mark, block.body), draft),
            'ℹ' | '⚠' | '✕' => draft.note(NoticeKind::ServiceMessages),
            // A reply can go on below a box or a rule without a mark.
            '╰' | '─' if !(has_input_box && at > last_reply) => {
                write_text(Role::Assistant, block.below_first_line(), draft)
            }
            _ => count_furniture(&block.body, draft),
        }
    }
}

fn write_box(inside: &str, draft: &mut Draft) {
    if let Some(typed) = inside.trim_start().strip_prefix('>').map(str::trim) {
        let lines: Vec<_> = typed.lines().map(|line| line.strip_prefix("   ").unwrap_or(line)).collect();
        return if typed.starts_with(INPUT_HINT) {
            count_furniture(typed, draft)
        } else {
            write_text(Role::User, &lines.join("\n"), draft)
        };
    }
    let (before, calls) = sections::anywhere(inside, &CALL);
    if !before.trim().is_empty() {
        draft.note(NoticeKind::Widgets);
    }
    for call in calls {
        let output = Some(call.body.trim_matches('\n')).filter(|output| !output.is_empty());
        write_call(&call.opening["name"], &call.opening["input"], output, draft);
    }
}
