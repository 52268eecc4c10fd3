//! What passes between Claude and the person inside tool calls: questions, plans, answers and refusals.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::prompt;
use crate::pattern::pattern;
use crate::readers::agents::blocks::Block;
use crate::readers::agents::events::{self, Question};
use crate::readers::kit::Draft;
use crate::readers::kit::content::{tool_output, write_blocks};
use crate::readers::kit::json::{self, Loose, Raw};
use crate::{NoticeKind, Role};

/// Few lines match these two, and only those are parsed a second time.
static MAY_ASK: LazyLock<Regex> = pattern!("AskUserQuestion|ExitPlanMode|exit_plan_mode");
static MAY_REFUSE: LazyLock<Regex> = pattern!("tool use was rejected");

/// What stands before the words that the person typed when refusing a tool.
static REFUSAL: LazyLock<Regex> = pattern!(
    r"\A(?:The user doesn't want to proceed|Permission for this tool use was denied)[^\n]*?(?:[Tt]he user said|reason for the rejection):"
);
/// What Claude Code can add after those words.
const NOTE_TO_MODEL: &str = "\n\nNote: The user's next message may contain a correction";
/// What buttons send in the place of those words.
const BUTTONS: [&str; 2] =
    ["The user wants to clarify these questions.", "The user has indicated they have provided enough answers"];

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(borrow)]
    message: Message<'a>,
    /// The result as data.
    #[serde(default, rename = "toolUseResult")]
    details: Loose<Value>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: Vec<Raw<'a>>,
}

enum Asked {
    Questions(Vec<Question>),
    /// Empty where only the result holds the plan.
    Plan(String),
}

/// What waits for the person's answer, by the id of its call.
#[derive(Default)]
pub(super) struct Dialogue(HashMap<String, Asked>);

impl Dialogue {
    /// Writes an assistant's line if it may ask something, and tells whether it did.
    pub fn write_questions(&mut self, json: &str, draft: &mut Draft) -> bool {
        if !MAY_ASK.is_match(json) {
            return false;
        }
        let Ok(line) = json::parse::<Line<'_>>(json) else { return false };
        for raw in line.message.content {
            let call: Block<'_> = json::parse(raw.json()).unwrap_or_default();
            let Some(asked) = Asked::in_call(&call) else {
                write_blocks(draft, "content", raw.json(), Draft::text);
                continue;
            };
            match &asked {
                Asked::Questions(questions) => questions.iter().for_each(|question| question.write(draft)),
                Asked::Plan(plan) => draft.verbatim(plan),
            }
            self.0.insert(call.id.to_string(), asked);
        }
        true
    }

    /// Writes a line of results if it may hold the person's words, and tells whether it did.
    pub fn write_answers(&mut self, json: &str, draft: &mut Draft) -> bool {
        if self.0.is_empty() && !MAY_REFUSE.is_match(json) {
            return false;
        }
        let Ok(line) = json::parse::<Line<'_>>(json) else { return false };
        let details = line.details.0.unwrap_or_default();
        for raw in line.message.content {
            let result: Block<'_> = json::parse(raw.json()).unwrap_or_default();
            let output = tool_output(result.content);
            match self.0.remove(&*result.tool_use_id) {
                None => write_blocks(draft, "content", raw.json(), prompt::write),
                Some(_) if result.is_error.is_set() => draft.note(NoticeKind::ToolMessages),
                Some(Asked::Questions(questions)) => write_choices(&questions, &details, &output, draft),
                Some(Asked::Plan(shown)) => write_approved_plan(&shown, &details, draft),
            }
            if result.is_error.is_set()
                && let Some(typed) = typed_refusal(&output)
            {
                prompt::write(draft, typed);
            }
        }
        true
    }
}

impl Asked {
    fn in_call(call: &Block<'_>) -> Option<Self> {
        let arguments = || events::arguments(call.input);
        match &*call.name {
            "AskUserQuestion" => Question::all_in(&arguments()).map(Self::Questions),
            "ExitPlanMode" | "exit_plan_mode" => Some(Self::Plan(json::text(&arguments()["plan"]).to_owned())),
            _ => None,
        }
    }
}

fn typed_refusal(output: &str) -> Option<&str> {
    let after_opening = &output[REFUSAL.find(output)?.end()..];
    let typed = after_opening.split(NOTE_TO_MODEL).next()?.trim();
    (!BUTTONS.iter().any(|button| typed.starts_with(button))).then_some(typed)
}

/// The answers in the order of their questions, each with the note that the person added to it.
fn write_choices(questions: &[Question], details: &Value, output: &str, draft: &mut Draft) {
    let mut has_answer = false;
    for question @ Question { text, .. } in questions {
        let answer = match &details["answers"][text] {
            Value::String(answer) => Some(answer.clone()),
            Value::Array(chosen) => Some(chosen.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ")),
            _ => question.answer_in(output).map(str::to_owned),
        };
        let note = details["annotations"][text]["notes"].as_str().filter(|note| answer.as_deref() != Some(note));
        for words in answer.as_deref().into_iter().chain(note) {
            draft.verbatim(words);
            has_answer = true;
        }
    }
    if !has_answer {
        draft.note(NoticeKind::ToolMessages);
    }
}

/// Approval is a button. Its result holds the plan, which is written only if the call lacked it or it was edited.
fn write_approved_plan(shown: &str, details: &Value, draft: &mut Draft) {
    draft.note(NoticeKind::ToolMessages);
    let Some(plan) = details["plan"].as_str().filter(|plan| plan.trim() != shown.trim()) else { return };
    if details["planWasEdited"] != true {
        draft.turn(Role::Assistant, Default::default());
    }
    draft.verbatim(plan);
    draft.turn(Role::User, Default::default());
}
