//! Secrets that stand bare in a tool call, and that only another part of the call names.

use serde_json::{Map, Value};

use super::Redaction;
use super::repeats::unquoted;
use crate::model::ToolCall;
use crate::secrets::{self, REDACTED};

const MOST_PRINTED_LINES: usize = 8;
const NAME_KEYS: [&str; 6] = ["name", "key", "selector", "element", "label", "field"];
const VALUE_KEYS: [&str; 2] = ["value", "text"];

impl Redaction {
    /// Those in a short result, as that of `printenv API_KEY`.
    pub(super) fn printed_secrets(&self, call: &mut ToolCall) -> usize {
        let is_short = |output: &&String| self.secrets && output.lines().nth(MOST_PRINTED_LINES).is_none();
        let lines = call.output.iter().filter(is_short).flat_map(|output| output.lines());
        let values = Vec::from_iter(lines.filter_map(lone_word).map(str::to_owned));
        if values.is_empty() {
            return 0;
        }
        let subject = call.subject();
        let found = values.iter().filter(|value| secrets::is_printed_secret(&subject, value));
        found.filter_map(|secret| Some(self.black_out(secret, call.output.as_mut()?))).sum()
    }

    /// Those among arguments such as `{"selector": "#password", "value": "…"}`.
    pub(super) fn described_secrets(&self, members: &mut Map<String, Value>) -> usize {
        if !self.secrets {
            return 0;
        }
        let names = NAME_KEYS.iter().filter_map(|key| members.get(*key)?.as_str());
        let description = Vec::from_iter(names).join(" ");
        let mut count = 0;
        for key in VALUE_KEYS {
            if let Some(Value::String(text)) = members.get_mut(key)
                && secrets::is_secret_described_by(&description, text)
            {
                count += self.black_out(&text.clone(), text);
            }
        }
        count
    }

    pub(super) fn black_out(&self, secret: &str, text: &mut String) -> usize {
        self.note_secret(secret);
        *text = text.replace(secret, REDACTED);
        1
    }
}

/// All of a line, if that is one word. A tool that reads a file puts a number before it.
fn lone_word(line: &str) -> Option<&str> {
    let after_number = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['\t', '→']);
    Some(unquoted(after_number.unwrap_or(line))).filter(|word| !word.is_empty() && !word.contains(' '))
}
