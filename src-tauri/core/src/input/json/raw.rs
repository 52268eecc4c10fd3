//! A value that is checked, but not parsed yet.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Visitor};
use serde_json::value::RawValue;

/// The name under which [`Raw`] asks a parser for a value's text.
pub(super) const RAW: &str = "Raw JSON";

/// Like serde_json's `RawValue`, which checks the text twice, and which [`quick`](super::quick) cannot make. `null` is
/// empty, and so is a missing field of a struct with `#[serde(default)]`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Raw<'a>(&'a str);

impl<'a> Raw<'a> {
    pub fn json(self) -> &'a str {
        self.0
    }

    /// The JSON, unless it is empty.
    pub fn get(self) -> Option<&'a str> {
        Some(self.0).filter(|json| !json.is_empty())
    }

    pub fn is_present(self) -> bool {
        !self.0.is_empty()
    }

    /// The first of the two that is present.
    pub fn or(self, other: Self) -> Self {
        if self.is_present() { self } else { other }
    }

    fn new(json: &'a str) -> Self {
        Self(if json == "null" { "" } else { json })
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Raw<'a> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(RAW, RawVisitor)
    }
}

struct RawVisitor;

impl<'de> Visitor<'de> for RawVisitor {
    type Value = Raw<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON")
    }

    /// The quick parser knows the name, and answers with the text.
    #[inline]
    fn visit_borrowed_str<E>(self, json: &'de str) -> Result<Self::Value, E> {
        Ok(Raw::new(json))
    }

    /// serde_json does not know the name, and passes the value on.
    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|value| Raw::new(value.get()))
    }
}
