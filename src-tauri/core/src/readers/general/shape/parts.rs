//! The parts of a message in an app's file, where they are not those of an API.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::turn::plain_text;
use super::write::Lookup;
use crate::NoticeKind;
use crate::pattern::pattern;
use crate::readers::general::fields::{self, Fields};
use crate::readers::general::names;
use crate::readers::kit::content::{write_blocks, write_reasoning};
use crate::readers::kit::json::{self, Extras};
use crate::readers::kit::{Draft, Page, markers};

/// DeepSeek's marker, whose number is the `cite_index` of a search's result.
static MARKER: LazyLock<Regex> = pattern!(r"\[citation: ?([0-9]+(?:, ?[0-9]+)*)\]");

pub(super) fn write(parts: &[&str], lookup: Lookup<'_>, draft: &mut Draft) {
    let parts: Vec<_> = parts.iter().map(|part| resolved(part, lookup)).collect();
    let searches = parts.iter().filter_map(|part| json::parse(Fields::parse(part)?.take(&["results"])?).ok());
    let searches: Vec<Extras<Page<'_>>> = searches.collect();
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
