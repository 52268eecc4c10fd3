//! Turns that the markup marks: by a name that holds the role, or by the side of the screen.

use std::collections::HashSet;

use dom_query::NodeRef;

use super::names::Names;
use super::{ShapedMessage, is_outside_chat};
use crate::html::{self, Markup, Selector, selector};
use crate::readers::kit::roles::{Sense, Voice};
use crate::readers::sites::page::order;

/// A part of a message, in which a role's word is the message's own: `<span class="token function">`.
static CONTENT: Selector = selector!("pre > *, code, p > *, a, input, img");
static PICTURE: Selector = selector!("img");
static ON_THE_RIGHT: Selector = selector!(
    ".self-end, .ml-auto, .ms-auto, .flex-row-reverse, .justify-end:not(.flex-col), .flex-col.items-end",
    ".justify-content-end, .align-self-end",
);
static TYPED: Selector = selector!("[class*=whitespace-pre], [class*=bubble i], [class*=markdown i], .prose");

/// What an element's own markup says.
struct Clue {
    voice: Voice,
    is_certain: bool,
    /// Whether no turn can lie inside it.
    is_whole: bool,
}

/// `<div class="message user">` and `<div data-role="assistant">`.
pub(super) fn by_names(root: NodeRef<'_>) -> Vec<ShapedMessage<'_>> {
    let mut turns = marked(root, &|node| named(&Names::of(node)));
    // A word that the prompts have too, as in `bot-chat-user` beside `bot-chat-footer`, is the app's name for itself.
    let prompts = turns.iter().filter(|turn| turn.voice == Voice::User).flat_map(|turn| &turn.nodes);
    let app_words: HashSet<_> = prompts.flat_map(|node| Names::of(*node).words_for_assistant()).collect();
    if !app_words.is_empty() {
        let closer = marked(root, &|node| named(&Names::of(node).without(&app_words)));
        if closer.iter().any(|turn| turn.voice == Voice::Assistant) {
            turns = closer;
        }
    }
    // A person's messenger and a forum have a `user` and a `reply` too, so one side alone proves nothing.
    let is_certain = |voice| turns.iter().any(|turn| turn.voice == voice && turn.is_certain);
    let are_certain = is_certain(Voice::User) && is_certain(Voice::Assistant);
    turns.into_iter().map(|turn| ShapedMessage { is_certain: are_certain, ..turn }).collect()
}

/// Prompts that are named or stand on the right, between replies of rendered Markdown.
pub(super) fn by_alignment(root: NodeRef<'_>) -> Vec<ShapedMessage<'_>> {
    let mut turns = marked(root, &aligned);
    // One box on the right above some prose may be anything. Two exchanges are a pattern.
    if turns.iter().filter(|turn| turn.voice == Voice::User).count() > 1 {
        turns.iter_mut().for_each(|turn| turn.is_certain = true);
    }
    turns
}

fn named(names: &Names) -> Option<Clue> {
    let (voice, sense) = names.meaning()?;
    // `question` and `answer` are a FAQ's words too, but `prompt` and `response` are not.
    let is_of_chat = names.speak_of_chat() || names.has_any(&["prompt", "response"]);
    let is_certain = sense == Sense::Party || (is_of_chat && !names.has_any(&["reply"]));
    Some(Clue { voice, is_certain, is_whole: false })
}

fn aligned(node: NodeRef<'_>) -> Option<Clue> {
    let names = Names::of(node);
    let is_named = names.meaning() == Some((Voice::User, Sense::Party)) && names.speak_of_chat();
    if is_named || (is_on_the_right(node, &names) && html::find(node, &TYPED).is_some()) {
        return Some(Clue { voice: Voice::User, is_certain: is_named, is_whole: false });
    }
    names.are_of_rendering().then_some(Clue { voice: Voice::Assistant, is_certain: false, is_whole: true })
}

fn is_on_the_right(node: NodeRef<'_>, names: &Names) -> bool {
    ON_THE_RIGHT.matches(node)
        || (names.speak_of_chat() && names.has_any(&["right", "end"]))
        || html::style(node, "align-self").is_some_and(|side| side.ends_with("end"))
}

fn marked<'a>(root: NodeRef<'a>, clue_of: &dyn Fn(NodeRef<'_>) -> Option<Clue>) -> Vec<ShapedMessage<'a>> {
    let mut turns = Vec::new();
    collect(root, clue_of, &mut turns);
    turns
}

/// Adds the turns at or below `node`. A marked element is one turn, unless it is a wrapper around other speakers'.
fn collect<'a>(node: NodeRef<'a>, clue_of: &dyn Fn(NodeRef<'_>) -> Option<Clue>, turns: &mut Vec<ShapedMessage<'a>>) {
    if node.is_text() || CONTENT.matches(node) || is_outside_chat(node) {
        return;
    }
    let (clue, first) = (clue_of(node), turns.len());
    if !clue.as_ref().is_some_and(|clue| clue.is_whole) {
        order::children(node).for_each(|child| collect(child, clue_of, turns));
    }
    let Some(Clue { voice, is_certain, .. }) = clue else { return };
    let holds = |inner: Voice| turns[first..].iter().any(|turn| turn.voice == inner);
    let is_wrapper = match voice {
        // A prompt's own parts may be named like a reply's: `<div class="human"><div class="agent-chat-text">`.
        Voice::User => holds(Voice::User) && holds(Voice::Assistant),
        Voice::Assistant => holds(Voice::User),
        Voice::System | Voice::Tool => holds(Voice::User) || holds(Voice::Assistant),
    };
    if !is_wrapper && has_content(node) {
        let is_certain = is_certain || turns.drain(first..).any(|inner| inner.voice == voice && inner.is_certain);
        turns.truncate(first);
        turns.push(ShapedMessage { voice, nodes: vec![node], is_certain });
    }
}

/// An element that holds only the speaker's name is a label, not a turn.
fn has_content(node: NodeRef<'_>) -> bool {
    let mut texts = Markup::PLAIN.texts(node);
    match texts.next() {
        Some(first) => texts.next().is_some() || super::labels::meaning(&first.text()).is_none(),
        None => html::find(node, &PICTURE).is_some(),
    }
}
