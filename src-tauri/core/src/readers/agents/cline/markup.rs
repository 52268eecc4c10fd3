//! The tags in which Cline wraps what was typed, and in which models without tool calls of their own write them.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use crate::markdown;
use crate::pattern::pattern;
use crate::readers::kit::json;

/// Cline knows a call by its tool's name, wherever that stands.
static OPENING_TAG: LazyLock<Regex> = pattern!(
    r"(?x) <( thinking | attempt_completion | ask_followup_question | plan_mode_respon(?:d|se) | act_mode_respond
        | execute_command | read_file | write_to_file | replace_in_file | apply_diff | apply_patch | edit_file
        | insert_content | search_and_replace | delete_file | search_files | list_files | list_code_definition_names
        | codebase_search | browser_action | web_fetch | web_search | use_mcp_tool | access_mcp_resource
        | load_mcp_documentation | fetch_instructions | switch_mode | new_task | new_rule | update_todo_list
        | run_slash_command | use_skill | use_subagents | generate_image | summarize_task | condense | report_bug )>"
);
static INTERRUPTION: LazyLock<Regex> = pattern!(r"(?m)^\[Response interrupted by .*\]\s*\z");
static ARGUMENT: LazyLock<Regex> = pattern!(r"<([a-z][a-z0-9_]*)>");
static SUGGESTION: LazyLock<Regex> = pattern!(r"(?s)<suggest[^<>]*>(.*?)</suggest>");
/// `[read_file for 'a.txt'] Result:`. The quoted part can be a command or a question of several lines.
static RESULT_HEADER: LazyLock<Regex> = pattern!(r"(?s)\A\[[a-z_]+(?: .*?)?\] Result:");
static TYPED_TAG: LazyLock<Regex> =
    pattern!(r#"(?:\A|[\n ])<(task|feedback|answer|user_message|user_input|user_command)(?: slash="([^"]*)")?[^<>]*>"#);
/// Typed text opens its block, or follows a sentence that starts so. Anywhere else such a tag is a file's content.
const LEAD_INS: [&str; 7] = [
    "The user ",
    "[The user ",
    "[TASK RESUMPTION]",
    "New instructions ",
    "New message ",
    "You seem to be having trouble",
    "Command is still running",
];

#[derive(Debug, PartialEq)]
pub(super) enum Piece<'a> {
    Text(&'a str),
    Thinking(&'a str),
    /// Cline's note on why a reply ends there.
    Interruption,
    Call(&'a str, Value),
}

/// The pieces of a reply. A tag that never closes, as in an interrupted reply, runs to the end.
pub(super) fn pieces(mut text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let interruption = INTERRUPTION.find(text);
    text = &text[..interruption.map_or(text.len(), |note| note.start())];
    while let Some((before, name, inside, after)) = next_element(text, &OPENING_TAG) {
        let (before, after) = without_fence(before, after);
        pieces.push(Piece::Text(before));
        pieces.push(if name == "thinking" { Piece::Thinking(inside) } else { Piece::Call(name, arguments(inside)) });
        text = after;
    }
    pieces.push(Piece::Text(text));
    if interruption.is_some() {
        pieces.push(Piece::Interruption);
    }
    pieces
}

/// Some models put a call into a fence, which they may not get to close.
fn without_fence<'a>(before: &'a str, after: &'a str) -> (&'a str, &'a str) {
    let (above, last_line) = markdown::split_last_line(before.trim_end());
    if !last_line.starts_with("```") || markdown::open_fence(above).is_some() {
        return (before, after);
    }
    match after.trim_start().strip_prefix("```") {
        Some(rest) if rest.is_empty() || rest.starts_with('\n') => (above, rest),
        _ => (above, after),
    }
}

/// The text before an element, its name, its content and the text after it.
fn next_element<'a>(text: &'a str, opening: &Regex) -> Option<(&'a str, &'a str, &'a str, &'a str)> {
    let found = opening.captures(text)?;
    let (tag, name) = (found.get(0)?, found.get(1)?.as_str());
    let rest = &text[tag.end()..];
    let (inside, after) = rest.split_once(&format!("</{name}>")).unwrap_or((rest, ""));
    Some((&text[..tag.start()], name, inside, after))
}

/// An object of the elements in a call. A call without any, or with one twice, keeps its text.
fn arguments(call: &str) -> Value {
    let (mut arguments, mut rest) = (Map::new(), call);
    while let Some((_, name, inside, after)) = next_element(rest, &ARGUMENT) {
        if arguments.contains_key(name) {
            return call.trim().into();
        }
        let suggestions = || SUGGESTION.captures_iter(inside).map(|found| found[1].trim().to_owned()).collect();
        arguments
            .insert(name.into(), if name == "follow_up" { suggestions() } else { inside.trim_matches('\n').into() });
        rest = after;
    }
    if arguments.is_empty() { call.trim().into() } else { arguments.into() }
}

/// The output that follows a result's header.
pub(super) fn after_result_header(text: &str) -> Option<&str> {
    Some(text[RESULT_HEADER.find(text)?.end()..].trim_start_matches(['\n', ' ']))
}

/// Whether something follows the typed words, as the text of a file that they mention does.
pub(super) fn goes_on_after_typed(text: &str) -> bool {
    let tag = TYPED_TAG.captures(text);
    tag.is_some_and(|tag| !text.trim_end().ends_with(&format!("</{}>", &tag[1])))
}

/// What the person typed, in a block of text or in a tool's result.
pub(super) fn typed(text: &str) -> Option<String> {
    let text = text.trim_start();
    // Roo Code answers a refused or approved tool with `{"status":"denied","feedback":"…"}`.
    if text.starts_with(r#"{"status":"#) {
        let verdict: Value = json::parse_embedded(text.lines().next()?)?;
        let is_verdict = matches!(verdict["status"].as_str(), Some("denied" | "approved" | "guidance"));
        return if is_verdict { verdict["feedback"].as_str().map(str::to_owned) } else { None };
    }
    let found = TYPED_TAG.captures(text)?;
    let tag = found.get(0)?;
    if tag.start() > 0 && !LEAD_INS.iter().any(|lead_in| text.starts_with(lead_in)) {
        return None;
    }
    let (rest, closing) = (&text[tag.end()..], format!("</{}>", &found[1]));
    // The text of mentioned files can follow, and the prompt itself can quote the tag.
    let (typed, _) = rest.split_once(&format!("\n{closing}")).or_else(|| rest.rsplit_once(&closing))?;
    let command = found.get(2).map(|command| format!("/{} ", command.as_str()));
    Some(command.unwrap_or_default() + typed.trim_matches('\n'))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_call_that_is_cut_off_keeps_what_it_has() {
        let call = Piece::Call("attempt_completion", json!({"result": "Two <b>kinds"}));
        let found = pieces("Done.<attempt_completion>\n<result>\nTwo <b>kinds");
        assert_eq!(found, [Piece::Text("Done."), call, Piece::Text("")]);
    }

    #[test]
    fn a_fence_around_a_call_goes_with_it() {
        let texts = |text| {
            pieces(text).into_iter().filter_map(|it| if let Piece::Text(text) = it { Some(text.trim()) } else { None })
        };
        assert!(texts("Look.\n```tool_use\n<read_file>a</read_file>\n```\nThen.").eq(["Look.", "Then."]));
        assert!(texts("```\nls\n```\n<read_file>a</read_file>").eq(["```\nls\n```", ""]));
    }

    #[test]
    fn a_tag_in_a_file_was_not_typed() {
        assert_eq!(typed("1 | <form>\n<feedback>\nGreat\n</feedback>"), None);
        assert_eq!(typed("The user denied this:\n<feedback>\nNot now\n</feedback>").unwrap(), "Not now");
        assert_eq!(typed("<task>\nWhat is </task> for?\n</task>").unwrap(), "What is </task> for?");
    }
}
