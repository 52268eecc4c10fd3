//! A canvas call that was stopped while it was written. Its argument is half of a JSON object.

use serde::Deserialize;

use crate::readers::kit::json;

/// What closes a call that ends inside a text or after one: in a new document, or in an update.
const ENDINGS: [&str; 5] = ["\"}", "\"}]}", "}", "}]}", "]}"];
/// The cut may also leave half of an escape or of a key. The longest is `, "replacement": `.
const MOST_BYTES_DROPPED: usize = 20;

/// As much of a call as was written.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Stopped {
    pub name: String,
    pub r#type: String,
    pub content: String,
    pub updates: Vec<StoppedUpdate>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct StoppedUpdate {
    pub pattern: String,
    pub replacement: String,
}

impl Stopped {
    /// `None` if the argument is wrong in another way than by ending early.
    pub fn parse(argument: &str) -> Option<Self> {
        let ends_early = serde_json::from_str::<serde::de::IgnoredAny>(argument).is_err_and(|error| error.is_eof());
        if !ends_early {
            return None;
        }
        let mut starts =
            (0..=MOST_BYTES_DROPPED).filter_map(|dropped| argument.get(..argument.len().checked_sub(dropped)?));
        starts.find_map(|start| ENDINGS.iter().find_map(|ending| json::parse_embedded(&[start, ending].concat())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wherever_a_call_is_cut_it_gives_the_start_of_its_text() {
        let created = r#"{"name": "a", "type": "document", "content": "Caf\u00e9\n\"x\""}"#;
        let updated = r#"{"updates": [{"pattern": "a", "multiple": false, "replacement": "Caf\u00e9\n\"x\""}]}"#;
        for call in [created, updated] {
            let text_starts = call.find("Caf").unwrap();
            for end in 1..call.len() {
                let stopped = Stopped::parse(&call[..end]).unwrap_or_else(|| panic!("{}", &call[..end]));
                let text = stopped.updates.first().map_or(&stopped.content, |update| &update.replacement);
                assert!(
                    "Café\n\"x\"".starts_with(text) && (end <= text_starts || !text.is_empty()),
                    "{}",
                    &call[..end]
                );
            }
        }
    }
}
