//! What must change in a reply's Markdown, so that it means in a note what it meant in the chat.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use super::{Change, markup};
use crate::markdown::segments::{self, Piece};
use crate::{SegmentType, document, markdown};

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
    changes.extend(resolved_references(content, number));
    let mut headings = Vec::new();
    for (event, place) in markup::events(content) {
        match event {
            // Every reply counts its footnotes and its sources from 1, and a note has only one of each label.
            Event::FootnoteReference(_) | Event::Start(Tag::FootnoteDefinition(_)) => {
                let label = content[place.clone()].find("[^").map(|at| place.start + at + 2);
                changes.extend(label.map(|at| (at..at, format!("{number}-"))));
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

/// Puts each address in the place of its label. Reasoning has labels of its own, and so has the rest of the reply.
fn resolved_references(content: &str, number: usize) -> Vec<Change> {
    if !markdown::may_have_definition(content) {
        return Vec::new();
    }
    let (mut changes, mut rest) = (Vec::new(), content.to_owned());
    let mut resolve = |text: &str, offset: usize| {
        let moved = |place: Range<usize>| offset + place.start..offset + place.end;
        let parser = Parser::new_ext(text, Options::ENABLE_FOOTNOTES);
        // A definition stays, under a label that no other reply can refer to.
        let labels = parser.reference_definitions().iter().map(|(_, definition)| definition.span.start + 1);
        changes.extend(labels.map(|at| (moved(at..at), format!("{number}-"))));
        for (event, place) in parser.into_offset_iter() {
            if let Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) = event
            {
                let label = reference(text, place, link_type);
                changes.extend(label.map(|it| (moved(it), format!("({})", markdown::destination(&dest_url)))));
            }
        }
    };
    for Piece { segment, source } in segments::split(content, true) {
        if segment.kind() == SegmentType::Thinking {
            resolve(&content[source.clone()], source.start);
            rest.replace_range(source.clone(), &"\n".repeat(source.len()));
        }
    }
    resolve(&rest, 0);
    changes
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
