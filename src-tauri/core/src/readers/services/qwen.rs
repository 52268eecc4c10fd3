//! Qwen Chat's export: Open WebUI's tree, with each reply as a list of phases.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use crate::pattern::pattern;
use crate::readers::apps::open_webui::history::{self, Dialect};
use crate::readers::kit::images::without_key;
use crate::readers::kit::json::{self, Extras, Label, List, Loose, Raw, Text};
use crate::readers::kit::{Arguments, Draft, Outline, Page, Usage, markers};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, markdown};

pub(crate) const READER: Reader = Reader {
    id: "qwen",
    name: "Qwen export",
    family: Family::Service,
    forms: &[Form::Record {
        rank: Rank::Exact,
        claims,
        read: |record, context| history::read(record, &DIALECT, context),
    }],
};

const DIALECT: Dialect = Dialect { site: "qwen", address: Some("https://chat.qwen.ai/c/"), write_reply };

/// A chat without a reply has no `content_list`, but still has a `chat_type`.
fn claims(record: &Outline<'_>) -> bool {
    let has_mark = |part: &Outline<'_>| part.has("content_list") || part.has("chat_type");
    history::messages_of(record).is_some_and(|messages| messages.chain([record]).any(has_mark))
}

/// Counts a reply's search results from 1, in the order in which they arrived.
static MARKER: LazyLock<Regex> = pattern!(r"\[\[([1-9][0-9]{0,2}(?:, ?[1-9][0-9]{0,2})*)\]\]");

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply<'a> {
    /// These two are empty where there are phases.
    #[serde(borrow)]
    content: Text<'a>,
    reasoning_content: Text<'a>,
    content_list: List<Raw<'a>>,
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
    /// The reply's tokens up to the end of this phase.
    usage: Raw<'a>,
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
    let Reply { content, reasoning_content, content_list } = json::parse_quickly(message)?;
    let phases_json: Vec<_> = content_list.iter().map(|phase| phase.json()).collect();
    let phases = phases_json.iter().map(|phase| json::parse_quickly(phase)).collect::<Result<Vec<Phase<'_>>, _>>()?;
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
    for (phase, json) in phases.iter().zip(&phases_json) {
        let mark = draft.mark();
        match (&*phase.phase, phase.text()) {
            ("think", Some(text)) => draft.thinking(text),
            ("answer" | "", Some(text)) => write_answer(text, draft),
            ("think" | "answer", None) if phase.content.is_string() || phase.content.is_null() => {}
            ("thinking_summary", _) if has_reasoning => draft.note(NoticeKind::Furniture),
            ("thinking_summary", text) => {
                let summary = phase.extra.0.iter().flat_map(|extra| json::items(&extra.summary_thought["content"]));
                summary.filter_map(Value::as_str).chain(text).for_each(|text| draft.thinking(text));
            }
            ("image_gen" | "image_edit", Some(url)) if markdown::host(url).is_some() => {
                draft.image("", without_key(url))
            }
            ("video_gen", _) => draft.note(NoticeKind::Recordings),
            _ if phase.is_tool_traffic() => {
                phase.write_tool_traffic(json, draft);
                let images = phase.extra.0.iter().flat_map(|extra| extra.image_list.iter());
                images.filter_map(|made| made["image"].as_str()).for_each(|url| draft.image("", without_key(url)));
            }
            (name, _) => draft.unknown(name),
        }
        draft.unknown_if_silent(mark, &phase.phase, json);
    }
    if !has(&["answer", "", "image_gen", "image_edit"]) {
        write_answer(&content, draft);
    }
    if let Some(usage) = phases.iter().rev().find_map(|phase| phase.usage.get()) {
        draft.usage(Usage::in_json(usage));
    }
    Ok(())
}

/// The JSON of the results in a phase, or nothing.
fn found_by_tool(phase: &str) -> String {
    let phase: Value = serde_json::from_str(phase).unwrap_or_default();
    // What a tool drew is shown as a picture, without the key that its address has here.
    if phase["extra"]["image_list"].is_array() {
        return String::new();
    }
    let mut results = ["web_search_info", "tool_result"].into_iter().map(|key| &phase["extra"][key]);
    results.find(|found| !found.is_null()).map(Value::to_string).unwrap_or_default()
}

impl Phase<'_> {
    fn is_search(&self) -> bool {
        &*self.phase == "web_search"
    }

    fn is_tool_traffic(&self) -> bool {
        self.is_search() || self.phase.ends_with("_tool") || &*self.role == "function" || self.function_call.is_object()
    }

    /// A phase has a call, a result, or both.
    fn write_tool_traffic(&self, json: &str, draft: &mut Draft) {
        let (call, is_call) = (&self.function_call, self.function_call.is_object());
        let name = call["name"].as_str().unwrap_or(&self.phase);
        if is_call {
            let arguments = &call["arguments"];
            draft.tool_call("", name, || {
                arguments.as_str().map_or_else(|| Arguments::value(arguments), Arguments::text)
            });
        }
        if !is_call || &*self.role == "function" {
            draft.tool_result("", name, || self.text().map_or_else(|| found_by_tool(json), str::to_owned).into());
        }
    }

    fn text(&self) -> Option<&str> {
        self.content.as_str().filter(|text| !text.is_empty())
    }
}
