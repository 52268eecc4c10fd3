//! Tool calls and their results. Python, canvas and pictures were on screen, and are content; the rest is traffic.

use super::fields::{Part, PythonRun};
use super::record::Message;
use super::thread::{IMAGE_PART, Thread, write_picture};
use crate::readers::kit::{Arguments, Outcome};
use crate::readers::services::results;
use crate::{Error, NoticeKind, Role, markdown};

/// o1's reasoning is stored as the output of a tool with this name.
const O1_REASONING: &str = "a8km123";
const PYTHON: [&str; 2] = ["python", "python_user_visible"];
/// The tools that write or read what ChatGPT remembers of a person.
const MEMORY: [&str; 3] = ["bio", "personal_context", "user_info"];
const CHART_PLACEHOLDER: &str = "<<ImageDisplayed>>";

/// The unanswered calls of the latest run of calls. A result names only its tool, so they are answered in order.
#[derive(Clone, Default)]
pub(super) struct Waiting<'a> {
    calls: std::collections::VecDeque<&'a Message<'a>>,
    /// Once a result has come, the next call starts a new run.
    has_result: bool,
}

impl<'a> Waiting<'a> {
    fn add(&mut self, call: &'a Message<'a>) {
        if std::mem::take(&mut self.has_result) {
            self.calls.clear();
        }
        self.calls.push_back(call);
    }

    /// The id of the call that a result of `tool` answers.
    fn answer(&mut self, tool: &str) -> &'a str {
        self.has_result = true;
        self.calls.pop_front().filter(|call| family(&call.recipient) == family(tool)).map_or("", |call| &call.id)
    }
}

/// `web.run` is of the family `web`, which may also answer it.
fn family(tool: &str) -> &str {
    tool.split('.').next().unwrap_or(tool)
}

impl<'a> Thread<'_, 'a> {
    pub fn tool_call(&mut self, call: &'a Message<'a>, answer: Option<&Message<'_>>) -> Result<(), Error> {
        match &*call.recipient {
            tool if MEMORY.contains(&family(tool)) => self.draft.note(NoticeKind::HiddenContext),
            tool if PYTHON.contains(&tool) => {
                self.turn(Role::Assistant, call);
                self.draft.code("python", &call.content.plain_text()?);
            }
            "canmore.create_textdoc" | "canmore.update_textdoc" => {
                self.turn(Role::Assistant, call);
                if !self.branch.canvas.apply(call, answer, &mut self.branch.searches, self.draft)? {
                    self.record_call(call);
                }
            }
            _ => self.record_call(call),
        }
        Ok(())
    }

    pub fn tool_result(&mut self, message: &Message<'_>) -> Result<(), Error> {
        let Message { author, content, metadata, .. } = message;
        match (&*author.name, &*content.content_type) {
            (tool, _) if MEMORY.contains(&family(tool)) => self.draft.note(NoticeKind::HiddenContext),
            _ if message.is_hidden() => self.record_result(message),
            (O1_REASONING, "text") => {
                self.turn(Role::Assistant, message);
                for part in content.parts.parse::<Vec<Part<'_>>>()? {
                    self.thinking(part.text(), metadata);
                }
            }
            (tool, "execution_output") if PYTHON.contains(&tool) => self.python_output(message)?,
            // The pages of an uploaded PDF come as pictures too.
            _ if metadata.command.json().contains("context_stuff") => self.record_result(message),
            // The image generator's name changes with each model.
            (_, "multimodal_text") if content.parts.json().contains(IMAGE_PART) => {
                self.turn(Role::Assistant, message);
                let parts: Vec<Part<'_>> = content.parts.parse()?;
                let (images, rest): (Vec<_>, Vec<_>) = parts.iter().partition(|part| &*part.content_type == IMAGE_PART);
                images.iter().for_each(|image| self.tool_image(&image.asset_pointer));
                self.branch.waiting.has_result = true;
                if !rest.is_empty() {
                    self.record_result(message);
                }
            }
            _ => self.record_result(message),
        }
        Ok(())
    }

    fn record_call(&mut self, call: &'a Message<'a>) {
        if self.draft.keeps_tools() {
            self.turn(Role::Assistant, call);
            self.branch.waiting.add(call);
        }
        self.draft.tool_call(&call.id, &call.recipient, || match call.content.plain_text() {
            Ok(arguments) => Arguments::text(&arguments),
            Err(_) => Arguments::text(&call.content.readable()),
        });
    }

    pub fn record_result(&mut self, message: &Message<'_>) {
        let Message { author, content, metadata, .. } = message;
        if self.draft.keeps_tools() {
            self.turn(Role::Assistant, message);
        }
        self.draft.tool_result(self.branch.waiting.answer(&author.name), &author.name, || {
            let said = content.readable();
            // A search says nothing, and lists the pages that it found.
            let output =
                if markdown::is_blank(&said) { results::readable(metadata.search_result_groups.json()) } else { said };
            Outcome { output, is_error: &*content.content_type == "system_error" }
        });
    }

    pub fn python_output(&mut self, message: &Message<'_>) -> Result<(), Error> {
        self.turn(Role::Assistant, message);
        let run: PythonRun<'_> = message.metadata.aggregate_result.or_default();
        let mut charts = run.messages.iter().filter_map(|output| output.image_url.get());
        for (index, printed) in message.content.plain_text()?.split(CHART_PLACEHOLDER).enumerate() {
            if index > 0 {
                match charts.next() {
                    Some(chart) => self.tool_image(chart),
                    None => self.draft.note(NoticeKind::NotExported),
                }
            }
            self.draft.code("", printed);
        }
        charts.for_each(|chart| self.tool_image(chart));
        Ok(())
    }

    fn tool_image(&mut self, pointer: &str) {
        if self.branch.shown.insert(pointer.to_owned()) {
            write_picture(self.draft, "", pointer);
        }
    }
}
