//! Claude Code's screen, copied or saved by `/export`. A mark in the first column opens each block, whose other lines
//! are indented. Lines that the terminal wrapped look like real ones, so all breaks stay.

use std::sync::LazyLock;

use regex::Regex;

use super::{header, lines};
use crate::NoticeKind::ToolMessages;
use crate::pattern::pattern;
use crate::readers::kit::markup::{Effect::Count, Markup, Place::Anywhere, Rule, Rules};
use crate::readers::kit::{Context, Draft, Head, Stamp};
use crate::{NoticeKind, Role};

/// The banner, or a prompt and then a reply where the copy starts below it.
pub(super) static SIGNATURE: LazyLock<Regex> = pattern!(
    r"(?m)^ *[╭│▐▛✻▗].*(?:Claude Code v[0-9]|Welcome to Claude Code)|\A\s*[>❯][ \u{a0}].*\n(?:(?:  .*)?\n)*(?:⏺ |● (?s:.*)\n  ⎿)"
);
static BLOCK: LazyLock<Regex> = pattern!(r"(?m)^(?:[>❯!⏺●∴✻✢✳✶✽※](?:[ \u{a0}]|$)|─{20}|╭─)");
static CALL: LazyLock<Regex> = pattern!(r"\A(?:[A-Z][A-Za-z]*(?: [A-Z][a-z]+)?\(|.*\(MCP\))");
/// Needs no result to be known as a call.
static WHOLE_CALL: LazyLock<Regex> =
    pattern!(r"\A(?:[A-Z][A-Za-z]*(?: [A-Z][a-z]+)?\(.*\)\s*\z|.*\((?:MCP|ctrl\+[or] to expand)\))");

/// Opens a tool's result.
const RESULT: char = '⎿';

pub(super) fn read(text: &str, context: &mut Context<'_>) {
    let mut draft = Draft::new(Head { site: "claude-code".to_owned(), ..Head::default() });
    let starts: Vec<_> = BLOCK.find_iter(text).map(|mark| mark.start()).collect();
    let banner = SIGNATURE.find(text).map_or(0, |banner| banner.start());
    header::set_aside(&text[..starts.first().map_or(banner, |first| banner.min(*first))], &mut draft);
    let mut blocks = lines::cut(text, &starts).peekable();
    let mut is_below_border = false;
    while let Some(block) = blocks.next() {
        let mut chars = block.chars();
        let mark = chars.next();
        let body = unindent(chars.as_str());
        let result = body.split_inclusive('\n').take_while(|line| !line.trim_start().starts_with(RESULT));
        let (own, result) = body.split_at(result.map(str::len).sum());
        match mark {
            // The input box, whose text was not sent.
            Some('>' | '❯') if is_below_border && blocks.peek().is_some_and(|next| next.starts_with('─')) => {}
            Some('>' | '❯') => {
                draft.turn(Role::User, Stamp::default());
                Markup::new(&RULES).write(own, Role::User, &mut draft);
                draft.notices.add(NoticeKind::ToolMessages, usize::from(!result.is_empty()));
            }
            Some('⏺' | '●') => {
                let is_call = is_call(own, result);
                draft.notices.add(NoticeKind::ToolMessages, usize::from(is_call || !result.is_empty()));
                draft.turn(Role::Assistant, Stamp::default());
                Markup::new(&RULES).write(if is_call { "" } else { own }, Role::Assistant, &mut draft);
            }
            Some('∴' | '✻') if body.starts_with("Th") => {
                draft.turn(Role::Assistant, Stamp::default());
                draft.thinking(own.split_once('\n').map_or("", |(_caption, reasoning)| reasoning));
            }
            Some('!') => draft.note(NoticeKind::ToolMessages),
            Some('✻' | '✢' | '✳' | '✶' | '✽' | '※') => draft.note(NoticeKind::ServiceMessages),
            // A box around a plan or a question.
            Some('╭') if !SIGNATURE.is_match(block) => draft.note(NoticeKind::Widgets),
            // A rule inside a message. Below the last one is the status bar.
            Some('─') if blocks.peek().is_some() => {
                draft.text(own.split_once('\n').map_or("", |(_rule, below)| below))
            }
            _ => {}
        }
        is_below_border = mark == Some('─');
    }
    context.emit(draft);
}

/// Below prose, a result tells of an interruption or an error.
fn is_call(own: &str, result: &str) -> bool {
    let is_caption = own.lines().count() == 1 && !result.contains("Interrupted") && !result.contains("API Error");
    WHOLE_CALL.is_match(own) || (!result.is_empty() && (is_caption || CALL.is_match(own)))
}

/// Removes the indentation under the mark, and the spaces that fill each line.
fn unindent(block: &str) -> String {
    let block = block.trim_start_matches([' ', '\u{a0}']);
    let is_indented = block.lines().skip(1).all(|line| line.starts_with("  ") || line.trim().is_empty());
    let lines = block.lines().map(|line| line.strip_prefix("  ").filter(|_| is_indented).unwrap_or(line));
    lines.flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// Claude Code folds a run of tool calls into one line, which has no mark of its own.
static RULES: Rules = LazyLock::new(|| {
    let calls = r"(?:Searched for|Read|Listed|Ran|Recalled|Wrote) [0-9]+ .*\(ctrl\+o to expand\)";
    vec![Rule::lines(None, Anywhere, calls, Count(ToolMessages))]
});
