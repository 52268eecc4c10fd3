//! Artifacts and created files, followed through the calls that change them.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;

use super::record::Citations;
use crate::markdown::languages;
use crate::markdown::segments::attributes::attribute;
use crate::readers::kit::Draft;
use crate::readers::kit::json::{self, List, Text};
use crate::readers::kit::unknown::holds_words;
use crate::readers::services::artifacts::{Artifacts, Heading};
use crate::{NoticeKind, limits, markdown};

/// The language of each type of artifact but `application/vnd.ant.code`, which states its own.
const LANGUAGES: &[(&str, &str)] = &[
    ("text/markdown", "markdown"),
    ("text/html", "html"),
    ("image/svg+xml", "svg"),
    ("application/vnd.ant.react", "jsx"),
    ("application/vnd.ant.mermaid", "mermaid"),
];

const FILE_TOOLS: [&str; 4] = ["create_file", "str_replace", "Write", "Edit"];
const CARD_TOOLS: [&str; 3] = ["visualize:show_widget", "message_compose_v1", "ask_user_input_v0"];

/// A call's arguments: a whole text, or an edit. After the first call, type and title are left out.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Call<'a> {
    #[serde(borrow)]
    id: Text<'a>,
    #[serde(alias = "file_path")]
    path: Text<'a>,
    title: Text<'a>,
    r#type: Text<'a>,
    language: Text<'a>,
    #[serde(alias = "file_text")]
    content: Text<'a>,
    md_citations: Citations<'a>,
    #[serde(alias = "old_string")]
    old_str: Text<'a>,
    #[serde(alias = "new_string")]
    new_str: Text<'a>,
}

/// The arguments of the tools that show a drawing, drafts of a message, or questions to choose an answer to.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Card<'a> {
    #[serde(borrow, alias = "label")]
    title: Text<'a>,
    widget_code: Text<'a>,
    subject: Text<'a>,
    body: Text<'a>,
    variants: List<Card<'a>>,
    questions: List<Question<'a>>,
}

#[derive(Deserialize)]
struct Question<'a> {
    #[serde(borrow)]
    question: Text<'a>,
    #[serde(default)]
    options: List<Text<'a>>,
}

#[derive(Clone, Default)]
struct Artifact {
    title: String,
    language: String,
    /// Without the links of its citations.
    body: Arc<str>,
}

/// The artifacts and files of one branch.
#[derive(Clone, Default)]
pub(super) struct Workspace {
    shown: Artifacts,
    /// By id or path.
    known: HashMap<String, Artifact>,
    /// The bytes that edits have gone through. Each reads the whole artifact, so without a limit a small input could
    /// take hours.
    edited_bytes: usize,
}

impl Workspace {
    /// Shows what a tool call made. Returns whether the tool is one that makes something.
    pub fn call(&mut self, tool: &str, input: &str, draft: &mut Draft) -> bool {
        let shown = if tool == "artifacts" || FILE_TOOLS.contains(&tool) {
            json::parse(input).map(|call| self.apply(&call, draft))
        } else if CARD_TOOLS.contains(&tool) {
            json::parse(input).map(|card: Card<'_>| card.show(draft))
        } else {
            return false;
        };
        match shown {
            Ok(()) => {}
            Err(_) if holds_words(input) => draft.unknown(tool),
            Err(_) => draft.note(NoticeKind::NotExported),
        }
        true
    }

    /// Shows an `<antArtifact>`.
    pub fn tag(&mut self, attributes: &str, body: &str, draft: &mut Draft) {
        let [id, title, r#type, language] = ["identifier", "title", "type", "language"]
            .map(|name| Text(attribute(attributes, name).unwrap_or_default()));
        self.apply(&Call { id, title, r#type, language, content: Text(body.into()), ..Call::default() }, draft);
    }

    fn apply(&mut self, call: &Call<'_>, draft: &mut Draft) {
        let id = call.path.get().unwrap_or(&call.id);
        let Artifact { title, language, body } = self.known.entry(id.to_owned()).or_default();
        if let Some(stated) = call.title.get().or(call.path.get()) {
            stated.clone_into(title);
        }
        if let Some(stated) = call.language() {
            stated.clone_into(language);
        }
        let heading = Heading { id, title, language };
        if let Some(content) = call.content.get() {
            *body = content.into();
            let content = call.md_citations.place(content, &mut draft.notices);
            self.shown.write(&heading, &content, draft);
        } else if call.old_str.is_empty() && call.new_str.is_empty() {
            draft.note(NoticeKind::NotExported);
        } else {
            self.edited_bytes += body.len();
            let is_within_limit = self.edited_bytes <= limits::CONVERSATION_BYTES;
            let place = if is_within_limit { only_match(body, &call.old_str) } else { None };
            match place {
                Some(at) => {
                    *body = [&body[..at], &call.new_str, &body[at + call.old_str.len()..]].concat().into();
                    let body = call.md_citations.place(body, &mut draft.notices);
                    self.shown.change(&heading, &body, draft);
                }
                None => {
                    draft.note(NoticeKind::UnappliedEdits);
                    draft.document(title, "", &call.old_str);
                    draft.code("", &call.new_str);
                }
            }
        }
    }
}

impl Call<'_> {
    fn language(&self) -> Option<&str> {
        let of_type = LANGUAGES.iter().find(|(name, _)| *name == &*self.r#type).map(|(_, language)| *language);
        of_type.or(self.language.get()).or_else(|| languages::of_file(&self.path))
    }
}

impl Card<'_> {
    fn show(&self, draft: &mut Draft) {
        if let Some(code) = self.widget_code.get() {
            draft.document(&self.title, "", code);
        } else if self.variants.is_empty() && self.questions.is_empty() {
            draft.note(NoticeKind::NotExported);
        }
        for message in self.variants.iter() {
            draft.document(&message.title, "markdown", &message.subject);
            draft.verbatim(&message.body);
        }
        for Question { question, options } in self.questions.iter() {
            draft.verbatim(question);
            draft.verbatim(
                &options.iter().map(|option| format!("- {}\n", markdown::one_line(option))).collect::<String>(),
            );
        }
    }
}

fn only_match(body: &str, wanted: &str) -> Option<usize> {
    body.find(wanted).filter(|first| !wanted.is_empty() && body.rfind(wanted) == Some(*first))
}
