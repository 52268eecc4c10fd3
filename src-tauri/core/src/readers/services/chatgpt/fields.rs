//! What the raw fields of a message hold.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::record::Message;
use crate::readers::kit::json::{self, Raw, Text};

/// An element of `parts`. A bare string is a part with only a `text`.
#[derive(Default, Deserialize)]
#[serde(default, remote = "Self")]
pub(super) struct Part<'a> {
    #[serde(borrow)]
    pub content_type: Text<'a>,
    /// `None` without the field.
    #[serde(deserialize_with = "json::present")]
    text: Option<Text<'a>>,
    /// `file-service://ID` or `sediment://ID`.
    pub asset_pointer: Text<'a>,
}

impl<'a> Part<'a> {
    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or("")
    }

    pub fn into_text(self) -> Text<'a> {
        self.text.unwrap_or_default()
    }

    pub fn lacks_text(&self) -> bool {
        self.text.is_none()
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Part<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PartVisitor)
    }
}

struct PartVisitor;

impl<'de> Visitor<'de> for PartVisitor {
    type Value = Part<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a part of a message")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
        self.visit_str("")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Part { text: Some(Text(text.to_owned().into())), ..Part::default() })
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(Part { text: Some(Text(text.into())), ..Part::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Self::Value, A::Error> {
        Part::deserialize(MapAccessDeserializer::new(members))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Thought<'a> {
    #[serde(borrow)]
    pub summary: Text<'a>,
    pub content: Text<'a>,
}

/// An upload. A picture is also a [`Part`], whose pointer has the same id.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Attachment<'a> {
    #[serde(borrow)]
    pub id: Text<'a>,
    pub name: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PythonRun<'a> {
    #[serde(borrow)]
    pub messages: Vec<PythonOutput<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PythonOutput<'a> {
    /// A chart's pointer.
    #[serde(borrow)]
    pub image_url: Text<'a>,
}

/// Since late 2026, an answer's parts may be the source of interface components.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Components<'a> {
    /// The same answer as Markdown with markers.
    #[serde(borrow)]
    pub fallback_markdown: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Widget<'a> {
    /// A [`WidgetState`], or its JSON as a string.
    #[serde(borrow)]
    pub widget_state: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct WidgetState<'a> {
    /// Deep research keeps its report here, and often nowhere else.
    #[serde(borrow, deserialize_with = "json::present")]
    pub report_message: Option<Option<Message<'a>>>,
}
