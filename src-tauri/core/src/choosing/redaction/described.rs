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
        let Some(output) = call.output.as_ref().filter(is_short) else { return 0 };
        let subject = call.subject();
        let values = output.lines().filter_map(|line| printed_word(line, &subject));
        let found =
            Vec::from_iter(values.filter(|value| secrets::is_printed_secret(&subject, value)).map(str::to_owned));
        found.iter().filter_map(|secret| Some(self.black_out(secret, call.output.as_mut()?))).sum()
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

/// The last word of a line, if the command spells out all before it, as `echo "key: $API_KEY"` does. A tool that reads a
/// file puts a number before each line.
fn printed_word<'a>(line: &'a str, command: &str) -> Option<&'a str> {
    let after_number = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['\t', '→']);
    let line = after_number.unwrap_or(line).trim();
    let (caption, word) = line.rsplit_once(' ').unwrap_or(("", line));
    (caption.is_empty() || command.contains(&format!("{caption} $"))).then(|| unquoted(word))
}
