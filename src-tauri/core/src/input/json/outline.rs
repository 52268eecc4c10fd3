//! The top of a record, enough to recognise its format, at a cost that does not grow with its size.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::mend_surrogates;
use crate::Error;

const LEVELS: usize = 6;
const ITEMS: usize = 8;
const KEYS: usize = 64;
const STRING_BYTES: usize = 200;

/// The record with long arrays, objects and strings cut short, and `null` for what lies deeper than six levels.
pub(crate) fn outline(record: &[u8]) -> Result<Value, Error> {
    let parse = |json: &[u8]| Outline { levels: LEVELS }.deserialize(&mut serde_json::Deserializer::from_slice(json));
    // Bad characters do not hide a format. Reading reports them.
    let parse_mended = |_| {
        let mut mended = String::from_utf8_lossy(record).into_owned().into_bytes();
        mend_surrogates(&mut mended);
        parse(&mended)
    };
    Ok(parse(record).or_else(parse_mended)?)
}

#[derive(Clone, Copy)]
struct Outline {
    levels: usize,
}

impl<'de> DeserializeSeed<'de> for Outline {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        match self.levels.checked_sub(1) {
            Some(levels) => deserializer.deserialize_any(Self { levels }),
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
        while kept.len() < ITEMS {
            match items.next_element_seed(self)? {
                Some(item) => kept.push(item),
                None => return Ok(kept.into()),
            }
        }
        IgnoredAny.visit_seq(items).map(|_| kept.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let mut kept = Map::new();
        while kept.len() < KEYS {
            match members.next_key()? {
                Some(key) => kept.insert(key, members.next_value_seed(self)?),
                None => return Ok(kept.into()),
            };
        }
        IgnoredAny.visit_map(members).map(|_| kept.into())
    }
}
