//! The general reader of pages: turns that their names, their labels or their alignment show.

mod labels;
mod marks;
mod message;
mod names;

use std::collections::HashSet;

use dom_query::NodeRef;

use super::container::Page;
use super::{Layout, head};
use crate::html::{self, Markup, Selector, selector};
use crate::readers::kit::Draft;
use crate::readers::kit::roles::Voice;
use crate::{NoticeKind, Notices};

/// The parts of a page around its content.
static SURROUNDINGS: Selector = selector!(
    "nav, aside, footer, dialog, [role=navigation], [role=dialog], #sidebar, .sidebar, [contenteditable=true]"
);
static PARAGRAPH: Selector = selector!("p");

/// A heading and a line such as "Exported on 3 May" may stand around the shortest chat.
const CHARS_AROUND: usize = 200;
/// So many are a chat even beside a longer appendix, such as the files that it made.
const MANY_TURNS: usize = 10;
/// A paragraph with fewer characters is a caption, not an article's prose.
const SHORTEST_PROSE: usize = 60;

struct ShapedMessage<'a> {
    voice: Voice,
    nodes: Vec<NodeRef<'a>>,
    /// Whether its mark can only mean a party to a chat, as `user-message` does and `question` does not.
    is_certain: bool,
}

/// The chat in a page that no layout fits, if its shape shows one.
pub(super) fn read(page: &Page, trusts_labels: bool) -> Option<Draft> {
    let root = page.document.root();
    let is_chat_site = head::addressed_site(page).is_some();
    let by_labels = |root| if trusts_labels { labels::turns(root) } else { Vec::new() };
    let ways: [&dyn Fn(_) -> _; 3] = [&marks::by_names, &by_labels, &marks::by_alignment];
    let (turns, beside) = ways.into_iter().find_map(|find| {
        let turns = Some(find(root)).filter(|turns| take_turns(turns, is_chat_site))?;
        let beside = texts_beside(root, &turns);
        (is_chat_site || fill_page(&turns, &beside)).then_some((turns, beside))
    })?;

    let mut draft = Draft::new(head::of(page, "", &Layout::PLAIN));
    draft.note(NoticeKind::ReadByShape);
    draft.notices.add(NoticeKind::PassedOver, beside.len());
    let label_places = turns.iter().filter_map(message::place_of_label).collect();
    for (at, turn) in turns.iter().enumerate() {
        message::write(turn, at > 0 && turns[at - 1].voice == Voice::User, &label_places, &mut draft);
    }
    Some(draft)
}

/// What a page says inside its surroundings, as Markdown. A `pre` that is nearly all of it holds a text file, not code.
pub(super) fn text(root: NodeRef<'_>, notices: &mut Notices) -> String {
    let is_avatar = |node: NodeRef<'_>| selector!("[class*=avatar i]").matches(node) && !html::has_words(node);
    let unwanted: Vec<_> = html::outermost(root, |node| SURROUNDINGS.matches(*node) || is_avatar(*node)).collect();
    unwanted.iter().for_each(NodeRef::remove_from_parent);
    match html::find(root, &selector!("pre")).filter(|pre| length(root) <= length(*pre) + CHARS_AROUND / 2) {
        Some(pre) if html::find(pre, &selector!("code")).is_none() => pre.text().to_string(),
        _ => html::to_markdown(root, notices),
    }
}

/// Whether no turn lies at or below `node`.
fn is_outside_chat(node: NodeRef<'_>) -> bool {
    SURROUNDINGS.matches(node) || Markup::PLAIN.is_furniture(node) || node.has_name("button")
}

/// The characters that show at or below `node`.
fn length(node: NodeRef<'_>) -> usize {
    Markup::PLAIN.texts(node).map(|text| visible_chars(&text.text())).sum()
}

/// Whether the turns go back and forth as a chat's do, with a mark that only a chat has. Most prompts are answered.
fn take_turns(turns: &[ShapedMessage<'_>], is_chat_site: bool) -> bool {
    let mut voices: Vec<_> = turns.iter().map(|turn| turn.voice).filter(|voice| voice.role().is_some()).collect();
    // An agent's page shows commands and their output as further prompts.
    if turns.iter().all(|turn| turn.is_certain) {
        voices.dedup();
    }
    let prompts = voices.iter().filter(|voice| **voice == Voice::User).count();
    let exchanges = voices.windows(2).filter(|pair| pair == &[Voice::User, Voice::Assistant]).count();
    // The source of a chat app's page has `{{ message }}` in each turn.
    let is_template = || turns.iter().all(|turn| turn.nodes.iter().any(|node| node.text().contains("{{")));
    exchanges > 0
        && 2 * exchanges >= prompts
        && !is_template()
        && (is_chat_site || turns.iter().any(|turn| turn.is_certain))
}

/// The page's own words outside the turns. Links are its navigation.
fn texts_beside<'a>(root: NodeRef<'a>, turns: &[ShapedMessage<'a>]) -> Vec<NodeRef<'a>> {
    let in_turns: HashSet<_> = turns.iter().flat_map(|turn| &turn.nodes).map(|node| node.id).collect();
    let is_end = |node: &NodeRef<'_>| {
        node.is_text() || in_turns.contains(&node.id) || is_outside_chat(*node) || node.has_name("a")
    };
    let texts = html::outermost(root, is_end).filter(|node| node.is_text() && !in_turns.contains(&node.id));
    texts.filter(|text| html::has_words(*text)).collect()
}

/// Whether the turns are what the page is for. An article that quotes a chat has prose around it.
fn fill_page(turns: &[ShapedMessage<'_>], beside: &[NodeRef<'_>]) -> bool {
    let in_turns: usize = turns.iter().flat_map(|turn| &turn.nodes).map(|node| length(*node)).sum();
    let around: usize = beside.iter().map(|text| length(*text)).sum();
    let paragraphs = beside.iter().filter(|text| text.parent().is_some_and(|parent| PARAGRAPH.matches(parent)));
    let prose: usize = paragraphs.map(|text| length(*text)).filter(|chars| *chars >= SHORTEST_PROSE).sum();
    (around <= in_turns + CHARS_AROUND || turns.len() >= MANY_TURNS) && 3 * prose <= in_turns
}

fn visible_chars(text: &str) -> usize {
    if text.is_ascii() {
        text.bytes().filter(|byte| !char::from(*byte).is_whitespace()).count()
    } else {
        text.chars().filter(|c| !c.is_whitespace()).count()
    }
}
