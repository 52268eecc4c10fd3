//! One conversation as ChatGPT stores it. Most of its bytes are tool output and search results that nobody reads,
//! so every large field stays [`Raw`] until it is known to be wanted.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::Error;
use crate::readers::kit::Time;
use crate::readers::kit::json::{self, Loose, Members, Text};

/// A field that is not parsed yet.
#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Raw<'a>(#[serde(borrow)] Option<&'a RawValue>);

impl<'a> Raw<'a> {
    pub fn json(self) -> &'a str {
        self.0.map_or("", RawValue::get)
    }

    /// For a message's own words, whose loss must be reported.
    pub fn parse<T: Deserialize<'a> + Default>(self) -> Result<T, Error> {
        self.0.map_or_else(|| Ok(T::default()), |raw| json::parse(raw.get()))
    }

    /// For a field that may change its shape.
    pub fn or_default<T: Deserialize<'a> + Default>(self) -> T {
        self.parse().unwrap_or_default()
    }

    /// The elements of an array. One of another shape is a default, so that the rest keep their places.
    pub fn each_or_default<T: Deserialize<'a> + Default>(self) -> Vec<T> {
        self.parse().unwrap_or_else(|_| self.or_default::<Vec<Self>>().into_iter().map(Self::or_default).collect())
    }

    fn is_blank(self) -> bool {
        self.json().bytes().all(|byte| b"[]\",".contains(&byte) || byte.is_ascii_whitespace())
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Record<'a> {
    #[serde(borrow)]
    pub title: Text<'a>,
    /// May 2023 has only this id, and the web app only the other.
    pub id: Text<'a>,
    pub conversation_id: Text<'a>,
    pub create_time: Time,
    pub update_time: Time,
    /// The end of the branch on screen. Times do not give the order: they can run backwards.
    pub current_node: Text<'a>,
    pub mapping: Members<'a, Entry<'a>>,
    /// A share page repeats the branch on screen as a list of entries.
    pub linear_conversation: Raw<'a>,
}

/// A node of the tree. The root has no message.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Entry<'a> {
    #[serde(borrow)]
    pub id: Text<'a>,
    pub parent: Text<'a>,
    pub message: Option<Message<'a>>,
    children: Option<IgnoredAny>,
}

impl Entry<'_> {
    pub fn is_slim(&self) -> bool {
        self.children.is_none() && self.message.as_ref().is_none_or(|message| message.recipient.is_empty())
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Message<'a> {
    #[serde(borrow, deserialize_with = "null_as_default")]
    pub author: Author<'a>,
    pub create_time: Time,
    /// `all`, or the tool that is called. The slim export has none.
    pub recipient: Text<'a>,
    #[serde(deserialize_with = "null_as_default")]
    pub content: Content<'a>,
    #[serde(deserialize_with = "null_as_default")]
    pub metadata: Metadata<'a>,
}

impl Message<'_> {
    pub fn is_hidden(&self) -> bool {
        self.metadata.is_visually_hidden_from_conversation.is_set()
    }

    /// Whether `next` takes up its text in mid-word, after "Continue generating".
    pub fn goes_on_in(&self, next: &Self) -> bool {
        self.metadata.finish_details.json().contains("max_tokens") && self.is_answer_text() && next.is_answer_text()
    }

    fn is_answer_text(&self) -> bool {
        let to_reader = matches!(&*self.recipient, "all" | "");
        &*self.author.role == "assistant" && &*self.content.content_type == "text" && to_reader && !self.is_hidden()
    }
}

fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Author<'a> {
    #[serde(borrow)]
    pub role: Text<'a>,
    /// Which tool speaks.
    pub name: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Content<'a> {
    #[serde(borrow)]
    pub content_type: Text<'a>,
    /// [`Part`]s, of `text` and `multimodal_text`.
    pub parts: Raw<'a>,
    /// Of `code` and `execution_output`.
    pub text: Raw<'a>,
    pub language: Raw<'a>,
    /// [`Thought`]s.
    pub thoughts: Raw<'a>,
}

impl<'a> Content<'a> {
    /// A tool call or its result, which is stored now as `text` and now as `parts`.
    pub fn plain_text(&self) -> Result<Text<'a>, Error> {
        if self.parts.is_blank() {
            return self.text.parse();
        }
        let parts: Vec<Part<'_>> = self.parts.parse()?;
        Ok(parts.into_iter().map(|part| part.text).reduce(|all, next| Text(all.0 + next.0)).unwrap_or_default())
    }

    pub fn is_blank(&self) -> bool {
        matches!(&*self.content_type, "text" | "") && self.parts.is_blank() && self.text.is_blank()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Metadata<'a> {
    pub is_visually_hidden_from_conversation: Loose<bool>,
    /// Marks the blank system message whose metadata holds the custom instructions, in 2023.
    pub is_user_system_message: Loose<bool>,
    #[serde(borrow)]
    pub model_slug: Raw<'a>,
    /// [`Attachment`]s.
    pub attachments: Raw<'a>,
    pub content_references: Raw<'a>,
    pub citations: Raw<'a>,
    /// A [`PythonRun`].
    pub aggregate_result: Raw<'a>,
    /// In the answer to a canvas call, the document that it touched.
    pub canvas: Raw<'a>,
    /// A [`Widget`].
    pub chatgpt_sdk: Raw<'a>,
    pub finish_details: Raw<'a>,
    /// The passage of an answer that a prompt quotes.
    pub targeted_reply: Raw<'a>,
    /// Why a tool speaks. `context_stuff` shows the model an upload.
    pub command: Raw<'a>,
    pub search_result_groups: Raw<'a>,
    /// [`Components`].
    pub model_dil_v2: Raw<'a>,
}

/// An element of `parts`. A bare string is a part with only a `text`.
#[derive(Default, Deserialize)]
#[serde(default, remote = "Self")]
pub(super) struct Part<'a> {
    #[serde(borrow)]
    pub content_type: Text<'a>,
    pub text: Text<'a>,
    /// `file-service://ID` or `sediment://ID`.
    pub asset_pointer: Text<'a>,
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
        Ok(Part::default())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Part { text: Text(text.to_owned().into()), ..Part::default() })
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
    #[serde(borrow)]
    pub report_message: Option<Message<'a>>,
}
