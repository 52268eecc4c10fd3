//! The top of a record, enough to recognise its format, at a cost that does not grow with its size.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::{mend_surrogates, quick};
use crate::Error;

const LEVELS: usize = 6;
const ITEMS: usize = 8;
const KEYS: usize = 64;
const STRING_BYTES: usize = 200;
/// How many messages a brief outline has.
const BRIEF_OBJECTS: usize = 3;

/// The record with long arrays, objects and strings cut short, and `null` for what lies deeper than six levels.
pub(crate) fn outline(record: &[u8]) -> Result<Value, Error> {
    let parse = |json: &[u8]| {
        Outline { levels: LEVELS, is_brief: false }.deserialize(&mut serde_json::Deserializer::from_slice(json))
    };
    // Bad characters do not hide a format. Reading reports them.
    let parse_mended = |_| {
        let mut mended = String::from_utf8_lossy(record).into_owned().into_bytes();
        mend_surrogates(&mut mended);
        parse(&mended)
    };
    Ok(parse(record).or_else(parse_mended)?)
}

/// An outline in which the record's own lists and maps end after their first few objects. `None` unless the bytes are
/// one sound value.
pub(crate) fn brief_outline(record: &[u8]) -> Option<Value> {
    quick::parse_with(simdutf8::basic::from_utf8(record).ok()?, Outline { levels: LEVELS, is_brief: true })
}

#[derive(Clone, Copy)]
struct Outline {
    levels: usize,
    is_brief: bool,
}

impl Outline {
    fn has_enough<'a>(self, kept: impl Iterator<Item = &'a Value>) -> bool {
        let is_member_of_record = self.levels + 2 == LEVELS;
        self.is_brief && is_member_of_record && kept.filter(|kept| kept.is_object()).count() == BRIEF_OBJECTS
    }
}

impl<'de> DeserializeSeed<'de> for Outline {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        match self.levels.checked_sub(1) {
            Some(levels) => deserializer.deserialize_any(Self { levels, ..self }),
            None => deserializer.deserialize_ignored_any(IgnoredAny).map(|_| Value::Null),
        }
    }
}

impl<'de> Visitor<'de> for Outline {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value[..value.floor_char_boundary(STRING_BYTES)].into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut kept = Vec::new();
        while kept.len() < ITEMS && !self.has_enough(kept.iter()) {
            match items.next_element_seed(self)? {
                Some(item) => kept.push(item),
                None => return Ok(kept.into()),
            }
        }
        IgnoredAny.visit_seq(items).map(|_| kept.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let mut kept = Map::new();
        while kept.len() < KEYS && !self.has_enough(kept.values()) {
            match members.next_key()? {
                Some(key) => kept.insert(key, members.next_value_seed(self)?),
                None => return Ok(kept.into()),
            };
        }
        IgnoredAny.visit_map(members).map(|_| kept.into())
    }
}
