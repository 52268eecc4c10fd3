//! What must change in a reply's Markdown, so that it means in a note what it meant in the chat.

use std::cmp::Reverse;
use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::Change;
use crate::document;
use crate::markdown::{self, segments};

/// The level below a speaker's heading.
const HIGHEST_HEADING: usize = 3;
/// The start of an address is looked for this far back.
const MOST_ADDRESS_BYTES: usize = 300;

/// In order. `number` tells the reply from the note's other messages.
pub(super) fn changes(content: &str, number: usize) -> Vec<Change> {
    let mut changes = Vec::new();
    for formula in document::formulas(content) {
        let tex = &content[formula.tex.clone()];
        let dollars =
            if formula.is_display() { format!("$${tex}$$") } else { format!("${}$", markdown::one_line(tex)) };
        changes.push((formula.source, dollars));
    }
    let (mut is_in_code, mut headings) = (false, Vec::new());
    for (event, place) in Parser::new_ext(content, Options::ENABLE_FOOTNOTES).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => is_in_code = !is_in_code,
            Event::Text(_) if !is_in_code => changes.extend(escapes(content, place, starts_own_markup)),
            // The `<T>` of `Vec<T>` would not show.
            Event::Html(tag) | Event::InlineHtml(tag) if !document::is_drawn_tag(&tag) => {
                changes.extend(escapes(content, place, |_, rest| rest.starts_with('<')));
            }
            // Every reply counts its footnotes and its sources from 1, and a note has only one of each label.
            Event::FootnoteReference(_) | Event::Start(Tag::FootnoteDefinition(_)) => {
                let label = content[place.clone()].find("[^").map(|at| place.start + at + 2);
                changes.extend(label.map(|at| (at..at, format!("{number}-"))));
            }
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                let reference =
                    reference_start(&content[place.clone()], link_type).map(|at| place.start + at..place.end);
                changes.extend(reference.map(|it| (it, format!("({})", markdown::destination(&dest_url)))));
            }
            Event::Start(Tag::Heading { level, .. }) if content[place.start..].starts_with('#') => {
                headings.push((place.start, level as usize));
            }
            _ => {}
        }
    }
    let lowering = headings.iter().map(|(_, level)| HIGHEST_HEADING.saturating_sub(*level)).max().unwrap_or(0);
    changes.extend(headings.into_iter().map(|(at, level)| (at..at, "#".repeat(lowering.min(6 - level)))));
    // An image stays as it is, whatever is inside it.
    let images = segments::images(content, true);
    changes.extend(images.into_iter().map(|(place, _)| (place.clone(), content[place].to_owned())));
    changes.sort_by_key(|(place, _)| (place.start, Reverse(place.end)));
    changes
}

/// Where the words of a link end, if its address is defined elsewhere, as in `[words][1]`.
fn reference_start(link: &str, kind: LinkType) -> Option<usize> {
    match kind {
        LinkType::Reference => link.rfind('['),
        LinkType::Shortcut => Some(link.len()),
        _ => None,
    }
}

/// A backslash for each mark in `place` that `applies`, given the text before it and from it on.
fn escapes(content: &str, place: Range<usize>, applies: fn(&str, &str) -> bool) -> impl Iterator<Item = Change> {
    let marks = content[place.clone()].match_indices(['<', '#', '$', '%', '[']).map(move |(at, _)| place.start + at);
    let marks = marks.filter(move |at| applies(&content[..*at], &content[*at..]));
    marks.map(|at| (at..at + 1, format!("\\{}", &content[at..=at])))
}

/// Whether `rest` starts a tag, a comment, a link to a note or a formula, none of which the chat meant.
fn starts_own_markup(before: &str, rest: &str) -> bool {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(MOST_ADDRESS_BYTES))..];
    let word = near.rsplit(char::is_whitespace).next().unwrap_or("");
    match rest.strip_prefix('#') {
        Some(name) => word.is_empty() && name.starts_with(char::is_alphabetic),
        None => {
            ["$", "%%", "[["].iter().any(|mark| rest.starts_with(mark))
                && !word.ends_with('\\')
                && !word.contains("://")
        }
    }
}
