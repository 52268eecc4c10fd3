//! Lines such as `::git-commit{cwd="/p"}` in a reply, which Codex's app draws as cards and buttons.

use std::sync::LazyLock;

use regex::Regex;

use crate::NoticeKind;
use crate::markdown::{self, Spans};
use crate::pattern::pattern;
use crate::readers::kit::{Draft, json};

/// One directive, and the space after it.
static DIRECTIVE: LazyLock<Regex> =
    pattern!(r#"\A::([a-z][a-z-]*)\{((?:\s*[\w-]+=(?:"(?:[^"\\]|\\.)*"|[^\s"{}]+))*)\s*\}[ \t]*"#);
static ATTRIBUTE: LazyLock<Regex> = pattern!(r#"([\w-]+)=("(?:[^"\\]|\\.)*"|[^\s"{}]+)"#);

/// A review comment keeps its words. Other directives are counted.
pub(super) fn write_reply(draft: &mut Draft, text: &str) {
    if !text.contains("::") {
        return draft.text(text);
    }
    let code = Spans::of(text);
    let (mut kept, mut offset) = (String::new(), 0);
    for line in text.split_inclusive('\n') {
        let mut rest = line;
        while !code.in_block(offset)
            && let Some((whole, [name, attributes])) = DIRECTIVE.captures(rest).map(|found| found.extract())
        {
            match comment(attributes) {
                Some(comment) if name == "code-comment" => {
                    draft.text(&std::mem::take(&mut kept));
                    draft.verbatim(&comment);
                }
                _ => draft.note(NoticeKind::Widgets),
            }
            rest = &rest[whole.len()..];
        }
        if rest.len() == line.len() || !markdown::is_blank(rest) {
            kept.push_str(rest);
        }
        offset += line.len();
    }
    draft.text(&kept);
}

/// The title in bold, the place as `rows.py:4-5`, and the comment.
fn comment(attributes: &str) -> Option<String> {
    let value = |name: &str| {
        let mut pairs = ATTRIBUTE.captures_iter(attributes).map(|found| found.extract().1);
        pairs.find(|[key, _]| *key == name).map(|[_, value]| unquoted(value))
    };
    let lines = match (value("start"), value("end")) {
        (Some(start), Some(end)) if start != end => format!(":{start}-{end}"),
        (Some(start), _) => format!(":{start}"),
        (None, _) => String::new(),
    };
    let place = value("file").map(|file| format!("`{file}{lines}`"));
    let heading: Vec<_> = value("title").map(|title| markdown::bold(&title)).into_iter().chain(place).collect();
    Some(format!("{}\n\n{}", heading.join(" "), value("body")?))
}

/// A Windows path has backslashes that escape nothing, and stays as it is.
fn unquoted(value: &str) -> String {
    let Some(inside) = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else { return value.to_owned() };
    let is_windows_path = inside.get(1..3) == Some(":\\") && inside.get(3..4) != Some("\\");
    let decoded = if is_windows_path { None } else { json::parse_embedded(value) };
    decoded.unwrap_or_else(|| inside.replace("\\\"", "\""))
}
