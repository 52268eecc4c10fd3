//! Reasoning that a model or an app wrote as a tag at the start of a reply.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::markdown;
use crate::pattern::pattern;

static OPENER: LazyLock<Regex> =
    pattern!(r#"\A(?:<((?:[a-z]+[-:])?think|thinking|thought)>|<details\s[^>]*type=["']reasoning["'][^>]*>)"#);
static CAPTION: LazyLock<Regex> = pattern!(r"(?s)\A\s*<summary>.*?</summary>");

/// The reasoning that opens `text`, and the rest. A block that is never closed runs to the end.
pub(super) fn leading(text: &str) -> Option<(Cow<'_, str>, &str)> {
    let text = Some(text.trim_start()).filter(|text| text.starts_with('<'))?;
    let opener = OPENER.captures(text)?;
    let inside = &text[opener[0].len()..];
    let tag = opener.get(1).map(|tag| tag.as_str());
    let (body, rest) = inside.split_once(&format!("</{}>", tag.unwrap_or("details"))).unwrap_or((inside, ""));
    let reasoning = if tag.is_some() { body.trim_start_matches(' ').into() } else { unquote_details(body).into() };
    Some((reasoning, rest.trim_start_matches(' ')))
}

/// Some servers leave the model's tags on the reasoning that they have taken out of a reply.
pub(super) fn bare(reasoning: &str) -> &str {
    let Some(inside) = reasoning.trim_start().strip_prefix("<think>") else { return reasoning };
    inside.trim_end().strip_suffix("</think>").unwrap_or(inside)
}

/// Open WebUI quotes each line, and some versions then escape the whole as HTML.
fn unquote_details(body: &str) -> String {
    let body = &body[CAPTION.find(body).map_or(0, |caption| caption.end())..];
    let escaped = body.trim_start().starts_with("&gt;");
    let body = if escaped { html_escape::decode_html_entities(body) } else { body.into() };
    markdown::unquote_lines(&body)
}
