//! Open WebUI's export. A reply is Markdown with `<details>` blocks, or from version 0.10 a list of items.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::markdown::citations::Citation;
use crate::pattern::pattern;
use crate::readers::kit::content::Content;
use crate::readers::kit::history::{self, Dialect};
use crate::readers::kit::images::without_key;
use crate::readers::kit::json::{self, Extras, Label, Loose};
use crate::readers::kit::{Draft, markers};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, markdown};

pub(crate) const READER: Reader = Reader {
    id: "open-webui",
    name: "Open WebUI",
    family: Family::App,
    forms: &[Form::Record {
        rank: Rank::Exact,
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
    content: Content<'a>,
    /// Items in the manner of OpenAI's Responses API.
    output: Extras<Value>,
    sources: Extras<Source<'a>>,
    /// The answers of several models made into one, which is shown below them.
    merged: Value,
    /// The sources, in early versions.
    citations: Extras<Source<'a>>,
}

/// One search or file, with an entry in `document`, and mostly one in `metadata`, for each passage that it gave.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Source<'a> {
    #[serde(borrow)]
    source: Loose<Origin<'a>>,
    document: Loose<Vec<IgnoredAny>>,
    metadata: Extras<Origin<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Origin<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    /// An address or a file's name.
    source: Label<'a>,
    source_url: Label<'a>,
    url: Label<'a>,
    title: Label<'a>,
}

/// What each number in a marker stands for. A file has no address.
type Numbered<'a> = [Option<Citation<'a>>];

fn write_reply(message: &str, draft: &mut Draft) -> Result<(), Error> {
    let reply: Reply<'_> = json::parse(message)?;
    let sources = reply.numbered_sources();
    draft.notices.add(NoticeKind::ToolMessages, usize::from(!sources.is_empty()));
    let has_answer =
        reply.output.iter().any(|item| item["type"] == "message" && texts(&item["content"]).next().is_some());
    if has_answer || !reply.content.plain().contains("<details type=") {
        reply.output.iter().for_each(|item| write_item(item, &sources, draft));
    }
    if !has_answer {
        reply.content.write(draft, |draft, text| write_content(text, &sources, draft));
    }
    write_content(reply.merged["content"].as_str().unwrap_or(""), &sources, draft);
    Ok(())
}

impl Reply<'_> {
    /// Passages of one page or file share a number.
    fn numbered_sources(&self) -> Vec<Option<Citation<'_>>> {
        let mut seen = HashSet::new();
        let mut numbered = Vec::new();
        for source in if self.sources.is_empty() { &self.citations } else { &self.sources }.iter() {
            let whole = source.source.0.as_ref();
            for index in 0..source.document.0.as_ref().map_or(source.metadata.len(), Vec::len) {
                let passage = source.metadata.get(index);
                let id = passage.and_then(|passage| passage.source.get()).or(whole.and_then(|whole| whole.id.get()));
                if seen.insert(id) {
                    let places = [
                        passage.and_then(|passage| passage.source_url.get()),
                        id,
                        whole.and_then(|whole| whole.url.get()),
                    ];
                    let url = places.into_iter().flatten().find(|place| markdown::host(place).is_some());
                    let title = passage.map_or("", |passage| &passage.title);
                    numbered.push(url.and_then(|url| Citation::new(title, url)));
                }
            }
        }
        numbered
    }
}

fn write_content(content: &str, sources: &Numbered<'_>, draft: &mut Draft) {
    for (text, block) in markers::split(content, &TOOL_BLOCK) {
        write_text(text, sources, draft);
        let Some(block) = block else { break };
        draft.note(NoticeKind::ToolMessages);
        if let (_, ["code_interpreter", code]) = block.extract() {
            draft.verbatim(code);
        }
    }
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
