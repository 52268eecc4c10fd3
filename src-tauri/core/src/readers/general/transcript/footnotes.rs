//! An exporter's footnotes as inline links.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::NoticeKind;
use crate::markdown::citations::Citation;
use crate::markdown::fences;
use crate::pattern::pattern;
use crate::readers::kit::Draft;

/// `[^1]`, and Perplexity's `[^exchange_1]`.
pub(super) static MARKDOWN: LazyLock<Regex> = pattern!(r"\[\^([0-9]+(?:_[0-9]+)?)\]");
/// `[1]`, as Perplexity's Copy button writes it.
pub(super) static NUMBERED: LazyLock<Regex> = pattern!(r"\[([0-9]+)\]");

/// What follows the marker in a footnote that is a source: a link, or an address after an optional title.
static SOURCE: LazyLock<Regex> =
    pattern!(r"\A:? +(?:\[(?<label>.*)\]\((?<target>https?://\S+)\)|(?<title>.*?) *(?<url>https?://\S+))\s*\z");

/// A marker belongs to the next footnote of its name, since some exporters count anew in each message. Footnotes
/// that are no source, or that no marker cites, stay.
pub(super) fn inline<'a>(text: &'a str, marker: &Regex, draft: &mut Draft) -> Cow<'a, str> {
    if !marker.is_match(text) {
        return text.into();
    }
    let lines = fences::lines(text);
    let mut written: Vec<_> = lines.iter().map(|line| Cow::from(&text[line.start..line.end])).collect();
    let mut sources = HashMap::new();
    for (at, line) in lines.iter().enumerate().rev().filter(|(_, line)| !line.fenced && marker.is_match(line.text)) {
        let code = crate::markdown::Spans::of(line.text.trim_start());
        let indent = line.text.len() - line.text.trim_start().len();
        let (mut linked, mut copied) = (String::new(), 0);
        for found in marker.captures_iter(line.text) {
            let (whole, [name]) = found.extract();
            let start = found.get_match().start();
            let after = &line.text[start + whole.len()..];
            if start == 0 && (after.starts_with(':') || SOURCE.is_match(after)) {
                sources.insert(name, (at, link(after)));
                break;
            }
            if start.checked_sub(indent).and_then(|start| code.at(start)).is_some() {
                continue;
            }
            let link = match sources.get(name) {
                Some((footnote, Some(link))) => {
                    written[*footnote] = "".into();
                    link.as_str()
                }
                None if name.contains('_') => {
                    draft.note(NoticeKind::Citations);
                    ""
                }
                _ => continue,
            };
            linked.push_str(&line.text[copied..start]);
            let needs_gap = !link.is_empty() && linked.ends_with(|c: char| !c.is_whitespace());
            linked.extend([if needs_gap { " " } else { "" }, link]);
            copied = start + whole.len();
        }
        written[at] = (linked + &text[line.start + copied..line.end]).into();
    }
    written.concat().into()
}

fn link(footnote: &str) -> Option<String> {
    let source = SOURCE.captures(footnote)?;
    let either = |one, other| source.name(one).or(source.name(other)).map_or("", |part| part.as_str());
    Some(Citation::new(either("label", "title"), either("target", "url"))?.link())
}
