//! The calls as the model made them, with their results. Copilot keeps them in a reply's `metadata`, apart from the
//! captions that VS Code showed.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::response::Part;
use crate::readers::kit::json::{self, items};

/// One call of the model.
pub(super) struct ModelCall {
    id: String,
    name: String,
    pub arguments: String,
    pub output: Option<String>,
}

pub(super) fn calls(result: &str) -> Vec<ModelCall> {
    let result: Value = json::parse(result).unwrap_or_default();
    let metadata = &result["metadata"];
    let model_call = |call: &Value| {
        let id = call["id"].as_str()?;
        let pieces = metadata["toolCallResults"][id]["content"].as_array();
        Some(ModelCall {
            id: id.split("__vscode-").next()?.to_owned(),
            name: plain_name(call["name"].as_str()?),
            arguments: call["arguments"].as_str()?.to_owned(),
            output: pieces.map(|pieces| pieces.iter().map(text).collect::<Vec<_>>().join("\n")),
        })
    };
    items(&metadata["toolCallRounds"]).flat_map(|round| items(&round["toolCalls"])).filter_map(model_call).collect()
}

/// For each part, the call that it shows. Many parts have an id of their own. Those of one tool are then paired in
/// their order, unless there are more or fewer of them than calls. The calls of a sub-agent are shown, but not stored.
pub(super) fn pair<'a>(parts: &[&Part<'_>], calls: &'a [ModelCall]) -> Vec<Option<&'a ModelCall>> {
    // Reversed, so that the first call with an id is the one that stays.
    let by_id: HashMap<_, _> = calls.iter().rev().map(|call| (call.id.as_str(), call)).collect();
    let mut paired: Vec<_> = parts.iter().map(|part| by_id.get(&*part.tool_call_id).copied()).collect();
    let mut taken: HashSet<_> = paired.iter().flatten().copied().map(|call| call.id.as_str()).collect();
    let mut tools: Vec<&str> = parts.iter().filter_map(|part| part.tool_id.get()).collect();
    tools.sort_unstable();
    tools.dedup();
    for tool in tools {
        // `copilot_listDirectory` is `list_dir`, and `copilot_replaceString` is `replace_string_in_file`.
        let name = match tool.trim_start_matches("copilot_") {
            "findFiles" => plain_name("file_search"),
            "findTextInFiles" => plain_name("grep_search"),
            "searchCodebase" => plain_name("semantic_search"),
            name => plain_name(name),
        };
        let is_meant = |call: &&ModelCall| name.starts_with(&call.name) || call.name.starts_with(&name);
        let is_free = |call: &&ModelCall| !taken.contains(call.id.as_str());
        let free: Vec<_> = calls.iter().filter(is_meant).filter(is_free).collect();
        let is_own = |part: &Part<'_>| *part.tool_id == *tool && part.sub_agent_invocation_id.is_empty();
        let open: Vec<_> = (0..parts.len()).filter(|at| paired[*at].is_none() && is_own(parts[*at])).collect();
        if open.len() == free.len() {
            for (at, call) in open.into_iter().zip(free) {
                paired[at] = Some(call);
                taken.insert(call.id.as_str());
            }
        }
    }
    paired
}

fn plain_name(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// A piece of a result is a string, or a tree whose leaves have the text.
fn text(piece: &Value) -> String {
    let mut text = json::text(&piece["value"]).to_owned();
    let mut waiting = vec![&piece["value"]["node"]];
    while let Some(node) = waiting.pop() {
        if node["lineBreakBefore"] == true && !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text += json::text(&node["text"]);
        waiting.extend(items(&node["children"]).rev());
    }
    text
}
