//! The elements that Grok puts into its Markdown: cards and artifacts.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::uploads;
use crate::markdown::citations::Citation;
use crate::markdown::languages;
use crate::markdown::segments::attributes::attribute;
use crate::pattern::pattern;
use crate::readers::kit::json::{self, Text};
use crate::readers::kit::{Draft, markers};
use crate::{NoticeKind, markdown};

static CARD: LazyLock<Regex> = pattern!(
    r#"<grok:render\b(?:[^<>]*?\bcard_id="([^"<>]*)")?[^<>]*>(?:[^<]*(?:<argument\b[^<]*</argument>\s*)*</grok:render>)?"#
);
static ARTIFACT: LazyLock<Regex> = pattern!(r"(?s)<xaiArtifact\b([^>]*)>(.*?)(?:</xaiArtifact>|\z)");

/// By the `card_id` that an element names.
type Cards = HashMap<String, Value>;

pub(super) fn write_thought(thought: &str, draft: &mut Draft) {
    let thought = resolve_cards(thought, &Cards::new(), draft);
    draft.thinking(&thought);
}

pub(super) fn write_answer(message: &str, cards: &[Text<'_>], draft: &mut Draft) {
    let cards = cards.iter().filter_map(|card| json::parse_embedded::<Value>(card));
    let cards = cards.filter_map(|card| Some((card["id"].as_str()?.to_owned(), card))).collect();
    let message = resolve_cards(message, &cards, draft);
    for (text, artifact) in markers::split(&message, &ARTIFACT) {
        draft.text(text);
        let Some(artifact) = artifact else { break };
        let (_, [attributes, body]) = artifact.extract();
        let [title, content_type] =
            ["title", "contentType"].map(|name| attribute(attributes, name).unwrap_or_default());
        let of_type = content_type.rsplit(['/', '-']).next().filter(|kind| languages::extension(kind).is_some());
        let language = languages::of_file(&title).or(of_type);
        let is_fenced = body.trim_start().starts_with("```");
        draft.document(&title, if is_fenced { "markdown" } else { language.unwrap_or("") }, body);
    }
}

/// Pictures take their element's place, and then citations do.
fn resolve_cards(text: &str, cards: &Cards, draft: &mut Draft) -> String {
    let mut shown = String::new();
    let mut copied = 0;
    for element in markers::in_prose(text, &CARD) {
        let card = element.get(1).and_then(|id| cards.get(id.as_str())).unwrap_or(&Value::Null);
        let found = card["image"]["original"].as_str().or(card["image"]["thumbnail"].as_str());
        let generated = card["image_chunk"]["imageUrl"].as_str();
        let kind = attribute(&element[0], "type").unwrap_or("citation".into());
        if found.or(generated).is_none() && (kind.contains("citation") || card["url"].is_string()) {
            continue;
        }
        shown.push_str(&text[copied..element.get_match().start()]);
        copied = element.get_match().end();
        match generated.or(found) {
            Some(url) => shown.push_str(&markdown::image(json::text(&card["image"]["title"]), url)),
            None if kind.contains("image") => draft.note(NoticeKind::NotExported),
            None => draft.note(NoticeKind::Widgets),
        }
        if let Some(url) = generated {
            uploads::locate_generated(url, draft);
        }
    }
    shown.push_str(&text[copied..]);
    let source =
        |id: &str| cards.get(id).and_then(|card| Citation::new(json::text(&card["title"]), card["url"].as_str()?));
    markers::link(&shown, &CARD, draft, source).into_owned()
}
