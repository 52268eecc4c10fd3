//! Decides what each message on a branch gives.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::value::RawValue;

use super::canvas::Canvas;
use super::fields::{Attachment, Components, Part, Thought, Widget, WidgetState};
use super::record::{Message, Metadata, RECAP};
use super::searches::Searches;
use super::tools::Waiting;
use super::{markers, wrappers};
use crate::input::Locator;
use crate::readers::kit::json::{self, Raw, Text};
use crate::readers::kit::roles::{self, Voice};
use crate::readers::kit::unknown::holds_words;
use crate::readers::kit::{Draft, Stamp};
use crate::{Error, NoticeKind, Role, markdown};

pub(super) const IMAGE_PART: &str = "image_asset_pointer";

/// What the earlier messages of a branch leave for the later ones.
#[derive(Clone, Default)]
pub(super) struct Branch<'a> {
    pub canvas: Canvas,
    /// The pictures and reports of the current reply. Tools repeat them in several messages.
    pub shown: HashSet<String>,
    pub searches: Searches<'a>,
    pub waiting: Waiting<'a>,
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
    if goes_on || thread.branch.unfinished.is_some() {
        return thread.piece_of_answer(message, goes_on);
    }
    thread.message(message, next).and(thread.research_report(message))
}

pub(super) struct Thread<'t, 'a> {
    pub draft: &'t mut Draft,
    pub branch: &'t mut Branch<'a>,
}

impl<'a> Thread<'_, 'a> {
    fn message(&mut self, message: &'a Message<'a>, next: Option<&Message<'_>>) -> Result<(), Error> {
        let Message { author, content, metadata, .. } = message;
        let is_hidden = message.is_hidden();
        match (roles::voice(&author.role), message.recipient.get().unwrap_or("all")) {
            _ if metadata.is_user_system_message.is_set() => self.leave_out(NoticeKind::HiddenContext),
            (Some(Voice::Tool), _) => self.tool_result(message),
            (voice, _) if content.is_blank() && (is_hidden || voice == Some(Voice::System)) => Ok(()),
            (Some(Voice::System), _) => self.leave_out(NoticeKind::SystemMessages),
            (_, recipient) if is_hidden || recipient == "bio" => self.leave_out(NoticeKind::HiddenContext),
            (Some(Voice::User), _) => {
                self.branch.shown.clear();
                (self.branch.searches, self.branch.waiting) = Default::default();
                self.speech(Role::User, message)
            }
            (Some(Voice::Assistant), "all") => self.speech(Role::Assistant, message),
            (Some(Voice::Assistant), _) => self.tool_call(message, next),
            (None, _) => {
                self.draft.notices.add_named(NoticeKind::UnknownRole, &author.role);
                Ok(())
            }
        }
    }

    fn leave_out(&mut self, kind: NoticeKind) -> Result<(), Error> {
        self.draft.note(kind);
        Ok(())
    }

    pub fn turn(&mut self, role: Role, message: &Message<'_>) {
        let model: Text<'_> = message.metadata.model_slug.or_default();
        self.draft.turn(role, Stamp::new(message.create_time.0, model.get()));
    }

    fn speech(&mut self, role: Role, message: &Message<'_>) -> Result<(), Error> {
        let Message { content, metadata, .. } = message;
        self.turn(role, message);
        let start = self.draft.mark();
        let Components { fallback_markdown } = metadata.model_dil_v2.or_default();
        match &*content.content_type {
            "text" if !markdown::is_blank(&fallback_markdown) => self.prose(role, &fallback_markdown, metadata),
            "text" | "multimodal_text" | "" => {
                self.parts(role, &content.parts.parse::<Vec<_>>()?, metadata);
                let text: Text<'_> = self.draft.field("text", content.text);
                self.prose(role, &text, metadata);
            }
            "thoughts" => {
                for thought in self.draft.items::<Thought<'_>>("thoughts", content.thoughts) {
                    let start = self.draft.mark();
                    self.thought(&thought, metadata);
                    self.draft.unknown_if_silent(start, "thoughts", thought.json);
                }
            }
            "code" => {
                let language: Text<'_> = content.language.or_default();
                self.draft.code(if &*language == "unknown" { "" } else { &language }, &content.plain_text()?);
            }
            "execution_output" => self.python_output(message)?,
            RECAP => return Ok(()),
            "user_editable_context" | "model_editable_context" | "app_pairing_content" => {
                self.draft.note(NoticeKind::HiddenContext);
            }
            "tether_quote" | "tether_browsing_display" | "sonic_webpage" => self.record_result(message),
            "system_error" => self.draft.note(NoticeKind::ServiceMessages),
            other => self.draft.unknown(other),
        }
        // A field that belongs to another type, such as a `thoughts` message with `parts`.
        let is_unread = |field: &Raw<'_>| !field.is_blank() && holds_words(field.json());
        if self.draft.is_silent_since(start) && !message.is_answer_text() && content.fields().iter().any(is_unread) {
            self.draft.unknown(&content.content_type);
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
        let quoted: Text<'_> = self.draft.field("targeted_reply", metadata.targeted_reply);
        self.draft.quote(&quoted);
        for part in parts {
            match &*part.content_type {
                kind @ ("" | "text" | "audio_transcription") if part.lacks_text() => self.draft.unknown(kind),
                "" | "text" | "audio_transcription" => self.prose(role, part.text(), metadata),
                IMAGE_PART => {
                    let name = file_id(&part.asset_pointer).and_then(|id| picture_names.get(id));
                    write_picture(self.draft, name.unwrap_or(&""), &part.asset_pointer);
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

    /// The summary is a caption above the text, or all that the export has.
    fn thought(&mut self, Thought { summary, content }: &Thought<'_>, metadata: &Metadata<'_>) {
        if markdown::is_blank(content) {
            return self.thinking(summary, metadata);
        }
        if !markdown::is_blank(summary) {
            self.draft.note(NoticeKind::Furniture);
        }
        self.thinking(content, metadata);
    }

    pub fn thinking(&mut self, text: &str, metadata: &Metadata<'_>) {
        let text = self.resolved(text, metadata);
        self.draft.thinking(&text);
    }

    fn resolved<'t>(&mut self, text: &'t str, metadata: &Metadata<'_>) -> Cow<'t, str> {
        markers::resolve(text, metadata, &mut self.branch.searches, &mut self.draft.notices)
    }

    /// The message that carries a report may itself be hidden.
    fn research_report(&mut self, carrier: &Message<'_>) -> Result<(), Error> {
        if !carrier.metadata.chatgpt_sdk.json().contains("report_message") {
            return Ok(());
        }
        let state = carrier.metadata.chatgpt_sdk.or_default::<Widget<'_>>().widget_state;
        let embedded = json::parse_embedded::<Box<RawValue>>(&state.or_default::<Text<'_>>());
        let state = embedded.as_deref().map_or(state.json(), RawValue::get);
        match json::parse::<WidgetState<'_>>(state).ok().and_then(|state| state.report_message) {
            None => self.draft.unknown("report_message"),
            // The research is still running.
            Some(None) => {}
            Some(Some(report)) => {
                if self.branch.shown.insert(report.content.plain_text()?.to_string()) {
                    self.speech(Role::Assistant, &report)?;
                }
            }
        }
        Ok(())
    }
}

pub(super) fn write_picture(draft: &mut Draft, alt: &str, pointer: &str) {
    if pointer.is_empty() {
        return draft.note(NoticeKind::NotExported);
    }
    draft.image(alt, pointer);
    if let Some(id) = file_id(pointer) {
        draft.locate(pointer, Locator::Id(id.to_owned()));
    }
}

/// What the name of a pointer's file starts with. A share page adds a query.
fn file_id(pointer: &str) -> Option<&str> {
    pointer.strip_prefix("file-service://").or(pointer.strip_prefix("sediment://"))?.split('?').next()
}
