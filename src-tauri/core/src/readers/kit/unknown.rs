//! Catches what a reader misses: a message or a block that holds words and gave nothing is counted as unknown content.
//!
//! Formats rename their fields, and a parser with defaults then sees an empty message. The JSON is looked at only
//! when nothing came of it, so this costs next to nothing.

use std::ops::Deref;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::Draft;
use super::json::{self, Raw};

/// The last words of keys whose values only label something, as in `content_type`, `modelName` or `created_at`.
const LABELS: &str = "at author branch cwd date id ids kind label language mode model name path reason role sender \
    signature status time timestamp title type url uuid version";
/// Under a key with one of these words, even `ok` is something that was said.
const SPEECH: &str = "answer body content message parts prompt query response str text thinking value";

/// A message or a block with its JSON. One of another shape is a default, and costs only itself.
#[derive(Default)]
pub(crate) struct Item<'a, T> {
    pub json: &'a str,
    value: T,
    /// Whether it had the shape of a `T`.
    pub is_understood: bool,
}

impl<'a, T: Default + Deserialize<'a>> Item<'a, T> {
    pub fn new(json: &'a str) -> Self {
        // A derived parser would take a list for the fields in their order.
        let parsed = if json.starts_with('[') { None } else { json::parse_quickly(json).ok() };
        Self { json, is_understood: parsed.is_some(), value: parsed.unwrap_or_default() }
    }
}

impl<T> Deref for Item<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<'de: 'a, 'a, T: Default + Deserialize<'a>> Deserialize<'de> for Item<'a, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Raw::deserialize(deserializer).map(|json| Self::new(json.json()))
    }
}

/// How much a draft held at one moment.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    nodes: usize,
    parts_of_last: usize,
    noticed: usize,
    /// A result is stored in its call, so it shows only in the calls that still wait: those with ids, and the others.
    waiting_calls: (usize, usize),
}

impl Draft {
    /// Lets `write` read a message or a block. If that gives neither a part nor a notice, though its `json`
    /// [holds words](holds_words), it is counted as unknown content under `name`.
    pub fn or_unknown<T>(&mut self, name: &str, json: &str, write: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        let written = write(self);
        self.unknown_if_silent(mark, name, json);
        written
    }

    /// Counts what the reader cannot read at all as unknown content under `name`, if it [holds words](holds_words).
    pub fn unknown_if_it_has_words(&mut self, name: &str, json: &str) {
        if holds_words(json) {
            self.unknown(name);
        }
    }

    /// [`Self::or_unknown`] for an item. One of another shape is not written.
    pub fn item<T>(&mut self, name: &str, item: &Item<'_, T>, write: impl FnOnce(&mut Self, &T)) {
        self.or_unknown(name, item.json, |draft| item.is_understood.then(|| write(draft, item)));
    }

    /// [`Self::item`] for each item of a list.
    pub fn each_item<'a, T: Default + Deserialize<'a>>(
        &mut self,
        name: &str,
        list: Raw<'a>,
        mut write: impl FnMut(&mut Self, &T),
    ) {
        self.items(name, list).iter().for_each(|item| self.item(name, item, &mut write));
    }

    /// The items of a list that holds words. A lone item stands for a list.
    pub fn items<'a, T: Default + Deserialize<'a>>(&mut self, name: &str, list: Raw<'a>) -> Vec<Item<'a, T>> {
        match list.get() {
            Some(lone) if lone.starts_with('{') => vec![Item::new(lone)],
            _ => self.field(name, list),
        }
    }

    /// A field that holds words. In another shape it is a default, and is counted.
    pub fn field<'a, T: Default + Deserialize<'a>>(&mut self, name: &str, json: Raw<'a>) -> T {
        json.parse().unwrap_or_else(|_| self.or_unknown(name, json.json(), |_| T::default()))
    }

    /// The first half of [`Self::or_unknown`], for a reader that cannot lend the draft to a closure.
    pub fn mark(&self) -> Mark {
        Mark {
            nodes: self.nodes.len(),
            parts_of_last: self.nodes.last().map_or(0, |node| node.parts.len()),
            noticed: self.notices.iter().map(|notice| notice.count).sum::<usize>() + self.repeated_calls,
            waiting_calls: (self.awaiting_result.len(), self.awaiting_result.get("").map_or(0, |calls| calls.len())),
        }
    }

    /// The second half of [`Self::or_unknown`].
    pub fn unknown_if_silent(&mut self, since: Mark, name: &str, json: &str) {
        if self.is_silent_since(since) {
            self.unknown_if_it_has_words(name, json);
        }
    }

    /// Whether no part, tool result or notice has been added.
    pub fn is_silent_since(&self, mark: Mark) -> bool {
        let now = self.mark();
        let parts: usize = self.nodes.iter().skip(mark.nodes.saturating_sub(1)).map(|node| node.parts.len()).sum();
        parts == mark.parts_of_last && now.noticed == mark.noticed && now.waiting_calls == mark.waiting_calls
    }
}

/// Whether some JSON holds anything that someone may have said. Ids, types, times and settings are no words:
/// `{"type": "text", "text": "", "stop": "end_turn"}` has none, and `{"type": "text", "body": "Hello"}` has.
pub(crate) fn holds_words(json: &str) -> bool {
    json::parse(json).is_ok_and(|value| value_holds_words(&value))
}

/// [`holds_words`] for JSON that is parsed already.
pub(crate) fn value_holds_words(value: &Value) -> bool {
    let mut pending = vec![("text", value)];
    while let Some((key, value)) = pending.pop() {
        match value {
            Value::String(text) if is_speech(key, text.trim()) => return true,
            Value::Array(items) => pending.extend(items.iter().map(|item| (key, item))),
            Value::Object(members) => pending.extend(members.iter().map(|(key, member)| (key.as_str(), member))),
            _ => {}
        }
    }
    false
}

fn is_speech(key: &str, text: &str) -> bool {
    let words = words_of_key(key);
    let is_label = words.last().is_some_and(|last| LABELS.split(' ').any(|label| label == last));
    let names_speech = words.iter().any(|word| SPEECH.split(' ').any(|speech| speech == word));
    !text.is_empty() && !is_label && (names_speech || !looks_like_a_setting(text))
}

/// `contentType` and `content_type` both give `content` and `type`.
fn words_of_key(key: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for c in key.chars() {
        if c.is_uppercase() && follows_lower_case {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
        follows_lower_case = c.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// `end_turn`, `FINISHED` and `gpt-4o` do. `Hello`, `why?` and `two words` do not.
fn looks_like_a_setting(text: &str) -> bool {
    let is_one_token = text.bytes().all(|byte| byte.is_ascii_graphic()) && !text.ends_with(['.', '?', '!']);
    let is_capitalised_word = text.starts_with(char::is_uppercase) && text.chars().skip(1).all(char::is_lowercase);
    is_one_token && !is_capitalised_word
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::NoticeKind;

    #[test]
    fn labels_and_settings_are_no_words() {
        assert!(!holds_words(r#"{"content_type": "text", "parts": [" "], "stop": "end_turn", "modelName": "A B"}"#));
        for json in [r#"{"words": "Hello"}"#, r#"{"newText": ["ok"]}"#, r#"{"a": {"b": "茶"}}"#, r#""ok""#] {
            assert!(holds_words(json), "{json}");
        }
    }

    #[test]
    fn only_what_gave_nothing_is_counted() {
        let (mut draft, json) = (Draft::default(), r#"{"body": "Hello"}"#);
        draft.or_unknown("written", json, |draft| draft.text("Hello"));
        draft.or_unknown("counted", json, |draft| draft.note(NoticeKind::Widgets));
        draft.or_unknown("empty", r#"{"body": ""}"#, |draft| draft.text(""));
        draft.or_unknown("lost", json, |draft| draft.text(""));
        assert_eq!(draft.notices.iter().filter_map(|notice| notice.name.as_deref()).collect::<Vec<_>>(), ["lost"]);
    }
}
