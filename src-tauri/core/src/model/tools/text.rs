//! A tool call as Markdown: its name, then its input and its output as fences.

use serde_json::{Map, Value};

use super::arguments::{self, BLOCKS, COMMAND, NEW, OLD, PATH, REPLACEMENTS};
use super::{ToolCall, ToolKind, diff, patch, search_replace};
use crate::markdown;

pub(super) const FAILED: &str = "*[failed]*";

pub(crate) fn blocks(call: &ToolCall) -> Vec<String> {
    let as_json = |rest| fence("json", &format!("{:#}", Value::Object(rest)));
    let mut blocks = vec![caption(call)];
    blocks.extend(input(call, as_json));
    blocks.extend(call.is_error.then(|| FAILED.to_owned()));
    blocks.extend(call.output.as_deref().and_then(|output| fence("", output)));
    blocks
}

pub(super) fn caption(call: &ToolCall) -> String {
    let name = markdown::one_line(&call.name);
    if name.is_empty() { "*[tool]*".to_owned() } else { format!("*[tool: {name}]*") }
}

/// A command is shown as shell code and an edit as a diff. `show_rest` gets any other arguments.
pub(super) fn input(call: &ToolCall, show_rest: impl FnOnce(Map<String, Value>) -> Option<String>) -> Vec<String> {
    let Some(json) = &call.input else { return Vec::new() };
    let (arguments, kind) = (serde_json::from_str(json).unwrap_or_else(|_| json.as_str().into()), call.kind());
    match arguments {
        Value::Null => Vec::new(),
        Value::String(text) => Vec::from_iter(fence(if is_patch(&text) { "diff" } else { "" }, &text)),
        Value::Object(mut arguments) => {
            let shown = match edit(&mut arguments, kind) {
                Some(diff) => fence("diff", &diff),
                None => command(&mut arguments, kind).and_then(|command| fence("sh", &command)),
            };
            shown.into_iter().chain(Some(arguments).filter(|rest| !rest.is_empty()).and_then(show_rest)).collect()
        }
        other => Vec::from_iter(fence("json", &format!("{other:#}"))),
    }
}

pub(super) fn fence(language: &str, text: &str) -> Option<String> {
    (!markdown::is_blank(text)).then(|| markdown::fence(language, markdown::unix_lines(text).trim_matches('\n')))
}

pub(super) fn is_patch(text: &str) -> bool {
    [patch::BEGIN, "diff --git ", "--- a/"].iter().any(|start| text.trim_start().starts_with(start))
}

/// Removes the first of `keys` that holds a string.
fn take(arguments: &mut Map<String, Value>, keys: &[&str]) -> Option<String> {
    let key = keys.iter().find(|key| arguments.get(**key).is_some_and(Value::is_string))?;
    arguments.remove(*key)?.as_str().map(str::to_owned)
}

fn command(arguments: &mut Map<String, Value>, kind: ToolKind) -> Option<String> {
    let (key, line) = COMMAND.iter().find_map(|key| Some((key, arguments::command_line(arguments.get(*key)?)?)))?;
    // An editor's `command` is a word such as `view`.
    if !matches!(kind, ToolKind::Command | ToolKind::Other) && !line.contains(char::is_whitespace) {
        return None;
    }
    arguments.remove(*key);
    Some(line)
}

/// Takes a patch, a replacement or a list of replacements out of the arguments, as a diff.
fn edit(arguments: &mut Map<String, Value>, kind: ToolKind) -> Option<String> {
    let patch_key =
        arguments.iter().find(|(_, value)| value.as_str().is_some_and(is_patch)).map(|(key, _)| key.clone());
    if let Some(key) = patch_key {
        return take(arguments, &[&key]);
    }
    if is_replacement(arguments) {
        return Some(replacement(arguments));
    }
    let blocks = |key: &&'static str| Some((*key, search_replace::replacements(arguments.get(*key)?.as_str()?)?));
    if kind == ToolKind::Edit
        && let Some((key, replacements)) = BLOCKS.iter().find_map(blocks)
    {
        let diffs: Vec<_> = replacements.iter().map(|[old, new]| diff(old, new)).collect();
        arguments.remove(key);
        return Some(header(arguments) + &diffs.join("@@\n"));
    }
    let are_replacements =
        |list: &Vec<Value>| !list.is_empty() && list.iter().all(|item| item.as_object().is_some_and(is_replacement));
    let key = *REPLACEMENTS
        .iter()
        .find(|key| arguments.get(**key).and_then(Value::as_array).is_some_and(are_replacements))?;
    let header = header(arguments);
    let list = arguments.get_mut(key)?.as_array_mut()?;
    let diffs: Vec<_> = list.iter_mut().filter_map(Value::as_object_mut).map(replacement).collect();
    // What else a replacement says, such as `replace_all`, stays among the arguments.
    if list.iter().all(|item| item.as_object().is_some_and(Map::is_empty)) {
        arguments.remove(key);
    }
    Some(header + &diffs.join("@@\n"))
}

fn is_replacement(arguments: &Map<String, Value>) -> bool {
    [OLD, NEW].iter().all(|keys| keys.iter().any(|key| arguments.get(*key).is_some_and(Value::is_string)))
}

fn replacement(arguments: &mut Map<String, Value>) -> String {
    let [old, new] = [OLD, NEW].map(|keys| take(arguments, keys).unwrap_or_default());
    header(arguments) + &diff(&old, &new)
}

fn header(arguments: &mut Map<String, Value>) -> String {
    take(arguments, PATH).map(|path| format!("--- {path}\n+++ {path}\n")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(input: &str) -> String {
        blocks(&ToolCall { name: "T".into(), input: Some(input.into()), ..ToolCall::default() })[1..].join("\n")
    }

    #[test]
    fn a_command_is_a_command_and_other_arguments_stay() {
        assert_eq!(shown(r#"{"command": "ls", "timeout": 5}"#), "```sh\nls\n```\n```json\n{\n  \"timeout\": 5\n}\n```");
        assert_eq!(shown(r#"{"command": ["bash", "-lc", "make test"]}"#), "```sh\nmake test\n```");
        assert!(shown(r#"{"command": ["rm", "a b"]}"#).starts_with("```json"));
    }

    #[test]
    fn an_edit_is_a_diff() {
        let edit = r#"{"file_path": "a.py", "old_string": "x\ny", "new_string": "z"}"#;
        assert_eq!(shown(edit), "```diff\n--- a.py\n+++ a.py\n-x\n-y\n+z\n```");
        assert_eq!(shown(r#""*** Begin Patch\n+a""#), "```diff\n*** Begin Patch\n+a\n```");
    }

    #[test]
    fn only_changed_lines_are_marked_also_among_several_replacements() {
        let edits =
            r#"{"path": "a", "edits": [{"oldText": "k\nx", "newText": "k\ny"}, {"oldText": "p", "newText": ""}]}"#;
        assert_eq!(shown(edits), "```diff\n--- a\n+++ a\n k\n-x\n+y\n@@\n-p\n```");
        let everywhere = r#"{"edits": [{"old_string": "x", "new_string": "y", "replace_all": true}]}"#;
        assert!(shown(everywhere).starts_with("```diff\n-x\n+y\n```") && shown(everywhere).contains("replace_all"));
    }
}
