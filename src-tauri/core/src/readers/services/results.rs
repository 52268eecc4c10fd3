//! A tool's result as text. Services store one as text blocks, as a list of pages, or as JSON of their own.

use serde_json::{Map, Value};

use crate::markdown;
use crate::readers::kit::content::PICTURE_IN_OUTPUT;
use crate::readers::kit::json;

/// The keys whose values are shown of a page, a file or a block of text, in this order.
const SHOWN: [&str; 13] = [
    "title", "name", "url", "link", "file_path", "text", "parts", "content", "result", "output_str", "snippet",
    "preview", "entries",
];
/// An object with one of these is a page or a block of text. Any other is a tool's own data, and stays JSON.
const KEYS_OF_TEXT: [&str; 7] = ["url", "text", "parts", "result", "output_str", "entries", "file_path"];

/// Blocks and pages stand a blank line apart, and a page is its title, its address and its text.
pub(super) fn readable(json: &str) -> String {
    json::parse(json).map_or_else(|_| json.to_owned(), |result| text(&result))
}

pub(super) fn text(result: &Value) -> String {
    match result {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => joined(items.iter(), "\n\n"),
        Value::Object(members) if is_picture(members) => PICTURE_IN_OUTPUT.to_owned(),
        Value::Object(members) if KEYS_OF_TEXT.iter().any(|key| members.contains_key(*key)) => {
            joined(SHOWN.iter().filter_map(|key| members.get(*key)), "\n")
        }
        // A list under its type's name, as in `{"WebSearchResults": […]}`.
        Value::Object(members) if members.len() == 1 && members.values().all(is_list_of_pages) => {
            joined(members.values(), "")
        }
        other => other.to_string(),
    }
}

fn joined<'a>(values: impl Iterator<Item = &'a Value>, separator: &str) -> String {
    values.map(text).filter(|text| !markdown::is_blank(text)).collect::<Vec<_>>().join(separator)
}

fn is_list_of_pages(value: &Value) -> bool {
    json::holds(value, |page| page["url"].is_string())
}

fn is_picture(members: &Map<String, Value>) -> bool {
    let kind = members.get("type").or(members.get("content_type"));
    matches!(kind.and_then(Value::as_str), Some("image" | "image_asset_pointer"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_and_blocks_are_text_and_other_data_stays_json() {
        let found =
            r#"[{"url": "https://e.org", "title": "Tea", "rank": 1}, {"type": "image"}, {"name": "a", "n": 2}]"#;
        let shown = readable(found);
        let [page, picture, data] = shown.split("\n\n").collect::<Vec<_>>()[..] else { panic!("{shown}") };
        assert_eq!([page, picture], ["Tea\nhttps://e.org", "[image]"]);
        assert_eq!(json::parse::<Value>(data).unwrap(), serde_json::json!({"name": "a", "n": 2}));
    }
}
