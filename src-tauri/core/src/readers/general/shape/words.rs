//! The words of a message, where they are not what an API would send: data, or the parts in an app's file.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::write::Lookup;
use crate::pattern::pattern;
use crate::readers::general::fields::{self, Fields};
use crate::readers::general::item::{Item, plain_text, wrapped_text};
use crate::readers::general::names;
use crate::readers::kit::content::{write_blocks, write_calls, write_reasoning};
use crate::readers::kit::json::Extras;
use crate::readers::kit::{Draft, Page, Usage, markers};
use crate::{NoticeKind, Role};

/// DeepSeek's marker, whose number is the `cite_index` of a search's result.
static MARKER: LazyLock<Regex> = pattern!(r"\[citation: ?([0-9]+(?:, ?[0-9]+)*)\]");

/// A block of an API has one of these.
const BLOCK_KEYS: [&str; 8] = [
    "type", "text", "inlinedata", "filedata", "functioncall", "functionresponse", "executablecode",
    "codeexecutionresult",
];

pub(super) fn write(item: &Item<'_>, role: Role, said: &str, lookup: Lookup<'_>, draft: &mut Draft) {
    let Some(app) = lookup.app else { return write_value(item, role, said, draft) };
    // OpenRouter keeps a message's words in `items`.
    let words = item.fields.take(&["items"]).filter(|items| *items != "[]").unwrap_or(said);
    let (words, beside) = wrapped_text(words).unwrap_or((words, Fields::default()));
    draft.notices.add(NoticeKind::PassedOver, beside.unused_prose());
    match fields::elements(words) {
        _ if role == Role::Assistant && app.missing_reply == Some(said) => return draft.note(NoticeKind::NotExported),
        Some(parts) => write_parts(&parts, lookup, draft),
        None => write_value(item, role, words, draft),
    }
    if role == Role::Assistant && !item.fields.has(&["toolcalls"]) {
        // Outside an app, `tools` lists those that the model may call.
        item.fields.take(&["tools"]).into_iter().for_each(|calls| write_calls(draft, calls));
    }
    if role == Role::Assistant && !item.fields.has(&["usage"]) {
        // LobeChat has the counts among a message's other data.
        let counts = Fields::parse(item.json).and_then(|own| own.take(&["metadata"]));
        draft.usage(counts.map(Usage::in_json).unwrap_or_default());
    }
}

/// A reply that a model gave as JSON stays JSON.
fn write_value(item: &Item<'_>, role: Role, said: &str, draft: &mut Draft) {
    let is_data = |json: &&str| Fields::parse(json).is_some_and(|fields| !fields.has(&BLOCK_KEYS));
    if fields::elements(said).unwrap_or_else(|| vec![said]).iter().any(is_data) {
        // Its lines are indented as deeply as it stood in its file.
        let margin = said.rsplit_once('\n').map_or("", |(_, last)| &last[..last.len() - last.trim_start().len()]);
        draft.code("json", &said.replace(&format!("\n{margin}"), "\n"));
    } else {
        item.write_content(role, said, draft, Draft::text);
    }
}

fn write_parts(parts: &[&str], lookup: Lookup<'_>, draft: &mut Draft) {
    let parts: Vec<_> = parts.iter().map(|part| resolved(part, lookup)).collect();
    let searches: Vec<Extras<Page<'_>>> =
        parts.iter().filter_map(|part| Fields::parse(part)?.value(&["results"])).collect();
    let pages = searches.iter().flat_map(|pages| pages.iter());
    let pages: HashMap<_, _> = pages.filter_map(|page| Some((page.cite_index.get()?, page))).collect();
    let write_text = |draft: &mut Draft, text: &str| {
        let linked = markers::link(text, &MARKER, draft, |number| pages.get(number)?.citation());
        draft.text(&linked);
    };
    for part in parts {
        let fields = Fields::parse(part).unwrap_or_default();
        let kind = fields.text(&["type"]).unwrap_or_default();
        let content = fields.take(&["content"]);
        match (&*names::plain(&kind), content) {
            ("maintext" | "request" | "response" | "templateresponse" | "message" | "translation", Some(content)) => {
                write_blocks(draft, "content", content, write_text);
            }
            ("think" | "reasoning", Some(content)) if content != "[]" => write_reasoning(draft, &plain_text(content)),
            ("code", Some(code)) => draft.code(&fields.text(&["language"]).unwrap_or_default(), &plain_text(code)),
            ("search" | "readlink" | "toolsearch" | "toolopen", _) => {
                draft.tool_result("", &kind, || fields.take(&["results", "result"]).unwrap_or("").into());
            }
            ("tip" | "info", _) => draft.note(NoticeKind::ServiceMessages),
            ("citation", _) => draft.note(NoticeKind::Citations),
            // Cherry Studio's part is an id, and its backup may lack the part.
            _ if part.starts_with('"') => draft.note(NoticeKind::NotExported),
            _ => write_blocks(draft, "content", part, write_text),
        }
    }
}

/// A part may be only an id, or an object with an id, that names the real part in a table. OpenRouter's table has it
/// under `data`.
fn resolved<'a>(part: &'a str, lookup: Lookup<'a>) -> &'a str {
    let is_whole = |fields: &Fields<'_>| fields.has(&["content", "text"]);
    let id = fields::string(part).or_else(|| Fields::parse(part).filter(|part| !is_whole(part))?.label(&["id"]));
    let Some(row) = id.and_then(|id| lookup.json(&id)) else { return part };
    Fields::parse(row).and_then(|row| row.take(&["data"])).unwrap_or(row)
}
