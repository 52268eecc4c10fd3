//! A session's messages and their parts, however they are stored.

use serde::Deserialize;
use serde_json::Value;

use crate::readers::agents::events::{self, Event, Saying, Session, Speaking};
use crate::readers::kit::content::{tool_output, write_reasoning};
use crate::readers::kit::images::write_upload;
use crate::readers::kit::json::{self, Extras, Label, List, Loose, Raw, Text};
use crate::readers::kit::{Context, Draft, Outcome, Time, Usage};
use crate::{Error, NoticeKind};

const SPEAKING: &Speaking = &[("question", Saying::Questions)];
const REFUSAL: &str = "The user rejected permission to use this specific tool call with the following feedback: ";
/// A time follows these in the title of a session that was never named.
const DEFAULT_TITLES: [&str; 2] = ["New session - ", "Child session - "];

/// A message without its parts.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Info<'a> {
    #[serde(borrow)]
    pub id: Label<'a>,
    pub role: Label<'a>,
    time: Value,
    #[serde(rename = "modelID")]
    model_id: Label<'a>,
    /// Set on the reply that a compaction asked for.
    summary: Loose<bool>,
    error: Raw<'a>,
    tokens: Value,

    // The second engine has these in place of a role and parts.
    #[serde(rename = "type")]
    pub type_name: Label<'a>,
    model: Value,
    text: Text<'a>,
    files: Extras<Part<'a>>,
    pub content: List<Raw<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Part<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    id: Label<'a>,
    #[serde(alias = "prompt")]
    text: Text<'a>,
    /// Set on text that the program wrote for the model.
    synthetic: Loose<bool>,
    /// Set on text that a plug-in wrote for the person.
    ignored: Loose<bool>,
    mime: Label<'a>,
    filename: Label<'a>,
    name: Label<'a>,
    #[serde(alias = "uri")]
    url: Label<'a>,
    /// A file's bytes, in base64.
    data: Label<'a>,
    #[serde(rename = "callID")]
    call_id: Label<'a>,
    tool: Label<'a>,
    #[serde(deserialize_with = "json::object")]
    state: State<'a>,
    #[serde(skip)]
    json: &'a str,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct State<'a> {
    #[serde(borrow)]
    input: Raw<'a>,
    #[serde(alias = "content")]
    output: Raw<'a>,
    error: Raw<'a>,
    #[serde(alias = "structured")]
    metadata: Loose<Metadata>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    /// For each question, what was chosen or typed.
    answers: Vec<Vec<String>>,
    exit: Option<i64>,
}

pub(super) struct Chat {
    pub session: Session,
    /// `/undo` leaves the messages in place, and names the first that it took back.
    first_undone: Option<String>,
    undone_prompts: Option<usize>,
}

impl Chat {
    pub fn new(site: &str, info: &Value, context: &Context<'_>) -> Self {
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let mut session = Session::new(site, context);
        let head = &mut session.draft.head;
        head.parent = text(&info["parentID"]);
        (head.id, head.created_at) = (text(&info["id"]), Time::of(&info["time"]["created"]).0);
        head.project = text(&info["directory"]).or(text(&info["location"]["directory"])).unwrap_or_default();
        let is_given = |title: &String| !DEFAULT_TITLES.iter().any(|default| title.starts_with(default));
        head.title = text(&info["title"]).filter(is_given).unwrap_or_default();
        Self { session, first_undone: text(&info["revert"]["messageID"]), undone_prompts: None }
    }

    pub fn add<'a>(
        &mut self,
        id: &str,
        role: &str,
        info: &Info<'_>,
        parts: impl Iterator<Item = &'a str>,
    ) -> Result<(), Error> {
        let parts = parts.filter(|json| !json.is_empty());
        let mut parts: Vec<_> =
            parts.map(|json| Ok(Part { json, ..json::parse_quickly(json)? })).collect::<Result<_, Error>>()?;
        let event = self.session.next_event(id, Time::of(&info.time["created"]).0);
        if self.first_undone.as_deref() == Some(id) {
            self.undone_prompts = Some(0);
        }
        match role {
            "user" => {
                parts.sort_by_key(|part| &*part.type_name != "file");
                let draft = self.session.prompt(event);
                let messages_before = draft.messages().len();
                info.files.iter().for_each(|file| file.write_file(draft));
                draft.verbatim(&info.text);
                parts.iter().for_each(|part| part.write(draft));
                let was_typed = draft.messages().len() > messages_before;
                self.undone_prompts = self.undone_prompts.map(|prompts| prompts + usize::from(was_typed));
            }
            "assistant" => self.add_reply(event, info, &parts),
            "synthetic" | "compaction" | "skill" => self.session.aside(event).note(NoticeKind::HiddenContext),
            "shell" => self.session.aside(event).note(NoticeKind::ToolMessages),
            "agent-switched" | "model-switched" | "location-switched" | "idle" => {}
            other => self.session.aside(event).other_role(other),
        }
        Ok(())
    }

    /// Adds a message of the second engine, which holds its parts.
    pub fn add_whole(&mut self, id: &str, kind: &str, info: &Info<'_>, json: &str) -> Result<(), Error> {
        self.add(id, kind, info, info.content.iter().map(|part| part.json()))?;
        self.session.end_record(kind, json);
        Ok(())
    }

    pub fn emit(mut self, context: &mut Context<'_>) {
        self.session.rewind(self.undone_prompts.unwrap_or(0));
        self.session.emit(context);
    }

    fn add_reply(&mut self, event: Event<'_>, info: &Info<'_>, parts: &[Part<'_>]) {
        let model = info.model_id.get().or(info.model["id"].as_str());
        let draft = self.session.reply(event, model);
        if info.error.is_present() {
            draft.note(NoticeKind::ServiceMessages);
        }
        if info.summary.is_set() {
            draft.note(NoticeKind::HiddenContext);
        }
        let spoken = if info.summary.is_set() { &[] } else { parts };
        for part in spoken {
            part.write(&mut self.session.draft);
            if let Some(answer) = part.answer() {
                self.session.answer_to(event, &answer);
                self.session.reply(Event { id: &part.id, ..event }, model);
            }
        }
        self.session.usage("", usage(info));
    }
}

impl Part<'_> {
    fn write(&self, draft: &mut Draft) {
        match &*self.type_name {
            "text" if self.synthetic.is_set() => draft.note(NoticeKind::HiddenContext),
            "text" if self.ignored.is_set() => draft.note(NoticeKind::ServiceMessages),
            name @ ("text" | "subtask") => draft.or_unknown(name, self.json, |draft| draft.text(&self.text)),
            "reasoning" => write_reasoning(draft, &self.text),
            "file" => self.write_file(draft),
            "tool" => self.write_tool(draft),
            "retry" => draft.note(NoticeKind::ServiceMessages),
            // An `agent` part repeats an `@name` in the prompt's text.
            "step-start" | "step-finish" | "snapshot" | "patch" | "agent" | "compaction" => {}
            unknown => draft.unknown(unknown),
        }
    }

    fn write_file(&self, draft: &mut Draft) {
        write_upload(
            draft,
            self.filename.get().unwrap_or(&self.name),
            &self.mime,
            self.data.get().unwrap_or(&self.url),
        );
    }

    fn write_tool(&self, draft: &mut Draft) {
        let State { input, output, error, metadata } = &self.state;
        let (id, name) = (self.call_id.get().unwrap_or(&self.id), self.tool.get().unwrap_or(&self.name));
        let spoke = events::write_call(draft, SPEAKING, id, name, *input);
        let result = error.or(*output);
        if !spoke && result.is_present() {
            let exit = metadata.0.as_ref().and_then(|metadata| metadata.exit).unwrap_or(0);
            let is_error = error.is_present() || exit != 0;
            draft.tool_result(id, name, || Outcome { output: tool_output(result), is_error });
        }
    }

    /// What the person chose, or typed when they refused the tool.
    fn answer(&self) -> Option<String> {
        let answers = self.state.metadata.0.iter().flat_map(|metadata| &metadata.answers);
        let chosen = answers.map(|choices| choices.join(", ")).reduce(|all, next| all + "\n\n" + &next);
        chosen.or_else(|| Some(tool_output(self.state.error).split_once(REFUSAL)?.1.to_owned()))
    }
}

fn usage(info: &Info<'_>) -> Usage {
    let tokens = &info.tokens;
    let mut usage =
        Usage::of([&tokens["input"], &tokens["output"], &tokens["cache"]["read"], &tokens["cache"]["write"]]);
    // Older versions also count the reasoning in the output, and then the total has no room for more. The second
    // engine states no total, and always counts it apart.
    let without_total = if info.model.is_object() { u64::MAX } else { 0 };
    let counted = [usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens];
    let room =
        tokens["total"].as_u64().map_or(without_total, |total| counted.into_iter().fold(total, u64::saturating_sub));
    usage.output_tokens = usage.output_tokens.saturating_add(room.min(tokens["reasoning"].as_u64().unwrap_or(0)));
    usage
}
