//! The events of one agent: the main one, or a sub-agent.

use std::collections::{HashMap, HashSet, VecDeque};

use serde::Deserialize;
use serde_json::Value;

use super::Line;
use super::tokens::Tokens;
use crate::readers::agents::events::{self, Event, Saying, Session, Speaking};
use crate::readers::kit::content::tool_output;
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{Extras, Label, List, Loose, Raw, Text};
use crate::readers::kit::{Context, Draft, Outcome, wrappers};
use crate::{Error, NoticeKind};

const SPEAKING: &Speaking = &[("ask_user", Saying::Questions), ("exit_plan_mode", Saying::Argument("summary"))];
/// Types that start so hold the program's state, or repeat what other events say.
const BOOKKEEPING: [&str; 9] = [
    "session.", "hook.", "permission.", "subagent.", "tool.", "tool_search.", "external_tool.", "assistant.turn_",
    "model.",
];

/// The fields of all types of event. One key can hold different things in different types.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Data<'a> {
    #[serde(borrow)]
    pub parent_tool_call_id: Label<'a>,
    pub previous_file: Label<'a>,
    /// A file's bytes are an event of their own, which a later prompt names by this id.
    asset_id: Label<'a>,
    data: Label<'a>,
    session_id: Label<'a>,
    context: Loose<Folder<'a>>,
    title: Label<'a>,
    model: Label<'a>,
    selected_model: Label<'a>,
    new_model: Label<'a>,
    content: Raw<'a>,
    source: Label<'a>,
    is_autopilot_continuation: Loose<bool>,
    attachments: Extras<Attachment<'a>>,
    reasoning_text: Text<'a>,
    encrypted_content: Raw<'a>,
    tool_requests: List<Request<'a>>,
    summary: Label<'a>,
    tool_call_id: Label<'a>,
    success: Loose<bool>,
    result: Loose<Report<'a>>,
    error: Loose<Report<'a>>,
    output_tokens: Loose<u64>,
    usage: Value,
    model_metrics: Value,
}

#[derive(Deserialize)]
struct Folder<'a> {
    #[serde(borrow)]
    cwd: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Attachment<'a> {
    #[serde(borrow, alias = "title")]
    display_name: Label<'a>,
    /// A selection in an editor.
    text: Label<'a>,
    mime_type: Label<'a>,
    asset_id: Label<'a>,
    data: Label<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Request<'a> {
    #[serde(borrow)]
    tool_call_id: Label<'a>,
    name: Label<'a>,
    arguments: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Report<'a> {
    #[serde(borrow)]
    content: Raw<'a>,
    message: Raw<'a>,
    /// The verdict on a request for permission, such as `approved` or `denied-interactively-by-user`.
    kind: Label<'a>,
    /// What the person typed when they refused a tool.
    feedback: Label<'a>,
}

pub(super) struct Thread {
    pub session: Session,
    tokens: Tokens,
    model: Option<String>,
    /// The ids of the calls that spoke to the person, until they have their result.
    asking: HashSet<String>,
    /// What each sub-agent was told, by the id of the call that started it.
    tasks: HashMap<String, String>,
    /// The latest reasoning and the latest reply, which another event may repeat.
    thought: String,
    said: String,
    /// The ids and bytes of the latest files. Tools' screenshots are among them, so not all are kept.
    assets: VecDeque<(String, String)>,
}

const MOST_ASSETS: usize = 32;

impl Thread {
    pub fn new(context: &Context<'_>) -> Self {
        Self {
            session: Session::new("copilot-cli", context),
            tokens: Tokens::default(),
            model: None,
            asking: HashSet::new(),
            tasks: HashMap::new(),
            thought: String::new(),
            said: String::new(),
            assets: VecDeque::new(),
        }
    }

    /// The thread of a sub-agent whose first event is `line`. Older logs have its prompt only in the parent's call.
    pub fn sub_agent(&mut self, line: &Line<'_>, context: &Context<'_>) -> Self {
        let mut thread = Self::new(context);
        thread.session.shares_its_file = true;
        // The parent's id is filled in at the end.
        thread.session.draft.head.parent = Some(String::new());
        if let Some(task) = self.tasks.remove(line.data.parent_tool_call_id.get().unwrap_or(&line.data.tool_call_id)) {
            thread.session.prompt(Event { time: line.timestamp.0, ..Event::default() }).verbatim(&task);
            thread.said = task;
        }
        thread
    }

    pub fn add(&mut self, line: &Line<'_>) -> Result<(), Error> {
        let (data, event) = (&line.data, self.session.next_event(&line.id, line.timestamp.0));
        if let Some(model) = data.new_model.get().or(data.selected_model.get()) {
            self.model = Some(model.to_owned());
        }
        match &*line.type_name {
            "user.message" => self.add_prompt(data, event)?,
            "assistant.message" => self.add_reply(data, event)?,
            "assistant.reasoning" if *data.words()? == self.thought && !self.thought.is_empty() => {}
            "assistant.reasoning" => {
                self.session.reply(event, self.model.as_deref());
                self.add_thought(&data.words()?);
            }
            "session.task_complete" if !self.said.is_empty() && data.summary.trim() == self.said.trim() => {}
            "session.task_complete" => self.session.reply(event, self.model.as_deref()).text(&data.summary),
            "tool.execution_complete" => self.add_result(data, event),
            "permission.completed" if !data.is_approval() => self.session.answer(event).verbatim(data.feedback()),
            "session.start" => {
                let head = &mut self.session.draft.head;
                (head.id, head.created_at) = (Some(data.session_id.to_string()), event.time);
                head.project = data.context.0.as_ref().map_or("", |folder| &folder.cwd).to_owned();
            }
            "session.binary_asset" => {
                self.assets.truncate(MOST_ASSETS - 1);
                self.assets.push_front((data.asset_id.to_string(), data.data.to_string()));
            }
            "session.title_changed" => self.session.draft.head.title = data.title.to_string(),
            "session.usage_record" => self.tokens.add_record(&data.usage),
            "session.shutdown" => self.tokens.shut_down(&data.model_metrics, &mut self.session),
            "session.resume" => self.tokens.end_run(self.model.as_deref(), &mut self.session),
            "system.message" => self.session.aside(event).note(NoticeKind::SystemMessages),
            "system.notification" | "skill.invoked" | "session.compaction_complete" => {
                self.session.aside(event).note(NoticeKind::HiddenContext);
            }
            "session.error" | "session.warning" | "session.info" | "abort" => {
                self.session.aside(event).note(NoticeKind::ServiceMessages);
            }
            name if BOOKKEEPING.iter().any(|family| name.starts_with(family)) && !data.has_words() => {}
            unknown => self.session.aside(event).unknown(unknown),
        }
        self.session.end_record(&line.type_name, line.json);
        Ok(())
    }

    pub fn emit(mut self, context: &mut Context<'_>) {
        self.tokens.end_run(self.model.as_deref(), &mut self.session);
        self.session.emit(context);
    }

    fn add_prompt(&mut self, data: &Data<'_>, event: Event<'_>) -> Result<(), Error> {
        let typed = data.words()?;
        let repeats_task = self.session.is_sub_agent() && *typed == self.said;
        // Skills, autopilot and other agents write in the person's name too.
        let is_from_person = matches!(&*data.source, "" | "user") && !data.is_autopilot_continuation.is_set();
        let is_empty = typed.is_empty() && data.attachments.is_empty();
        if is_empty || !(is_from_person || self.session.is_sub_agent()) {
            self.session.aside(event).note(NoticeKind::HiddenContext);
        } else if !repeats_task {
            let draft = self.session.prompt(event);
            data.attachments.iter().for_each(|attachment| attachment.write(&self.assets, draft));
            let typed = wrappers::strip_also(&typed, &["reminder"], &mut draft.notices);
            draft.verbatim(typed);
        }
        Ok(())
    }

    fn add_reply(&mut self, data: &Data<'_>, event: Event<'_>) -> Result<(), Error> {
        if let Some(model) = data.model.get() {
            self.model = Some(model.to_owned());
        }
        self.said = data.words()?.to_string();
        let is_only_encrypted =
            data.encrypted_content.is_present() && self.said.is_empty() && data.tool_requests.is_empty();
        let draft = self.session.reply(event, self.model.as_deref());
        if is_only_encrypted {
            draft.note(NoticeKind::NotExported);
        }
        self.add_thought(&data.reasoning_text);
        self.session.draft.text(&self.said);
        for Request { tool_call_id: id, name, arguments } in data.tool_requests.iter() {
            if events::write_call(&mut self.session.draft, SPEAKING, id, name, *arguments) {
                self.asking.insert(id.to_string());
            } else if &**name == "task"
                && let Some(task) = events::arguments(*arguments)["prompt"].as_str()
            {
                self.tasks.insert(id.to_string(), task.to_owned());
            }
        }
        self.tokens.add_response(data.output_tokens.0.unwrap_or(0), &mut self.session);
        Ok(())
    }

    fn add_thought(&mut self, thought: &str) {
        if thought != self.thought {
            self.session.draft.thinking(thought);
            thought.clone_into(&mut self.thought);
        }
    }

    fn add_result(&mut self, data: &Data<'_>, event: Event<'_>) {
        let report = data.result.0.as_ref().or(data.error.0.as_ref());
        let output = || tool_output(report.map(|report| report.content.or(report.message)).unwrap_or_default());
        if !self.asking.remove(&*data.tool_call_id) {
            let outcome = || Outcome { output: output(), is_error: data.success.0 == Some(false) };
            return self.session.aside(event).tool_result(&data.tool_call_id, "", outcome);
        }
        match super::answer_in(&output()) {
            Some(answer) => self.session.answer(event).verbatim(answer),
            None => self.session.aside(event).note(NoticeKind::ServiceMessages),
        }
    }
}

impl<'a> Data<'a> {
    fn feedback(&self) -> &str {
        self.result.0.as_ref().map_or("", |result| &result.feedback)
    }

    fn is_approval(&self) -> bool {
        self.result.0.as_ref().is_some_and(|result| result.kind.starts_with("approved"))
    }

    fn has_words(&self) -> bool {
        self.content.is_present() || !self.summary.is_empty() || !self.feedback().is_empty()
    }

    fn words(&self) -> Result<Text<'a>, Error> {
        self.content.parse()
    }
}

impl Attachment<'_> {
    fn write(&self, assets: &VecDeque<(String, String)>, draft: &mut Draft) {
        if self.mime_type.starts_with("image/") {
            let asset = assets.iter().find(|(id, _)| Some(&**id) == self.asset_id.get()).map(|(_, bytes)| &**bytes);
            if asset.is_none() && !self.asset_id.is_empty() {
                draft.note(NoticeKind::NotExported);
            }
            write_image(draft, &self.display_name, asset.unwrap_or(&self.data));
        } else {
            draft.attachment(&self.display_name, &self.text);
        }
    }
}
