//! A quick first attempt at a large record, which leaves every doubt to serde_json.
//!
//! Most of an export is strings that are only checked and passed over, and serde_json looks at those eight bytes or
//! one escape at a time. This parser accepts nothing that serde_json refuses, and gives the same values. It explains
//! no fault, and knows no enums and no deep nesting.

mod cursor;
mod strings;
#[cfg(test)]
mod tests;

use std::marker::PhantomData;

use serde::de::value::{BorrowedStrDeserializer, StrDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Number;

use super::raw::RAW;
use cursor::Cursor;

/// `None` does not mean that the JSON is wrong, only that serde_json must parse it.
pub(crate) fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Option<T> {
    parse_with(json, PhantomData)
}

pub(super) fn parse_with<'a, T: DeserializeSeed<'a>>(json: &'a str, seed: T) -> Option<T::Value> {
    let mut parser = Parser { cursor: Cursor::new(json), decoded: Vec::new() };
    let value = seed.deserialize(&mut parser).ok()?;
    let is_at_end = parser.cursor.peek().is_err();
    is_at_end.then_some(value)
}

#[derive(Debug, thiserror::Error)]
#[error("this is for serde_json to decide")]
struct Doubt;

impl de::Error for Doubt {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    /// The last string that had escapes.
    decoded: Vec<u8>,
}

impl<'a> Parser<'a> {
    /// Reads on from an opening quote.
    #[inline]
    fn string<V: Visitor<'a>>(&mut self, visitor: V) -> Result<V::Value, Doubt> {
        match self.cursor.string_without_escapes() {
            Some(text) => visitor.visit_borrowed_str(text),
            None => visitor.visit_str(self.cursor.decode_string(&mut self.decoded)?),
        }
    }
}

impl<'a> Deserializer<'a> for &mut Parser<'a> {
    type Error = Doubt;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Doubt> {
        match self.cursor.take()? {
            b'"' => self.string(visitor),
            b'{' => {
                let members = visitor.visit_map(Items { parser: self, is_first: true })?;
                self.cursor.expect(b'}').map(|()| members)
            }
            b'[' => {
                let elements = visitor.visit_seq(Items { parser: self, is_first: true })?;
                self.cursor.expect(b']').map(|()| elements)
            }
            first => match self.cursor.scalar(first)? {
                "null" => visitor.visit_unit(),
                "true" => visitor.visit_bool(true),
                "false" => visitor.visit_bool(false),
                digits => {
                    let number: Number = digits.parse().map_err(|_| Doubt)?;
                    match (number.as_u64(), number.as_i64()) {
                        (Some(natural), _) => visitor.visit_u64(natural),
                        (_, Some(negative)) => visitor.visit_i64(negative),
                        _ => visitor.visit_f64(number.as_f64().ok_or(Doubt)?),
                    }
                }
            },
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Doubt> {
        if self.cursor.peek()? == b'n' {
            self.cursor.skip_value()?;
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'a>>(self, name: &'static str, visitor: V) -> Result<V::Value, Doubt> {
        if name == RAW {
            visitor.visit_borrowed_str(self.cursor.skip_value()?)
        } else {
            visitor.visit_newtype_struct(self)
        }
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Doubt> {
        self.cursor.skip_value()?;
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct enum identifier
    }
}

/// The elements of an array or the members of an object, up to the closing bracket.
struct Items<'p, 'a> {
    parser: &'p mut Parser<'a>,
    is_first: bool,
}

impl Items<'_, '_> {
    #[inline]
    fn has_next(&mut self, closer: u8) -> Result<bool, Doubt> {
        if self.parser.cursor.peek()? == closer {
            return Ok(false);
        }
        if !std::mem::take(&mut self.is_first) {
            self.parser.cursor.expect(b',')?;
        }
        Ok(true)
    }
}

impl<'a> SeqAccess<'a> for Items<'_, 'a> {
    type Error = Doubt;

    fn next_element_seed<T: DeserializeSeed<'a>>(&mut self, seed: T) -> Result<Option<T::Value>, Doubt> {
        self.has_next(b']')?.then(|| seed.deserialize(&mut *self.parser)).transpose()
    }
}

impl<'a> MapAccess<'a> for Items<'_, 'a> {
    type Error = Doubt;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Result<Option<K::Value>, Doubt> {
        if !self.has_next(b'}')? {
            return Ok(None);
        }
        let Parser { cursor, decoded } = self.parser;
        cursor.expect(b'"')?;
        match cursor.string_without_escapes() {
            Some(key) => seed.deserialize(BorrowedStrDeserializer::new(key)),
            None => seed.deserialize(StrDeserializer::new(cursor.decode_string(decoded)?)),
        }
        .map(Some)
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, Doubt> {
        self.parser.cursor.expect(b':')?;
        seed.deserialize(&mut *self.parser)
    }
}
