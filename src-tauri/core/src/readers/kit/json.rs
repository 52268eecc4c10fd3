//! Parsing records into borrowed types, with tolerance where exports change.
//!
//! Several of these types go through [`Raw`], so they work inside [`parse`] but not in an untagged or
//! internally tagged enum, a flattened field or `serde_json::from_value`.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{self, DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::Context;
use crate::Error;
pub(crate) use crate::input::json::Raw;
use crate::input::json::{Layout, Splitter, mend_surrogates, quick};

/// Parses a record, or a [raw](Raw) part of one, which is empty for `null`. Framing has bounded its depth already.
pub(crate) fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Error> {
    let mut deserializer = serde_json::Deserializer::from_str(if json.is_empty() { "null" } else { json });
    deserializer.disable_recursion_limit();
    let value = T::deserialize(&mut deserializer)?;
    deserializer.end()?;
    Ok(value)
}

/// The same as [`parse`], but faster, for the formats whose files are huge. It compiles two parsers for the type.
pub(crate) fn parse_quickly<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Error> {
    quick::parse(json).map_or_else(|| parse(json), Ok)
}

impl<'a> Raw<'a> {
    /// For a message's own words, whose loss must be reported.
    pub fn parse<T: Deserialize<'a> + Default>(self) -> Result<T, Error> {
        self.get().map_or_else(|| Ok(T::default()), parse_quickly)
    }

    /// For a field that may change its shape.
    pub fn or_default<T: Deserialize<'a> + Default>(self) -> T {
        self.parse().unwrap_or_default()
    }

    /// The elements of an array. One of another shape is a default, so that the rest keep their places.
    pub fn each_or_default<T: Deserialize<'a> + Default>(self) -> Vec<T> {
        self.parse().unwrap_or_else(|_| self.or_default::<Vec<Self>>().into_iter().map(Self::or_default).collect())
    }

    pub fn is_blank(self) -> bool {
        self.json().bytes().all(|byte| b"[]\",".contains(&byte) || byte.is_ascii_whitespace())
    }
}

/// Parses JSON that stood inside a string or a page, and so has not been through framing.
pub(crate) fn parse_embedded<T: DeserializeOwned>(json: &str) -> Option<T> {
    let mut json = json.as_bytes().to_vec();
    mend_surrogates(&mut json);
    serde_json::from_slice(&json).ok()
}

/// The list or object that a string holds. Any other value stays as it is.
pub(crate) fn unpacked(value: Value) -> Value {
    let packed = value.as_str().filter(|text| text.trim_start().starts_with(['[', '{']));
    packed.and_then(parse_embedded).unwrap_or(value)
}

/// For `deserialize_with`: `Some` even for a `null`, so that only a field that is absent is `None`.
pub(crate) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// For `deserialize_with`: an object, for which `null` is the default. A derived parser would also take a list for
/// the fields in their order, and so lose what it holds.
pub(crate) fn object<'de, D: Deserializer<'de>, T: Default + Deserialize<'de>>(deserializer: D) -> Result<T, D::Error> {
    deserializer.deserialize_any(ObjectVisitor(PhantomData))
}

struct ObjectVisitor<T>(PhantomData<T>);

impl<'de, T: Default + Deserialize<'de>> Visitor<'de> for ObjectVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_unit<E>(self) -> Result<T, E> {
        Ok(T::default())
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<T, A::Error> {
        T::deserialize(de::value::MapAccessDeserializer::new(members))
    }
}

/// The elements of an array, or the lines of a log. One that is damaged is reported, and costs only itself.
pub(crate) fn parse_each<'a, T: Deserialize<'a>>(json: &'a str, context: &mut Context<'_>) -> Vec<T> {
    let layout = if json.trim_start().starts_with('[') { Layout::Array } else { Layout::Values };
    let mut splitter = Splitter::new(json.as_bytes(), layout, &|_| true);
    let mut parsed = Vec::new();
    let (mut line, mut counted) = (1, 0);
    while let Some(length) = splitter.next_record().map(|record| record.map(<[u8]>::len)) {
        let end = splitter.consumed() as usize;
        match length.and_then(|length| parse(json.get(end - length..end).unwrap_or(""))) {
            Ok(record) => parsed.push(record),
            Err(error) => {
                line += memchr::memchr_iter(b'\n', &json.as_bytes()[counted..end]).count();
                counted = end;
                context.errors.push(error.in_record(line));
            }
        }
    }
    parsed
}

/// The text of a string. Any other value has none.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("")
}

/// The items of an array. Any other value has none.
pub(crate) fn items(list: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Whether `list` is an array with such an item.
pub(crate) fn holds(list: &Value, is_item: fn(&Value) -> bool) -> bool {
    list.as_array().is_some_and(|items| items.iter().any(is_item))
}

/// A string that borrows where it can. `null` is empty, and a number is its digits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Text<'a>(pub Cow<'a, str>);

impl Text<'_> {
    /// The text, unless it is empty.
    pub fn get(&self) -> Option<&str> {
        Some(&*self.0).filter(|text| !text.is_empty())
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextVisitor).map(Text)
    }
}

struct TextVisitor;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(text.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(text.to_owned().into())
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok("".into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(number.to_string().into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(number.to_string().into())
    }
}

/// A field that may hold something else than expected, and is then absent. Never use it for a message's own text,
/// whose loss must be reported.
#[derive(Clone, Debug)]
pub(crate) struct Loose<T>(pub Option<T>);

impl Loose<bool> {
    pub fn is_set(&self) -> bool {
        self.0 == Some(true)
    }
}

impl<T> Default for Loose<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Loose<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Raw::deserialize(deserializer)?.get().and_then(|json| parse_quickly(json).ok())))
    }
}

/// A name or an id. Logs use one key for different things, so any other value is empty.
#[derive(Default)]
pub(crate) struct Label<'a>(Text<'a>);

impl Label<'_> {
    /// The label, unless it is empty.
    pub fn get(&self) -> Option<&str> {
        self.0.get()
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Label<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = Raw::deserialize(deserializer)?;
        Ok(Self(match raw.json().as_bytes() {
            [b'"', inside @ .., _] if memchr::memchr(b'\\', inside).is_none() => {
                Text(raw.json()[1..=inside.len()].into())
            }
            [b'{' | b'[', ..] => Text::default(),
            _ => raw.or_default(),
        }))
    }
}

impl Deref for Label<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// An array, for which `null` is empty.
#[derive(Clone, Debug)]
pub(crate) struct List<T>(pub Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Option::deserialize(deserializer)?.unwrap_or_default()))
    }
}

/// A list of what comes with a message, such as files or sources, whose shape must not cost the conversation. An item
/// of another shape keeps its place as an empty one, and a lone item stands for a list.
pub(crate) struct Extras<T>(Vec<T>);

impl<T> Default for Extras<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Extras<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Default + Deserialize<'de>> Deserialize<'de> for Extras<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = Raw::deserialize(deserializer)?;
        Ok(Self(match raw.json() {
            "" | "false" | "{}" | "\"\"" => Vec::new(),
            json if json.starts_with('[') => raw.each_or_default(),
            _ => vec![raw.or_default()],
        }))
    }
}

/// The members of an object that maps ids to nodes, in the file's order.
pub(crate) struct Members<'a, T>(pub Vec<(Text<'a>, T)>);

impl<T> Default for Members<'_, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Deserialize<'de> for Members<'a, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(MembersVisitor(PhantomData))
    }
}

struct MembersVisitor<'a, T>(PhantomData<Members<'a, T>>);

impl<'de: 'a, 'a, T: Deserialize<'de>> Visitor<'de> for MembersVisitor<'a, T> {
    type Value = Members<'a, T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
        Ok(Members::default())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| members.next_entry().transpose()).collect::<Result<_, _>>().map(Members)
    }
}
