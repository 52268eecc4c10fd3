//! An object's members under plain names, with a record of which were used, so that the rest can be counted.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use serde::Deserialize;

use super::names::Naming;
use super::{names, prose, python};
use crate::readers::kit::Time;
use crate::readers::kit::json::{self, Members, Raw, Text};
use crate::{Role, Timestamp};

/// Where an object that stands for a name has it: `{"$oid": "65f1"}`, `{"id": "gpt-4", "name": "GPT-4"}`.
const LABEL_KEYS: [&str; 5] = ["oid", "role", "id", "name", "type"];

pub(super) struct Field<'a> {
    /// As the file spells it.
    pub key: Cow<'a, str>,
    /// The key's [plain](names::plain) form.
    pub name: Cow<'a, str>,
    pub json: &'a str,
    side: OnceCell<Option<(Role, Naming)>>,
    is_used: Cell<bool>,
}

/// In the file's order. Members that are `null` are absent.
#[derive(Default)]
pub(super) struct Fields<'a> {
    members: Vec<Field<'a>>,
    /// The [`bit`] of each member's name. Most names that are sought are absent, and this spares comparing them.
    bits: u128,
}

fn bit(name: &str) -> u128 {
    1 << ((name.len() * 11 + usize::from(name.bytes().next().unwrap_or(0))) % 128)
}

impl<'a> Field<'a> {
    /// The value's JSON, which now counts as used.
    pub fn take(&self) -> &'a str {
        self.mark_used();
        self.json
    }

    pub fn mark_used(&self) {
        self.is_used.set(true);
    }

    pub fn is_used(&self) -> bool {
        self.is_used.get()
    }

    pub fn lists_objects(&self) -> bool {
        self.json.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
    }

    /// Whose text its key [announces](names::side).
    pub fn side(&self) -> Option<(Role, Naming)> {
        *self.side.get_or_init(|| names::side(&self.name))
    }

    /// The value as a name or an id.
    pub fn label(&self) -> Option<Cow<'a, str>> {
        match Fields::parse(self.json) {
            Some(inner) => inner.named(&LABEL_KEYS).find_map(|field| string(field.json)),
            None => string(self.json),
        }
    }
}

impl<'a> Fields<'a> {
    fn new(members: Vec<Field<'a>>) -> Self {
        Self { bits: members.iter().fold(0, |bits, field| bits | bit(&field.name)), members }
    }

    /// `None` unless the JSON is an object.
    pub fn parse(json: &'a str) -> Option<Self> {
        let Members(members) =
            json::parse_quickly::<Members<'a, Raw<'a>>>(json.starts_with('{').then_some(json)?).ok()?;
        let field = |(Text(key), value): (Text<'a>, Raw<'a>)| {
            let json = value.get()?;
            let name = match key {
                Cow::Borrowed(key) => names::plain(key),
                Cow::Owned(ref key) => names::plain(key).into_owned().into(),
            };
            Some(Field { name, key, json, side: OnceCell::new(), is_used: Cell::new(false) })
        };
        Some(Self::new(members.into_iter().filter_map(field).collect()))
    }

    /// Puts the members of the objects with these names after its own: `{"type": "ai", "data": {"content": "Hi"}}`
    /// then has a `type` and a `content`.
    pub fn unwrapped(self, envelopes: &[&str]) -> Self {
        let is_envelope = |field: &Field<'_>| field.json.starts_with('{') && envelopes.contains(&&*field.name);
        if !self.members.iter().any(is_envelope) {
            return self;
        }
        let (wrapped, mut own): (Vec<_>, Vec<_>) = self.members.into_iter().partition(is_envelope);
        own.extend(wrapped.iter().filter_map(|field| Self::parse(field.json)).flat_map(|inner| inner.members));
        Self::new(own)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Field<'a>> {
        self.members.iter()
    }

    /// Those with one of these names, in the order of the names.
    pub fn named<'s>(&'s self, names: &'s [&str]) -> impl Iterator<Item = &'s Field<'a>> {
        let may_be_there = names.iter().filter(|name| self.bits & bit(name) != 0);
        may_be_there.flat_map(|name| self.members.iter().filter(move |field| field.name == *name))
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.named(names).next().is_some()
    }

    /// The JSON of the first with one of these names.
    pub fn take(&self, names: &[&str]) -> Option<&'a str> {
        self.named(names).next().map(Field::take)
    }

    pub fn label(&self, names: &[&str]) -> Option<Cow<'a, str>> {
        self.first(names, Field::label)
    }

    pub fn text(&self, names: &[&str]) -> Option<Cow<'a, str>> {
        self.first(names, |field| string(field.json))
    }

    /// The first that has this type.
    pub fn value<T: Deserialize<'a>>(&self, names: &[&str]) -> Option<T> {
        self.first(names, |field| json::parse(field.json).ok())
    }

    /// A sheet may have the day and the time of day in two columns.
    pub fn time(&self, names: &[&str]) -> Option<Timestamp> {
        let in_two = || Time::parse(&format!("{} {}", self.text(&["date"])?, self.text(&["time"])?)).0;
        self.first(names, |field| json::parse::<Time>(field.take()).ok()?.0).or_else(in_two)
    }

    pub fn unused_strings(&self) -> impl Iterator<Item = &Field<'a>> {
        self.members.iter().filter(|field| !field.is_used() && field.json.starts_with('"'))
    }

    /// How many pieces of prose stand in the members that nothing has used.
    pub fn unused_prose(&self) -> usize {
        self.members.iter().filter(|field| !field.is_used()).map(|field| prose::count(field.json)).sum()
    }

    /// The same for the object around a message's text, where even a title or a list of words may be a part of it.
    pub fn unused_phrases(&self) -> usize {
        let has_phrase = |field: &Field<'_>| match elements(field.json) {
            Some(list) => list.into_iter().filter_map(string).any(|text| prose::words(&text).next().is_some()),
            None => string(field.json).is_some_and(|text| prose::words(&text).nth(1).is_some()),
        };
        let unused = self.members.iter().filter(|field| !field.is_used());
        unused.map(|field| prose::count(field.json).max(has_phrase(field).into())).sum()
    }

    /// How many of the members that nothing has used are strings with a word in them.
    pub fn unused_words(&self) -> usize {
        self.unused_strings()
            .filter_map(|field| string(field.json))
            .filter(|text| prose::words(text).next().is_some())
            .count()
    }

    /// What `read` makes of the first that it can read, which then counts as used.
    pub fn first<T>(&self, names: &[&str], read: impl Fn(&Field<'a>) -> Option<T>) -> Option<T> {
        self.named(names).find_map(|field| read(field).inspect(|_| field.mark_used()))
    }
}

/// The text of a string that is not blank, or a whole number's digits.
pub(super) fn string(json: &str) -> Option<Cow<'_, str>> {
    json::parse_quickly::<Text<'_>>(json).ok().map(|text| text.0).filter(|text| !text.trim().is_empty())
}

/// The JSON of an array's elements. `None` unless it is an array.
pub(super) fn elements(json: &str) -> Option<Vec<&str>> {
    let elements: Vec<Raw<'_>> = json::parse_quickly(json.starts_with('[').then_some(json)?).ok()?;
    Some(elements.into_iter().map(|element| element.get().unwrap_or("null")).collect())
}

/// The JSON that a string holds, as browsers' storage and databases' columns do.
pub(super) fn embedded(json: &str) -> Option<String> {
    as_json(&string(Some(json).filter(|json| json.starts_with("\"{") || json.starts_with("\"["))?)?)
}

/// A text that is JSON, or what Python prints for it. It has not been through framing, so it must pass the parser's own
/// limit of depth.
pub(super) fn as_json(text: &str) -> Option<String> {
    let is_python = python::opens(text.as_bytes()) || text.starts_with("{'");
    let json = if is_python { python::to_json(text)? } else { text.to_owned() };
    serde_json::from_str::<serde_json::Value>(&json).is_ok().then_some(json)
}
