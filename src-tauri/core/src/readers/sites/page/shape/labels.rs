//! Turns that open with their speaker's name in an element of its own: `<div><b>User:</b> Hello</div>`.

use dom_query::NodeRef;

use super::{ShapedMessage, is_outside_chat, names};
use crate::html::{self, Markup, Selector, selector};
use crate::readers::kit::roles::{Sense, Voice};

/// A role's word in one of these is a sample, a column or a link.
static NO_LABEL: Selector = selector!("pre, code, thead, a");
pub(super) const LONGEST_LABEL: usize = 40;

/// Who a label names, whatever signs and numbers stand around the word: `👤 User:`, `Response #2`, `You said:`.
pub(super) fn meaning(label: &str) -> Option<(Voice, Sense)> {
    let word = Some(label.trim_matches(|c: char| !c.is_alphabetic())).filter(|word| word.len() <= LONGEST_LABEL)?;
    let word = word.strip_prefix("The ").unwrap_or(word);
    names::meaning(word.strip_suffix(" said").unwrap_or(word))
}

pub(super) fn turns(root: NodeRef<'_>) -> Vec<ShapedMessage<'_>> {
    let mut turns = Vec::new();
    collect(root, &mut turns);
    // A table of models and their users has both words, once. Labels recur, or name both parties outright.
    let are_certain = turns.iter().any(|turn| turn.voice == Voice::Assistant && turn.is_certain)
        && (turns.len() > 2 || turns.iter().all(|turn| turn.is_certain));
    turns.into_iter().map(|turn| ShapedMessage { is_certain: are_certain, ..turn }).collect()
}

/// The first words of a node.
#[derive(Clone, Copy)]
enum Opening {
    Nothing,
    Label(Voice, Sense),
    Words,
}

/// Adds the turns below `node`, and tells how it opens. Where its children open with the labels of both speakers, each
/// of those starts a turn, and labels further in are the words of a message.
fn collect<'a>(node: NodeRef<'a>, turns: &mut Vec<ShapedMessage<'a>>) -> Opening {
    if node.is_nonempty_text() {
        let text = node.text();
        return match meaning(&text) {
            Some((voice, sense)) if ends_element(node) => Opening::Label(voice, sense),
            _ if text.contains(char::is_alphanumeric) => Opening::Words,
            _ => Opening::Nothing,
        };
    }
    if is_outside_chat(node) || is_wordless_link(node) {
        return Opening::Nothing;
    }
    if NO_LABEL.matches(node) {
        return Opening::Words;
    }
    let first = turns.len();
    let (mut own, mut opening) = (Vec::<ShapedMessage<'a>>::new(), Opening::Nothing);
    for child in node.children_it(false) {
        let of_child = collect(child, turns);
        match (of_child, own.last_mut()) {
            (Opening::Label(voice, sense), _) => {
                own.push(ShapedMessage { voice, nodes: vec![child], is_certain: sense == Sense::Party });
            }
            (_, Some(turn)) => turn.nodes.push(child),
            (_, None) => {}
        }
        if let Opening::Nothing = opening {
            opening = of_child;
        }
    }
    // `User` beside `Bot`, with nothing after either, heads the columns of a table.
    let has_words =
        |turn: &ShapedMessage<'_>| turn.nodes.iter().flat_map(|node| Markup::PLAIN.texts(*node)).nth(1).is_some();
    let has = |voice| own.iter().any(|turn| turn.voice == voice && has_words(turn));
    if own.len() < 2 || !has(Voice::User) || !has(Voice::Assistant) {
        return opening;
    }
    turns.truncate(first);
    turns.append(&mut own);
    Opening::Words
}

/// A label has an element or a line to itself. In `You <b>can</b>`, the first word is none.
pub(super) fn ends_element(text: NodeRef<'_>) -> bool {
    let may_follow = |next: NodeRef<'_>| ["br", "time", "span"].iter().any(|name| next.has_name(name));
    text.next_sibling().is_none_or(|next| may_follow(next) || is_wordless_link(next))
}

/// Site generators give each heading a link to itself, which is empty or a sign such as `¶`.
pub(super) fn is_wordless_link(node: NodeRef<'_>) -> bool {
    node.has_name("a") && !html::has_words(node) && html::find(node, &selector!("img")).is_none()
}
