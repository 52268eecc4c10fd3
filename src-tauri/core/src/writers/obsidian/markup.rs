//! Keeps Obsidian from obeying what was only text in the chat: tags of HTML, and Obsidian's own markup.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{Change, replaced};
use crate::markdown::{self, segments};
use crate::{Segment, document};

/// The start of an address is looked for this far back.
const MOST_ADDRESS_BYTES: usize = 300;
/// Obsidian or Dataview runs a block in these languages, and shows the result in place of the code.
const RUN_LANGUAGES: [&str; 4] = ["query", "base", "dataview", "dataviewjs"];

/// Tags are escaped first, since that turns their blocks into text, which may have markup too.
pub(super) fn without_html(content: &str) -> String {
    let mut changes: Vec<Change> = Vec::new();
    for (place, image) in segments::images(content, true) {
        let Segment::Image { url, alt, caption } = image else { continue };
        if events(&content[place.clone()]).any(|(event, _)| matches!(event, Event::Html(_) | Event::InlineHtml(_))) {
            let caption = caption.map(|caption| format!(" {}", super::typed_line(&markdown::one_line(&caption))));
            changes.push((place, markdown::image(&alt, &url) + &caption.unwrap_or_default()));
        }
    }
    changes
        .extend(document::formulas(content).into_iter().map(|it| (it.source.clone(), content[it.source].to_owned())));
    let mut stays_html = false;
    for (event, place) in events(content) {
        match event {
            // A block that starts with `<br>` stays HTML, in which a backslash escapes nothing.
            Event::Start(Tag::HtmlBlock) => {
                stays_html = content[place].lines().next().is_some_and(document::is_drawn_tag)
            }
            Event::Html(line) if stays_html && !document::is_drawn_tag(&line) => {
                changes.push((place, line.replace('<', "&lt;")))
            }
            Event::Html(tag) | Event::InlineHtml(tag) if document::is_drawn_tag(&tag) => {}
            // The `<T>` of `Vec<T>` would not show.
            Event::Html(_) | Event::InlineHtml(_) => {
                changes.extend(escapes(content, place, |_, rest| rest.starts_with('<')))
            }
            _ => {}
        }
    }
    replaced(content, super::in_order(changes))
}

/// What must change so that none of Obsidian's own markup is left.
pub(super) fn changes(content: &str) -> Vec<Change> {
    let (mut changes, mut is_in_code) = (Vec::new(), false);
    for (event, place) in events(content) {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                is_in_code = true;
                if let CodeBlockKind::Fenced(info) = kind
                    && let Some(language) = info.split_whitespace().next().filter(|it| RUN_LANGUAGES.contains(it))
                    && let Some(at) = content[place.clone()].find(language)
                {
                    changes.push((place.start + at..place.start + at, "text ".to_owned()));
                }
            }
            Event::End(TagEnd::CodeBlock) => is_in_code = false,
            Event::Text(_) if !is_in_code => changes.extend(escapes(content, place, is_own_markup)),
            _ => {}
        }
    }
    changes
}

pub(super) fn events(content: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    Parser::new_ext(content, Options::ENABLE_FOOTNOTES).into_offset_iter()
}

/// A backslash for each mark in `place` that has none and `applies`, given the text before it and from it on.
fn escapes(content: &str, place: Range<usize>, applies: fn(&str, &str) -> bool) -> impl Iterator<Item = Change> {
    let marks =
        content[place.clone()].match_indices(['<', '#', '$', '%', '[', '=', '^']).map(move |(at, _)| place.start + at);
    let is_escaped = |at: usize| content[..at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1;
    let marks = marks.filter(move |at| !is_escaped(*at) && applies(&content[..*at], &content[*at..]));
    marks.map(|at| (at..at + 1, format!("\\{}", &content[at..=at])))
}

/// Whether `rest` starts with a mark that Obsidian obeys and a chat does not.
fn is_own_markup(before: &str, rest: &str) -> bool {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(MOST_ADDRESS_BYTES))..];
    let word = near.rsplit(|c: char| c.is_whitespace() || matches!(c, ')' | '>' | '`')).next().unwrap_or("");
    let (mark, after) = rest.split_at(1);
    let is_markup = match mark {
        "$" => true,
        // A comment, or a highlight.
        "%" | "=" => after.starts_with(mark) || before.ends_with(mark),
        // A tag may start with digits, as `#1e90ff` does, but `#12` is none.
        "#" => {
            let is_in_tag =
                |c: char| c.is_ascii_alphabetic() || "_-/".contains(c) || !(c.is_ascii() || c.is_whitespace());
            let name = after.trim_start_matches(|c: char| c.is_ascii_digit());
            !word.ends_with(|c: char| c.is_alphanumeric() || c == '&') && name.starts_with(is_in_tag)
        }
        "^" => after.starts_with('[') || is_block_id(after),
        // A link to a note, a callout, a footnote without a definition, or a task.
        "[" => after.starts_with(['[', '!', '^']) || is_odd_task(near, after),
        _ => false,
    };
    is_markup && !word.contains("://")
}

/// Obsidian hides `^name` at the end of a line.
pub(super) fn is_block_id(after_mark: &str) -> bool {
    let rest = after_mark.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    rest.len() < after_mark.len() && (rest.is_empty() || rest.starts_with('\n'))
}

/// Obsidian draws a ticked box for any one character in brackets, so `- [1] Source` would lose its number.
fn is_odd_task(before: &str, after_bracket: &str) -> bool {
    let mut chars = after_bracket.chars();
    let is_odd = chars.next().is_some_and(|c| !" xX".contains(c)) && chars.as_str().starts_with("] ");
    let line = before.rsplit('\n').next().unwrap_or("");
    is_odd && !line.trim().is_empty() && line.chars().all(|c| c.is_ascii_digit() || " \t>-*+.)".contains(c))
}
