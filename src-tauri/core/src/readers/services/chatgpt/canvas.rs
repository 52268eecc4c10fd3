//! Canvas documents, followed through the calls that create and update them.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;

use super::canvas_stopped::Stopped;
use super::canvas_update::{Update, WHOLE};
use super::markers;
use super::record::Message;
use super::searches::Searches;
use crate::readers::kit::Draft;
use crate::readers::kit::json::{self, List, Loose, Text};
use crate::readers::services::artifacts::{Artifacts, Heading};
use crate::{Error, NoticeKind, limits};

/// A call's argument: a new document, or `updates` to one.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Call {
    name: Option<String>,
    /// `document`, or `code/` and a language.
    r#type: Option<String>,
    content: Option<String>,
    updates: List<Update>,
}

/// Only the tool's answer says which document a call meant.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Target<'a> {
    #[serde(borrow)]
    textdoc_id: Text<'a>,
    textdoc_type: Text<'a>,
    is_failure: Loose<bool>,
    from_version: Loose<u64>,
    version: Loose<u64>,
}

#[derive(Clone, Default)]
struct Document {
    name: String,
    kind: String,
    /// With its markers.
    body: Arc<str>,
    version: Option<u64>,
    /// The user's own edits raise the version, but are not in the export.
    is_outdated: bool,
}

#[derive(Clone, Default)]
pub(super) struct Canvas {
    shown: Artifacts,
    documents: HashMap<String, Document>,
    last_id: String,
    /// The bytes that updates have gone through. Each reads the whole document, so without a limit a small input could
    /// take hours.
    updated_bytes: usize,
}

impl Canvas {
    /// Shows what a call made, and returns whether it made anything.
    pub fn apply(
        &mut self,
        message: &Message<'_>,
        answer: Option<&Message<'_>>,
        searches: &mut Searches<'_>,
        draft: &mut Draft,
    ) -> Result<bool, Error> {
        let argument = message.content.plain_text()?;
        // Some chats have only this in the place of each call.
        if &*argument == "The output of this plugin was redacted." {
            return Ok(false);
        }
        let call = json::parse_embedded::<Call>(&argument);
        let Some(call) = call.filter(|call| call.content.is_some() || !call.updates.is_empty()) else {
            return Ok(self.show_as_given(&argument, draft));
        };
        let target: Target<'_> = answer.map(|answer| answer.metadata.canvas.or_default()).unwrap_or_default();
        if target.is_failure.is_set() {
            return Ok(false);
        }
        if call.content.is_some() || !target.textdoc_id.is_empty() {
            self.last_id = target.textdoc_id.to_string();
        }
        let document = self.documents.entry(self.last_id.clone()).or_default();
        if let Some(kind) = call.r#type.as_deref().or(target.textdoc_type.get()) {
            kind.clone_into(&mut document.kind);
        }
        document.is_outdated |= document.version.zip(target.from_version.0).is_some_and(|(known, from)| known != from);
        document.version = target.version.0;
        let mut is_rewritten = call.content.is_some();
        if let Some(body) = call.content {
            (document.name, document.body) = (call.name.unwrap_or_default(), body.into());
        }

        let heading = Heading { id: &self.last_id, title: &document.name, language: language(&document.kind) };
        let mut resolved =
            |body: &str, notices: &mut _| markers::resolve(body, &message.metadata, searches, notices).into_owned();
        let mut is_changed = false;
        let mut unapplied = Vec::new();
        for update in call.updates.iter() {
            document.is_outdated &= !update.replaces_all();
            let room = limits::CONVERSATION_BYTES.saturating_sub(self.updated_bytes);
            let body = if document.is_outdated { None } else { update.apply(&document.body, room) };
            let Some(body) = body else {
                if !document.is_outdated {
                    // The search for its pattern may have gone through the whole document too.
                    self.updated_bytes += document.body.len();
                }
                unapplied.push(update);
                continue;
            };
            // Each update is an edit of its own, since one that spans them all could be as long as the document.
            if is_changed && !is_rewritten {
                self.shown.change(&heading, &resolved(&document.body, &mut Default::default()), draft);
            }
            self.updated_bytes += body.len();
            is_rewritten |= update.replaces_all();
            (document.body, is_changed) = (body.into(), true);
        }
        if is_rewritten || is_changed {
            let body = resolved(&document.body, &mut draft.notices);
            if is_rewritten {
                self.shown.write(&heading, &body, draft)
            } else {
                self.shown.change(&heading, &body, draft)
            }
        }
        for update in unapplied {
            draft.note(NoticeKind::UnappliedEdits);
            draft.document(&document.name, "", &update.pattern);
            draft.code("", &update.replacement);
        }
        Ok(true)
    }

    /// A call that cannot be parsed changed no document, but what it had written was on screen.
    fn show_as_given(&self, argument: &str, draft: &mut Draft) -> bool {
        let start = draft.mark();
        match Stopped::parse(argument) {
            None => draft.code("", argument),
            Some(call) if !call.content.is_empty() => draft.document(&call.name, language(&call.r#type), &call.content),
            Some(call) => {
                let (name, kind) = self.documents.get(&self.last_id).map_or(("", ""), |last| (&last.name, &last.kind));
                for update in call.updates.iter().filter(|update| !update.replacement.is_empty()) {
                    if update.pattern == WHOLE {
                        draft.document(name, language(kind), &update.replacement);
                    } else {
                        draft.document(name, "", &update.pattern);
                        draft.code("", &update.replacement);
                    }
                }
            }
        }
        let is_shown = !draft.is_silent_since(start);
        if is_shown {
            draft.note(NoticeKind::UnappliedEdits);
        }
        is_shown
    }
}

fn language(kind: &str) -> &str {
    match kind {
        "document" => "markdown",
        "code/react" => "jsx",
        "code/other" => "",
        _ => kind.strip_prefix("code/").unwrap_or(""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_update_that_finds_nothing_counts_towards_the_limit() {
        let call = r#"{"content": "Peas.", "updates": [{"pattern": "Beans", "replacement": "Corn"}]}"#;
        let record = serde_json::json!({"content": {"parts": [call]}}).to_string();
        let message: Message<'_> = json::parse(&record).unwrap();
        let mut canvas = Canvas::default();
        canvas.apply(&message, None, &mut Searches::default(), &mut Draft::default()).unwrap();
        assert_eq!(canvas.updated_bytes, "Peas.".len());
    }
}
