//! The sessions of Continue, from its extension and its command line. They have no times.

mod timeline;

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

use super::blocks::Block;
use super::events::Session;
use super::store;
use crate::readers::kit::content::{Content, tool_output, write_reasoning};
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{self, Extras, Label, List, Raw, Text};
use crate::readers::kit::{Arguments, Context, Draft, Outcome, Outline, Usage, unknown};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind};

pub(crate) const READER: Reader = Reader {
    id: "continue",
    name: "Continue",
    family: Family::Agent,
    forms: &[
        Form::Record { rank: Rank::Exact, claims, read },
        Form::Record { rank: Rank::Exact, claims: timeline::claims, read: timeline::read },
    ],
};

/// In the edit mode, instructions and files stand between these two, and what was typed follows.
const EDIT_MODE: (&str, &str) =
    ("You are an AI assistant designed to help software engineers make multi-file edits", "request below:\n");

/// How the note starts that Continue adds to the code that `@codebase` and `@folder` find.
const NOTE_ON_FOUND_CODE: &str = "Use the above code to answer the following question.";

fn claims(session: &Outline<'_>) -> bool {
    let has_items = session["history"][0]["message"].is_object() || session["workspaceDirectory"].is_string();
    session["sessionId"].is_string() && session["history"].is_array() && has_items
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Stored<'a> {
    #[serde(borrow)]
    session_id: Label<'a>,
    title: Label<'a>,
    workspace_directory: Label<'a>,
    history: List<Item<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Item<'a> {
    #[serde(borrow)]
    message: unknown::Item<'a, Message<'a>>,
    /// What the person added with `@`.
    context_items: Extras<ContextItem<'a>>,
    reasoning: Option<Reasoning<'a>>,
    /// These repeat the whole request, and name the model.
    prompt_logs: Extras<PromptLog<'a>>,
    #[serde(alias = "toolCallState")]
    tool_call_states: Extras<CallState<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    role: Label<'a>,
    content: Raw<'a>,
    tool_calls: List<Call<'a>>,
    tool_call_id: Label<'a>,
    usage: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ContextItem<'a> {
    #[serde(borrow)]
    name: Label<'a>,
    content: Raw<'a>,
}

#[derive(Deserialize)]
struct Reasoning<'a> {
    #[serde(borrow)]
    text: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PromptLog<'a> {
    #[serde(borrow)]
    model_title: Label<'a>,
    completion_options: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CallState<'a> {
    #[serde(borrow)]
    tool_call: Call<'a>,
    status: Label<'a>,
    output: Extras<ContextItem<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Call<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    function: Function<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Function<'a> {
    #[serde(borrow)]
    name: Label<'a>,
    arguments: Raw<'a>,
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let stored: Stored<'_> = json::parse(record)?;
    let mut session = Session::new("continue", context);
    let head = &mut session.draft.head;
    head.id = Some(stored.session_id.to_string());
    head.project = store::path_of_address(&stored.workspace_directory);
    // A reasoning model's title can be the start of its thoughts.
    if !matches!(&*stored.title, "New Session" | "Untitled Session") && !stored.title.starts_with("<think>") {
        head.title = stored.title.to_string();
    }
    // The extension stores a result twice, in its call's state and as a message. The command line has only the first.
    let mut answered = HashSet::new();
    for item in stored.history.iter() {
        let Message { id, role, content, tool_call_id, .. } = &*item.message;
        let event = session.next_event(id, None);
        match &**role {
            "user" => item.write_prompt(session.prompt(event))?,
            "assistant" => {
                item.write_reply(session.reply(event, item.model()))?;
                session.usage("", Usage::stated(&item.message.usage));
                let with_output = item.tool_call_states.iter().filter(|state| !state.output.is_empty());
                answered = with_output.map(|state| &*state.tool_call.id).collect();
            }
            "thinking" => write_reasoning(session.reply(event, item.model()), &tool_output(*content)),
            "tool" if answered.contains(&&**tool_call_id) => {}
            "tool" => session.aside(event).tool_result(tool_call_id, "", || tool_output(*content).into()),
            "system" => session.aside(event).note(NoticeKind::SystemMessages),
            unknown => session.aside(event).notices.add_named(NoticeKind::UnknownRole, unknown),
        }
        session.end_record("message", item.message.json);
    }
    session.emit(context);
    Ok(())
}

impl Item<'_> {
    fn model(&self) -> Option<&str> {
        let logged =
            self.prompt_logs.first().and_then(|log| log.completion_options["model"].as_str().or(log.model_title.get()));
        logged.or(self.message.usage["model"].as_str())
    }

    fn write_prompt(&self, draft: &mut Draft) -> Result<(), Error> {
        for item in self.context_items.iter() {
            let text = tool_output(item.content);
            let is_note = &*item.name == "Instructions" && text.starts_with(NOTE_ON_FOUND_CODE);
            if is_note { draft.note(NoticeKind::HiddenContext) } else { draft.attachment(&item.name, &text) }
        }
        for block in Block::all_in(self.message.content)? {
            match &*block.type_name {
                "imageUrl" => {
                    let image: Value = json::parse(block.json)?;
                    write_image(draft, "", json::text(&image["imageUrl"]["url"]));
                }
                _ if block.text.trim_start().starts_with(EDIT_MODE.0) => {
                    draft.note(NoticeKind::HiddenContext);
                    draft.verbatim(
                        block.text.split_once(EDIT_MODE.1).map_or(&block.text, |(_, typed)| typed.trim_start()),
                    );
                }
                _ => block.write(draft)?,
            }
        }
        Ok(())
    }

    fn write_reply(&self, draft: &mut Draft) -> Result<(), Error> {
        if let Some(reasoning) = &self.reasoning {
            draft.thinking(&reasoning.text);
        }
        self.message.content.parse::<Content<'_>>()?.write(draft, Draft::text);
        let only_in_states = if self.message.tool_calls.is_empty() { &*self.tool_call_states } else { &[] };
        for call in self.message.tool_calls.iter().chain(only_in_states.iter().map(|state| &state.tool_call)) {
            draft.tool_call(&call.id, &call.function.name, || Arguments::raw(call.function.arguments));
        }
        for state in self.tool_call_states.iter().filter(|state| !state.output.is_empty()) {
            draft.tool_result(&state.tool_call.id, "", || {
                let outputs: Vec<_> = state.output.iter().map(|item| tool_output(item.content)).collect();
                Outcome { output: outputs.join("\n\n"), is_error: &*state.status == "errored" }
            });
        }
        Ok(())
    }
}
