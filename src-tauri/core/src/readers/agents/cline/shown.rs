//! A task as it was shown. This form has times and every turn, but of tools' results only those of commands and servers.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::readers::agents::events::{Event, Fingerprint, Saying, Session};
use crate::readers::agents::store;
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{self, Extras, Label, Text};
use crate::readers::kit::{Arguments, Context, Draft, Log, Outline, Time, Usage};
use crate::{Error, NoticeKind};

pub(super) const FILE_NAME: &str = "ui_messages.json";

const CALLS: &str =
    "tool command use_mcp_server browser_action browser_action_launch use_subagents new_task report_bug";
const TOOL_NOTES: &str = "user_feedback_diff user_edit_todos task_progress browser_action_result codebase_search_result
    mcp_notification hook hook_status hook_output hook_output_stream load_mcp_documentation generate_explanation";
const STATUS: &str = "error error_retry diff_error info api_req_failed api_req_retried api_req_retry_delayed
    api_req_rate_limit_wait mistake_limit_reached auto_approval_max_req_reached shell_integration_warning
    shell_integration_warning_with_suggestion clineignore_error rooignore_error command_permission_denied
    condense_context_error too_many_tools_warning payment_required_prompt invalid_model";
const CONTEXT: &str =
    "condense condense_context summarize_task compaction sliding_window_truncation conditional_rules_applied";
const SUB_AGENTS: &str = "subagent subtask_result";
const BOOKKEEPING: &str = "checkpoint_created checkpoint_saved checkpoint_restore resume_task resume_completed_task
    mcp_server_request_started api_req_deleted deleted_api_reqs subagent_usage browser_session_status";
/// The kinds of entry that are only counted.
const COUNTED: [(&str, NoticeKind); 4] = [
    (TOOL_NOTES, NoticeKind::ToolMessages),
    (STATUS, NoticeKind::ServiceMessages),
    (CONTEXT, NoticeKind::HiddenContext),
    (SUB_AGENTS, NoticeKind::SubAgents),
];

fn is_among(kinds: &str, kind: &str) -> bool {
    kinds.split_whitespace().any(|listed| listed == kind)
}

pub(super) fn claims(entry: &Outline<'_>) -> bool {
    entry["ts"].is_number() && ["say", "ask"].iter().any(|key| entry["type"] == *key && entry[*key].is_string())
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry<'a> {
    /// The time, which is also the id.
    #[serde(borrow)]
    ts: Label<'a>,
    say: Label<'a>,
    ask: Label<'a>,
    text: Text<'a>,
    reasoning: Text<'a>,
    images: Extras<Label<'a>>,
    files: Extras<Label<'a>>,
    model_info: Value,
}

struct Task {
    session: Session,
    has_begun: bool,
    model: Option<String>,
    /// A request's entry stands before its response, and has the tokens.
    usage: Usage,
    /// The id of the latest call.
    call_id: String,
    /// That call's output, which comes in pieces.
    output: Option<String>,
    /// The option that was clicked, which the next prompt may repeat.
    chosen: String,
    /// The latest text of this response. Cline can store it twice as it streams.
    said: Option<Fingerprint>,
}

pub(super) fn read(log: &mut Log<'_>, context: &mut Context<'_>) -> Result<(), Error> {
    let mut task = Task {
        session: super::new_task(context),
        has_begun: false,
        model: None,
        usage: Usage::default(),
        call_id: String::new(),
        output: None,
        chosen: String::new(),
        said: None,
    };
    log.each(context, |json, _| {
        let entry: Entry<'_> = json::parse(json)?;
        task.add(&entry);
        task.session.end_record(entry.kind(), json);
        Ok(())
    });
    task.end_call();
    task.end_response();
    task.session.emit(context);
    Ok(())
}

impl Task {
    fn add(&mut self, entry: &Entry<'_>) {
        let kind = entry.kind();
        let event = self.session.next_event(&entry.ts, Time::parse(&entry.ts).0);
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        match kind {
            "task" | "user_feedback" => self.add_prompt(entry, event),
            // Older versions store the task itself as the first text.
            "text" if is_first => self.add_prompt(entry, event),
            "api_req_started" | "api_req_finished" => self.add_request(entry),
            "text" if self.is_repeated(entry) => {}
            "text" | "completion_result" | "plan_completion_result" | "image" => {
                let draft = self.reply(event);
                draft.thinking(&entry.reasoning);
                match kind {
                    "image" => {}
                    // This mark makes Cline show its button for the task's changes.
                    "completion_result" => draft.text(entry.text.strip_suffix("HAS_CHANGES").unwrap_or(&entry.text)),
                    _ => draft.text(&entry.text),
                }
                entry.write_images(draft);
            }
            "reasoning" => self.reply(event).thinking(entry.text.get().unwrap_or(&entry.reasoning)),
            "followup" => self.add_question(entry, event, Saying::Questions),
            "plan_mode_respond" | "plan_mode_response" | "act_mode_respond" => {
                self.add_question(entry, event, Saying::Argument("response"));
            }
            "command_output" | "mcp_server_response" => self.add_output(&entry.text),
            _ if is_among(CALLS, kind) => self.add_call(kind, entry, event),
            "checkpoint_saved" => super::mark_as_fork(&mut self.session.draft.head),
            _ if is_among(BOOKKEEPING, kind) => {}
            _ => match COUNTED.iter().find(|(kinds, _)| is_among(kinds, kind)) {
                Some((_, notice)) => self.session.draft.note(*notice),
                None => self.session.draft.unknown(kind),
            },
        }
    }

    fn reply(&mut self, event: Event<'_>) -> &mut Draft {
        self.session.reply(event, self.model.as_deref())
    }

    fn is_repeated(&mut self, entry: &Entry<'_>) -> bool {
        let text = Some(Fingerprint::of(&*entry.text));
        std::mem::replace(&mut self.said, text) == text && !entry.text.is_empty() && entry.images.is_empty()
    }

    fn add_prompt(&mut self, entry: &Entry<'_>, event: Event<'_>) {
        self.end_response();
        let repeats_choice = entry.text.get() == Some(&std::mem::take(&mut self.chosen));
        if repeats_choice && entry.files.is_empty() && entry.images.is_empty() {
            return;
        }
        let draft = self.session.prompt(event);
        entry.files.iter().for_each(|path| draft.attachment(store::file_name(path), ""));
        entry.write_images(draft);
        if !repeats_choice {
            draft.verbatim(&entry.text);
        }
    }

    fn add_request(&mut self, entry: &Entry<'_>) {
        self.end_response();
        self.chosen.clear();
        if let Some(model) = entry.model_info["modelId"].as_str() {
            self.model = Some(model.to_owned());
        }
        let request: Value = json::parse_embedded(&entry.text).unwrap_or_default();
        super::learn_project(json::text(&request["request"]), &mut self.session.draft.head);
        self.usage = Usage::of(["tokensIn", "tokensOut", "cacheReads", "cacheWrites"].map(|key| &request[key]));
        if request["apiProtocol"].is_string() {
            super::mark_as_fork(&mut self.session.draft.head);
            // The forks count cached tokens in the input, except in older versions, where the input can be the smaller.
            let uncached = self.usage.without_cached_input();
            if uncached.input_tokens > 0 {
                self.usage = uncached;
            }
        }
    }

    fn end_response(&mut self) {
        self.said = None;
        self.session.usage_apart(self.model.as_deref(), std::mem::take(&mut self.usage));
    }

    /// The text is JSON, or in older versions the question itself.
    fn add_question(&mut self, entry: &Entry<'_>, event: Event<'_>, saying: Saying) {
        let mut question = json::unpacked((*entry.text).into());
        if let Some(suggested) = question.get("suggest") {
            question["options"] = suggested.clone();
        }
        let draft = self.reply(event);
        if !saying.write(&question, draft) {
            draft.text(&entry.text);
        }
        if let Some(chosen) = question["selected"].as_str() {
            self.end_response();
            self.session.answer_to(event, chosen);
            chosen.clone_into(&mut self.chosen);
        }
    }

    fn add_call(&mut self, kind: &str, entry: &Entry<'_>, event: Event<'_>) {
        self.end_call();
        self.call_id = entry.ts.to_string();
        // A command that needs the person's approval has a mark at its end.
        let command = || json!({"command": entry.text.strip_suffix("REQ_APP").unwrap_or(&entry.text)});
        let mut arguments = if kind == "command" { command() } else { json::unpacked((*entry.text).into()) };
        let tool = arguments.as_object_mut().and_then(|arguments| arguments.remove("tool"));
        let name = tool.as_ref().and_then(Value::as_str).unwrap_or(kind);
        self.reply(event).tool_call(&entry.ts, name, || Arguments::value(&arguments));
    }

    fn add_output(&mut self, piece: &str) {
        let output = self.output.get_or_insert_default();
        if self.session.draft.keeps_tools() && !piece.is_empty() {
            output.push_str(piece);
            if !piece.ends_with('\n') {
                output.push('\n');
            }
        }
    }

    fn end_call(&mut self) {
        if let Some(output) = self.output.take() {
            self.session.aside(Event::default()).tool_result(&self.call_id, "", || output.into());
        }
    }
}

impl Entry<'_> {
    fn kind(&self) -> &str {
        self.say.get().unwrap_or(&self.ask)
    }

    fn write_images(&self, draft: &mut Draft) {
        self.images.iter().for_each(|image| write_image(draft, "", image));
    }
}
