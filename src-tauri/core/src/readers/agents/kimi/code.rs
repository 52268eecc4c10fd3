//! Kimi Code. Each agent of a session has its log in `SESSION/agents/AGENT/`, and the person talks to `main`.

use serde::Deserialize;
use serde_json::Value;

use super::SITE;
use crate::readers::agents::events::{Event, Session};
use crate::readers::agents::store::{self, Location};
use crate::readers::agents::sub_agents;
use crate::readers::general::write_message;
use crate::readers::kit::content::{Content, tool_output};
use crate::readers::kit::json::{self, Label, Loose, Raw};
use crate::readers::kit::{Arguments, Context, Draft, Log, Outcome, Outline, Time, Usage};
use crate::{Error, NoticeKind};

/// Types that start so hold the program's state, or repeat a message, as `turn.prompt` does.
const BOOKKEEPING: &str = "metadata forked turn. profile. tools. permission. full_compaction. micro_compaction. \
    plan_mode. swarm_mode. goal. mcp. llm. usage.record context.update_token_count context.clear";

pub(super) fn claims(line: &Outline<'_>) -> bool {
    matches!(line["type"].text(), "turn.prompt" | "context.append_message" | "context.append_loop_event")
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    time: Time,
    cwd: Label<'a>,
    model: Label<'a>,
    model_alias: Label<'a>,
    message: Raw<'a>,
    #[serde(deserialize_with = "json::object")]
    event: Step<'a>,
    /// How many prompts `/undo` took back.
    count: Loose<usize>,
    usage: Value,
    usage_scope: Label<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Step<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    uuid: Label<'a>,
    part: Content<'a>,
    tool_call_id: Label<'a>,
    name: Label<'a>,
    args: Raw<'a>,
    result: Loose<Returned<'a>>,
    usage: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Returned<'a> {
    #[serde(borrow)]
    output: Raw<'a>,
    is_error: Loose<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message<'a> {
    #[serde(borrow)]
    role: Label<'a>,
    origin: Value,
}

struct Chat {
    session: Session,
    model: Option<String>,
}

pub(super) fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut chat = Chat { session: Session::new(SITE, context), model: None };
    let (head, location) = (&mut chat.session.draft.head, Location::of(context));
    match location.names().take(3).collect::<Vec<_>>()[..] {
        ["main", "agents", session] => {
            let state: Value = store::sidecar(context, "../../state.json").unwrap_or_default();
            head.id = Some(session.to_owned());
            head.title = json::text(&state["title"]).to_owned();
            head.project = json::text(&state["cwd"]).to_owned();
        }
        [agent, "agents", session] => {
            (head.id, head.parent) = (Some(sub_agents::id(session, agent)), Some(session.into()))
        }
        _ => {}
    }
    log.each(context, |json, _| chat.add(json));
    chat.session.emit(context);
    Ok(())
}

impl Chat {
    fn add(&mut self, json: &str) -> Result<(), Error> {
        let line: Line<'_> = json::parse(json)?;
        let event = self.session.next_event(&line.event.uuid, line.time.0);
        // A turn's record repeats the tokens of a step. The session's has those of a compaction.
        if &*line.type_name == "usage.record" && &*line.usage_scope == "session" {
            self.session.usage_at(event, self.model.as_deref().or(line.model.get()), Usage::stated(&line.usage));
            return Ok(());
        }
        if let Some(model) = line.model.get().or(line.model_alias.get()) {
            self.model = Some(model.to_owned());
        }
        if let Some(folder) = line.cwd.get() {
            folder.clone_into(&mut self.session.draft.head.project);
        }
        match (&*line.type_name, line.message.get()) {
            ("context.append_message", Some(message)) => self.add_message(message, event)?,
            ("context.append_loop_event", _) => self.add_step(&line.event, event),
            ("context.undo", _) => self.session.rewind(line.count.0.unwrap_or(0)),
            ("context.apply_compaction", _) => self.session.aside(event).note(NoticeKind::HiddenContext),
            ("config.update", _) => {}
            (name, _) if BOOKKEEPING.split(' ').any(|start| name.starts_with(start)) => {}
            (unknown, _) => self.session.aside(event).unknown_if_it_has_words(unknown, json),
        }
        self.session.end_record(&line.type_name, json);
        Ok(())
    }

    fn add_message(&mut self, json: &str, event: Event<'_>) -> Result<(), Error> {
        let Message { role, origin } = json::parse(json)?;
        let is_task = self.session.is_sub_agent() && origin["kind"] == "system_trigger";
        if &*role != "user" {
            return write_message(json, event.time, self.model.as_deref(), self.session.aside(event));
        } else if is_task || origin.is_null() || origin["kind"] == "user" || origin["phase"] == "input" {
            return write_message(json, event.time, None, self.session.prompt(event));
        }
        self.session.aside(event).note(NoticeKind::HiddenContext);
        // The message is what a slash command expanded to.
        if origin["trigger"] == "user-slash" {
            let [name, arguments] = [["skillName", "commandName"], ["skillArgs", "commandArgs"]]
                .map(|keys| keys.iter().find_map(|key| origin[key].as_str()).unwrap_or(""));
            self.session.prompt(event).verbatim(&format!("/{name} {arguments}"));
        }
        Ok(())
    }

    fn add_step(&mut self, step: &Step<'_>, event: Event<'_>) {
        let model = self.model.as_deref();
        match &*step.type_name {
            "content.part" => step.part.write(self.session.reply(event, model), Draft::text),
            "tool.call" => {
                self.session.reply(event, model).tool_call(&step.tool_call_id, &step.name, || Arguments::raw(step.args))
            }
            "tool.result" => self.session.aside(event).tool_result(&step.tool_call_id, "", || {
                let outcome = |result: &Returned<'_>| Outcome {
                    output: tool_output(result.output),
                    is_error: result.is_error.is_set(),
                };
                step.result.0.as_ref().map(outcome).unwrap_or_default()
            }),
            "step.end" => self.session.usage_at(event, model, Usage::stated(&step.usage)),
            "step.begin" => {}
            unknown => self.session.aside(event).unknown(unknown),
        }
    }
}
