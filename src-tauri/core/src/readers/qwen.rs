//! Qwen Chat's export: Open WebUI's tree, with each reply as a list of phases.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::shared::citations::Citation;
use super::shared::history::{self, Dialect};
use super::shared::images::without_key;
use super::shared::json::{self, List, Text};
use super::shared::{Draft, markers};
use super::{Family, Form, Reader};
use crate::pattern::pattern;
use crate::{Error, NoticeKind, sites};

pub(super) const READER: Reader = Reader {
    id: "qwen",
    name: "Qwen export",
    family: Family::Service,
    forms: &[Form::Record {
        claims: |record| history::is_qwens(record) == Some(true),
        read: |record, context| history::read(record, &DIALECT, context),
    }],
};

const DIALECT: Dialect = Dialect { site: "qwen", address: Some("https://chat.qwen.ai/c/"), write_reply };

/// Counts the search results from 1.
static MARKER: LazyLock<Regex> = pattern!(r"\[\[([1-9][0-9]{0,2})\]\]");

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
    phase: Text<'a>,
    role: Text<'a>,
    content: Value,
    function_call: Value,
    extra: Value,
}

fn write_reply(message: &str, draft: &mut Draft) -> Result<(), Error> {
    let Reply { content, reasoning_content, content_list: phases } = json::parse(message)?;
    let sources: Vec<_> =
        phases.iter().filter_map(|phase| phase.extra["web_search_info"].as_array()).flatten().collect();
    let source = |number: &str| {
        let source = markers::numbered(&sources, number)?;
        Citation::new(source["title"].as_str().unwrap_or(""), source["url"].as_str()?)
    };
    let has = |names: &[&str]| phases.iter().any(|phase| names.contains(&&*phase.phase) && phase.text().is_some());
    let has_searched = phases.iter().any(|phase| &*phase.phase == "web_search");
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
                let summary = phase.extra["summary_thought"]["content"].as_array().into_iter().flatten();
                summary.filter_map(Value::as_str).chain(text).for_each(|text| draft.thinking(text));
            }
            ("image_gen" | "image_edit", Some(url)) if sites::host(url).is_some() => draft.image("", without_key(url)),
            ("video_gen", _) => draft.note(NoticeKind::Recordings),
            (name, _) if name == "web_search" || &*phase.role == "function" || phase.function_call.is_object() => {
                draft.note(NoticeKind::ToolMessages);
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
    fn text(&self) -> Option<&str> {
        self.content.as_str().filter(|text| !text.is_empty())
    }
}
