//! The message in a turn of a page that no layout fits.

use std::collections::HashSet;

use dom_query::NodeRef;

use super::names::Names;
use super::{ShapedMessage, labels, length};
use crate::html::{self, Markup, Selector, selector};
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Draft, Stamp, Time};
use crate::readers::sites::page::turns;
use crate::{NoticeKind, Role};

/// Marks what its names show to be reasoning, for the converter.
const REASONING: &str = "data-is-reasoning";
const MARKUP: Markup = Markup { reasoning: selector!("[data-is-reasoning]"), ..Markup::PLAIN };

/// Holds a message's own words, whatever the names inside it say.
static CONTENT: Selector = selector!("pre, code, table, ul, ol, blockquote, .katex");
/// Belongs to the message, even in a box that is named like furniture, such as `action-list`.
static WORDED_ITEM: Selector = selector!("li:not(:has(*))");
/// What Markdown is rendered as.
static RENDERED: Selector =
    selector!("p, pre, code, table, li, h1, h2, h3, h4, h5, h6, strong, b, em, a, img, br, math");
static TIME: Selector = selector!("time[datetime]");

/// An element that is named like furniture and holds more characters than this is kept.
const LONGEST_CAPTION: usize = 80;

/// A reply that `follows_prompt` continues no other, even if that prompt has no words.
pub(super) fn write(turn: &ShapedMessage<'_>, follows_prompt: bool, label_places: &HashSet<String>, draft: &mut Draft) {
    let Some(role) = turn.voice.role() else {
        return draft.note(if turn.voice == Voice::System {
            NoticeKind::SystemMessages
        } else {
            NoticeKind::ToolMessages
        });
    };
    let time = turn.nodes.iter().find_map(|node| html::find(*node, &TIME)?.attr("datetime"));
    let stamp = Stamp::new(time.and_then(|time| Time::parse(&time).0), None);
    if follows_prompt {
        draft.separate_turn(role, stamp)
    } else {
        draft.turn(role, stamp)
    }

    // The nodes of a turn may be siblings, of which any may be furniture.
    let Some(first) = turn.nodes.first() else { return };
    let message = first.tree.new_element("div");
    turn.nodes.iter().for_each(|node| message.append_child(node));
    take_furniture(message, role, draft);
    take_caret(message);
    take_label(message, turn.voice, label_places, draft);
    if role == Role::Assistant {
        take_notes_beside_rendering(message, draft);
    }
    // A rule at a turn's end parts it from the next.
    message.element_children().pop().filter(|last| last.has_name("hr")).inspect(NodeRef::remove_from_parent);
    match unrendered(message) {
        Some(text) if role == Role::Assistant => draft.text(&text),
        Some(text) => draft.prompt(&text),
        None => drop(draft.html(&[message], role, &MARKUP)),
    }
}

/// A page that imitates a terminal opens a turn with a sign in a box of its own.
fn take_caret(message: NodeRef<'_>) {
    let mut texts = MARKUP.texts(message);
    let (Some(first), Some(_)) = (texts.next(), texts.next()) else { return };
    let is_alone = first.parent().is_some_and(|parent| parent.has_name("div") && parent.children().len() == 1);
    if is_alone && [">", "❯", "›", "●", "⏺"].contains(&first.text().trim()) {
        first.remove_from_parent();
    }
}

/// The [place](place_of) in which a turn names its speaker. In other turns, it holds a name that may be any word.
pub(super) fn place_of_label(turn: &ShapedMessage<'_>) -> Option<String> {
    let mut texts = MARKUP.texts(*turn.nodes.first()?);
    let (first, second) = (texts.next()?, texts.next()?);
    let place = place_of(first)?;
    (names(first, turn.voice) && place_of(second).as_ref() != Some(&place)).then_some(place)
}

fn names(text: NodeRef<'_>, voice: Voice) -> bool {
    labels::meaning(&text.text()).is_some_and(|(named, _)| named == voice)
}

/// The class of an element that holds nothing but a short text, or its name if it is a heading or in a header.
fn place_of(text: NodeRef<'_>) -> Option<String> {
    let is_alone = text.prev_sibling().is_none() && text.next_sibling().is_none();
    if !is_alone || text.text().trim().len() > labels::LONGEST_LABEL {
        return None;
    }
    let holder = text.parent()?;
    let as_heading = || holder.node_name().filter(|_| selector!("h2, h3, h4, h5, h6, header > *").matches(holder));
    holder.attr("class").or_else(as_heading).map(|place| place.to_string())
}

/// The speaker's name opens the turn, unless it is all that the turn says.
fn take_label(message: NodeRef<'_>, voice: Voice, label_places: &HashSet<String>, draft: &mut Draft) {
    let texts: Vec<_> = MARKUP.texts(message).collect();
    let Some(at) = texts.iter().position(|text| html::has_words(*text)) else { return };
    let names_speaker = names(texts[at], voice) || place_of(texts[at]).is_some_and(|it| label_places.contains(&it));
    // A reply may open with a heading of its own that says "Answer".
    let is_rendered = || texts[at].ancestors_it(None).any(|around| Names::of(around).are_of_rendering());
    if names_speaker && !is_rendered() && labels::ends_element(texts[at]) && at + 1 < texts.len() {
        texts[at]
            .next_sibling()
            .iter()
            .filter(|next| labels::is_wordless_link(**next))
            .for_each(NodeRef::remove_from_parent);
        texts[..=at].iter().for_each(NodeRef::remove_from_parent);
        draft.note(NoticeKind::Furniture);
    }
}

/// Takes out what is named as an avatar, a time, a tool call or the like, and marks reasoning.
fn take_furniture(message: NodeRef<'_>, role: Role, draft: &mut Draft) {
    let whole = length(message);
    let has_picture = |node| html::find(node, &selector!("img")).is_some();
    let mut pending = message.element_children();
    while let Some(node) = pending.pop() {
        let names = Names::of(node);
        let is_part = || length(node) < whole || (has_picture(message) && !has_picture(node));
        if CONTENT.matches(node) || (names.are_of_furniture() && html::find(node, &WORDED_ITEM).is_some()) {
            continue;
        } else if role == Role::Assistant && (names.are_of_reasoning() || is_fold_of_reasoning(node)) && is_part() {
            node.set_attr(REASONING, "");
            turns::take_caption(node, draft);
        } else if names.are_of_tool() && node.parent().is_some_and(|parent| parent.id != message.id) {
            node.remove_from_parent();
            draft.note(NoticeKind::ToolMessages);
        } else if (names.are_of_furniture() || node.has_name("time")) && is_part() && length(node) <= LONGEST_CAPTION {
            node.remove_from_parent();
            draft.notices.add(NoticeKind::Furniture, usize::from(html::has_words(node)));
        } else if !names.are_of_rendering() {
            pending.extend(node.element_children());
        }
    }
}

/// A fold may have no telling name, but only a summary such as "Thinking Process".
fn is_fold_of_reasoning(node: NodeRef<'_>) -> bool {
    let summary = || node.first_element_child().filter(|first| first.has_name("summary"));
    node.has_name("details") && summary().is_some_and(|summary| turns::is_caption(&summary.text()))
}

/// Where a page names the rendered Markdown of a reply, a short note in a box beside it is the page's: "Encrypted".
fn take_notes_beside_rendering(message: NodeRef<'_>, draft: &mut Draft) {
    let is_kept = |node: &NodeRef<'_>| node.has_attr(REASONING) || Names::of(*node).are_of_rendering();
    let kept: Vec<_> = html::outermost(message, is_kept).collect();
    if kept.iter().all(|node| node.has_attr(REASONING)) {
        return;
    }
    let around: HashSet<_> = kept.iter().flat_map(|node| node.ancestors_it(None)).map(|node| node.id).collect();
    for beside in html::outermost(message, |node| !around.contains(&node.id)) {
        let is_note = !is_kept(&beside) && html::find(beside, &RENDERED).is_none();
        if is_note && (1..=LONGEST_CAPTION).contains(&length(beside)) {
            beside.remove_from_parent();
            draft.note(NoticeKind::PassedOver);
        }
    }
}

/// A simple exporter puts the author's Markdown into the page as it is: one text, in a `pre` or in a box whose style
/// keeps its lines. Lines that are all indented are a formatter's.
fn unrendered(message: NodeRef<'_>) -> Option<String> {
    let mut texts = MARKUP.texts(message);
    let (Some(text), None) = (texts.next(), texts.next()) else { return None };
    let (holder, source) = (text.parent()?, text.text());
    let is_in_pre = holder.has_name("pre");
    let is_plain = html::select(message, &RENDERED).all(|node| is_in_pre && node.id == holder.id);
    let has_own_lines = source.trim().lines().skip(1).any(|line| line.starts_with(|c: char| !c.is_whitespace()));
    let source = if is_in_pre { &source } else { source.trim() };
    (is_plain && (is_in_pre || has_own_lines)).then(|| source.to_owned())
}
