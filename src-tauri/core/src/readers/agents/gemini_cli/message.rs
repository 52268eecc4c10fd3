//! What each type of message adds to a conversation.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use serde_json::Value;

use super::line::{self, Call, Line};
use super::prompt;
use crate::readers::agents::events::{self, Fingerprint, Question};
use crate::readers::kit::content::tool_output;
use crate::readers::kit::json::Raw;
use crate::readers::kit::{Arguments, Draft, Outcome, Stamp, json};
use crate::{NoticeKind, Role};

/// What the program says in the model's name: to a summary of the chat, to its first note, and to a binary file.
const ACKNOWLEDGEMENTS: [&str; 3] = [
    "Got it. Thanks for the additional context!",
    "Got it. Thanks for the context!",
    "Binary content received. Proceeding with analysis.",
];

/// What stands around the words with which the person turned down a plan.
const FEEDBACK: (&str, &str) = ("Plan rejected. User feedback: ", "\n\nThe plan is stored at: ");

/// The calls whose results have been written. A result stands with its call, and again in the next `user` message.
#[derive(Default)]
pub(super) struct Answered(HashSet<Fingerprint>);

pub(super) fn write(message: &Line<'_>, answered: &mut Answered, draft: &mut Draft) {
    let stamp = Stamp::new(message.timestamp.0, message.model.get());
    match &*message.type_name {
        "info" | "warning" | "error" => draft.note(NoticeKind::ServiceMessages),
        name @ ("user" | "gemini") if !message.has_content() => draft.unknown(name),
        "user" => {
            draft.turn(Role::User, stamp);
            let has_results = message.parts().iter().any(|part| part.function_response.is_some());
            if has_results { write_results(message, answered, draft) } else { prompt::write(message, draft) }
        }
        "gemini" if ACKNOWLEDGEMENTS.contains(&&*message.content().plain()) => draft.note(NoticeKind::HiddenContext),
        "gemini" => write_reply(message, stamp, answered, draft),
        other => draft.notices.add_named(NoticeKind::UnknownRole, other),
    }
}

fn write_reply(message: &Line<'_>, stamp: Stamp, answered: &mut Answered, draft: &mut Draft) {
    draft.turn(Role::Assistant, stamp.clone());
    // Resuming copies thoughts and calls into the content, and keeps them in their own fields too.
    let content_has_thoughts = message.parts().iter().any(|part| part.thought.is_set());
    let thoughts = if content_has_thoughts { &[] } else { &*message.thoughts };
    for thought in thoughts {
        let subject = thought.subject.plain();
        if !subject.trim().is_empty() {
            draft.thinking(&format!("**{}**", subject.trim()));
        }
        thought.description.write(draft, Draft::thinking);
    }
    let content = message.content();
    if content.has_tool_traffic() && !message.tool_calls.is_empty() {
        for part in message.parts().iter() {
            if part.thought.is_set() { draft.thinking(&part.text) } else { draft.text(&part.text) }
        }
    } else {
        content.write(draft, Draft::text);
    }
    let mut typed = Vec::new();
    for call in message.tool_calls.iter() {
        typed.extend(write_call(call, draft));
        if call.result.is_present() {
            answered.0.insert(Fingerprint::of(&*call.id));
        }
    }
    draft.usage(message.usage());
    draft.turn(Role::User, Stamp { model: None, ..stamp });
    typed.iter().for_each(|words| draft.verbatim(words));
}

/// Gives what the person typed or chose in answer to the call.
fn write_call(call: &Call<'_>, draft: &mut Draft) -> Vec<String> {
    if &*call.name == "ask_user"
        && let Some(questions) = Question::all_in(&events::arguments(call.args))
    {
        questions.iter().for_each(|question| question.write(draft));
        let answers = answers(&output(call.result));
        if answers.is_empty() {
            draft.note(NoticeKind::ToolMessages);
        }
        return answers;
    }
    draft.tool_call(&call.id, &call.name, || Arguments::raw(call.args));
    if call.result.is_present() {
        let outcome = || Outcome { output: output(call.result), is_error: &*call.status == "error" };
        draft.tool_result(&call.id, &call.name, outcome);
    }
    if &*call.name == "exit_plan_mode"
        && let Some(typed) = feedback(&output(call.result))
    {
        return vec![typed];
    }
    Vec::new()
}

/// The output is `{"answers": {"0": "…"}}`, by the number of each question.
fn answers(output: &str) -> Vec<String> {
    #[derive(Deserialize)]
    struct Answers {
        answers: BTreeMap<usize, String>,
    }
    json::parse_embedded::<Answers>(output).map(|found| found.answers.into_values().collect()).unwrap_or_default()
}

fn feedback(output: &str) -> Option<String> {
    Some(output.strip_prefix(FEEDBACK.0)?.split(FEEDBACK.1).next()?.to_owned())
}

fn output(result: Raw<'_>) -> String {
    let parts = line::parts(result);
    match parts.iter().find_map(|part| part.function_response.as_ref()) {
        Some(response) => response_text(response.response),
        None => tool_output(result),
    }
}

fn response_text(response: Raw<'_>) -> String {
    let members: Value = response.or_default();
    members["output"].as_str().or(members["error"].as_str()).map_or_else(|| tool_output(response), str::to_owned)
}

/// The pictures and text beside a tool's result are the tool's too, unless they are a hint from the person.
fn write_results(message: &Line<'_>, answered: &Answered, draft: &mut Draft) {
    for part in message.parts().iter() {
        if let Some(typed) = prompt::hint(&part.text) {
            draft.text(typed);
        }
        if let Some(result) = &part.function_response
            && !answered.0.contains(&Fingerprint::of(&*result.id))
        {
            draft.tool_result(&result.id, &result.name, || response_text(result.response).into());
        }
    }
}
