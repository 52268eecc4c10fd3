//! Qwen Chat's export: Open WebUI's tree, with each reply as a list of phases.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use crate::pattern::pattern;
use crate::readers::kit::Page;
use crate::readers::kit::history::{self, Dialect};
use crate::readers::kit::images::without_key;
use crate::readers::kit::json::{self, Extras, Label, List, Loose, Text};
use crate::readers::kit::{Draft, markers};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, markdown};

pub(crate) const READER: Reader = Reader {
    id: "qwen",
    name: "Qwen export",
    family: Family::Service,
    forms: &[Form::Record {
        rank: Rank::Exact,
        claims: |record| history::is_qwens(record) == Some(true),
        read: |record, context| history::read(record, &DIALECT, context),
    }],
};

const DIALECT: Dialect = Dialect { site: "qwen", address: Some("https://chat.qwen.ai/c/"), write_reply };

/// Counts a reply's search results from 1, in the order in which they arrived.
static MARKER: LazyLock<Regex> = pattern!(r"\[\[([1-9][0-9]{0,2}(?:, ?[1-9][0-9]{0,2})*)\]\]");

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply<'a> {
    /// These two are empty where there are phases.
    #[serde(borrow)]
    content: Text<'a>,
    reasoning_content: Text<'a>,
    content_list: List<Phase<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Phase<'a> {
    #[serde(borrow)]
    phase: Label<'a>,
    role: Label<'a>,
    content: Value,
    function_call: Value,
    extra: Loose<Extra<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Extra<'a> {
    #[serde(borrow)]
    web_search_info: Extras<Page<'a>>,
    /// Some versions have a search's results here instead.
    tool_result: Loose<ToolResult<'a>>,
    /// What a tool drew, each with its address under `image`.
    image_list: Extras<Value>,
    summary_thought: Value,
}

#[derive(Deserialize)]
struct ToolResult<'a> {
    #[serde(borrow)]
    docs: Extras<Page<'a>>,
}

/// What the markers count. How they count the `docs` of several searches is not known, so those give no links.
fn sources<'a>(phases: &'a [Phase<'a>]) -> Vec<&'a Page<'a>> {
    let searches = phases.iter().filter(|phase| phase.is_search()).filter_map(|phase| phase.extra.0.as_ref());
    let listed = searches.clone().flat_map(|search| search.web_search_info.iter());
    let unlisted = searches.filter(|search| search.web_search_info.is_empty());
    let docs: Vec<_> = unlisted.filter_map(|search| search.tool_result.0.as_ref()).collect();
    match docs[..] {
        [] => listed.collect(),
        [only] if listed.clone().next().is_none() => only.docs.iter().collect(),
        _ => Vec::new(),
    }
}

fn write_reply(message: &str, draft: &mut Draft) -> Result<(), Error> {
    let Reply { content, reasoning_content, content_list: phases } = json::parse(message)?;
    let sources = sources(&phases);
    let source = |number: &str| markers::numbered(&sources, number)?.citation();
    let has = |names: &[&str]| phases.iter().any(|phase| names.contains(&&*phase.phase) && phase.text().is_some());
    let has_searched = phases.iter().any(Phase::is_search);
    let has_reasoning = has(&["think"]) || !reasoning_content.is_empty();
    let write_answer = |text: &str, draft: &mut Draft| {
        // Without a search, `[[1]]` is the author's own.
        let text = if has_searched { markers::link(text, &MARKER, draft, source) } else { text.into() };
        draft.text(&text);
    };
    if !has(&["think"]) {
        draft.thinking(&reasoning_content);
    }
    for phase in phases.iter() {
        match (&*phase.phase, phase.text()) {
            ("think", Some(text)) => draft.thinking(text),
            ("answer" | "", Some(text)) => write_answer(text, draft),
            ("think" | "answer", None) if phase.content.is_string() || phase.content.is_null() => {}
            ("thinking_summary", _) if has_reasoning => {}
            ("thinking_summary", text) => {
                let summary =
                    phase.extra.0.iter().filter_map(|extra| extra.summary_thought["content"].as_array()).flatten();
                summary.filter_map(Value::as_str).chain(text).for_each(|text| draft.thinking(text));
            }
            ("image_gen" | "image_edit", Some(url)) if markdown::host(url).is_some() => {
                draft.image("", without_key(url))
            }
            ("video_gen", _) => draft.note(NoticeKind::Recordings),
            _ if phase.is_tool_traffic() => {
                draft.note(NoticeKind::ToolMessages);
                let images = phase.extra.0.iter().flat_map(|extra| extra.image_list.iter());
                images.filter_map(|made| made["image"].as_str()).for_each(|url| draft.image("", without_key(url)));
            }
            (name, _) => draft.unknown(name),
        }
    }
    if !has(&["answer", "", "image_gen", "image_edit"]) {
        write_answer(&content, draft);
    }
    Ok(())
}

impl Phase<'_> {
    fn is_search(&self) -> bool {
        &*self.phase == "web_search"
    }

    fn is_tool_traffic(&self) -> bool {
        self.is_search() || self.phase.ends_with("_tool") || &*self.role == "function" || self.function_call.is_object()
    }

    fn text(&self) -> Option<&str> {
        self.content.as_str().filter(|text| !text.is_empty())
    }
}
