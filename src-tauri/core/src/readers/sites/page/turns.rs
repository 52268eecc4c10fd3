//! The turns that a layout finds, as messages.

use std::collections::HashSet;
use std::iter::successors;
use std::sync::LazyLock;

use dom_query::NodeRef;
use regex::Regex;

use super::numbering::Numbering;
use super::{Layout, order};
use crate::html::{self, Markup, Selector, selector};
use crate::pattern::pattern;
use crate::readers::kit::roles::{self, Voice};
use crate::readers::kit::{Draft, Stamp, Time};
use crate::{NoticeKind, Role};

static CAPTION: LazyLock<Regex> = pattern!(
    r"(?x)\A\W*(?: (?:Thought|Reasoned|Worked)\ for\ [[:alnum:]\ .]{1,30} | (?:Show\ |Stopped\ )?[Tt]hinking(?:\ complete)?
      | Thoughts | Th(?:ought|inking)\ [Pp]rocess | Reasoning | 已?(?:深度|完成)?思考(?:过程|已完成|完成)?(?:（用时.{1,9}）)? )\W*\z"
);

const LONGEST_FILE_NAME: usize = 255;

pub(super) struct MessageElement<'a> {
    node: NodeRef<'a>,
    role: Role,
}

pub(super) fn find<'a>(root: NodeRef<'a>, layout: &Layout) -> Vec<MessageElement<'a>> {
    let nodes = order::outermost(root, |node| layout.user.matches(*node) || layout.assistant.matches(*node));
    let role = |node: NodeRef<'_>| if layout.user.matches(node) { Role::User } else { Role::Assistant };
    nodes.into_iter().map(|node| MessageElement { node, role: role(node) }).collect()
}

pub(super) fn has(turns: &[MessageElement<'_>], role: Role) -> bool {
    turns.iter().any(|turn| turn.role == role)
}

pub(super) fn mend(turns: &[MessageElement<'_>], layout: &Layout) {
    turns.iter().for_each(|turn| (layout.mend)(turn.node));
}

/// Tells whether the turns are the whole chat, as far as the page shows.
pub(super) fn write(turns: &[MessageElement<'_>], layout: &Layout, draft: &mut Draft) -> bool {
    let mut numbering = Numbering::default();
    let (mut has_empty_shell, mut follows_prompt) = (false, false);
    for &MessageElement { node, role } in turns {
        let stamp = Stamp::new(time(node, layout), (layout.model)(node).as_deref());
        if numbering.skips_to(node, layout.numbers) || layout.replies_stand_apart || follows_prompt {
            draft.separate_turn(role, stamp)
        } else {
            draft.turn(role, stamp)
        }
        // A prompt that a button sent has no words, and still parts the replies around it.
        follows_prompt = role == Role::User;
        let is_empty = || !layout.heading.matches(node) && has_no_content(node, &layout.markup);
        if layout.shell.matches(node) {
            has_empty_shell |= is_empty();
        } else if role == Role::User && is_empty() {
            draft.note(NoticeKind::NotExported);
        }
        if layout.heading.matches(node) {
            draft.html(&after_heading(node, layout), role, &layout.markup);
        } else {
            write_message(node, role, layout, draft);
        }
    }
    // One prompt alone may be waiting for its answer.
    let has_both_sides = has(turns, Role::User) && (has(turns, Role::Assistant) || turns.len() == 1);
    numbering.is_complete() && !has_empty_shell && has_both_sides
}

/// Counts the words that stand in no turn. Those of a turn whose markup has changed would else vanish.
pub(super) fn count_words_outside(root: NodeRef<'_>, turns: &[MessageElement<'_>], layout: &Layout, draft: &mut Draft) {
    static SURROUNDINGS: Selector =
        selector!("nav, aside, header, footer, form, dialog, [role=navigation], [role=dialog]");
    let mut inside: HashSet<_> = turns.iter().map(|turn| turn.node.id).collect();
    let headings = turns.iter().filter(|turn| layout.heading.matches(turn.node));
    inside.extend(headings.flat_map(|heading| after_heading(heading.node, layout)).map(|node| node.id));
    let is_known =
        |node: &NodeRef<'_>| inside.contains(&node.id) || SURROUNDINGS.matches(*node) || layout.source.matches(*node);
    let pieces = html::outermost(root, |node| is_known(node) || layout.markup.is_piece(*node));
    let is_loose = |node: &NodeRef<'_>| {
        node.is_text() && !inside.contains(&node.id) && html::has_words(*node) && node.text().trim() != draft.head.title
    };
    let count = pieces.filter(is_loose).count();
    draft.notices.add(NoticeKind::PassedOver, count);
}

fn has_no_content(turn: NodeRef<'_>, markup: &Markup) -> bool {
    let is_content = |node: &NodeRef<'_>| node.is_nonempty_text() || node.has_name("img");
    !html::outermost(turn, |node| is_content(node) || markup.is_furniture(*node)).any(|node| is_content(&node))
}

fn time(turn: NodeRef<'_>, layout: &Layout) -> Option<crate::Timestamp> {
    Time::parse(&html::find(turn, &layout.time)?.attr("datetime")?).0
}

fn after_heading<'a>(heading: NodeRef<'a>, layout: &Layout) -> Vec<NodeRef<'a>> {
    let after = successors(heading.next_sibling(), NodeRef::next_sibling);
    after.take_while(|node| html::find(*node, &layout.heading).is_none()).collect()
}

fn write_message(turn: NodeRef<'_>, role: Role, layout: &Layout, draft: &mut Draft) {
    let markup = &layout.markup;
    let has_files = role == Role::User && take_attachments(turn, layout, draft);
    let is_part = |node: &NodeRef<'_>| layout.body.matches(*node) || markup.reasoning.matches(*node);
    let parts = html::outermost(turn, |node| is_part(node) || markup.furniture.matches(*node));
    let parts: Vec<_> = parts.filter(|node| !markup.furniture.matches(*node)).collect();
    let is_body = |part: &NodeRef<'_>| layout.body.matches(*part) && !(role == Role::Assistant && part.has_name("img"));
    let has_body = parts.iter().any(is_body);
    if role == Role::Assistant {
        // "Thought for 5s" stands at the top of reasoning, or alone in a reply that was stopped.
        let is_stopped = !has_body && layout.shell.matches(turn);
        html::outermost(turn, |node| is_stopped || markup.reasoning.matches(*node))
            .for_each(|it| take_caption(it, draft));
    }
    if !has_body && !has_files {
        draft.html(&[turn], role, markup);
        return;
    }
    draft.html(&parts, role, markup);
    if parts.first().is_none_or(|first| first.id != turn.id) {
        parts.iter().for_each(NodeRef::remove_from_parent);
        count_rest(turn, markup, draft);
    }
}

/// Counts the words that a turn holds beside its message.
fn count_rest(turn: NodeRef<'_>, markup: &Markup, draft: &mut Draft) {
    for piece in html::outermost(turn, |node| markup.is_piece(*node)).filter(|piece| html::has_words(*piece)) {
        let is_passed_over = piece.is_text() && !CAPTION.is_match(&piece.text());
        draft.note(if is_passed_over { NoticeKind::PassedOver } else { NoticeKind::Furniture });
    }
}

/// A card without a name shows a picture, and stays in the page as one.
fn take_attachments(turn: NodeRef<'_>, layout: &Layout, draft: &mut Draft) -> bool {
    let cards: Vec<_> = html::select(turn, &layout.attachment).collect();
    for card in &cards {
        let mut labels: Vec<_> = html::labels(*card).collect();
        let Some(first) = labels.first().cloned() else { continue };
        // The card of a long paste shows how the text starts, and then a word such as "pasted".
        if first.chars().count() > LONGEST_FILE_NAME || labels[1..].iter().any(|it| it.eq_ignore_ascii_case("pasted")) {
            let name = if labels.len() > 1 { labels.pop() } else { None };
            draft.attachment(&name.unwrap_or_default(), &labels.join("\n\n"));
            draft.note(NoticeKind::NotExported);
        } else {
            draft.attachment(&first, "");
        }
        card.remove_from_parent();
    }
    !cards.is_empty()
}

/// Takes out the first words of reasoning if they only say that it is reasoning.
pub(super) fn take_caption(reasoning: NodeRef<'_>, draft: &mut Draft) {
    if let Some(caption) = Markup::PLAIN.texts(reasoning).next().filter(|first| is_caption(&first.text())) {
        caption.remove_from_parent();
        draft.note(NoticeKind::Furniture);
    }
}

pub(super) fn is_caption(text: &str) -> bool {
    CAPTION.is_match(text)
}

/// Takes out and counts the messages whose role attribute names neither speaker.
pub(super) fn take_other_roles(root: NodeRef<'_>, draft: &mut Draft) {
    for message in root.descendants() {
        let Some(role) = message.attr("data-message-author-role") else { continue };
        if roles::voice(&role).and_then(Voice::role).is_none() {
            draft.other_role(&role);
            message.remove_from_parent();
        }
    }
}
