//! Tool calls, and the results that are paired with them. Each is given as a closure, which runs only if an output
//! wants it.

use serde_json::value::RawValue;

use super::Draft;
use super::json::{self, Raw};
use crate::NoticeKind;
use crate::model::{Part, ToolCall};

/// The arguments of a call, as JSON on one line.
pub(crate) struct Arguments(String);

impl Arguments {
    /// From a JSON value as the source has it. A string that holds a JSON object stands for that object.
    pub fn raw(value: Raw<'_>) -> Self {
        match value.get() {
            None => Self("{}".to_owned()),
            Some(string) if string.starts_with('"') => Self::text(&json::parse::<String>(string).unwrap_or_default()),
            Some(other) => Self::compact(other),
        }
    }

    /// From text, which stays a string unless it is a JSON object.
    pub fn text(text: &str) -> Self {
        let object = text.trim_start().starts_with('{').then(|| json::parse_embedded::<Box<RawValue>>(text));
        object.flatten().map_or_else(|| Self::value(&text.into()), |object| Self::compact(object.get()))
    }

    pub fn value(value: &serde_json::Value) -> Self {
        Self(value.to_string())
    }

    /// A line end cannot stand inside a JSON string, so the space around one is only layout.
    fn compact(json: &str) -> Self {
        Self(json.split(['\n', '\r']).map(|line| line.trim_matches([' ', '\t'])).collect())
    }
}

/// What a call gave.
#[derive(Default)]
pub(crate) struct Outcome {
    pub output: String,
    pub is_error: bool,
}

impl<T: Into<String>> From<T> for Outcome {
    fn from(output: T) -> Self {
        Self { output: output.into(), is_error: false }
    }
}

impl Draft {
    /// Whether tool calls are recorded. If not, they are only counted.
    pub fn keeps_tools(&self) -> bool {
        !self.only_counts_tools
    }

    /// Adds a call to the reply. `id` may be empty. A call that is written again before its result is one call.
    pub fn tool_call(&mut self, id: &str, name: &str, arguments: impl FnOnce() -> Arguments) {
        if !self.keeps_tools() {
            return self.note(NoticeKind::ToolMessages);
        }
        let call = ToolCall { id: id.into(), name: name.into(), input: Some(arguments().0), ..ToolCall::default() };
        if let Some((node, part)) = self.awaiting_call.remove(id)
            && let Some(Part::Tool(result)) = self.nodes.get_mut(node).and_then(|node| node.parts.get_mut(part))
        {
            (result.name, result.input) = (call.name, call.input);
            self.repeated_calls += 1;
            return;
        }
        let waiting = self.awaiting_result.get(id).and_then(|waiting| waiting.back());
        let is_same = |(node, part): &(usize, usize)| matches!(&self.nodes[*node].parts[*part], Part::Tool(first) if **first == call);
        if !id.is_empty() && waiting.is_some_and(is_same) {
            self.repeated_calls += 1;
            return;
        }
        let place = self.add_tool(call);
        self.awaiting_result.entry(id.to_owned()).or_default().push_back(place);
    }

    /// Adds a call that a text shows together with its result, which no earlier call may then take.
    pub fn tool_step(
        &mut self,
        name: &str,
        arguments: impl FnOnce() -> Arguments,
        outcome: Option<impl Into<Outcome>>,
    ) {
        let Some(outcome) = outcome else { return self.tool_call("", name, arguments) };
        if !self.keeps_tools() {
            return self.notices.add(NoticeKind::ToolMessages, 2);
        }
        let (Outcome { output, is_error }, input) = (outcome.into(), Some(arguments().0));
        self.add_tool(ToolCall { name: name.into(), input, output: Some(output), is_error, ..ToolCall::default() });
    }

    /// Gives the call with this `id` its result; without ids, calls are answered in their order. A result that has no
    /// call stands alone, under `name`, unless its call still comes.
    pub fn tool_result(&mut self, id: &str, name: &str, outcome: impl FnOnce() -> Outcome) {
        if !self.keeps_tools() {
            return self.note(NoticeKind::ToolMessages);
        }
        let (node, part) = self.take_call(id, name).unwrap_or_else(|| {
            let place = self.add_tool(ToolCall { id: id.into(), name: name.into(), ..ToolCall::default() });
            self.awaiting_call.extend((!id.is_empty()).then(|| (id.to_owned(), place)));
            place
        });
        if let Part::Tool(call) = &mut self.nodes[node].parts[part] {
            let Outcome { output, is_error } = outcome();
            (call.output, call.is_error) = (Some(output), is_error);
        }
    }

    /// Without an id, a call from before the last prompt was never answered, and one of another name is not meant.
    fn take_call(&mut self, id: &str, name: &str) -> Option<(usize, usize)> {
        let waiting = self.awaiting_result.get_mut(id)?;
        if !id.is_empty() {
            let place = waiting.pop_back();
            self.awaiting_result.remove(id);
            return place;
        }
        let since = waiting.front()?.0;
        let last_prompt =
            (since..self.nodes.len()).rfind(|node| self.nodes[*node].speaker.role() == Some(crate::Role::User));
        waiting.retain(|(node, _)| last_prompt.is_none_or(|prompt| *node >= prompt));
        let is_meant = |(node, part): &(usize, usize)| match &self.nodes[*node].parts[*part] {
            Part::Tool(call) => name.is_empty() || call.name == name,
            _ => false,
        };
        waiting.remove(waiting.iter().position(is_meant)?)
    }

    fn add_tool(&mut self, call: ToolCall) -> (usize, usize) {
        let node = self.node_for_tool();
        self.nodes[node].parts.push(Part::Tool(call.into()));
        (node, self.nodes[node].parts.len() - 1)
    }
}
