//! The lines of the log.

use serde::Deserialize;
use serde_json::Value;

use crate::Error;
use crate::readers::kit::content::Content;
use crate::readers::kit::json::{self, Label, Loose, Raw};
use crate::readers::kit::{Time, Usage};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Line<'a> {
    pub timestamp: Time,
    /// Its place in the thread, counted on through all its files.
    pub ordinal: Loose<u64>,
    #[serde(borrow, rename = "type")]
    type_name: Label<'a>,
    pub payload: Loose<Payload<'a>>,
    /// The type of a line of the first versions, which have none.
    #[serde(skip)]
    implied_type: &'static str,
    #[serde(skip)]
    pub json: &'a str,
}

/// The fields of the header, of a turn's settings, and of all items and events.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Payload<'a> {
    #[serde(borrow, rename = "type")]
    pub type_name: Label<'a>,
    pub id: Label<'a>,

    pub timestamp: Time,
    pub cwd: Label<'a>,
    source: Loose<Value>,
    parent_thread_id: Label<'a>,
    pub forked_from_id: Label<'a>,
    pub history_base: Loose<Base>,
    pub subagent_history_start_ordinal: Loose<u64>,
    pub thread_name: Label<'a>,
    pub model: Label<'a>,

    pub role: Label<'a>,
    content: Option<Content<'a>>,
    message: Option<Content<'a>>,
    text: Option<Content<'a>>,
    #[serde(alias = "summary_text")]
    pub summary: Content<'a>,
    raw_content: Content<'a>,
    pub images: Content<'a>,
    pub local_images: Content<'a>,
    /// What an extension's item is.
    pub kind: Label<'a>,
    /// A generated image, in base64.
    pub result: Label<'a>,

    pub call_id: Label<'a>,
    pub name: Label<'a>,
    arguments: Raw<'a>,
    input: Raw<'a>,
    action: Raw<'a>,
    pub output: Raw<'a>,

    /// What an `item_completed` event completed.
    pub item: Option<Box<Payload<'a>>>,
    pub num_turns: Loose<usize>,
    pub info: Loose<TokenCount>,
}

/// The lines of an earlier file that a log goes on from.
#[derive(Clone, Deserialize)]
pub(super) struct Base {
    /// The id that ends the file's name. It is the thread's own only for the thread's first file.
    #[serde(rename = "thread_id")]
    pub file_id: String,
    #[serde(rename = "end_ordinal_exclusive")]
    pub end_ordinal: u64,
}

/// The same count is written again whenever the rate limits change.
#[derive(Deserialize)]
pub(super) struct TokenCount {
    total_token_usage: Tokens,
    last_token_usage: Tokens,
}

/// The input includes what the cache gave and took, and the output includes reasoning.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Tokens {
    input_tokens: u64,
    cached_input_tokens: u64,
    cache_write_input_tokens: u64,
    output_tokens: u64,
}

impl TokenCount {
    /// The thread's totals so far, which only a new response changes.
    pub fn response_id(&self) -> String {
        format!("{}+{}", self.total_token_usage.input_tokens, self.total_token_usage.output_tokens)
    }

    pub fn usage(&self) -> Usage {
        let tokens = &self.last_token_usage;
        let usage = Usage {
            input_tokens: tokens.input_tokens,
            output_tokens: tokens.output_tokens,
            cache_read_tokens: tokens.cached_input_tokens,
            cache_write_tokens: tokens.cache_write_input_tokens,
        };
        usage.without_cached_input()
    }
}

impl<'a> Line<'a> {
    pub fn parse(json: &'a str) -> Result<Self, Error> {
        Ok(Self { json, ..json::parse_quickly(json)? })
    }

    /// A line of the first versions, which is a payload by itself.
    pub fn parse_bare(json: &'a str, is_header: bool) -> Result<Self, Error> {
        let implied_type = if is_header { "session_meta" } else { "response_item" };
        Ok(Self { json, implied_type, payload: Loose(Some(json::parse(json)?)), ..Self::default() })
    }

    pub fn type_name(&self) -> &str {
        self.type_name.get().unwrap_or(self.implied_type)
    }

    pub fn header(&self) -> Option<&Payload<'a>> {
        if self.type_name() == "session_meta" { self.payload.0.as_ref() } else { None }
    }
}

impl<'a> Payload<'a> {
    /// For a sub-agent's header: the thread that started it, or empty.
    pub fn parent(&self) -> Option<&str> {
        let in_source = self.source.0.as_ref()?.get("subagent")?["thread_spawn"]["parent_thread_id"].as_str();
        Some(in_source.or(self.parent_thread_id.get()).unwrap_or(&self.forked_from_id))
    }

    /// Each type has its words under another name.
    pub fn words(&self) -> &Content<'a> {
        let mut named = [&self.content, &self.message, &self.text].into_iter().flatten();
        named.find(|words| !words.is_empty()).unwrap_or(&self.raw_content)
    }

    /// Whether it has none of the fields that hold a message's words, not even an empty one.
    pub fn words_are_missing(&self) -> bool {
        self.content.is_none() && self.message.is_none() && self.text.is_none()
    }

    pub fn has_words(&self) -> bool {
        !self.words().or(&self.summary).is_empty() || self.item.as_ref().is_some_and(|item| item.has_words())
    }

    /// Whether it says something, or takes something back.
    pub fn has_words_or_undoes(&self) -> bool {
        self.has_words() || self.num_turns.0.is_some()
    }

    /// Whether an event, or the item that it completes, does not say what it is.
    pub fn lacks_type(&self) -> bool {
        match &*self.type_name {
            "item_completed" => self.item.as_ref().is_none_or(|item| item.type_name.is_empty()),
            name => name.is_empty(),
        }
    }

    pub fn arguments(&self) -> Raw<'a> {
        self.arguments.or(self.input).or(self.action)
    }
}
