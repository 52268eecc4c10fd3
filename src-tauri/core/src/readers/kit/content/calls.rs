//! A tool's call or result, in the shapes that APIs and apps give them.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Content, Part};
use crate::input::json::Raw;
use crate::readers::kit::json::{self, Extras, Label, Loose};
use crate::readers::kit::{Arguments, Draft, Outcome};

/// Stands for a picture in a tool's result, which is kept as text.
pub(crate) const PICTURE_IN_OUTPUT: &str = "[image]";

/// A call as OpenAI lists them beside a message. Apps add the result to it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Call<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    #[serde(alias = "apiName")]
    name: Label<'a>,
    /// As an alias of `name`, it would fail a call that has both.
    #[serde(alias = "toolName")]
    tool_name: Label<'a>,
    function: Loose<Function<'a>>,
    args: Raw<'a>,
    arguments: Raw<'a>,
    parameters: Raw<'a>,
    output: Raw<'a>,
    result: Raw<'a>,
    content: Raw<'a>,
    #[serde(rename = "isError")]
    is_error: Loose<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Function<'a> {
    #[serde(borrow)]
    name: Label<'a>,
    arguments: Raw<'a>,
    output: Raw<'a>,
}

impl Call<'_> {
    pub fn write(&self, draft: &mut Draft) {
        let function = self.function.0.as_ref();
        let name = function.and_then(|function| function.name.get()).or(self.name.get()).unwrap_or(&self.tool_name);
        let (arguments, output) = function.map(|function| (function.arguments, function.output)).unwrap_or_default();
        let arguments = arguments.or(self.args).or(self.arguments).or(self.parameters);
        draft.tool_call(&self.id, name, || Arguments::raw(arguments));
        let result = output.or(self.output).or(self.result).or(self.content);
        if result.is_present() {
            draft.tool_result(&self.id, name, || outcome(result, self.is_error.is_set()));
        }
    }
}

/// Amp's account of a call that ran.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Run<'a> {
    #[serde(borrow)]
    result: Raw<'a>,
    error: Raw<'a>,
}

impl Run<'_> {
    /// Most tools wrap their text in an object. Its other members follow the text, as JSON.
    pub fn outcome(&self) -> Outcome {
        let whole = self.result.or(self.error);
        let mut members: Map<_, _> = serde_json::from_str(whole.json()).unwrap_or_default();
        let has_failed = members.get("exitCode").and_then(Value::as_i64).is_some_and(|code| code != 0);
        let is_error = self.error.is_present() || has_failed;
        let Some(Value::String(mut output)) =
            ["output", "content", "diff", "message"].iter().find_map(|key| members.remove(*key))
        else {
            return outcome(whole, is_error);
        };
        members.retain(|key, _| key != "exitCode" || has_failed);
        if !members.is_empty() {
            output = format!("{output}\n\n{}", Value::Object(members));
        }
        Outcome { output, is_error }
    }
}

/// Adds one call or a list of them, from their JSON or from a string that holds it. A string that holds no JSON is
/// the input of a call without a name.
pub(crate) fn write_calls(draft: &mut Draft, calls: &str) {
    let Ok(text) = json::parse::<String>(calls) else {
        let calls: Extras<Raw<'_>> = json::parse(calls).unwrap_or_default();
        let filled = calls.iter().filter(|call| !matches!(call.json(), "" | "{}"));
        return filled.for_each(|call| call.or_default::<Call<'_>>().write(draft));
    };
    match json::parse_embedded::<Value>(&text) {
        Some(inner) if inner.is_object() || inner.is_array() => write_calls(draft, text.trim()),
        _ if text.is_empty() => {}
        _ => draft.tool_call("", "", || Arguments::text(&text)),
    }
}

pub(super) fn outcome(result: Raw<'_>, is_error: bool) -> Outcome {
    Outcome { output: tool_output(result), is_error }
}

/// A tool's result as text: a string, the words of blocks of text, or else its JSON.
pub(crate) fn tool_output<'a>(result: Raw<'a>) -> String {
    let json = result.get().unwrap_or("null");
    // iFlow wraps Gemini's answer to a call.
    if json.starts_with('{')
        && json.contains("\"responseParts\"")
        && let Ok(wrapper) = json::parse::<Value>(json)
        && let Some(output) = wrapper["responseParts"]["functionResponse"]["response"]["output"].as_str()
    {
        return output.to_owned();
    }
    let content: Content<'_> = json::parse_quickly(json).unwrap_or_default();
    let content = match &content.0[..] {
        [Part::Block(only)] => only.wrapped_result().unwrap_or(&content),
        _ => &content,
    };
    if !content.blocks().all(|block| block.is_image() || block.is_typed_text()) {
        return json.to_owned();
    }
    let pictures = content.images().map(|_| Cow::from(PICTURE_IN_OUTPUT));
    content.texts().chain(pictures).collect::<Vec<_>>().join("\n\n")
}
