//! A message's content, in any of the shapes that APIs give it. Apps and coding agents store the same blocks.

mod annotation;
mod block;
mod calls;

use std::borrow::Cow;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

pub(crate) use annotation::Annotation;
use block::Block;
pub(crate) use block::{is_tool_traffic, write_reasoning};
pub(crate) use calls::{PICTURE_IN_OUTPUT, tool_output, write_calls};

use super::{Draft, json};
use crate::Notices;

/// Nothing, a string, a block, or a list of strings and blocks. Any JSON is one of these.
#[derive(Default)]
pub(crate) struct Content<'a>(Vec<Part<'a>>);

enum Part<'a> {
    Plain(Cow<'a, str>),
    Block(Box<Block<'a>>),
}

impl<'a> Content<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|part| matches!(part, Part::Plain(text) if text.is_empty()))
    }

    /// `other` stands in for empty content.
    pub fn or<'b>(&'b self, other: &'b Self) -> &'b Self {
        if self.is_empty() { other } else { self }
    }

    /// The words of each part that has any.
    pub fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> + Clone {
        let texts = self.0.iter().map(|part| match part {
            Part::Plain(text) => Cow::from(&**text),
            Part::Block(block) => block.words(),
        });
        texts.filter(|text| !text.is_empty())
    }

    /// All the words, with a blank line between parts.
    pub fn plain(&self) -> Cow<'_, str> {
        self.texts().reduce(|all, text| (all.into_owned() + "\n\n" + &text).into()).unwrap_or_default()
    }

    /// The address or path in each part, where the parts are images.
    pub fn pointers(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.0.iter().filter_map(|part| match part {
            Part::Plain(pointer) => (!pointer.is_empty()).then(|| Cow::from(&**pointer)),
            Part::Block(block) => block.pointer(),
        })
    }

    /// The pointer of each image block.
    pub fn images(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.blocks().filter(|block| block.is_image()).map(|block| block.pointer().unwrap_or_default())
    }

    /// Whether a tool's call or result is among the parts.
    pub fn has_tool_traffic(&self) -> bool {
        self.blocks().any(Block::is_tool_traffic)
    }

    /// Counts the blocks that [`Self::texts`] and [`Self::images`] pass over.
    pub fn count_others(&self, notices: &mut Notices) {
        self.blocks().for_each(|block| block.count_if_left_out(notices));
    }

    /// Whether there is a string in it, even an empty one, or a `null` in its place.
    fn has_place_for_words(&self) -> bool {
        self.0.iter().any(|part| !matches!(part, Part::Block(block) if !block.has_place_for_words()))
    }

    fn blocks(&self) -> impl Iterator<Item = &Block<'a>> {
        self.0.iter().filter_map(|part| match part {
            Part::Plain(_) => None,
            Part::Block(block) => Some(&**block),
        })
    }

    /// Adds the parts to the current turn. Text goes through `write_text`, which knows the format's own markup.
    pub fn write(&self, draft: &mut Draft, mut write_text: impl FnMut(&mut Draft, &str)) {
        self.blocks().for_each(|block| block.write_attachment(draft));
        // Anthropic cuts a sentence into blocks where a citation starts and ends.
        let mut passage = Cow::from("");
        let mut after_citation = false;
        for part in &self.0 {
            let is_cited = matches!(part, Part::Block(block) if block.is_cited());
            let is_text = !matches!(part, Part::Block(block) if !block.is_text());
            let continues = is_text && (is_cited || after_citation);
            if !continues && !passage.is_empty() {
                write_text(draft, &std::mem::take(&mut passage));
            }
            after_citation = is_cited;
            match part {
                Part::Plain(text) => passage += &**text,
                Part::Block(block) if is_text => {
                    block.count_if_left_out(&mut draft.notices);
                    passage += Annotation::cite(block.words(), block.sources(), draft);
                }
                Part::Block(block) => block.write(draft),
            }
        }
        if !passage.is_empty() {
            write_text(draft, &passage);
        }
    }
}

/// [Writes](Content::write) content from its JSON. If that cannot be read, it is counted as unknown under `name`.
pub(crate) fn write_blocks(draft: &mut Draft, name: &str, json: &str, write_text: impl FnMut(&mut Draft, &str)) {
    match json::parse_quickly::<Content<'_>>(json) {
        Ok(content) => content.write(draft, write_text),
        Err(_) => draft.unknown(name),
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut parts = Vec::new();
        Collector(&mut parts).deserialize(deserializer)?;
        Ok(Self(parts))
    }
}

struct Collector<'p, 'a>(&'p mut Vec<Part<'a>>);

impl<'a> Collector<'_, 'a> {
    fn plain<E>(self, text: impl Into<Cow<'a, str>>) -> Result<(), E> {
        self.0.push(Part::Plain(text.into()));
        Ok(())
    }
}

impl<'de: 'a, 'a> DeserializeSeed<'de> for Collector<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Collector<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a message's content")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.plain("")
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<(), E> {
        self.plain(text)
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.plain(text.to_owned())
    }

    fn visit_bool<E>(self, answer: bool) -> Result<(), E> {
        self.plain(answer.to_string())
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.plain(number.to_string())
    }

    fn visit_i64<E>(self, number: i64) -> Result<(), E> {
        self.plain(number.to_string())
    }

    fn visit_f64<E>(self, number: f64) -> Result<(), E> {
        self.plain(format!("{number:?}"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Collector(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<(), A::Error> {
        self.0.push(Part::Block(Deserialize::deserialize(MapAccessDeserializer::new(members))?));
        Ok(())
    }
}
