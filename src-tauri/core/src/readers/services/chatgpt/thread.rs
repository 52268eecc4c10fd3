//! Decides what each message on a branch gives.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::value::RawValue;

use super::canvas::Canvas;
use super::record::{Attachment, Components, Message, Metadata, Part, PythonRun, Thought, Widget, WidgetState};
use super::searches::Searches;
use super::{markers, wrappers};
use crate::input::Locator;
use crate::readers::kit::json::{self, Text};
use crate::readers::kit::{Draft, Stamp};
use crate::{Error, ErrorKind, NoticeKind, Role, markdown};

/// The tool as which o1 wrote its reasoning.
const O1_REASONING: &str = "a8km123";
const PYTHON: [&str; 2] = ["python", "python_user_visible"];
const IMAGE_PART: &str = "image_asset_pointer";
const CHART_PLACEHOLDER: &str = "<<ImageDisplayed>>";

/// What the earlier messages of a branch leave for the later ones.
#[derive(Clone, Default)]
pub(super) struct Branch<'a> {
    canvas: Canvas,
    /// The pictures and reports of the current reply. Tools repeat them in several messages.
    shown: HashSet<String>,
    searches: Searches<'a>,
    /// An answer that was cut short in mid-word and is still going on: its first message, and its text so far.
    unfinished: Option<(&'a Message<'a>, String)>,
}

pub(super) fn write<'a>(
    message: &'a Message<'a>,
    next: Option<&Message<'_>>,
    branch: &mut Branch<'a>,
    draft: &mut Draft,
) -> Result<(), Error> {
    let mut thread = Thread { draft, branch };
    // Another branch can leave an answer where the one on screen continues it.
    if thread.branch.unfinished.as_ref().is_some_and(|(first, _)| !first.goes_on_in(message)) {
        thread.finish_answer();
    }
    thread.branch.searches.add(message.metadata.search_result_groups);
    let goes_on = next.is_some_and(|next| message.goes_on_in(next));
    let written = if goes_on || thread.branch.unfinished.is_some() {
        thread.piece_of_answer(message, goes_on)
    } else {
        thread.message(message, next).and(thread.research_report(message))
    };
    // The parser's position counts from the start of a field, which would mislead.
    written.map_err(|_| Error::from(ErrorKind::Damaged).because("a message's content is unreadable and left out"))
}

struct Thread<'t, 'a> {
    draft: &'t mut Draft,
    branch: &'t mut Branch<'a>,
}

impl<'a> Thread<'_, 'a> {
    fn message(&mut self, message: &Message<'_>, next: Option<&Message<'_>>) -> Result<(), Error> {
        let Message { author, content, metadata, .. } = message;
        let is_hidden = message.is_hidden();
        match (&*author.role, message.recipient.get().unwrap_or("all")) {
            _ if metadata.is_user_system_message.is_set() => self.leave_out(NoticeKind::HiddenContext),
            (role, _) if content.is_blank() && (is_hidden || role == "system") => Ok(()),
            ("system" | "developer", _) => self.leave_out(NoticeKind::SystemMessages),
            ("tool", _) if is_hidden => self.leave_out(NoticeKind::ToolMessages),
            ("tool", _) => self.tool_result(message),
            (_, recipient) if is_hidden || recipient == "bio" => self.leave_out(NoticeKind::HiddenContext),
            ("user", _) => {
                self.branch.shown.clear();
                self.branch.searches = Searches::default();
                self.speech(Role::User, message)
            }
            ("assistant", "all") => self.speech(Role::Assistant, message),
            ("assistant", tool) => self.tool_call(tool, message, next),
            (other, _) => {
                self.draft.notices.add_named(NoticeKind::UnknownRole, other);
                Ok(())
            }
        }
    }

    fn leave_out(&mut self, kind: NoticeKind) -> Result<(), Error> {
        self.draft.note(kind);
        Ok(())
    }

    fn turn(&mut self, role: Role, message: &Message<'_>) {
        let model: Text<'_> = message.metadata.model_slug.or_default();
        self.draft.turn(role, Stamp::new(message.create_time.0, model.get()));
    }

    fn speech(&mut self, role: Role, message: &Message<'_>) -> Result<(), Error> {
        let Message { content, metadata, .. } = message;
        self.turn(role, message);
        let Components { fallback_markdown } = metadata.model_dil_v2.or_default();
        match &*content.content_type {
            "text" if !markdown::is_blank(&fallback_markdown) => self.prose(role, &fallback_markdown, metadata),
            "text" | "multimodal_text" | "" => {
                self.parts(role, &content.parts.parse::<Vec<_>>()?, metadata);
                self.prose(role, &content.text.or_default::<Text<'_>>(), metadata);
            }
            "thoughts" => {
                for Thought { summary, content } in content.thoughts.parse::<Vec<_>>()? {
                    self.thinking(if markdown::is_blank(&content) { &summary } else { &content }, metadata);
                }
            }
            "code" => {
                let language: Text<'_> = content.language.or_default();
                self.draft.code(if &*language == "unknown" { "" } else { &language }, &content.plain_text()?);
            }
            "execution_output" => self.python_output(message)?,
            // Only a caption, such as "Thought for 5s".
            "reasoning_recap" => {}
            "user_editable_context" | "model_editable_context" | "app_pairing_content" => {
                self.draft.note(NoticeKind::HiddenContext);
            }
            "tether_quote" | "tether_browsing_display" | "sonic_webpage" => self.draft.note(NoticeKind::ToolMessages),
            "system_error" => self.draft.note(NoticeKind::ServiceMessages),
            other => self.draft.unknown(other),
        }
        Ok(())
    }

    fn piece_of_answer(&mut self, piece: &'a Message<'a>, goes_on: bool) -> Result<(), Error> {
        let text = piece.content.plain_text();
        let resolved = self.resolved(text.as_deref().unwrap_or(""), &piece.metadata);
        self.branch.unfinished.get_or_insert((piece, String::new())).1.push_str(&resolved);
        if !goes_on {
            self.finish_answer();
        }
        text.map(drop)
    }

    fn finish_answer(&mut self) {
        if let Some((first, whole)) = self.branch.unfinished.take() {
            self.turn(Role::Assistant, first);
            self.draft.text(&wrappers::remove(&whole));
        }
    }

    fn parts(&mut self, role: Role, parts: &[Part<'_>], metadata: &Metadata<'_>) {
        let is_image = |part: &&Part<'_>| &*part.content_type == IMAGE_PART;
        let pictured: HashSet<_> =
            parts.iter().filter(is_image).filter_map(|part| file_id(&part.asset_pointer)).collect();
        let attachments: Vec<Attachment<'_>> = metadata.attachments.each_or_default();
        let mut picture_names = HashMap::new();
        for Attachment { id, name } in &attachments {
            if pictured.contains(&**id) {
                picture_names.insert(&**id, &**name);
            } else {
                self.draft.attachment(name, "");
            }
        }
        self.draft.quote(&metadata.targeted_reply.or_default::<Text<'_>>());
        for part in parts {
            match &*part.content_type {
                "" | "text" | "audio_transcription" => self.prose(role, &part.text, metadata),
                IMAGE_PART => {
                    let name = file_id(&part.asset_pointer).and_then(|id| picture_names.get(id));
                    self.image(name.unwrap_or(&""), &part.asset_pointer);
                }
                "audio_asset_pointer"
                | "real_time_user_audio_video_asset_pointer"
                | "video_container_asset_pointer" => {
                    self.draft.note(NoticeKind::Recordings);
                }
                other => self.draft.unknown(other),
            }
        }
    }

    /// Markup in a prompt was typed or pasted, and stays.
    fn prose(&mut self, role: Role, text: &str, metadata: &Metadata<'_>) {
        if role == Role::User {
            return self.draft.text(text);
        }
        let text = self.resolved(text, metadata);
        self.draft.text(&wrappers::remove(&text));
    }

    fn thinking(&mut self, text: &str, metadata: &Metadata<'_>) {
        let text = self.resolved(text, metadata);
        self.draft.thinking(&text);
    }

    fn resolved<'t>(&mut self, text: &'t str, metadata: &Metadata<'_>) -> Cow<'t, str> {
        markers::resolve(text, metadata, &mut self.branch.searches, &mut self.draft.notices)
    }

    fn image(&mut self, alt: &str, pointer: &str) {
        if pointer.is_empty() {
            return self.draft.note(NoticeKind::NotExported);
        }
        self.draft.image(alt, pointer);
        if let Some(id) = file_id(pointer) {
            self.draft.locate(pointer, Locator::Id(id.to_owned()));
        }
    }

    fn tool_image(&mut self, pointer: &str) {
        if self.branch.shown.insert(pointer.to_owned()) {
            self.image("", pointer);
        }
    }

    fn tool_call(&mut self, tool: &str, call: &Message<'_>, answer: Option<&Message<'_>>) -> Result<(), Error> {
        if PYTHON.contains(&tool) {
            self.turn(Role::Assistant, call);
            self.draft.code("python", &call.content.plain_text()?);
        } else if matches!(tool, "canmore.create_textdoc" | "canmore.update_textdoc") {
            self.turn(Role::Assistant, call);
            self.branch.canvas.apply(call, answer, &mut self.branch.searches, self.draft)?;
        } else {
            self.draft.note(NoticeKind::ToolMessages);
        }
        Ok(())
    }

    fn tool_result(&mut self, message: &Message<'_>) -> Result<(), Error> {
        let Message { author, content, metadata, .. } = message;
        match (&*author.name, &*content.content_type) {
            (O1_REASONING, "text") => {
                self.turn(Role::Assistant, message);
                for part in content.parts.parse::<Vec<Part<'_>>>()? {
                    self.thinking(&part.text, metadata);
                }
            }
            (tool, "execution_output") if PYTHON.contains(&tool) => self.python_output(message)?,
            // The pages of an uploaded PDF come as pictures too.
            _ if metadata.command.json().contains("context_stuff") => self.draft.note(NoticeKind::ToolMessages),
            // The image generator's name changes with each model.
            (_, "multimodal_text") if content.parts.json().contains(IMAGE_PART) => {
                self.turn(Role::Assistant, message);
                let parts: Vec<Part<'_>> = content.parts.parse()?;
                let (images, rest): (Vec<_>, Vec<_>) = parts.iter().partition(|part| &*part.content_type == IMAGE_PART);
                images.iter().for_each(|image| self.tool_image(&image.asset_pointer));
                self.draft.notices.add(NoticeKind::ToolMessages, usize::from(!rest.is_empty()));
            }
            _ => self.draft.note(NoticeKind::ToolMessages),
        }
        Ok(())
    }

    fn python_output(&mut self, message: &Message<'_>) -> Result<(), Error> {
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

    /// The message that carries a report may itself be hidden.
    fn research_report(&mut self, carrier: &Message<'_>) -> Result<(), Error> {
        let state = carrier.metadata.chatgpt_sdk.or_default::<Widget<'_>>().widget_state;
        if !state.json().contains("report_message") {
            return Ok(());
        }
        let embedded = json::parse_embedded::<Box<RawValue>>(&state.or_default::<Text<'_>>());
        let state: WidgetState<'_> = json::parse(embedded.as_deref().map_or(state.json(), RawValue::get))?;
        match state.report_message {
            Some(report) if self.branch.shown.insert(report.content.plain_text()?.to_string()) => {
                self.speech(Role::Assistant, &report)
            }
            _ => Ok(()),
        }
    }
}

/// What the name of a pointer's file starts with. A share page adds a query.
fn file_id(pointer: &str) -> Option<&str> {
    pointer.strip_prefix("file-service://").or(pointer.strip_prefix("sediment://"))?.split('?').next()
}
