//! A chat as it was sent to the model: Anthropic's messages, in which tools' results and the editor's state are the
//! user's too.

use std::collections::VecDeque;

use serde::Deserialize;
use serde_json::Value;

use super::markup::{self, Piece};
use super::{SPEAKING, shown};
use crate::readers::agents::blocks::Block;
use crate::readers::agents::events::{self, Event, Saying, Session};
use crate::readers::agents::store::{self, Location};
use crate::readers::kit::content::{tool_output, write_reasoning};
use crate::readers::kit::json::{self, Label, List, Loose, Raw, Text};
use crate::readers::kit::{Arguments, Context, Log, Outcome, Outline, Time, Usage, wrappers};
use crate::{Error, NoticeKind};

pub(super) const FILE_NAME: &str = "api_conversation_history.json";

const ENVIRONMENT: &str = "<environment_details>";

pub(super) fn claims_task(message: &Outline<'_>) -> bool {
    let is_environment = |block: &Outline<'_>| block["text"].text().starts_with(ENVIRONMENT);
    message["role"] == "user" && message["content"].holds(is_environment)
}

pub(super) fn claims_session(session: &Outline<'_>) -> bool {
    let is_cline = matches!(session["agent"].text(), "lead" | "subagent" | "teammate");
    is_cline && session["sessionId"].is_string() && session["messages"].is_array()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    role: Label<'a>,
    ts: Time,
    content: Raw<'a>,
    model_info: Value,
    metrics: Value,
    metadata: Value,
    is_summary: Loose<bool>,
    is_truncation_marker: Loose<bool>,
    /// Roo Code stores some models' reasoning as an item without a role.
    #[serde(rename = "type")]
    type_name: Label<'a>,
    text: Text<'a>,
    #[serde(rename = "reasoning_content")]
    reasoning: Text<'a>,
}

/// A call of the latest reply that has no result yet.
struct Waiting {
    id: String,
    name: String,
    /// Whether it was shown as words of the reply, and not as a call.
    spoke: bool,
}

struct Chat {
    session: Session,
    /// In a task, all that was typed stands in tags. In a session, bare text was typed too.
    is_task: bool,
    waiting: VecDeque<Waiting>,
    calls: usize,
}

pub(in crate::readers::agents) fn read_task(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    // A crash can leave the other file empty, or as `[]`.
    let is_also_shown = || context.file.neighbour(shown::FILE_NAME).is_some_and(|file| file.size > "[]\n".len() as u64);
    if context.file.in_container && context.file_name() == Some(FILE_NAME) && is_also_shown() {
        context.notices.add(NoticeKind::OlderCopies, 1);
        return Ok(());
    }
    let mut chat = Chat { session: super::new_task(context), is_task: true, waiting: VecDeque::new(), calls: 0 };
    log.each(context, |message, _| chat.add(message));
    chat.session.emit(context);
    Ok(())
}

pub(super) fn read_session(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Stored<'a> {
        #[serde(borrow)]
        session_id: Text<'a>,
        agent: Text<'a>,
        messages: List<Raw<'a>>,
    }
    let stored: Stored<'_> = json::parse(record)?;
    let mut session = Session::new("cline", context);
    if &*stored.agent != "lead" {
        // A sub-agent's messages lie in the folder of the session that started it.
        session.draft.head.parent = Some(Location::of(context).name_inside("sessions").unwrap_or("").to_owned());
    }
    session.draft.head.id = Some(stored.session_id.to_string());
    let stem = context.file_name().and_then(|name| name.strip_suffix(".messages.json"));
    if let Some(manifest) = stem.and_then(|stem| store::sidecar::<Value>(context, &format!("{stem}.json"))) {
        let head = &mut session.draft.head;
        head.project = json::text(&manifest["cwd"]).to_owned();
        head.title = json::text(&manifest["metadata"]["title"]).to_owned();
        head.created_at = Time::of(&manifest["started_at"]).0;
    }
    let mut chat = Chat { session, is_task: false, waiting: VecDeque::new(), calls: 0 };
    stored.messages.iter().try_for_each(|message| chat.add(message.json()))?;
    chat.session.emit(context);
    Ok(())
}

impl Chat {
    fn add(&mut self, json: &str) -> Result<(), Error> {
        let message: Message<'_> = json::parse(json)?;
        let event = self.session.next_event(&message.id, message.ts.0);
        let blocks = Block::all_in(message.content)?;
        let is_injected = message.is_summary.is_set()
            || message.is_truncation_marker.is_set()
            || message.metadata["displayRole"].is_string();
        match &*message.role {
            _ if is_injected => self.session.aside(event).note(NoticeKind::HiddenContext),
            "user" => self.add_input(&blocks, event)?,
            "assistant" => {
                let model = message.model_info["modelId"].as_str().or(message.model_info["id"].as_str());
                self.waiting.clear();
                self.session.reply(event, model).thinking(&message.reasoning);
                blocks.iter().try_for_each(|block| self.add_reply_block(block))?;
                self.session.usage("", usage(&message.metrics));
            }
            "" if &*message.type_name == "reasoning" => {
                write_reasoning(self.session.reply(event, None), &message.text);
            }
            other => self.session.aside(event).other_role(other),
        }
        self.session.end_record("message", json);
        Ok(())
    }

    fn add_reply_block(&mut self, block: &Block<'_>) -> Result<(), Error> {
        match &*block.type_name {
            "tool_use" => self.add_call(block.id.get(), &block.name, &events::arguments(block.input)),
            _ if block.is_text() && self.is_task => {
                for piece in markup::pieces(&block.text) {
                    match piece {
                        Piece::Text(text) => self.session.draft.text(text),
                        Piece::Thinking(text) => self.session.draft.thinking(text),
                        Piece::Interruption => self.session.draft.note(NoticeKind::ServiceMessages),
                        Piece::Call(name, arguments) => self.add_call(None, name, &arguments),
                    }
                }
            }
            _ => block.write(&mut self.session.draft)?,
        }
        Ok(())
    }

    fn add_call(&mut self, id: Option<&str>, name: &str, arguments: &Value) {
        self.calls += 1;
        let (draft, id) = (&mut self.session.draft, id.map_or_else(|| self.calls.to_string(), str::to_owned));
        let spoke = Saying::of(name, SPEAKING).is_some_and(|saying| saying.write(arguments, draft));
        if !spoke {
            draft.tool_call(&id, name, || Arguments::value(arguments));
        }
        self.waiting.push_back(Waiting { id, name: name.to_owned(), spoke });
    }

    /// Sorts a message of the user's into results, context, and what the person typed.
    fn add_input(&mut self, blocks: &[Block<'_>], event: Event<'_>) -> Result<(), Error> {
        self.session.aside(Event::default());
        let (mut typed, mut others) = (Vec::new(), Vec::new());
        let mut blocks = blocks.iter().peekable();
        while let Some(block) = blocks.next() {
            if block.is_of_other_shape() {
                self.session.draft.unknown("content");
            } else if &*block.type_name == "tool_result" {
                let call = self.take_waiting(&block.tool_use_id);
                let output = tool_output(block.content);
                let output = markup::after_result_header(&output).unwrap_or(&output);
                typed.extend(self.add_result(call, output, block.is_error.is_set()));
            } else if !block.is_text() {
                others.push(block);
            } else if self.is_task
                && let Some(rest) = markup::after_result_header(&block.text)
            {
                // Older versions put the output into a block of its own.
                let next =
                    blocks.next_if(|next| rest.is_empty() && next.is_text() && !next.text.starts_with(ENVIRONMENT));
                let call = self.waiting.pop_front();
                typed.extend(self.add_result(call, next.map_or(rest, |next| &next.text), false));
            } else {
                typed.extend(self.typed_in(&block.text));
            }
        }
        let draft = self.session.prompt(event);
        for block in others {
            // Without words of the person's, a picture is a tool's screenshot.
            let is_screenshot = &*block.type_name == "image" && typed.is_empty() && self.is_task;
            if is_screenshot { draft.note(NoticeKind::ToolMessages) } else { block.write(draft)? }
        }
        typed.iter().for_each(|text| draft.verbatim(text));
        Ok(())
    }

    fn take_waiting(&mut self, id: &str) -> Option<Waiting> {
        self.waiting.remove(self.waiting.iter().position(|call| call.id == id)?)
    }

    /// Gives the call its result. Returns what the person typed into it.
    fn add_result(&mut self, call: Option<Waiting>, output: &str, is_error: bool) -> Option<String> {
        let is_bare_answer = call.as_ref().is_some_and(|call| call.name == "ask_question") && !is_error;
        let typed = markup::typed(output).or_else(|| is_bare_answer.then(|| output.to_owned()));
        if call.as_ref().is_some_and(|call| call.spoke) {
            if typed.is_none() {
                self.session.draft.note(NoticeKind::ServiceMessages);
            }
        } else {
            let id = call.as_ref().map_or("", |call| &call.id);
            self.session.draft.tool_result(id, "", || Outcome { output: output.to_owned(), is_error });
        }
        typed
    }

    fn typed_in(&mut self, text: &str) -> Option<String> {
        let draft = &mut self.session.draft;
        if text.starts_with(ENVIRONMENT) {
            super::learn_project(text, &mut draft.head);
            if text.contains("\n<slug>") {
                super::mark_as_fork(&mut draft.head);
            }
        }
        let text = wrappers::strip(text, &mut draft.notices);
        if text.trim().is_empty() {
            return None;
        }
        let typed = markup::typed(text).or_else(|| (!self.is_task).then(|| text.to_owned()));
        if typed.is_none() || (self.is_task && markup::goes_on_after_typed(text)) {
            draft.note(NoticeKind::HiddenContext);
        }
        typed.map(|typed| wrappers::strip(&typed, &mut draft.notices).to_owned())
    }
}

impl Block<'_> {
    /// Each block has a type, and a result is a string or a list. What was typed may hide in any other.
    fn is_of_other_shape(&self) -> bool {
        let is_object = |json: &str| json.starts_with('{');
        (is_object(self.json) && self.type_name.is_empty()) || self.content.get().is_some_and(is_object)
    }
}

fn usage(metrics: &Value) -> Usage {
    match metrics.get("tokens") {
        Some(tokens) => Usage::of([&tokens["prompt"], &tokens["completion"], &tokens["cached"], &Value::Null]),
        None => Usage::stated(metrics).without_cached_input(),
    }
}
