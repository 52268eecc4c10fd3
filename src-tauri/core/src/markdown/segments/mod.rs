//! Markdown to typed segments.
//!
//! The parser says where fences, tables, images and quotes stand; text is what lies between them, as written.

pub(crate) mod attributes;
mod gaps;
mod image_tags;
mod plain;
mod scan;
mod tables;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;
use std::panic;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) use plain::closes_its_fences;
pub(crate) use tables::alignments;

use crate::markdown;

/// One typed piece of a message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase", deny_unknown_fields)]
pub enum Segment<'a> {
    /// The Markdown between other segments.
    Text {
        /// As written.
        text: &'a str,
    },
    /// The assistant's reasoning.
    Thinking {
        /// Markdown, without the quote around it.
        text: String,
    },
    /// A fenced block.
    Code {
        /// The first word after the opening fence.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "String", default)]
        language: Option<String>,
        /// The code, without its last newline.
        text: String,
    },
    /// A Markdown image or an image tag.
    Image {
        /// An address, a relative path, a `data:` URL or the export's pointer.
        url: String,
        /// Plain text.
        alt: String,
        /// A tag's `caption` attribute.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "String", default)]
        caption: Option<String>,
    },
    /// A pipe table. Cells are inline Markdown.
    Table {
        /// The first row.
        headers: Vec<Cow<'a, str>>,
        /// The other rows, each as wide as the first.
        rows: Vec<Vec<Cow<'a, str>>>,
    },
}

/// The type of a [`Segment`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "see Segment")]
pub enum SegmentType {
    Text,
    Thinking,
    Code,
    Image,
    Table,
}

impl SegmentType {
    /// All five.
    pub const ALL: [Self; 5] = [Self::Text, Self::Thinking, Self::Code, Self::Image, Self::Table];

    /// The type as the output spells it.
    pub fn as_str(self) -> &'static str {
        ["text", "thinking", "code", "image", "table"][self as usize]
    }
}

impl Segment<'_> {
    /// Its type.
    pub fn kind(&self) -> SegmentType {
        match self {
            Self::Text { .. } => SegmentType::Text,
            Self::Thinking { .. } => SegmentType::Thinking,
            Self::Code { .. } => SegmentType::Code,
            Self::Image { .. } => SegmentType::Image,
            Self::Table { .. } => SegmentType::Table,
        }
    }

    /// Markdown that gives this segment when it stands alone.
    pub fn to_markdown(&self) -> String {
        match self {
            Self::Text { text } => (*text).to_owned(),
            Self::Thinking { text } => markdown::thinking(text),
            Self::Code { language, text } => markdown::fence(language.as_deref().unwrap_or(""), text),
            Self::Image { url, alt, caption: None } => markdown::image(alt, url),
            Self::Image { url, alt, caption: Some(caption) } => image_tags::write(url, alt, caption),
            Self::Table { headers, rows } => markdown::table(headers, rows),
        }
    }
}

/// A segment and the bytes of the content that it came from.
#[derive(Debug)]
pub(crate) struct Piece<'a> {
    pub segment: Segment<'a>,
    pub source: Range<usize>,
}

/// Only a reply has thinking: in a prompt, the same quote was pasted.
pub(crate) fn split(content: &str, is_reply: bool) -> Vec<Piece<'_>> {
    // The parser's offset iterator has panicked on odd input; the message then stays whole, as text.
    let cuts = || plain::cuts(content, is_reply).unwrap_or_else(|| scan::cuts(content, is_reply));
    let cuts = panic::catch_unwind(cuts).unwrap_or_default();
    let mut pieces = gaps::fill(content, cuts);
    if pieces.is_empty() {
        pieces.push(Piece { segment: Segment::Text { text: content }, source: 0..content.len() });
    }
    pieces
}

pub(crate) fn may_have_image(content: &str) -> bool {
    content.contains("![") || image_tags::may_have_one(content)
}

/// Each image with its place, in order. Those in table cells and in thinking are among them, though they are no segments.
pub(crate) fn images(content: &str, is_reply: bool) -> Vec<(Range<usize>, Segment<'_>)> {
    let mut images = Vec::new();
    for Piece { segment, source } in split(content, is_reply) {
        match segment {
            Segment::Image { .. } => images.push((source, segment)),
            Segment::Table { .. } | Segment::Thinking { .. } => {
                let mut events = Parser::new(&content[source.clone()]).into_offset_iter();
                while let Some((event, place)) = events.next() {
                    let Event::Start(Tag::Image { dest_url, .. }) = event else { continue };
                    let inside = events
                        .by_ref()
                        .take_while(|(event, inner)| *event != Event::End(TagEnd::Image) || *inner != place);
                    let words = inside.filter_map(|(event, _)| {
                        if let Event::Text(words) | Event::Code(words) = event {
                            Some(words.into_string())
                        } else {
                            None
                        }
                    });
                    // A bare pipe would end the cell.
                    let image = Segment::Image {
                        url: dest_url.into_string(),
                        alt: words.collect::<String>().replace('|', "/"),
                        caption: None,
                    };
                    images.push((source.start + place.start..source.start + place.end, image));
                }
            }
            Segment::Text { .. } | Segment::Code { .. } => {}
        }
    }
    images
}
