//! The names that agents give to the arguments of the same few tools. Each list has the most telling name first.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

pub(super) const COMMAND: &[&str] = &["command", "cmd", "CommandLine"];
pub(super) const PATH: &[&str] = &[
    "file_path",
    "filePath",
    "filepath",
    "path",
    "target_file",
    "targetFile",
    "TargetFile",
    "absolute_path",
    "AbsolutePath",
    "notebook_path",
    "target_notebook",
    "relative_workspace_path",
    "relativeWorkspacePath",
    "filename",
    "file",
];
/// Lists of paths, or of objects that have one.
pub(super) const FILES: &[&str] = &["paths", "files", "file_paths", "filePaths", "operations"];
/// What a search, a fetch or a task is about.
pub(super) const TOPIC: &[&str] =
    &["pattern", "query", "Query", "regex", "glob_pattern", "search_term", "q", "url", "Url", "description"];
pub(super) const OLD: &[&str] =
    &["old_string", "old_str", "oldString", "oldText", "old_text", "oldStr", "TargetContent"];
pub(super) const NEW: &[&str] =
    &["new_string", "new_str", "newString", "newText", "new_text", "newStr", "ReplacementContent"];
/// Lists of objects that each have an old and a new text, and perhaps a path.
pub(super) const REPLACEMENTS: &[&str] = &["edits", "replacements", "ReplacementChunks"];
pub(super) const REPLACES_ALL: &[&str] = &["replace_all", "replaceAll", "AllowMultiple", "allow_multiple"];
/// The whole text of a file.
pub(super) const CONTENT: &[&str] = &["content", "file_text", "contents", "CodeContent", "fileText", "text"];
/// What may hold [blocks](super::search_replace) of an old and a new text.
pub(super) const BLOCKS: &[&str] = &["diff", "content"];
pub(super) const PATCH: &[&str] = &["patch", "patchText", "input", "diff"];

/// A call's arguments with their values still as JSON, since one may be a whole file.
#[derive(Default)]
pub(super) struct Arguments<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Arguments<'a> {
    /// Empty unless `json` is an object.
    pub fn of(json: &'a str) -> Self {
        Self(serde_json::from_str(json).unwrap_or_default())
    }

    /// The JSON of each argument that has one of these names.
    pub fn all(&self, names: &[&str]) -> impl Iterator<Item = &'a str> {
        names.iter().filter_map(|name| self.0.get(*name).copied()).map(RawValue::get)
    }

    /// The first of them that is a string.
    pub fn text(&self, names: &[&str]) -> Option<String> {
        self.all(names).find_map(|json| serde_json::from_str(json).ok())
    }

    pub fn command(&self) -> Option<String> {
        self.all(COMMAND).find_map(|json| command_line(&serde_json::from_str(json).ok()?))
    }
}

/// A command that is given as text or as a list. Of `["bash", "-lc", "make test"]` only the script counts.
pub(super) fn command_line(command: &serde_json::Value) -> Option<String> {
    if let Some(line) = command.as_str() {
        return Some(line.to_owned());
    }
    let words: Vec<_> = command.as_array()?.iter().map(|word| word.as_str()).collect::<Option<_>>()?;
    match words[..] {
        [_shell, "-c" | "-lc" | "-Command", script] => Some(script.to_owned()),
        _ if words.iter().any(|word| word.contains(char::is_whitespace)) => None,
        _ => Some(words.join(" ")),
    }
}
