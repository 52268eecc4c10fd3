//! What must change in a reply's Markdown, so that it means in a note what it meant in the chat.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag};

use super::{Change, markup};
use crate::document;
use crate::markdown::{self, segments};

/// The level below a speaker's heading.
const HIGHEST_HEADING: usize = 3;

/// In order. `number` tells the reply from the note's other messages.
pub(super) fn changes(content: &str, number: usize) -> Vec<Change> {
    let mut changes = Vec::new();
    for formula in document::formulas(content) {
        let tex = &content[formula.tex.clone()];
        let dollars =
            if formula.is_display() { format!("$${tex}$$") } else { format!("${}$", markdown::one_line(tex)) };
        changes.push((formula.source, dollars));
    }
    changes.extend(markup::changes(content));
    let mut headings = Vec::new();
    for (event, place) in markup::events(content) {
        match event {
            // Every reply counts its footnotes and its sources from 1, and a note has only one of each label.
            Event::FootnoteReference(_) | Event::Start(Tag::FootnoteDefinition(_)) => {
                let label = content[place.clone()].find("[^").map(|at| place.start + at + 2);
                changes.extend(label.map(|at| (at..at, format!("{number}-"))));
            }
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                let label = reference(content, place, link_type);
                changes.extend(label.map(|it| (it, format!("({})", markdown::destination(&dest_url)))));
            }
            Event::Start(Tag::Heading { level, .. }) if content[place.start..].starts_with('#') => {
                headings.push((place.start, level as usize));
            }
            _ => {}
        }
    }
    let lowering = headings.iter().map(|(_, level)| HIGHEST_HEADING.saturating_sub(*level)).max().unwrap_or(0);
    changes.extend(headings.into_iter().map(|(at, level)| (at..at, "#".repeat(lowering.min(6 - level)))));
    // An image with its address in place stays as it is, whatever is inside it.
    let images = segments::images(content, true).into_iter().filter(|(place, _)| !content[..place.end].ends_with(']'));
    changes.extend(images.map(|(place, _)| (place.clone(), content[place].to_owned())));
    super::in_order(changes)
}

/// What follows the words of a link whose address is defined elsewhere: the `[1]` of `[words][1]`, `[]`, or nothing.
fn reference(content: &str, link: Range<usize>, kind: LinkType) -> Option<Range<usize>> {
    match kind {
        LinkType::Reference => Some(link.start + content[link.clone()].rfind('[')?..link.end),
        // The parser's range ends before the empty brackets.
        LinkType::Collapsed => Some(link.end..link.end + "[]".len()),
        LinkType::Shortcut => Some(link.end..link.end),
        _ => None,
    }
}
