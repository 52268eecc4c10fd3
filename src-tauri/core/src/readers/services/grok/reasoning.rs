//! A reply's reasoning and tool calls, which Grok keeps as traces, as steps, or as both.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::markup;
use crate::NoticeKind;
use crate::pattern::pattern;
use crate::readers::kit::json::{Extras, Label, Raw, Text};
use crate::readers::kit::{Arguments, Draft};
use crate::readers::services::results;

static TOOL_CARD: LazyLock<Regex> = pattern!(r"(?s)\s*<xai:tool_usage_card>(.*?)(?:</xai:tool_usage_card>|\z)");

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Trace<'a> {
    #[serde(borrow)]
    pub thinking_trace: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Step<'a> {
    #[serde(borrow)]
    tagged_text: StepText<'a>,
    tool_usage_results: Extras<ToolResult<'a>>,
    /// The same pages as in a result, which older steps lack.
    web_search_results: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StepText<'a> {
    #[serde(borrow)]
    header: Text<'a>,
    summary: Text<'a>,
    tool_usage_card: Text<'a>,
    /// What a call gave, where that is no list of pages.
    raw_function_result: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolResult<'a> {
    #[serde(borrow)]
    tool_usage_card_id: Label<'a>,
    result: Raw<'a>,
}

/// Traces and steps repeat one another, and each thought and call is written once.
#[derive(Default)]
pub(super) struct Reasoning {
    last_thought: String,
    /// The id of each call, or its markup if it has none.
    calls: HashSet<String>,
    has_results: bool,
}

impl Reasoning {
    /// Returns whether the trace has any text, even if that was written before.
    pub fn trace(&mut self, trace: &str, draft: &mut Draft) -> bool {
        if !trace.is_empty() && trace != self.last_thought {
            trace.clone_into(&mut self.last_thought);
            markup::write_thought(&TOOL_CARD.replace_all(trace, ""), draft);
            self.calls_in(trace, draft);
        }
        !trace.is_empty()
    }

    /// A step's header and summary stand in for a missing trace. Returns whether the step has any field that is known.
    pub fn step(&mut self, step: &Step<'_>, has_trace: bool, draft: &mut Draft) -> bool {
        let StepText { header, summary, tool_usage_card, raw_function_result } = &step.tagged_text;
        if has_trace {
            let captions = [header, summary].iter().filter(|text| !text.is_empty()).count();
            draft.notices.add(NoticeKind::Furniture, captions);
        } else {
            self.trace(header, draft);
            self.trace(summary, draft);
        }
        let last_call = self.calls_in(tool_usage_card, draft);
        for ToolResult { tool_usage_card_id, result } in step.tool_usage_results.iter() {
            self.result(tool_usage_card_id, "", *result, draft);
        }
        if step.tool_usage_results.is_empty() {
            match raw_function_result.json() {
                "" | "\"\"" => self.search_results(last_call, step.web_search_results, draft),
                _ => self.result(last_call, "", *raw_function_result, draft),
            }
        }
        [header, summary, tool_usage_card].iter().any(|text| !text.is_empty())
    }

    /// The pages that a whole reply lists are those of its steps again.
    pub fn finish(mut self, pages: Raw<'_>, draft: &mut Draft) {
        if !self.has_results {
            self.search_results("", pages, draft);
        }
    }

    /// Returns the id of the last call.
    fn calls_in<'t>(&mut self, text: &'t str, draft: &mut Draft) -> &'t str {
        let mut id = "";
        for (_, [card]) in TOOL_CARD.captures_iter(text).map(|found| found.extract()) {
            id = element(card, "tool_usage_card_id");
            if self.calls.insert(if id.is_empty() { card } else { id }.to_owned()) {
                draft.tool_call(id, element(card, "tool_name"), || Arguments::text(element(card, "tool_args")));
            }
        }
        id
    }

    fn search_results(&mut self, id: &str, pages: Raw<'_>, draft: &mut Draft) {
        if pages.json().contains('{') {
            self.result(id, "web_search", pages, draft);
        }
    }

    fn result(&mut self, id: &str, name: &str, result: Raw<'_>, draft: &mut Draft) {
        self.has_results = true;
        draft.tool_result(id, name, || results::readable(result.json()).into());
    }
}

/// The text of `<xai:NAME>`, which may stand in a CDATA section.
fn element<'t>(card: &'t str, name: &str) -> &'t str {
    let after_opener = card.split_once(&format!("<xai:{name}>")).map_or("", |(_, rest)| rest);
    let text = after_opener.split(&format!("</xai:{name}>")).next().unwrap_or("").trim();
    text.strip_prefix("<![CDATA[").and_then(|text| text.strip_suffix("]]>")).unwrap_or(text)
}
