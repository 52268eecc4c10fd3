//! Tool calls and their results. One tool puts questions to the person.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::line::Payload;
use crate::NoticeKind;
use crate::pattern::pattern;
use crate::readers::agents::events::{self, Event, Question, Session};
use crate::readers::kit::content::tool_output;
use crate::readers::kit::{Arguments, Draft, Outcome, json};

/// Stands before words that the person added to a choice.
const NOTE: &str = "user_note: ";

/// The lines above a command's output, if it failed.
static FAILURE: LazyLock<Regex> =
    pattern!(r"\A(?:(?:Chunk ID|Wall time): .*\n)*(?:Exit code:|Process exited with code) -?[1-9]");

/// The questions that wait for answers, by the id of their call.
#[derive(Default)]
pub(super) struct Tools(HashMap<String, Vec<Question>>);

impl Tools {
    pub fn add(&mut self, item: &Payload<'_>, event: Event<'_>, model: Option<&str>, session: &mut Session) {
        let id = &*item.call_id;
        if item.type_name.ends_with("_output") {
            return match self.0.remove(id) {
                Some(questions) => write_answers(&questions, &tool_output(item.output), session.answer(event)),
                None => session.reply(event, model).tool_result(id, "", || outcome(tool_output(item.output))),
            };
        }
        let draft = session.reply(event, model);
        if let Some(questions) = questions(item) {
            questions.iter().for_each(|question| question.write(draft));
            self.0.insert(id.to_owned(), questions);
        } else {
            // The service's own tools have only a type, such as `web_search_call`.
            let name = item.name.get().unwrap_or(item.type_name.trim_end_matches("_call"));
            draft.tool_call(id, name, || Arguments::raw(item.arguments()));
        }
    }
}

fn questions(call: &Payload<'_>) -> Option<Vec<Question>> {
    if &*call.name == "request_user_input" { Question::all_in(&events::arguments(call.arguments())) } else { None }
}

/// The output is `{"answers": {"QUESTION_ID": {"answers": ["A choice", "user_note: Typed words"]}}}`.
fn write_answers(questions: &[Question], output: &str, draft: &mut Draft) {
    let output: Value = json::parse_embedded(output).unwrap_or_default();
    let lists = questions.iter().filter_map(|question| output["answers"][&question.id]["answers"].as_array());
    let answers: Vec<_> = lists.flatten().filter_map(Value::as_str).collect();
    if answers.is_empty() {
        draft.note(NoticeKind::ToolMessages);
    }
    answers.iter().for_each(|answer| draft.verbatim(answer.strip_prefix(NOTE).unwrap_or(answer)));
}

/// A command's exit code stands above its output, or beside it in JSON text.
pub(super) fn outcome(output: String) -> Outcome {
    #[derive(Deserialize)]
    struct Ran {
        output: String,
        metadata: Metadata,
    }
    #[derive(Deserialize)]
    struct Metadata {
        exit_code: i64,
    }
    let ran = if output.starts_with('{') { json::parse_embedded::<Ran>(&output) } else { None };
    match ran {
        Some(ran) => Outcome { output: ran.output, is_error: ran.metadata.exit_code != 0 },
        None => Outcome { is_error: FAILURE.is_match(&output), output },
    }
}
