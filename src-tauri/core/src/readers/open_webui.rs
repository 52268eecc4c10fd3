//! Open WebUI's export. A reply is Markdown with `<details>` blocks, or from version 0.10 a list of items.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::shared::citations::Citation;
use super::shared::history::{self, Dialect};
use super::shared::images::without_key;
use super::shared::json::{self, List, Loose, Text};
use super::shared::{Draft, markers};
use super::{Family, Form, Reader};
use crate::pattern::pattern;
use crate::{Error, NoticeKind, sites};

pub(super) const READER: Reader = Reader {
    id: "open-webui",
    name: "Open WebUI",
    family: Family::App,
    forms: &[Form::Record {
        claims: |record| history::is_qwens(record) == Some(false),
        read: |record, context| history::read(record, &DIALECT, context),
    }],
};

const DIALECT: Dialect = Dialect { site: "open-webui", address: None, write_reply };

/// A tool's result stands escaped in an attribute. Code that ran stands fenced in the body.
static TOOL_BLOCK: LazyLock<Regex> = pattern!(
    r#"(?s)<details type="(tool_calls|code_interpreter)"(?:"[^"]*"|[^">])*>\s*(?:<summary>[^<]*</summary>)?(.*?)(?:</details>|\z)"#
);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply<'a> {
    #[serde(borrow)]
    content: Text<'a>,
    /// Items in the manner of OpenAI's Responses API.
    output: List<Value>,
    sources: Loose<Vec<Source<'a>>>,
    /// The sources, in early versions.
    citations: Loose<Vec<Source<'a>>>,
}

/// One search or file, with an entry in `metadata` for each passage that it gave.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Source<'a> {
    #[serde(borrow)]
    source: Loose<Origin<'a>>,
    metadata: List<Loose<Origin<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Origin<'a> {
    #[serde(borrow)]
    id: Text<'a>,
    /// An address or a file's name.
    source: Text<'a>,
    title: Text<'a>,
}

/// What each number in a marker stands for. A file has no address.
type Numbered<'a> = [Option<Citation<'a>>];

fn write_reply(message: &str, draft: &mut Draft) -> Result<(), Error> {
    let reply: Reply<'_> = json::parse(message)?;
    let sources = reply.numbered_sources();
    draft.notices.add(NoticeKind::ToolMessages, usize::from(!sources.is_empty()));
    let has_answer =
        reply.output.iter().any(|item| item["type"] == "message" && texts(&item["content"]).next().is_some());
    if has_answer || !reply.content.contains("<details type=") {
        reply.output.iter().for_each(|item| write_item(item, &sources, draft));
    }
    if !has_answer {
        write_content(&reply.content, &sources, draft);
    }
    Ok(())
}

impl Reply<'_> {
    /// Passages of one page or file share a number.
    fn numbered_sources(&self) -> Vec<Option<Citation<'_>>> {
        let mut seen = HashSet::new();
        let mut numbered = Vec::new();
        for source in self.sources.0.as_ref().or(self.citations.0.as_ref()).into_iter().flatten() {
            for passage in source.metadata.iter().map(|passage| passage.0.as_ref()) {
                let place = passage.and_then(|passage| passage.source.get());
                let place = place.or(source.source.0.as_ref().map(|origin| &*origin.id)).unwrap_or("");
                if seen.insert(place) {
                    let title = passage.map_or("", |passage| &passage.title);
                    numbered.push(sites::host(place).and(Citation::new(title, place)));
                }
            }
        }
        numbered
    }
}

fn write_content(content: &str, sources: &Numbered<'_>, draft: &mut Draft) {
    let mut written = 0;
    for block in markers::in_prose(content, &TOOL_BLOCK) {
        write_text(&content[written..block.get_match().start()], sources, draft);
        written = block.get_match().end();
        draft.note(NoticeKind::ToolMessages);
        if let (_, ["code_interpreter", code]) = block.extract() {
            draft.verbatim(code);
        }
    }
    write_text(&content[written..], sources, draft);
}

fn write_text(text: &str, sources: &Numbered<'_>, draft: &mut Draft) {
    if sources.is_empty() {
        return draft.text(text);
    }
    let linked = markers::link(text, &markers::PLAIN, draft, |number| markers::numbered(sources, number)?.clone());
    draft.text(&linked);
}

fn write_item(item: &Value, sources: &Numbered<'_>, draft: &mut Draft) {
    let field = |key| item[key].as_str().unwrap_or("");
    match field("type") {
        "message" => {
            for part in parts(&item["content"]) {
                match text(part) {
                    Some(text) => write_content(text, sources, draft),
                    None => draft.unknown(part["type"].as_str().unwrap_or("message")),
                }
            }
        }
        "reasoning" => {
            let readable = ["summary", "content"].into_iter().find(|key| texts(&item[key]).next().is_some());
            match readable {
                Some(key) => texts(&item[key]).for_each(|text| draft.thinking(text)),
                None => draft.note(NoticeKind::NotExported),
            }
        }
        "image_generation_call" => match (field("result"), item["output_format"].as_str().unwrap_or("png")) {
            ("", _) => draft.note(NoticeKind::NotExported),
            (url, _) if url.contains(':') => draft.image("", without_key(url)),
            (base64, format) => draft.image("", &format!("data:image/{format};base64,{base64}")),
        },
        "open_webui:code_interpreter" => {
            draft.code(field("lang"), field("code"));
            draft.note(NoticeKind::ToolMessages);
        }
        kind if kind.ends_with("_call") || kind.ends_with("_call_output") => draft.note(NoticeKind::ToolMessages),
        kind => draft.unknown(kind),
    }
}

fn text(part: &Value) -> Option<&str> {
    part.as_str().or(part["text"].as_str()).or(part["refusal"].as_str())
}

/// A lone string may stand for a list of parts.
fn parts(list: &Value) -> &[Value] {
    list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice)
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    parts(list).iter().filter_map(text).filter(|text| !text.is_empty())
}
