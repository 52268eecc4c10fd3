//! The files that a call names. It works on the arguments' JSON, so that a file's text is never decoded.

use std::collections::HashSet;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use serde_json::value::RawValue;

use super::arguments::{self, Arguments};
use super::kinds::PATCH_IN_JSON;
use crate::pattern::pattern;

/// These two match inside a JSON string, where a line ends in `\n`.
static PATCH_HEADER: LazyLock<Regex> =
    pattern!(r#"\\n\*\*\* (?:(?:Add|Update|Delete) File|Move to): ((?:[^"\\]|\\[^nr])+)"#);
static DIFF_HEADER: LazyLock<Regex> =
    pattern!(r#"(?:\A"|\\n)--- (?:a/)?((?:[^"\\]|\\[^nrt])+)(?:\\t[^"\\]*)?\\n\+\+\+ (?:b/)?((?:[^"\\]|\\[^nrt])+)"#);
/// VS Code keeps only a call's caption: `Reading [](file:///shop/a.py)`.
static LINK: LazyLock<Regex> = pattern!(r"\]\(file://(?:/([A-Za-z](?::|%3A)[^)#]*)|([^)#]+))");
/// A transcript shows a call as `Read(src/a.py)`.
static LONE_PATH: LazyLock<Regex> = pattern!(r#"\A"(?:[^\s"\\]|\\\\)*[./](?:[^\s"\\]|\\\\)+"\z"#);

pub(super) fn named_in(input: &str) -> Vec<String> {
    let mut paths = if input.starts_with('"') { in_text(input) } else { in_arguments(&Arguments::of(input)) };
    let mut seen = HashSet::new();
    paths.retain(|path| !path.is_empty() && path != "/dev/null" && seen.insert(path.clone()));
    paths
}

fn in_arguments(arguments: &Arguments<'_>) -> Vec<String> {
    let mut paths = Vec::from_iter(arguments.text(arguments::PATH));
    for list in arguments.all(arguments::FILES).chain(arguments.all(arguments::REPLACEMENTS)) {
        for item in serde_json::from_str::<Vec<&RawValue>>(list).unwrap_or_default() {
            let path = serde_json::from_str(item.get()).ok();
            paths.extend(path.or_else(|| Arguments::of(item.get()).text(arguments::PATH)));
        }
    }
    if paths.is_empty() {
        paths.extend(arguments.all(arguments::PATCH).chain(arguments.all(arguments::COMMAND)).flat_map(in_patch));
    }
    paths
}

fn in_text(json: &str) -> Vec<String> {
    if LONE_PATH.is_match(json) {
        return Vec::from_iter(serde_json::from_str(json).ok());
    }
    let patched = in_patch(json);
    if !patched.is_empty() {
        return patched;
    }
    captured(&LINK, json).map(|path| percent_decode_str(&path).decode_utf8_lossy().into_owned()).collect()
}

fn in_patch(json: &str) -> Vec<String> {
    captured(if json.contains(PATCH_IN_JSON) { &PATCH_HEADER } else { &DIFF_HEADER }, json).collect()
}

/// The groups of each match, without JSON's escapes.
fn captured(pattern: &Regex, json: &str) -> impl Iterator<Item = String> {
    let groups = pattern.captures_iter(json).flat_map(|found| found.iter().skip(1).flatten().collect::<Vec<_>>());
    groups.filter_map(|group| serde_json::from_str(&format!("\"{}\"", group.as_str().trim())).ok())
}
