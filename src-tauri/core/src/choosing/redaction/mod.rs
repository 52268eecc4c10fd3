//! Puts `[redacted]` in the place of secrets, e-mail addresses and given text.

mod described;
mod phrase;
mod repeats;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex};

use regex::Regex;
use serde_json::Value;

use self::repeats::unquoted;
use crate::NoticeKind;
use crate::locks::lock;
use crate::model::{Change, DatedChange, Part, Phrase, Tree, is_derived_id};
use crate::pattern::pattern;
use crate::secrets::{self, REDACTED};

static UNTOUCHABLE: LazyLock<Regex> = pattern!(r"data:image/[a-z+]+;base64,[A-Za-z0-9+/=]+|\[redacted\]");

/// What to black out. It finds secrets by their patterns, and can miss. The default is nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Redaction {
    /// Keys, tokens, private keys and passwords.
    pub secrets: bool,
    /// E-mail addresses.
    pub emails: bool,
    /// These words, as a reader sees them: in any letter case and across Markdown's marks, but not inside another word.
    pub texts: Vec<Phrase>,
    /// The indexes of the texts that were found, by it or by any clone.
    found_texts: Arc<Mutex<BTreeSet<usize>>>,
    /// While one tree is redacted: the secrets that were noted in it.
    noted_secrets: Option<Arc<Mutex<BTreeSet<String>>>>,
    /// In the second pass: the noted secrets, which are redacted wherever they stand.
    known_secrets: Option<Regex>,
    /// While one tree is redacted: the values that edits put in the place of a secret.
    inserted_secrets: BTreeSet<String>,
}

/// Something to black out, and the marks of Markdown in it that must stay.
struct Place {
    range: Range<usize>,
    opening_marks: String,
    closing_marks: String,
}

impl Place {
    fn plain(range: Range<usize>) -> Self {
        Self { range, opening_marks: String::new(), closing_marks: String::new() }
    }
}

impl Redaction {
    pub(crate) fn of_secrets() -> Self {
        Self { secrets: true, ..Self::default() }
    }

    /// All that some changes black out.
    pub(crate) fn of_changes<'a>(changes: impl IntoIterator<Item = &'a DatedChange>) -> Self {
        let mut redaction = Self::default();
        changes.into_iter().for_each(|dated| redaction.add(&dated.change));
        redaction
    }

    pub(super) fn add(&mut self, change: &Change) {
        match change {
            Change::RedactSecrets => self.secrets = true,
            Change::RedactPhrase { phrase } => self.texts.push(phrase.clone()),
            _ => {}
        }
    }

    /// Whether it blacks out nothing.
    pub fn is_empty(&self) -> bool {
        !self.secrets && !self.emails && self.texts.is_empty()
    }

    /// A short mark for each thing that it blacks out. That of a text is too short to find the text by.
    pub(crate) fn rule_marks(&self) -> Vec<String> {
        let kinds = [(self.secrets, "secrets"), (self.emails, "emails")].into_iter().filter(|(is_on, _)| *is_on);
        let texts = self.texts.iter().map(|phrase| phrase.digest.chars().take(2).collect());
        kinds.map(|(_, name)| name.to_owned()).chain(texts).collect()
    }

    /// How many of its texts it has not found yet.
    pub(crate) fn unfound_texts(&self) -> usize {
        self.texts.len().saturating_sub(lock(&self.found_texts).len())
    }

    /// A text with `[redacted]` in the place of all that it finds.
    pub fn apply_to_text(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.text(&mut text);
        text
    }

    /// The byte ranges that would go, in order and apart.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        self.places(text).into_iter().map(|place| place.range).collect()
    }

    fn places(&self, text: &str) -> Vec<Place> {
        let mut places = Vec::new();
        if !self.texts.is_empty() {
            for words in phrase::Words::of(text) {
                for (index, phrase) in self.texts.iter().enumerate() {
                    let found = phrase.find(&words);
                    if !found.is_empty() {
                        lock(&self.found_texts).insert(index);
                    }
                    places.extend(found);
                }
            }
        }
        if self.secrets {
            for range in secrets::secrets(text) {
                self.note_secret(&text[range.clone()]);
                places.push(Place::plain(range));
            }
        }
        places.extend(self.known_secrets.iter().flat_map(|it| it.find_iter(text)).map(|it| Place::plain(it.range())));
        if self.emails {
            places.extend(secrets::emails(text).into_iter().map(Place::plain));
        }
        if !places.is_empty() {
            // A picture's bytes spell anything by chance, and an earlier redaction stays as it is.
            let untouchable: Vec<_> = UNTOUCHABLE.find_iter(text).map(|it| it.range()).collect();
            let around = |range: &Range<usize>| untouchable.get(untouchable.partition_point(|it| it.end < range.end));
            places.retain(|Place { range, .. }| around(range).is_none_or(|it| it.start > range.start));
        }
        places.sort_by_key(|place| (place.range.start, std::cmp::Reverse(place.range.end)));
        places.dedup_by(|next, kept| {
            let overlaps = next.range.start < kept.range.end;
            if overlaps {
                kept.range.end = kept.range.end.max(next.range.end);
            }
            overlaps
        });
        places
    }

    /// Returns how many places it changed.
    pub(crate) fn text(&self, text: &mut String) -> usize {
        let places = self.places(text);
        if !places.is_empty() {
            let (mut redacted, mut copied) = (String::with_capacity(text.len()), 0);
            for Place { range, opening_marks, closing_marks } in &places {
                redacted.extend([&text[copied..range.start], opening_marks, REDACTED, closing_marks]);
                copied = range.end;
            }
            *text = redacted + &text[copied..];
        }
        places.len()
    }

    fn texts<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) -> usize {
        texts.into_iter().map(|text| self.text(text)).sum()
    }

    /// Blacks out all that a person can read of a tree, and counts it in a notice.
    pub(crate) fn apply(&self, tree: &mut Tree) {
        if self.is_empty() {
            return;
        }
        let first_pass = self.noting_secrets_of(tree);
        first_pass.apply_once(tree);
        let mut noted = first_pass.take_noted();
        if self.secrets {
            noted.append(&mut tree.secrets_in_unshown_parts);
        }
        if let Some(pattern) = repeats::pattern_of(noted) {
            Self { known_secrets: Some(pattern), ..Self::default() }.apply_once(tree);
        }
    }

    fn apply_once(&self, tree: &mut Tree) {
        let head = &mut tree.head;
        let mut count =
            self.texts([&mut head.title, &mut head.url, &mut head.project].into_iter().chain(&mut tree.preamble));
        // A pointer changes as the address in its image does, so the picture is still found.
        self.texts(tree.pictures.iter_mut().map(|picture| picture.pointer_mut()));
        tree.rewrite_artifacts(|_, _, text| {
            let mut text = text.to_owned();
            count += self.text(&mut text);
            Some(text)
        });
        count += tree.tools.as_mut().map_or(0, |json| self.arguments(json));
        for node in &mut tree.nodes {
            count += self.texts(&mut node.model) + node.parts.iter_mut().map(|part| self.part(part)).sum::<usize>();
        }
        tree.notices.add(NoticeKind::Redacted, count);
    }

    /// Blacks out what a person typed for a change, such as a title.
    pub(crate) fn apply_to_change(&self, change: &mut Change) {
        self.texts(change.texts_mut());
    }

    /// An id can be made of words. An owner's redaction spares the ids, since commands and later copies go by them.
    pub(super) fn apply_to_ids(&self, tree: &mut Tree) {
        if self.texts.is_empty() {
            return;
        }
        let words = Self { secrets: false, ..self.clone() };
        let stated_id = tree.lasting_id.as_mut().filter(|id| !is_derived_id(id));
        let mut count = words.texts(tree.head.id.iter_mut().chain(&mut tree.head.parent).chain(stated_id));
        for node in &mut tree.nodes {
            let calls = node
                .parts
                .iter_mut()
                .filter_map(|part| if let Part::Tool(call) = part { Some(&mut call.id) } else { None });
            count += words.texts(node.id.iter_mut().chain(calls));
        }
        tree.notices.add(NoticeKind::Redacted, count);
    }

    fn part(&self, part: &mut Part) -> usize {
        match part {
            Part::Text(text) | Part::Thinking(text) => self.text(text),
            Part::Code { language: first, text }
            | Part::Attachment { name: first, text }
            | Part::Picture { alt: first, url: text } => self.texts([first, text]),
            Part::Tool(call) => {
                self.printed_secrets(call)
                    + self.texts([&mut call.name].into_iter().chain(&mut call.output))
                    + call.input.as_mut().map_or(0, |json| self.arguments(json))
            }
            Part::Artifact(artifact) => self.texts([&mut artifact.id, &mut artifact.title, &mut artifact.language]),
            Part::Edit(edit) => self.texts([&mut edit.id, &mut edit.title, &mut edit.language]),
        }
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
                self.black_out(&text.clone(), text)
            }
            Value::String(text) if self.inserted_secrets.contains(unquoted(text)) => {
                self.black_out(unquoted(&text.clone()), text)
            }
            Value::String(text) => self.text(text),
            Value::Number(number) if !self.find(&number.to_string()).is_empty() => {
                *value = REDACTED.into();
                1
            }
            Value::Array(items) => items.iter_mut().map(|item| self.value(key, item)).sum(),
            Value::Object(members) => {
                let mut count = self.described_secrets(members);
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
