//! Messages in the blocks of an API, for agents that give some texts and tool calls a meaning of their own.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::events::{Event, Question, Session};
use crate::readers::kit::content::Content;
use crate::readers::kit::json::{self, Label, Loose, Text};
use crate::readers::kit::{Arguments, Draft, Usage};
use crate::{Error, Timestamp};

/// The fields that such a reader looks at. Whatever else a block is, [`Self::write`] knows.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Block<'a> {
    #[serde(borrow, rename = "type")]
    pub type_name: Label<'a>,
    pub text: Text<'a>,
    pub id: Label<'a>,
    pub name: Label<'a>,
    pub input: Option<&'a RawValue>,
    pub tool_use_id: Label<'a>,
    pub content: Option<&'a RawValue>,
    pub is_error: Loose<bool>,
    #[serde(skip)]
    pub json: &'a str,
}

impl<'a> Block<'a> {
    /// The blocks of a list, or the one that stands in its place. A string is a block of text.
    pub fn all_in(content: Option<&'a RawValue>) -> Result<Vec<Self>, Error> {
        let is_list = |content: &&RawValue| content.get().starts_with('[');
        let items = content.filter(is_list).map_or_else(|| Ok(Vec::from_iter(content)), |list| json::parse(list.get()));
        let block = |item: &'a RawValue| match item.get() {
            json if json.starts_with('{') => Ok(Self { json, ..json::parse(json)? }),
            json => Ok(Self { json, text: json::parse(json)?, ..Self::default() }),
        };
        items?.into_iter().map(block).collect()
    }

    pub fn is_text(&self) -> bool {
        matches!(&*self.type_name, "text" | "") && !self.text.is_empty()
    }

    /// Adds the block to the current turn as APIs mean it, or counts it.
    pub fn write(&self, draft: &mut Draft) -> Result<(), Error> {
        json::parse::<Content<'_>>(self.json).map(|content| content.write(draft, Draft::text))
    }
}

/// A call's arguments, which may be an object or a string that holds one.
pub(super) fn arguments(input: Option<&RawValue>) -> Value {
    unpacked(input.and_then(|input| json::parse_embedded(input.get())).unwrap_or_default())
}

/// The list or object that a string holds. Any other value stays as it is.
pub(super) fn unpacked(value: Value) -> Value {
    let packed = value.as_str().filter(|text| text.trim_start().starts_with(['[', '{']));
    packed.and_then(json::parse_embedded).unwrap_or(value)
}

/// The questions in a call's arguments, under any of the names that agents give to their parts. Empty if the
/// arguments have another shape.
pub(super) fn questions(arguments: &Value) -> Vec<Question> {
    let question = |item: &Value| {
        let text = ["question", "prompt", "message"].iter().find_map(|key| item[key].as_str())?;
        let options = ["options", "choices", "follow_up"].iter().find_map(|key| item.get(key));
        let options = options.and_then(|options| serde_json::from_value::<Vec<Value>>(unpacked(options.clone())).ok());
        // Roo Code calls an option's label its text.
        let labelled = |option: Value| option.get("text").cloned().unwrap_or(option);
        let options = options.map(|options| options.into_iter().map(labelled).collect());
        Some(Question { id: item["id"].as_str().unwrap_or("").to_owned(), text: text.to_owned(), options })
    };
    let listed = unpacked(arguments["questions"].clone());
    let items = listed.as_array().map_or(std::slice::from_ref(arguments), Vec::as_slice);
    items.iter().map(question).collect::<Option<_>>().unwrap_or_default()
}

/// What a tool says to the person.
#[derive(Clone, Copy)]
pub(super) enum Saying {
    Questions,
    /// A plan or a closing report, in the argument with this name.
    Argument(&'static str),
}

impl Saying {
    /// What the tool with this name says, by an agent's table of such tools.
    pub fn of(name: &str, tools: &[(&str, Self)]) -> Option<Self> {
        tools.iter().find_map(|(tool, saying)| (*tool == name).then_some(*saying))
    }

    /// Adds it to the reply. False if the arguments have another shape.
    pub fn write(self, arguments: &Value, draft: &mut Draft) -> bool {
        match self {
            Self::Questions => questions(arguments).iter().map(|question| question.write(draft)).count() > 0,
            Self::Argument(name) => arguments[name].as_str().map(|text| draft.text(text)).is_some(),
        }
    }
}

/// Adds a call to the reply: as its words if it is one of the `speaking` tools, which gives true.
pub(super) fn write_call(
    draft: &mut Draft,
    speaking: &[(&str, Saying)],
    id: &str,
    name: &str,
    input: Option<&RawValue>,
) -> bool {
    let spoke = Saying::of(name, speaking).is_some_and(|saying| saying.write(&arguments(input), draft));
    if !spoke {
        draft.tool_call(id, name, || Arguments::raw(input));
    }
    spoke
}

impl Usage {
    /// For a source whose count of input has the cached tokens in it.
    pub(super) fn without_cached_input(self) -> Self {
        let cached = self.cache_read_tokens.saturating_add(self.cache_write_tokens);
        Self { input_tokens: self.input_tokens.saturating_sub(cached), ..self }
    }

    /// From counts of which any may be missing.
    pub(super) fn of([input, output, cache_read, cache_write]: [&Value; 4]) -> Self {
        let count = |value: &Value| value.as_u64().unwrap_or(0);
        Self {
            input_tokens: count(input),
            output_tokens: count(output),
            cache_read_tokens: count(cache_read),
            cache_write_tokens: count(cache_write),
        }
    }
}

impl Session {
    /// An event that follows the latest. Some agents give one id to several messages: only the first keeps it.
    pub(super) fn next_event<'a>(&self, id: &'a str, time: Option<Timestamp>) -> Event<'a> {
        Event { id: if self.has(id) { "" } else { id }, time, ..Event::default() }
    }

    /// Adds the person's answer to a question of `event`, whose id the reply has taken.
    pub(super) fn answer_to(&mut self, event: Event<'_>, answer: &str) {
        let id = if event.id.is_empty() { String::new() } else { format!("{}#answer", event.id) };
        let event = self.next_event(&id, event.time);
        self.answer(event).verbatim(answer);
    }
}

/// The label of the option with this id, or else the id.
pub(super) fn label_of<'a>(id: &'a str, options: &'a [Value]) -> &'a str {
    options.iter().find(|option| option["id"] == id).and_then(|option| option["label"].as_str()).unwrap_or(id)
}
