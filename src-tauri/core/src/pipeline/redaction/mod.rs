//! Puts `[redacted]` in the place of secrets, e-mail addresses and given text.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde_json::Value;

use crate::model::{Edit, Part, Tree};
use crate::pattern::pattern;
use crate::{Conversation, NoticeKind, Search, secrets};

const REDACTED: &str = "[redacted]";
static UNTOUCHABLE: LazyLock<Regex> = pattern!(r"data:image/[a-z+]+;base64,[A-Za-z0-9+/=]+|\[redacted\]");

/// What to black out. It finds patterns, and can miss. The default is nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Redaction {
    /// The keys and tokens of common providers, private keys, and passwords in addresses and assignments.
    pub secrets: bool,
    /// E-mail addresses.
    pub emails: bool,
    /// These words, in any letter case.
    pub texts: Vec<Search>,
}

impl Redaction {
    /// Whether it blacks out nothing.
    pub fn is_empty(&self) -> bool {
        !self.secrets && !self.emails && self.texts.is_empty()
    }

    /// The byte ranges that would go, in order and apart.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut found: Vec<_> = self.texts.iter().flat_map(|words| words.hits(text)).collect();
        found.extend(self.secrets.then(|| secrets::secrets(text)).into_iter().flatten());
        found.extend(self.emails.then(|| secrets::emails(text)).into_iter().flatten());
        if !found.is_empty() {
            // A picture's bytes spell anything by chance, and an earlier redaction stays as it is.
            let untouchable: Vec<_> = UNTOUCHABLE.find_iter(text).map(|it| it.range()).collect();
            let around = |range: &Range<usize>| untouchable.get(untouchable.partition_point(|it| it.end < range.end));
            found.retain(|range| around(range).is_none_or(|it| it.start > range.start));
        }
        found.sort_by_key(|range| range.start);
        found.dedup_by(|next, kept| {
            let overlaps = next.start < kept.end;
            kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
            overlaps
        });
        found
    }

    /// The text without what is blacked out.
    #[must_use]
    pub fn apply_to_text(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.text(&mut text);
        text
    }

    /// Returns how many places it changed.
    pub(super) fn text(&self, text: &mut String) -> usize {
        let found = self.find(text);
        if !found.is_empty() {
            let kept_from = [0].into_iter().chain(found.iter().map(|range| range.end));
            let kept_until = found.iter().map(|range| range.start).chain([text.len()]);
            *text =
                kept_from.zip(kept_until).map(|(from, until)| &text[from..until]).collect::<Vec<_>>().join(REDACTED);
        }
        found.len()
    }

    fn texts<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) -> usize {
        texts.into_iter().map(|text| self.text(text)).sum()
    }

    /// The conversation without what is blacked out, and with a notice that counts it.
    #[must_use]
    pub fn apply(&self, mut conversation: Conversation) -> Conversation {
        if !self.is_empty() {
            let Conversation { title, url, project, id, preamble, messages, .. } = &mut conversation;
            let messages =
                messages.iter_mut().flat_map(|message| [&mut message.content].into_iter().chain(&mut message.model));
            let count = self.texts([title, url, project].into_iter().chain(id).chain(preamble).chain(messages));
            conversation.notices.add(NoticeKind::Redacted, count);
        }
        conversation
    }

    pub(crate) fn apply_to_tree(&self, mut tree: Tree) -> Tree {
        if self.is_empty() {
            return tree;
        }
        let head = &mut tree.head;
        let mut count = self.texts(
            [&mut head.title, &mut head.url, &mut head.project]
                .into_iter()
                .chain(&mut head.id)
                .chain(&mut tree.preamble),
        );
        let mut versions: Vec<Versions> = Vec::with_capacity(tree.nodes.len());
        for node in &mut tree.nodes {
            let mut own = node.parent.map(|parent| versions[parent].clone()).unwrap_or_default();
            count += self.texts(&mut node.model)
                + node.parts.iter_mut().map(|part| self.part(part, &mut own)).sum::<usize>();
            versions.push(own);
        }
        tree.notices.add(NoticeKind::Redacted, count);
        tree
    }

    fn part(&self, part: &mut Part, versions: &mut Versions) -> usize {
        match part {
            Part::Text(text) | Part::Thinking(text) => self.text(text),
            Part::Code { language: first, text }
            | Part::Attachment { name: first, text }
            | Part::Picture { alt: first, url: text } => self.texts([first, text]),
            Part::Tool(call) => {
                self.texts([&mut call.name].into_iter().chain(&mut call.output))
                    + call.input.as_mut().map_or(0, |json| self.arguments(json))
            }
            Part::Artifact(artifact) => {
                let (id, original) = (artifact.id.clone(), artifact.text.clone());
                let count = self.texts([&mut artifact.id, &mut artifact.title, &mut artifact.text]);
                Arc::make_mut(versions).insert(id, Arc::new(Version { original, redacted: artifact.text.clone() }));
                count
            }
            Part::Edit(edit) => self.edit(edit, versions) + self.texts([&mut edit.id, &mut edit.title]),
        }
    }

    /// An edit may hold half a secret, and its offset moves. So the whole is redacted, and the edit made anew.
    fn edit(&self, edit: &mut Edit, versions: &mut Versions) -> usize {
        let before = versions.get(&edit.id).cloned().unwrap_or_default();
        let mut original = before.original.clone();
        if !edit.apply(&mut original) {
            return self.texts([&mut edit.old, &mut edit.new]);
        }
        let mut redacted = original.clone();
        self.text(&mut redacted);
        let (at, old, new) = Edit::difference(&before.redacted, &redacted);
        (edit.at, edit.old, edit.new) = (at, old.to_owned(), new.to_owned());
        Arc::make_mut(versions).insert(edit.id.clone(), Arc::new(Version { original, redacted }));
        edit.new.matches(REDACTED).count()
    }

    /// Each string is redacted by itself, so that the JSON stays whole.
    fn arguments(&self, json: &mut String) -> usize {
        let mut value = serde_json::from_str(json).unwrap_or_else(|_| Value::String(json.clone()));
        let count = self.value("", &mut value);
        if count > 0 {
            *json = value.to_string();
        }
        count
    }

    fn value(&self, key: &str, value: &mut Value) -> usize {
        match value {
            Value::String(text) if self.secrets && secrets::is_secret_value(key, text) => {
                REDACTED.clone_into(text);
                1
            }
            Value::String(text) => self.text(text),
            Value::Number(number) if !self.find(&number.to_string()).is_empty() => {
                *value = REDACTED.into();
                1
            }
            Value::Array(items) => items.iter_mut().map(|item| self.value(key, item)).sum(),
            Value::Object(members) => {
                let mut count = 0;
                for (mut key, mut value) in std::mem::take(members) {
                    count += self.value(&key, &mut value) + self.text(&mut key);
                    // Two keys can be redacted to the same, and both values must stay.
                    while members.contains_key(&key) {
                        key = format!("{key} {}", members.len() + 1);
                    }
                    members.insert(key, value);
                }
                count
            }
            _ => 0,
        }
    }
}

/// The text of each artifact on one branch, by its id.
type Versions = Arc<HashMap<String, Arc<Version>>>;

#[derive(Default)]
struct Version {
    original: String,
    redacted: String,
}
