//! What an agent says to the person through a tool: a question with its choices, a plan, or a closing report.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::markdown;
use crate::pattern::pattern;
use crate::readers::kit::json::{self, Raw, unpacked};
use crate::readers::kit::{Arguments, Draft};

const TEXT_KEYS: [&str; 3] = ["question", "prompt", "message"];
const OPTION_KEYS: [&str; 3] = ["options", "choices", "follow_up"];

#[derive(Default)]
pub(crate) struct Question {
    /// What an answer calls the question, where it does not repeat its text.
    pub id: String,
    pub text: String,
    /// Each is a string, or has a `label` and perhaps a `description`.
    pub options: Vec<Value>,
}

impl Question {
    /// The questions in a call's arguments: `{"questions": [{"question": …, "options": […]}]}`, or one question by
    /// itself. `None` if they have another shape: the call is then an ordinary one.
    pub fn all_in(arguments: &Value) -> Option<Vec<Self>> {
        let listed = unpacked(arguments["questions"].clone());
        let items = listed.as_array().filter(|items| !items.is_empty());
        items.map_or(std::slice::from_ref(arguments), Vec::as_slice).iter().map(Self::new).collect()
    }

    fn new(item: &Value) -> Option<Self> {
        let text = TEXT_KEYS.iter().find_map(|key| item[key].as_str()).filter(|text| !markdown::is_blank(text))?;
        let options = match unpacked(OPTION_KEYS.iter().find_map(|key| item.get(key)).cloned().unwrap_or_default()) {
            Value::Null => Vec::new(),
            Value::Array(options) => options,
            lone => vec![lone],
        };
        Some(Self { id: json::text(&item["id"]).to_owned(), text: text.to_owned(), options })
    }

    /// Adds the question to the reply, with its choices as a list.
    pub fn write(&self, draft: &mut Draft) {
        draft.verbatim(&self.text);
        let choices: Vec<_> = self.options.iter().map(|option| choice(option, draft)).collect();
        draft.verbatim(&choices.concat());
    }

    /// Finds `Red` in a result such as `… "Which colour?"="Red", "Which size?"="Small". You can now continue…`.
    pub fn answer_in<'a>(&self, output: &'a str) -> Option<&'a str> {
        static END: LazyLock<Regex> =
            pattern!(r#""(?:, "[^\n]*?"="|\. You can now| user notes:| selected preview:|\.?\z)"#);
        let (_, rest) = output.split_once(&format!("\"{}\"=\"", self.text))?;
        Some(&rest[..END.find(rest)?.start()])
    }

    /// The label of the option with this id, or else the id.
    pub fn label_of<'a>(&'a self, id: &'a str) -> &'a str {
        self.options.iter().find(|option| option["id"] == id).and_then(label).unwrap_or(id)
    }
}

fn label(option: &Value) -> Option<&str> {
    [option, &option["label"], &option["text"], &option["answer"]].into_iter().find_map(Value::as_str)
}

/// One line of the list.
fn choice(option: &Value, draft: &mut Draft) -> String {
    let Some(label) = label(option).map(markdown::one_line) else {
        draft.unknown("option");
        return String::new();
    };
    match option["description"].as_str().map(markdown::one_line).filter(|text| !text.is_empty() && *text != label) {
        Some(description) => format!("- {label}: {description}\n"),
        None if label.is_empty() => String::new(),
        None => format!("- {label}\n"),
    }
}

/// What a tool says to the person.
#[derive(Clone, Copy)]
pub(crate) enum Saying {
    Questions,
    /// A plan or a closing report, in the argument with this name.
    Argument(&'static str),
}

/// An agent's tools that speak to the person, by name.
pub(crate) type Speaking = [(&'static str, Saying)];

impl Saying {
    pub fn of(name: &str, speaking: &Speaking) -> Option<Self> {
        speaking.iter().find_map(|(tool, saying)| (*tool == name).then_some(*saying))
    }

    /// Adds it to the reply. False if the arguments have another shape.
    pub fn write(self, arguments: &Value, draft: &mut Draft) -> bool {
        match self {
            Self::Questions => {
                let Some(questions) = Question::all_in(arguments) else { return false };
                questions.iter().for_each(|question| question.write(draft));
            }
            Self::Argument(name) => {
                let Some(text) = arguments[name].as_str() else { return false };
                draft.text(text);
            }
        }
        true
    }
}

/// A call's arguments, which may be an object or a string that holds one.
pub(crate) fn arguments(input: Raw<'_>) -> Value {
    unpacked(json::parse_embedded(input.json()).unwrap_or_default())
}

/// Adds a call to the reply. One of the `speaking` tools is added as its words. Returns whether it was.
pub(crate) fn write_call(draft: &mut Draft, speaking: &Speaking, id: &str, name: &str, input: Raw<'_>) -> bool {
    let spoke = Saying::of(name, speaking).is_some_and(|saying| saying.write(&arguments(input), draft));
    if !spoke {
        draft.tool_call(id, name, || Arguments::raw(input));
    }
    spoke
}
