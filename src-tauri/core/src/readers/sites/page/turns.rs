//! The turns of a page, as messages.

use std::iter::successors;
use std::sync::LazyLock;

use dom_query::NodeRef;
use regex::Regex;

use super::layouts::Layout;
use super::numbering::Numbering;
use crate::html::{self, Selector, selector};
use crate::pattern::pattern;
use crate::readers::kit::{Draft, Stamp, Time};
use crate::{NoticeKind, Role};

/// A turn that is a speaker's heading, with the message after it.
static SPEAKER: Selector = selector!("h2.role-user, h2.role-assistant");
static MODEL: Selector = selector!("[data-message-model-slug]");
static TIME: Selector = selector!("time.time[datetime], time.msg-time[datetime]");
static CAPTION: LazyLock<Regex> =
    pattern!(r"\A(?:(?:Thought|Reasoned|Worked) for [\w ]{1,30}|(?:Show |Stopped )?[Tt]hinking|Thoughts)\z");

pub(super) fn find<'a>(root: NodeRef<'a>, layout: &Layout) -> Vec<NodeRef<'a>> {
    html::outermost(root, |node| node.is_match(&layout.user) || node.is_match(&layout.assistant)).collect()
}

/// Tells whether the turns are the whole chat, as far as the page shows.
pub(super) fn write(turns: &[NodeRef<'_>], layout: &Layout, draft: &mut Draft) -> bool {
    let mut numbering = Numbering::default();
    let mut has_placeholder = false;
    for &turn in turns {
        let role = if turn.is_match(&layout.user) { Role::User } else { Role::Assistant };
        if numbering.skips_to(turn) {
            draft.separate_turn(role, stamp(turn))
        } else {
            draft.turn(role, stamp(turn))
        }
        // ChatGPT keeps the empty wrapper of a turn that is off screen.
        has_placeholder |= turn.has_attr("data-turn") && turn.element_children().iter().all(|child| is_hollow(*child));

        html::outermost(turn, |node| node.is_match(&layout.furniture)).for_each(|node| node.remove_from_parent());
        let has_files = role == Role::User && take_attachments(turn, layout, draft);
        draft.html(&parts(turn, role, layout, has_files), role, Some(&layout.reasoning));
    }
    numbering.is_complete() && !has_placeholder
}

fn is_hollow(node: NodeRef<'_>) -> bool {
    node.has_class("sr-only") || node.descendants_it().all(|inner| !inner.is_nonempty_text() && !inner.has_name("img"))
}

fn stamp(turn: NodeRef<'_>) -> Stamp {
    let time = html::find(turn, &TIME).and_then(|time| Time::parse(&time.attr("datetime")?).0);
    let model = html::find(turn, &MODEL).and_then(|message| message.attr("data-message-model-slug"));
    Stamp::new(time, model.as_deref())
}

/// A card without a name shows a picture, and stays in the page as one.
fn take_attachments(turn: NodeRef<'_>, layout: &Layout, draft: &mut Draft) -> bool {
    let cards: Vec<_> = html::outermost(turn, |node| node.is_match(&layout.attachment)).collect();
    for card in &cards {
        if let Some(name) = html::labels(*card).next() {
            draft.attachment(&name, "");
            card.remove_from_parent();
        }
    }
    !cards.is_empty()
}

fn parts<'a>(turn: NodeRef<'a>, role: Role, layout: &Layout, has_files: bool) -> Vec<NodeRef<'a>> {
    if turn.is_match(&SPEAKER) {
        let after = successors(turn.next_sibling(), NodeRef::next_sibling);
        return after.take_while(|node| html::find(*node, &SPEAKER).is_none()).collect();
    }
    // Perplexity's prompt is the page's heading, not one that was typed.
    if turn.has_name("h1") {
        turn.rename("div");
    }
    let mut parts: Vec<_> =
        html::outermost(turn, |node| node.is_match(&layout.body) || node.is_match(&layout.reasoning)).collect();
    let has_body =
        parts.iter().any(|part| part.is_match(&layout.body) && !(role == Role::Assistant && part.has_name("img")));
    if !has_body && !has_files {
        parts = vec![turn];
    }
    if role == Role::Assistant {
        drop_captions(turn, layout, has_body);
    }
    parts
}

/// "Thought for 5s" stands at the top of reasoning, or alone in a reply that was stopped.
fn drop_captions(turn: NodeRef<'_>, layout: &Layout, has_body: bool) {
    let is_stopped = !has_body && turn.has_attr("data-turn");
    for place in html::outermost(turn, |node| is_stopped || node.is_match(&layout.reasoning)) {
        let captions = html::outermost(place, |node| node.is_text() && CAPTION.is_match(node.text().trim()));
        captions.take(1).for_each(|caption| caption.remove_from_parent());
    }
}

pub(super) fn count_other_roles(root: NodeRef<'_>, draft: &mut Draft) {
    for role in root.descendants_it().filter_map(|node| node.attr("data-message-author-role")) {
        match &*role {
            "user" | "assistant" => {}
            "system" | "developer" => draft.note(NoticeKind::SystemMessages),
            "tool" => draft.note(NoticeKind::ToolMessages),
            other => draft.notices.add_named(NoticeKind::UnknownRole, other),
        }
    }
}
