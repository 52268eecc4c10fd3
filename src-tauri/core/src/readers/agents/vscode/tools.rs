//! Tool calls and edits. What VS Code showed of a call comes first. For most tools that is only a caption.

use serde_json::{Value, json};

use super::response::Part;
use super::rounds::ModelCall;
use crate::NoticeKind;
use crate::readers::kit::{Arguments, Draft, Outcome};

pub(super) fn write(part: &Part<'_>, model_call: Option<&ModelCall>, draft: &mut Draft) {
    if !draft.keeps_tools() {
        return draft.note(NoticeKind::ToolMessages);
    }
    if part.kind.ends_with("EditGroup") {
        let edit = json!({"path": part.uri.or_default::<Value>()["path"], "edits": part.edits.or_default::<Value>()});
        return draft.tool_call("", &part.kind, || Arguments::value(&edit));
    }
    let (specific, details): (Value, Value) = (part.tool_specific_data.or_default(), part.result_details.or_default());
    draft.tool_call(&part.tool_call_id, &part.tool_id, || arguments(part, model_call, &specific, &details));
    if let Some(output) = output(&specific, &details).or_else(|| model_call?.output.clone()) {
        let exit_code = specific["terminalCommandState"]["exitCode"].as_i64().unwrap_or(0);
        let is_error = details["isError"] == true || exit_code != 0;
        draft.tool_result(&part.tool_call_id, &part.tool_id, || Outcome { output, is_error });
    }
}

fn arguments(part: &Part<'_>, model_call: Option<&ModelCall>, specific: &Value, details: &Value) -> Arguments {
    let command_line = &specific["commandLine"];
    let command = [&command_line["userEdited"], &command_line["original"], &specific["command"]];
    if let Some(command) = command.into_iter().find_map(Value::as_str) {
        Arguments::value(&json!({"command": command}))
    } else if let Some(input) = details["input"].as_str().or(specific["prompt"].as_str()) {
        Arguments::text(input)
    } else if let Some(input) = specific.get("rawInput").or(specific.get("todoList")) {
        Arguments::value(input)
    } else if let Some(model_call) = model_call {
        Arguments::text(&model_call.arguments)
    } else {
        Arguments::text(&part.invocation_message.plain())
    }
}

fn output(specific: &Value, details: &Value) -> Option<String> {
    let whole = [&specific["terminalCommandOutput"]["text"], &specific["result"], &details["output"]];
    whole.into_iter().find_map(Value::as_str).map(str::to_owned).or_else(|| {
        let is_text = |piece: &&Value| piece["isText"] != false && piece["type"] != "data";
        let pieces = details["output"].as_array()?.iter().filter(is_text).filter_map(|piece| piece["value"].as_str());
        Some(pieces.collect::<Vec<_>>().join("\n"))
    })
}
