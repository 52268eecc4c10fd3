//! Open WebUI's export. A reply is Markdown with `<details>` blocks, or from version 0.10 a list of items.

pub(crate) mod history;
mod sources;

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use self::history::Dialect;
use self::sources::{Numbered, Retrieval};
use crate::pattern::pattern;
use crate::readers::kit::content::{Content, write_blocks};
use crate::readers::kit::images::without_key;
use crate::readers::kit::json::{self, Extras};
use crate::readers::kit::wrappers::attribute;
use crate::readers::kit::{Arguments, Draft, markers};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "open-webui",
    name: "Open WebUI",
    family: Family::App,
    // Services that were built on it keep its shape, and add marks of their own.
    forms: &[Form::Record {
        rank: Rank::Likely,
        claims: |record| history::messages_of(record).is_some(),
        read: |record, context| history::read(record, &DIALECT, context),
    }],
};

const DIALECT: Dialect = Dialect { site: "open-webui", address: None, write_reply };

/// Its type, its attributes and its body. A tool's arguments and result stand escaped in attributes, and code that ran
/// stands fenced in the body.
static TOOL_BLOCK: LazyLock<Regex> = pattern!(
    r#"(?s)<details type="(tool_calls|code_interpreter)"((?:"[^"]*"|[^">])*)>\s*(?:<summary>[^<]*</summary>)?(.*?)(?:</details>|\z)"#
);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply<'a> {
    #[serde(borrow)]
    content: Content<'a>,
    /// There if its owner has edited `content`. The items then still have the earlier words.
    #[serde(rename = "originalContent")]
    original_content: Option<IgnoredAny>,
    /// Items in the manner of OpenAI's Responses API.
    output: Extras<Value>,
    sources: Extras<Retrieval<'a>>,
    /// The answers of several models made into one, which is shown below them.
    merged: Value,
    /// The sources, in early versions.
    citations: Extras<Retrieval<'a>>,
}

fn write_reply(message: &str, draft: &mut Draft) -> Result<(), Error> {
    let reply: Reply<'_> = json::parse_quickly(message)?;
    let retrievals = if reply.sources.is_empty() { &reply.citations } else { &reply.sources };
    let sources = Numbered::new(retrievals);
    if !sources.is_empty() {
        draft.tool_result("", "sources", || sources::passages(retrievals).into());
    }
    let is_edited = reply.original_content.is_some() && !reply.content.plain().is_empty();
    let items = || reply.output.iter().filter(|item| !is_edited || item["type"] != "message");
    let has_answer = items().any(|item| item["type"] == "message" && texts(&item["content"]).next().is_some());
    if has_answer || !reply.content.plain().contains("<details type=") {
        items().for_each(|item| write_item(item, &sources, draft));
    }
    if is_edited {
        draft.note(NoticeKind::PassedOver);
    }
    if !has_answer {
        reply.content.write(draft, |draft, text| write_content(text, &sources, draft));
    }
    match (&reply.merged, reply.merged["content"].as_str()) {
        (_, Some(text)) => write_content(text, &sources, draft),
        (Value::Null, None) => {}
        (merged, None) => draft.unknown_if_it_has_words("merged", &merged.to_string()),
    }
    Ok(())
}

fn write_content(content: &str, sources: &Numbered<'_>, draft: &mut Draft) {
    for (text, block) in markers::split(content, &TOOL_BLOCK) {
        sources.write_linked(text, draft);
        match block.map(|block| block.extract().1) {
            Some(["code_interpreter", attributes, code]) => {
                draft.verbatim(code);
                draft.tool_result("", "code_interpreter", || {
                    attribute(attributes, "output").map(decoded).unwrap_or_default().into()
                });
            }
            Some([_, attributes, body]) => write_tool_block(attributes, body, draft),
            None => {}
        }
    }
}

/// Some versions have the result in the body.
fn write_tool_block(attributes: &str, body: &str, draft: &mut Draft) {
    let value = |name| attribute(attributes, name);
    let (id, name) = (value("id").unwrap_or(""), value("name").unwrap_or(""));
    draft.tool_call(id, name, || Arguments::text(&decoded(value("arguments").unwrap_or("{}"))));
    if let Some(result) = value("result").or(Some(body.trim()).filter(|body| !body.is_empty())) {
        draft.tool_result(id, name, || decoded(result).into());
    }
}

/// A value is written as JSON and then escaped as HTML.
fn decoded(value: &str) -> String {
    let json = html_escape::decode_html_entities(value);
    json::parse_embedded(&json).unwrap_or_else(|| json.into_owned())
}

fn write_item(item: &Value, sources: &Numbered<'_>, draft: &mut Draft) {
    let field = |key| json::text(&item[key]);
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
            draft.tool_result("", "code_interpreter", || match &item["output"] {
                Value::Null => "".into(),
                Value::String(output) => output.as_str().into(),
                other => other.to_string().into(),
            });
        }
        "open_webui:context_compaction" => draft.note(NoticeKind::HiddenContext),
        // Such an item is shaped like a block.
        kind if kind.ends_with("_call") || kind.ends_with("_call_output") => {
            write_blocks(draft, kind, &item.to_string(), Draft::text);
        }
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
