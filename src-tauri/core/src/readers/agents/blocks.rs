//! Messages in the blocks of an API, for agents that give some texts and tool calls a meaning of their own.

use serde::Deserialize;

use crate::Error;
use crate::readers::kit::Draft;
use crate::readers::kit::content::Content;
use crate::readers::kit::json::{self, Label, Loose, Raw, Text};

/// The fields that such a reader looks at. Whatever else a block is, [`Self::write`] knows.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Block<'a> {
    #[serde(borrow, rename = "type")]
    pub type_name: Label<'a>,
    pub text: Text<'a>,
    pub id: Label<'a>,
    pub name: Label<'a>,
    #[serde(alias = "arguments")]
    pub input: Raw<'a>,
    pub tool_use_id: Label<'a>,
    pub content: Raw<'a>,
    pub is_error: Loose<bool>,
    #[serde(skip)]
    pub json: &'a str,
}

impl<'a> Block<'a> {
    /// The blocks of a list, or the one that stands in its place. A string is a block of text.
    pub fn all_in(content: Raw<'a>) -> Result<Vec<Self>, Error> {
        let items: Vec<Raw<'a>> = match content.get() {
            Some(lone) if !lone.starts_with('[') => vec![content],
            _ => content.parse()?,
        };
        let block = |item: Raw<'a>| match item.json() {
            json if json.starts_with('{') => Ok(Self { json, ..json::parse(json)? }),
            json => Ok(Self { json, text: json::parse(json)?, ..Self::default() }),
        };
        items.into_iter().map(block).collect()
    }

    pub fn is_text(&self) -> bool {
        matches!(&*self.type_name, "text" | "") && !self.text.is_empty()
    }

    /// Adds the block to the current turn as APIs mean it, or counts it.
    pub fn write(&self, draft: &mut Draft) -> Result<(), Error> {
        json::parse::<Content<'_>>(self.json).map(|content| content.write(draft, Draft::text))
    }
}
