//! What pi's extensions add: tools that ask the person, and tools that run sub-agents. Each extension has names of its own,
//! so they are known by their shape.

use serde::Deserialize;
use serde_json::Value;

use crate::readers::agents::blocks::Block;
use crate::readers::agents::events::{self, Question};
use crate::readers::kit::json::{Extras, Label, Raw};

/// What a tool's result holds besides its output.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Details<'a> {
    /// OpenClaw's tools tell of a failure here.
    #[serde(borrow)]
    pub status: Label<'a>,
    pub cancelled: Value,
    answer: Value,
    /// By the text of each question.
    answers: Value,
    pub results: Extras<Run<'a>>,
}

/// The work of one sub-agent.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Run<'a> {
    #[serde(borrow)]
    pub task: Label<'a>,
    pub messages: Extras<Raw<'a>>,
}

/// Whether a reply's JSON may hold a question. This spares nearly all replies a second reading.
pub(super) fn may_ask(content: &str) -> bool {
    content.contains("\"question") && content.contains("\"options\"")
}

/// The questions of a call, if it asks the person. A tool that asks a search engine or a model offers no choices.
pub(super) fn questions(block: &Block<'_>) -> Option<Vec<Question>> {
    let name = block.name.to_lowercase();
    if !name.contains("question") && !name.split('_').any(|word| word.starts_with("ask")) {
        return None;
    }
    let questions = Question::all_in(&events::arguments(block.input))?;
    questions.iter().any(|question| !question.options.is_empty()).then_some(questions)
}

impl Details<'_> {
    /// The answers in the order of the questions, if the details have each as text.
    pub fn answers_to(&self, questions: &[Question]) -> Option<String> {
        let answer = |question: &Question| self.answers[&question.text].as_str();
        let all = || Some(questions.iter().map(answer).collect::<Option<Vec<_>>>()?.join("\n"));
        self.answer.as_str().map(str::to_owned).or_else(all)
    }
}
