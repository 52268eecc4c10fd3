//! A question that an agent puts to the person, with the choices that it offers.

use serde::Deserialize;
use serde_json::Value;

use crate::markdown;
use crate::readers::kit::{Draft, json};

/// Most agents' tools take `{"questions": [{"question": …, "options": [{"label": …, "description": …}]}]}`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Question {
    /// What an answer calls the question, where it does not repeat its text.
    pub id: String,
    #[serde(rename = "question")]
    pub text: String,
    /// Each is a string, or has a `label` and perhaps a `description`.
    #[serde(alias = "choices")]
    pub options: Option<Vec<Value>>,
}

impl Question {
    /// The questions in a call's arguments, which may also be one question. `None` if they have another shape: the
    /// call is then an ordinary one.
    pub fn all_in(arguments: &str) -> Option<Vec<Self>> {
        #[derive(Deserialize)]
        struct Several {
            questions: Vec<Question>,
        }
        let several = json::parse_embedded::<Several>(arguments).map(|several| several.questions);
        let questions = several.or_else(|| Some(vec![json::parse_embedded(arguments)?]))?;
        let all_have_text = questions.iter().all(|question| !markdown::is_blank(&question.text));
        (all_have_text && !questions.is_empty()).then_some(questions)
    }

    /// Adds the question to the reply, with its choices as a list.
    pub fn write(&self, draft: &mut Draft) {
        draft.verbatim(&self.text);
        let choices: Vec<_> = self.options.iter().flatten().map(|option| choice(option, draft)).collect();
        draft.verbatim(&choices.concat());
    }
}

/// One line of the list.
fn choice(option: &Value, draft: &mut Draft) -> String {
    let Some(label) = option.as_str().or(option["label"].as_str()).map(markdown::one_line) else {
        draft.unknown("option");
        return String::new();
    };
    match option["description"].as_str().map(markdown::one_line).filter(|text| !text.is_empty() && *text != label) {
        Some(description) => format!("- {label}: {description}\n"),
        None => format!("- {label}\n"),
    }
}
