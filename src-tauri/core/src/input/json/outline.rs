//! The top of a record, enough to recognise its format, at a cost that does not grow with its size.

use std::borrow::Cow;
use std::fmt;
use std::ops::Index;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Serialize, Serializer};
use serde_json::Number;

use super::{mend_surrogates, quick};
use crate::Error;

const LEVELS: usize = 6;
const ITEMS: usize = 8;
const KEYS: usize = 64;
const STRING_BYTES: usize = 200;
/// How many messages a brief outline has.
const BRIEF_OBJECTS: usize = 3;

/// A record with long arrays, objects and strings cut short, and `Null` for what lies deeper than six levels. Unlike
/// serde_json's `Value` it borrows its strings, since each file of a folder needs one.
#[derive(Debug, Default, Serialize)]
#[serde(untagged)]
pub(crate) enum Outline<'a> {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(Cow<'a, str>),
    Array(Vec<Self>),
    #[serde(serialize_with = "as_map")]
    Object(Vec<(Cow<'a, str>, Self)>),
}

fn as_map<S: Serializer>(members: &[(Cow<'_, str>, Outline<'_>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(members.iter().map(|(key, member)| (key, member)))
}

impl<'a> Outline<'a> {
    pub fn of(record: &'a [u8]) -> Result<Self, Error> {
        let cut = Cut { levels: LEVELS, is_brief: false };
        if let Some(outline) = cut.quickly(record) {
            return Ok(outline);
        }
        // Bad characters do not hide a format. Reading reports them.
        let parse_mended = |_| {
            let mut mended = String::from_utf8_lossy(record).into_owned().into_bytes();
            mend_surrogates(&mut mended);
            cut.deserialize(&mut serde_json::Deserializer::from_reader(&mended[..]))
        };
        Ok(cut.deserialize(&mut serde_json::Deserializer::from_slice(record)).or_else(parse_mended)?)
    }

    /// One in which the record's own lists and maps end after their first few objects. `None` unless the bytes are one
    /// sound value.
    pub fn brief(record: &'a [u8]) -> Option<Self> {
        Cut { levels: LEVELS, is_brief: true }.quickly(record)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("an outline always serialises")
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_boolean(&self) -> bool {
        matches!(self, Self::Bool(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }

    pub fn is_string(&self) -> bool {
        matches!(self, Self::String(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    /// The text of a string. Any other value has none.
    pub fn text(&self) -> &str {
        if let Self::String(text) = self { text } else { "" }
    }

    /// The items of an array. Any other value has none.
    pub fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    /// The members of an object. Any other value has none.
    pub fn members(&self) -> impl Iterator<Item = (&str, &Self)> {
        let members = if let Self::Object(members) = self { &members[..] } else { &[] };
        members.iter().map(|(key, member)| (&**key, member))
    }

    pub fn values(&self) -> impl Iterator<Item = &Self> {
        self.members().map(|(_, member)| member)
    }

    /// Whether it is an object with this key, even if that holds `null`.
    pub fn has(&self, key: &str) -> bool {
        self.members().any(|(own, _)| own == key)
    }

    /// Whether it is an array with such an item.
    pub fn holds(&self, is_item: impl Fn(&Self) -> bool) -> bool {
        self.items().iter().any(is_item)
    }
}

/// What is not there is `Null`.
impl Index<&str> for Outline<'_> {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.members().find(|(own, _)| *own == key).map_or(&Outline::Null, |(_, member)| member)
    }
}

impl Index<usize> for Outline<'_> {
    type Output = Self;

    fn index(&self, at: usize) -> &Self {
        self.items().get(at).unwrap_or(&Outline::Null)
    }
}

impl PartialEq<&str> for Outline<'_> {
    fn eq(&self, other: &&str) -> bool {
        matches!(self, Self::String(text) if text == other)
    }
}

/// Parses a value into its outline.
#[derive(Clone, Copy)]
struct Cut {
    levels: usize,
    is_brief: bool,
}

impl Cut {
    fn quickly(self, record: &[u8]) -> Option<Outline<'_>> {
        quick::parse_with(simdutf8::basic::from_utf8(record).ok()?, self)
    }

    fn has_enough<'a>(self, kept: impl Iterator<Item = &'a Outline<'a>>) -> bool {
        let is_member_of_record = self.levels + 2 == LEVELS;
        self.is_brief && is_member_of_record && kept.filter(|kept| kept.is_object()).count() == BRIEF_OBJECTS
    }
}

impl<'de> DeserializeSeed<'de> for Cut {
    type Value = Outline<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        match self.levels.checked_sub(1) {
            Some(levels) => deserializer.deserialize_any(Self { levels, ..self }),
            None => deserializer.deserialize_ignored_any(IgnoredAny).map(|_| Outline::Null),
        }
    }
}

impl<'de> Visitor<'de> for Cut {
    type Value = Outline<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Outline::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
        Ok(Outline::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Self::Value, E> {
        Ok(Outline::Number(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Self::Value, E> {
        Ok(Outline::Number(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Self::Value, E> {
        Ok(Number::from_f64(value).map_or(Outline::Null, Outline::Number))
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<Self::Value, E> {
        Ok(Outline::String(start_of(value).into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Self::Value, E> {
        Ok(Outline::String(start_of(value).to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut kept = Vec::new();
        while kept.len() < ITEMS && !self.has_enough(kept.iter()) {
            match items.next_element_seed(self)? {
                Some(item) => kept.push(item),
                None => return Ok(Outline::Array(kept)),
            }
        }
        IgnoredAny.visit_seq(items).map(|_| Outline::Array(kept))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        let mut kept = Vec::with_capacity(ITEMS);
        while kept.len() < KEYS && !self.has_enough(kept.iter().map(|(_, member)| member)) {
            match members.next_key_seed(Self { levels: 1, ..self })? {
                Some(Outline::String(key)) => kept.push((key, members.next_value_seed(self)?)),
                _ => return Ok(Outline::Object(kept)),
            }
        }
        IgnoredAny.visit_map(members).map(|_| Outline::Object(kept))
    }
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(STRING_BYTES)]
}
