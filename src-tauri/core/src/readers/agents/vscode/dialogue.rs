//! Questions and plans in a reply, and what the person answered to them.

use serde_json::Value;

use super::response::Part;
use crate::readers::agents::events::Question;
use crate::readers::kit::{Draft, Stamp, json};
use crate::{NoticeKind, Role};

/// The reply goes on after the answers, with `stamp`.
pub(super) fn write(part: &Part<'_>, stamp: &Stamp, draft: &mut Draft) {
    let (questions, data) =
        (part.questions.0.as_deref().unwrap_or_default(), part.data.0.as_ref().unwrap_or(&Value::Null));
    if questions.is_empty() && part.content.is_empty() {
        return draft.unknown(&part.kind);
    }
    part.content.write(draft, Draft::verbatim);
    questions.iter().for_each(|question| ask(question, draft));

    let mut typed: Vec<_> = questions.iter().flat_map(|question| answers(question, data)).collect();
    if questions.is_empty() {
        typed.extend(data["feedback"].as_str());
    }
    // Approving a plan and skipping questions are buttons.
    if typed.is_empty() {
        return draft.note(NoticeKind::Widgets);
    }
    draft.turn(Role::User, Stamp::default());
    typed.iter().for_each(|words| draft.verbatim(words));
    draft.turn(Role::Assistant, stamp.clone());
}

/// Where a question has a `message`, its `title` is only a short heading.
fn ask(question: &Value, draft: &mut Draft) {
    let text =
        [&question["message"], &question["message"]["value"], &question["title"]].into_iter().find_map(Value::as_str);
    let options = question["options"].as_array().cloned().unwrap_or_default();
    Question { text: text.unwrap_or("").to_owned(), options, ..Question::default() }.write(draft);
}

/// An answer is text, or has the values of the choices and perhaps typed words.
fn answers<'a>(question: &'a Value, data: &'a Value) -> Vec<&'a str> {
    let answer = &data[json::text(&question["id"])];
    let several = [answer, &answer["selectedValues"]].into_iter().filter_map(Value::as_array).flatten();
    let given = [answer, &answer["selectedValue"]].into_iter().chain(several).chain([&answer["freeformValue"]]);
    given.filter_map(Value::as_str).filter(|words| !words.is_empty()).collect()
}
