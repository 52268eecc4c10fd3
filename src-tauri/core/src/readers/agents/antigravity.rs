//! The transcripts of Google Antigravity, a step a line.

use std::collections::{BTreeMap, VecDeque};
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::events::{self, Event, Saying, Session, Speaking};
use super::store::{self, Location};
use crate::pattern::{Rare, pattern, rare};
use crate::readers::kit::json::{self, Extras, Label, List, Raw, Text};
use crate::readers::kit::{Arguments, Context, Log, Outcome, Outline, Time, Usage, wrappers};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, NoticeKind, markdown};

pub(crate) const READER: Reader = Reader {
    id: "antigravity",
    name: "Google Antigravity",
    family: Family::Agent,
    forms: &[Form::Log { rank: Rank::Exact, claims, read }],
};

const SPEAKING: &Speaking = &[("ask_question", Saying::Questions), ("notify_user", Saying::Argument("Message"))];
const CONTEXT_STEPS: [&str; 6] = [
    "CONVERSATION_HISTORY", "CHECKPOINT", "EPHEMERAL_MESSAGE", "SYSTEM_MESSAGE", "KNOWLEDGE_ARTIFACTS",
    "KNOWLEDGE_GENERATION",
];
/// These also occur without a call, as when the person edits a file. Other tools' steps are known by following one.
const TOOL_STEPS: [&str; 6] = ["GENERIC", "RUN_COMMAND", "CODE_ACTION", "VIEW_FILE", "LIST_DIRECTORY", "GREP_SEARCH"];

static MODEL_CHOICE: LazyLock<Regex> = pattern!(r"changed setting `Model Selection` from .+? to (.+?)\. No need");
/// What opens each result.
static TIMES: LazyLock<Regex> = pattern!(r"\A(?:(?:Created|Completed) At: .*\n?)+");
/// What opens each answer: `A1: Blue`.
static ANSWER_NUMBER: LazyLock<Regex> = pattern!(r"(?m)^A[0-9]+: ");

/// A command that the person ran, and its output.
static OWN_COMMAND: Rare =
    rare!(["The USER performed"], r"(?s)\AThe USER performed the following action:\nCommand: (.*?)\nCWD: [^\n]*\n(.*)");

fn claims(step: &Outline<'_>) -> bool {
    step["step_index"].is_number() && matches!(step["type"].text(), "USER_INPUT" | "PLANNER_RESPONSE")
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Step<'a> {
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    step_index: Label<'a>,
    source: Label<'a>,
    status: Label<'a>,
    created_at: Time,
    content: Text<'a>,
    thinking: Text<'a>,
    error: Label<'a>,
    model: Label<'a>,
    tool_calls: List<Call<'a>>,
    truncated_fields: Extras<Label<'a>>,
    input_tokens: Value,
    output_tokens: Value,
    cache_read_tokens: Value,
}

impl Step<'_> {
    /// Early versions leave only a mark in the text.
    fn is_shortened(&self) -> bool {
        static MARK: LazyLock<Regex> = pattern!(r"(?m)^<truncated [0-9]+ bytes>$");
        self.truncated_fields.iter().any(|field| matches!(&**field, "content" | "thinking"))
            || MARK.is_match(&self.content)
            || MARK.is_match(&self.thinking)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Call<'a> {
    #[serde(borrow)]
    name: Label<'a>,
    args: Raw<'a>,
}

/// A call of the latest response. Results have no ids, and come in the calls' order.
enum Waiting {
    Tool { id: String },
    Words,
}

struct Chat {
    session: Session,
    model: Option<String>,
    waiting: VecDeque<Waiting>,
    /// The step numbers of the prompts on screen.
    prompts: Vec<u64>,
    last_number: u64,
    /// The lines of results that were written before their turn, by number.
    early_results: BTreeMap<u64, String>,
}

fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let is_short_form = context.file_name() == Some("transcript.jsonl");
    if is_short_form && context.file.in_container && context.file.neighbour("transcript_full.jsonl").is_some() {
        context.notices.add(NoticeKind::OlderCopies, 1);
        return Ok(());
    }
    let session = Session::new("antigravity", context);
    let mut chat = Chat {
        session,
        model: None,
        waiting: VecDeque::new(),
        prompts: Vec::new(),
        last_number: 0,
        early_results: BTreeMap::new(),
    };
    let location = Location::of(context);
    let id = location.name_inside("brain").filter(|id| location.name_around(".system_generated") == Some(id));
    chat.session.draft.head.id = id.map(str::to_owned);
    log.each(context, |line, _| chat.add_line(line));
    chat.add_early_results(u64::MAX)?;
    chat.session.emit(context);
    Ok(())
}

impl Chat {
    /// A quick tool can finish before the steps above it are written, so a result that skips a number waits for them.
    fn add_line(&mut self, line: &str) -> Result<(), Error> {
        let step: Step<'_> = json::parse(line)?;
        let number = step.step_index.parse().unwrap_or(0_u64);
        let is_result = &*step.source == "MODEL" && &*step.type_name != "PLANNER_RESPONSE";
        if is_result && number > self.last_number.saturating_add(1) && !self.early_results.contains_key(&number) {
            self.early_results.insert(number, line.to_owned());
            return Ok(());
        }
        // After an undo, the numbers start again.
        self.add_early_results(if number > self.last_number { number } else { u64::MAX })?;
        self.add(&step, line);
        while self.early_results.contains_key(&self.last_number.saturating_add(1)) {
            self.add_early_results(self.last_number.saturating_add(1))?;
        }
        Ok(())
    }

    /// A number that is still missing is a result that was never written, and its call stays without one.
    fn add_early_results(&mut self, up_to: u64) -> Result<(), Error> {
        while let Some(first) = self.early_results.first_entry().filter(|first| *first.key() <= up_to) {
            let (number, line) = first.remove_entry();
            let missing = number.saturating_sub(self.last_number).saturating_sub(1) as usize;
            self.waiting.drain(..missing.min(self.waiting.len().saturating_sub(1)));
            self.add(&json::parse(&line)?, &line);
        }
        Ok(())
    }

    fn add(&mut self, step: &Step<'_>, line: &str) {
        self.last_number = step.step_index.parse().unwrap_or(0);
        let event = self.session.next_event(&step.step_index, step.created_at.0);
        match &*step.type_name {
            "USER_INPUT" => {
                let number = step.step_index.parse().ok();
                if let Some(number) = number {
                    self.take_back_from(number);
                }
                let messages_before = self.session.draft.messages().len();
                self.add_prompt(step, event);
                if self.session.draft.messages().len() > messages_before {
                    self.prompts.extend(number);
                }
            }
            "PLANNER_RESPONSE" => self.add_response(step, event),
            "ERROR_MESSAGE" => self.add_error(step, event),
            name if CONTEXT_STEPS.contains(&name) => self.session.aside(event).note(NoticeKind::HiddenContext),
            _ => match OWN_COMMAND.captures(&step.content).map(|found| found.extract()) {
                Some((_, [command, output])) => {
                    events::write_shell_command(self.session.answer(event), command, || output.trim().into())
                }
                None => self.add_result(step, event),
            },
        }
        self.session.end_record(&step.type_name, line);
    }

    /// Undoing leaves the steps in the file. Only the next prompt shows it, by taking a number again.
    fn take_back_from(&mut self, number: u64) {
        let kept = self.prompts.partition_point(|earlier| *earlier < number);
        self.session.rewind(self.prompts.drain(kept..).count());
    }

    fn add_prompt(&mut self, step: &Step<'_>, event: Event<'_>) {
        self.waiting.clear();
        if let Some(choice) = MODEL_CHOICE.captures(&step.content) {
            self.model = Some(choice[1].to_owned());
        }
        let draft = self.session.prompt(event);
        if step.is_shortened() {
            draft.note(NoticeKind::NotExported);
        }
        let Some(typed) = wrappers::inside(&step.content, "USER_REQUEST") else {
            return draft.prompt(&step.content);
        };
        // A review of a plan stands before the request. Without comments it only tells of a button.
        match step.content.split("<USER_REQUEST>").next().filter(|review| !markdown::is_blank(review)) {
            Some(review) if review.contains("Comment:") => draft.verbatim(review),
            Some(_) => draft.note(NoticeKind::ServiceMessages),
            None => {}
        }
        let uploads = step.content.rsplit_once("\nThe user has uploaded ").map_or("", |(_, list)| list).lines().skip(1);
        for path in uploads.map_while(|line| line.strip_prefix("- ")) {
            draft.attachment(store::file_name(path), "");
        }
        draft.verbatim(typed);
        let has_metadata = !step.content.trim_end().ends_with("</USER_REQUEST>");
        if has_metadata {
            draft.note(NoticeKind::HiddenContext);
        }
    }

    fn add_response(&mut self, step: &Step<'_>, event: Event<'_>) {
        self.waiting.clear();
        let draft = self.session.reply(event, step.model.get().or(self.model.as_deref()));
        draft.thinking(&step.thinking);
        draft.text(&step.content);
        if step.is_shortened() {
            draft.note(NoticeKind::ShortenedAnswers);
        }
        for (number, call) in step.tool_calls.iter().enumerate() {
            if Saying::of(&call.name, SPEAKING).is_some_and(|saying| saying.write(&call.arguments(), draft)) {
                self.waiting.push_back(Waiting::Words);
            } else {
                let id = format!("{}.{number}", &*step.step_index);
                draft.tool_call(&id, &call.name, || Arguments::value(&call.arguments()));
                self.waiting.push_back(Waiting::Tool { id });
            }
        }
        let counts = [&step.input_tokens, &step.output_tokens, &step.cache_read_tokens, &Value::Null];
        self.session.usage("", Usage::of(counts));
    }

    /// A call that cannot be parsed gives an error in place of its result.
    fn add_error(&mut self, step: &Step<'_>, event: Event<'_>) {
        let draft = self.session.aside(event);
        let output = || TIMES.replace(step.content.get().unwrap_or(&step.error), "").into_owned();
        match self.waiting.pop_front() {
            Some(Waiting::Tool { id }) => draft.tool_result(&id, "", || Outcome { output: output(), is_error: true }),
            _ => draft.note(NoticeKind::ServiceMessages),
        }
    }

    fn add_result(&mut self, step: &Step<'_>, event: Event<'_>) {
        let output = || TIMES.replace(&step.content, "");
        let outcome = || Outcome { output: output().into_owned(), is_error: &*step.status == "ERROR" };
        let call = if matches!(&*step.source, "MODEL" | "") { self.waiting.pop_front() } else { None };
        match call {
            Some(Waiting::Tool { id }) => self.session.aside(event).tool_result(&id, "", outcome),
            Some(Waiting::Words) if &*step.type_name == "ASK_QUESTION" || ANSWER_NUMBER.is_match(&step.content) => {
                self.session.answer(event).verbatim(&ANSWER_NUMBER.replace_all(&output(), "\n"));
            }
            Some(Waiting::Words) => self.session.aside(event).note(NoticeKind::ServiceMessages),
            None if TOOL_STEPS.contains(&&*step.type_name) || step.type_name.starts_with("BROWSER_") => {
                self.session.aside(event).tool_result("", &step.type_name.to_lowercase(), outcome);
            }
            None => self.session.aside(event).unknown(&step.type_name),
        }
    }
}

impl Call<'_> {
    /// The short transcript writes each value as JSON inside a string: `{"Path": "\"a.txt\"", "Lines": "3"}`.
    fn arguments(&self) -> Value {
        let arguments = match events::arguments(self.args) {
            Value::Object(arguments) => arguments,
            Value::Null => Map::new(),
            other => return other,
        };
        let decoded = |value: &Value| json::parse_embedded::<Value>(value.as_str()?);
        let is_encoded = arguments.values().filter_map(decoded).any(|value| value.is_string() || value.is_array());
        if !is_encoded {
            return Value::Object(arguments);
        }
        let plain = |(key, value)| (key, decoded(&value).unwrap_or(value));
        Value::Object(arguments.into_iter().map(plain).collect())
    }
}
