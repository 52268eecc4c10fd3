//! One line of the log.

use std::cell::OnceCell;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::readers::kit::content::Content;
use crate::readers::kit::json::{self, Extras, Label, List, Loose, Raw};
use crate::readers::kit::{Time, Usage};

/// The header, a message, or a change to what came before.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Line<'a> {
    #[serde(borrow)]
    pub session_id: Label<'a>,
    pub kind: Label<'a>,
    pub summary: Label<'a>,
    pub start_time: Time,
    pub last_updated: Time,
    pub messages: Option<Vec<Line<'a>>>,

    pub id: Label<'a>,
    #[serde(rename = "type")]
    pub type_name: Label<'a>,
    pub timestamp: Time,
    content: Raw<'a>,
    #[serde(skip)]
    parsed_content: OnceCell<Content<'a>>,
    #[serde(skip)]
    parsed_parts: OnceCell<Extras<Part<'a>>>,
    /// What was typed, where `content` is what a command expanded to.
    pub display_content: Content<'a>,
    pub thoughts: List<Thought<'a>>,
    pub tool_calls: Extras<Call<'a>>,
    /// Only a response that came from the model has one.
    pub model: Label<'a>,
    tokens: Loose<Tokens>,

    #[serde(rename = "$set")]
    pub set: Option<Box<Line<'a>>>,
    #[serde(rename = "$rewindTo")]
    pub rewind_to: Label<'a>,
    #[serde(rename = "$patch")]
    pub patch: Option<Box<Line<'a>>>,
    /// These three are a patch's.
    pub updates: Extras<Line<'a>>,
    pub remove_ids: List<Label<'a>>,
    pub order_ids: List<Label<'a>>,

    /// These two are only bookkeeping.
    directories: Raw<'a>,
    memory_scratchpad: Loose<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Thought<'a> {
    #[serde(borrow)]
    pub subject: Content<'a>,
    pub description: Content<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Call<'a> {
    #[serde(borrow)]
    pub id: Label<'a>,
    pub name: Label<'a>,
    pub args: Raw<'a>,
    pub result: Raw<'a>,
    pub status: Label<'a>,
}

/// What tells the parts of a message or a result apart.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Part<'a> {
    #[serde(borrow)]
    pub text: Label<'a>,
    pub thought: Loose<bool>,
    pub function_response: Option<Response<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Response<'a> {
    #[serde(borrow)]
    pub id: Label<'a>,
    pub name: Label<'a>,
    pub response: Raw<'a>,
}

/// `input` includes `cached`, and `output` does not include `thoughts`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Tokens {
    input: u64,
    output: u64,
    cached: u64,
    thoughts: u64,
    tool: u64,
}

/// The parts of a list. A string has none.
pub(super) fn parts<'a>(list: Raw<'a>) -> Extras<Part<'a>> {
    list.get().filter(|list| !list.starts_with('"')).and_then(|list| json::parse(list).ok()).unwrap_or_default()
}

impl<'a> Line<'a> {
    pub fn is_message(&self) -> bool {
        self.type_name.get().is_some() || self.content.get().is_some()
    }

    /// Whether it has none of the fields of a header or of a change to one.
    pub fn is_unknown(&self) -> bool {
        let has_label = [&self.session_id, &self.summary, &self.kind].iter().any(|label| label.get().is_some());
        !has_label
            && self.last_updated.0.is_none()
            && !self.directories.is_present()
            && self.memory_scratchpad.0.is_none()
    }

    pub fn has_content(&self) -> bool {
        self.content.get().is_some()
    }

    pub fn content(&self) -> &Content<'a> {
        self.parsed_content.get_or_init(|| self.content.or_default())
    }

    pub fn parts(&self) -> &[Part<'a>] {
        self.parsed_parts.get_or_init(|| parts(self.content))
    }

    /// Its words without reasoning and white space, in which a copy may differ.
    pub fn bare_words(&self) -> Vec<u8> {
        let words = self.words();
        if !words.is_ascii() && words.contains(|c: char| c > '\x7f' && c.is_whitespace()) {
            return words.split_whitespace().collect::<String>().into_bytes();
        }
        // Every byte is written, and the next one replaces a space. A branch for each would be far slower.
        let (mut bytes, mut kept) = (words.into_bytes(), 0);
        for at in 0..bytes.len() {
            let byte = bytes[at];
            bytes[kept] = byte;
            kept += usize::from((byte != b' ') & !(b'\t'..=b'\r').contains(&byte));
        }
        bytes.truncate(kept);
        bytes
    }

    /// Its words without reasoning.
    pub fn words(&self) -> String {
        let (parts, content) = (self.parts(), self.content());
        if parts.iter().any(|part| part.thought.is_set()) {
            parts.iter().filter(|part| !part.thought.is_set()).map(|part| &*part.text).collect()
        } else {
            content.texts().collect()
        }
    }

    pub fn usage(&self) -> Usage {
        let Tokens { input, output, cached, thoughts, tool } = self.tokens.0.unwrap_or_default();
        Usage {
            input_tokens: input.saturating_sub(cached).saturating_add(tool),
            output_tokens: output.saturating_add(thoughts),
            cache_read_tokens: cached,
            cache_write_tokens: 0,
        }
    }
}
