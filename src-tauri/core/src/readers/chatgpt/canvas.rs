//! Canvas documents, followed through the calls that create and update them.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex, RegexBuilder};
use serde::Deserialize;

use super::markers;
use super::record::Message;
use crate::pattern::pattern;
use crate::readers::shared::Draft;
use crate::readers::shared::json::{self, List, Text};
use crate::{Error, NoticeKind, limits};

/// Python's `\1` and `\g<1>` in a replacement.
static GROUP: LazyLock<Regex> = pattern!(r"\\(?:([1-9])|g<([0-9]+)>)");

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

#[derive(Deserialize)]
struct Update {
    /// A Python regular expression.
    pattern: String,
    replacement: String,
    multiple: Option<bool>,
}

/// Only the tool's answer says which document a call meant.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Target<'a> {
    #[serde(borrow)]
    textdoc_id: Text<'a>,
    textdoc_type: Text<'a>,
}

#[derive(Default)]
struct Document {
    name: String,
    kind: String,
    body: String,
}

#[derive(Default)]
pub(super) struct Canvas {
    documents: HashMap<String, Document>,
    last_id: String,
    /// Each update repeats the whole, so a small input could otherwise give a huge output.
    written: usize,
}

impl Canvas {
    pub fn apply(
        &mut self,
        message: &Message<'_>,
        answer: Option<&Message<'_>>,
        draft: &mut Draft,
    ) -> Result<(), Error> {
        let argument = message.content.plain_text()?;
        let call = json::parse_embedded::<Call>(&argument);
        let Some(call) = call.filter(|call| call.content.is_some() || !call.updates.is_empty()) else {
            // A reply that was stopped leaves half of the JSON.
            draft.note(NoticeKind::UnappliedEdits);
            draft.code("", &argument);
            return Ok(());
        };
        let target: Target<'_> = answer.map(|answer| answer.metadata.canvas.or_default()).unwrap_or_default();
        if call.content.is_some() || !target.textdoc_id.is_empty() {
            self.last_id = target.textdoc_id.to_string();
        }
        let document = self.documents.entry(self.last_id.clone()).or_default();
        if let Some(kind) = call.r#type.as_deref().or(target.textdoc_type.get()) {
            kind.clone_into(&mut document.kind);
        }
        let mut changed = call.content.is_some();
        if let Some(body) = call.content {
            (document.name, document.body) = (call.name.unwrap_or_default(), body);
        }

        let mut unapplied = Vec::new();
        for update in call.updates.iter() {
            match update.apply(&document.body, limits::CONVERSATION_BYTES.saturating_sub(self.written)) {
                Some(body) => {
                    self.written += body.len();
                    (document.body, changed) = (body, true);
                }
                None => unapplied.push(update),
            }
        }
        if changed {
            let body = markers::resolve(&document.body, &message.metadata, &mut draft.notices);
            draft.document(&document.name, language(&document.kind), &body);
        }
        for update in unapplied {
            draft.note(NoticeKind::UnappliedEdits);
            draft.document(&document.name, "", &update.pattern);
            draft.code("", &update.replacement);
        }
        Ok(())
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

impl Update {
    /// `None` if the pattern does not match, needs more than the `regex` crate has, or gives more than `room` bytes.
    fn apply(&self, body: &str, room: usize) -> Option<String> {
        if self.pattern == ".*" {
            return Some(self.replacement.clone());
        }
        if body.len() > room {
            return None;
        }
        let pattern = RegexBuilder::new(&self.pattern).dot_matches_new_line(true).multi_line(true).build().ok()?;
        let most = if self.multiple == Some(true) { usize::MAX } else { 1 };
        let mut updated = String::new();
        let mut copied = None;
        for found in pattern.captures_iter(body).take(most) {
            let span = found.get_match().range();
            updated.push_str(&body[copied.replace(span.end).unwrap_or(0)..span.start]);
            self.expand(&found, &mut updated, room)?;
        }
        Some(updated + &body[copied?..])
    }

    /// A reference to a group that the pattern lacks is the document's own text.
    fn expand(&self, found: &Captures<'_>, updated: &mut String, room: usize) -> Option<()> {
        let mut push = |text: &str| (updated.len() + text.len() <= room).then(|| updated.push_str(text));
        let mut copied = 0;
        for reference in GROUP.captures_iter(&self.replacement) {
            let (_, [number]) = reference.extract();
            let Some(number) = number.parse().ok().filter(|number| *number < found.len()) else { continue };
            push(&self.replacement[copied..reference.get_match().start()])?;
            push(found.get(number).map_or("", |group| group.as_str()))?;
            copied = reference.get_match().end();
        }
        push(&self.replacement[copied..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn update(pattern: &str, replacement: &str, multiple: bool) -> Option<String> {
        let update = Update { pattern: pattern.into(), replacement: replacement.into(), multiple: Some(multiple) };
        update.apply("a = 1\nb = 2", 40)
    }

    #[test]
    fn patterns_work_as_in_python() {
        assert_eq!(update(r"\d", "$0", false).unwrap(), "a = $0\nb = 2");
        assert_eq!(update(r"^(\w) = (\d)$", r"\2\g<1>\3", true).unwrap(), "1a\\3\n2b\\3");
        assert_eq!(update("1.b", "c", false).unwrap(), "a = c = 2");
    }

    #[test]
    fn an_update_that_cannot_be_followed_is_refused() {
        assert_eq!(update("c", "d", false), None);
        assert_eq!(update("a(?= )", "d", false), None);
        assert_eq!(update("", "too long", true), None);
    }
}
