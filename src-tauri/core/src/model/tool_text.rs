//! A tool call as Markdown: its name, then its input and its output as fences.

use serde_json::{Map, Value};

use super::ToolCall;
use crate::markdown;

/// The names that agents give to the arguments of the same few tools.
const COMMAND_KEYS: [&str; 3] = ["command", "cmd", "CommandLine"];
const PATH_KEYS: [&str; 5] = ["file_path", "filePath", "path", "target_file", "TargetFile"];
const OLD_KEYS: [&str; 5] = ["old_string", "old_str", "oldString", "oldText", "old_text"];
const NEW_KEYS: [&str; 5] = ["new_string", "new_str", "newString", "newText", "new_text"];

pub(super) fn blocks(call: &ToolCall) -> Vec<String> {
    let name = markdown::one_line(&call.name);
    let mut blocks = vec![if name.is_empty() { "*[tool]*".to_owned() } else { format!("*[tool: {name}]*") }];
    if let Some(json) = &call.input {
        blocks.extend(input(serde_json::from_str(json).unwrap_or_else(|_| json.as_str().into())));
    }
    if call.is_error {
        blocks.push("*[failed]*".to_owned());
    }
    blocks.extend(call.output.as_deref().and_then(|output| fence("", output)));
    blocks
}

/// A command is shown as a command and an edit as a diff. Any other arguments follow as JSON.
fn input(arguments: Value) -> Vec<String> {
    match arguments {
        Value::Null => Vec::new(),
        Value::String(text) => Vec::from_iter(fence(if is_patch(&text) { "diff" } else { "" }, &text)),
        Value::Object(mut arguments) => {
            let shown = match diff(&mut arguments) {
                Some(diff) => fence("diff", &diff),
                None => command(&mut arguments).and_then(|command| fence("sh", &command)),
            };
            let rest = (!arguments.is_empty()).then(|| format!("{:#}", Value::Object(arguments)));
            shown.into_iter().chain(rest.and_then(|rest| fence("json", &rest))).collect()
        }
        other => Vec::from_iter(fence("json", &format!("{other:#}"))),
    }
}

fn fence(language: &str, text: &str) -> Option<String> {
    (!markdown::is_blank(text)).then(|| markdown::fence(language, markdown::unix_lines(text).trim_matches('\n')))
}

fn is_patch(text: &str) -> bool {
    ["*** Begin Patch", "diff --git ", "--- a/"].iter().any(|start| text.trim_start().starts_with(start))
}

/// Removes the first of `keys` that holds a string.
fn take(arguments: &mut Map<String, Value>, keys: &[&str]) -> Option<String> {
    let key = keys.iter().find(|key| arguments.get(**key).is_some_and(Value::is_string))?;
    arguments.remove(*key)?.as_str().map(str::to_owned)
}

/// A command line, or a list such as `["bash", "-lc", "make test"]`, of which the last is what was meant.
fn command(arguments: &mut Map<String, Value>) -> Option<String> {
    take(arguments, &COMMAND_KEYS).or_else(|| {
        let words: Vec<_> = arguments.get("command")?.as_array()?.iter().map(Value::as_str).collect::<Option<_>>()?;
        let line = match words[..] {
            [_shell, "-c" | "-lc" | "-Command", script] => script.to_owned(),
            _ if words.iter().any(|word| word.contains(char::is_whitespace)) => return None,
            _ => words.join(" "),
        };
        arguments.remove("command").and(Some(line))
    })
}

fn diff(arguments: &mut Map<String, Value>) -> Option<String> {
    let patch_key =
        arguments.iter().find(|(_, value)| value.as_str().is_some_and(is_patch)).map(|(key, _)| key.clone());
    if let Some(key) = patch_key {
        return take(arguments, &[&key]);
    }
    let has = |keys: &[&str]| keys.iter().any(|key| arguments.get(*key).is_some_and(Value::is_string));
    if !has(&OLD_KEYS) || !has(&NEW_KEYS) {
        return None;
    }
    let mut diff = take(arguments, &PATH_KEYS).map(|path| format!("--- {path}\n+++ {path}\n")).unwrap_or_default();
    for (mark, keys) in [("-", OLD_KEYS), ("+", NEW_KEYS)] {
        take(arguments, &keys)?.lines().for_each(|line| diff.extend([mark, line, "\n"]));
    }
    Some(diff)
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
}
