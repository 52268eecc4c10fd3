//! The arguments of a tool, as models really send them: with `""`, `0` or `null` for none, and numbers in quotes.

use chrono::NaiveDate;
use serde_json::{Map, Value, json};

#[derive(Clone, Copy)]
pub enum Kind {
    RequiredText,
    Text,
    Day,
    Number,
    Flag,
}

/// A name, a kind and a description.
pub type Parameter = (&'static str, Kind, &'static str);

/// Each has one type, since some assistants refuse a list of types.
pub fn schema(parameters: &[Parameter]) -> Map<String, Value> {
    let property = |(name, kind, description): &Parameter| {
        let kind = match kind {
            Kind::RequiredText | Kind::Text | Kind::Day => "string",
            Kind::Number => "integer",
            Kind::Flag => "boolean",
        };
        ((*name).to_owned(), json!({"type": kind, "description": description}))
    };
    let required = parameters.iter().filter(|(_, kind, _)| matches!(kind, Kind::RequiredText)).map(|(name, ..)| *name);
    let members = [
        ("type", json!("object")),
        ("properties", parameters.iter().map(property).collect()),
        ("required", required.collect()),
    ];
    members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// Only those that were given, each as text that fits its kind.
pub struct Arguments(Vec<(&'static str, String)>);

impl Arguments {
    /// An unknown argument is refused, since the model would take the answer for one that heeds it.
    pub fn new(parameters: &[Parameter], given: Map<String, Value>) -> Result<Self, String> {
        let mut arguments = Self(Vec::new());
        for (name, value) in given {
            let text = match value {
                Value::Null => continue,
                Value::Array(items) if items.is_empty() => continue,
                Value::String(text) => text.trim().to_owned(),
                Value::Array(_) | Value::Object(_) => return Err(format!("Give one value for {name:.40?}.")),
                other => other.to_string(),
            };
            let Some((name, kind, _)) = parameters.iter().find(|(known, ..)| *known == name) else {
                let known: Vec<_> = parameters.iter().map(|(name, ..)| *name).collect();
                return Err(format!(
                    "There is no argument \"{:.40}\". There are: {}.",
                    name.escape_debug().to_string(),
                    known.join(", ")
                ));
            };
            let advice = match kind {
                _ if text.is_empty() => continue,
                Kind::Day if day(&text).is_none() => "as year-month-day, such as 2026-12-25",
                Kind::Number if number(&text).is_none() => "as a whole number from 0",
                Kind::Flag if flag(&text).is_none() => "as true or false",
                _ => {
                    arguments.0.push((name, text));
                    continue;
                }
            };
            return Err(format!("Write {name} {advice}."));
        }
        match parameters
            .iter()
            .find(|(name, kind, _)| matches!(kind, Kind::RequiredText) && arguments.text(name).is_none())
        {
            Some((name, ..)) => Err(format!("The argument {name} is missing.")),
            None => Ok(arguments),
        }
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(given, _)| *given == name).map(|(_, text)| text.as_str())
    }

    pub fn day(&self, name: &str) -> Option<NaiveDate> {
        day(self.text(name)?)
    }

    /// Models send 0 for an argument that they do not mean to give, so it counts as absent.
    pub fn number(&self, name: &str) -> Option<usize> {
        number(self.text(name)?).filter(|number| *number > 0)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.text(name).and_then(flag).unwrap_or(false)
    }
}

/// A time of day may follow.
fn day(text: &str) -> Option<NaiveDate> {
    text.split(['T', ' ']).next()?.parse().ok()
}

fn number(text: &str) -> Option<usize> {
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}

fn flag(text: &str) -> Option<bool> {
    match &*text.to_lowercase() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}
