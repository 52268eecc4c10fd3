//! The frame that a site draws around code: a header with the language, and buttons.

use std::iter::successors;

use dom_query::NodeRef;

use super::code::{BLOCK, CONTROLS, stated_language};
use super::{Markup, Selector, outermost, selector};
use crate::markdown::languages;

/// Holds a message's own words, so neither a frame nor a header.
static PROSE: Selector = selector!("p, li, td, th, blockquote, h1, h2, h3, h4, h5, h6, strong, b, em, a, img, body");
static HIGHLIGHTED: Selector = selector!("code[class*=language-]");

/// Takes the headers out of the frames below `root`, and puts the language that they state on the code itself.
/// A frame holds one block of code and nothing but labels: `<div><div>python</div><div><pre>…</pre></div></div>`.
/// Tells how many of the labels were controls.
pub(super) fn strip(root: NodeRef<'_>, markup: &Markup) -> usize {
    let mut controls = 0;
    let blocks: Vec<_> = outermost(root, |node| is_code(*node, markup)).collect();
    for block in blocks.into_iter().filter(|block| !markup.code_block.matches(*block)) {
        let mut language = stated_language(block).or_else(|| stated_language(block.first_element_child()?));
        let mut framed = block;
        while let Some(frame) = framed.parent().filter(|frame| framed.id != root.id && !PROSE.matches(*frame)) {
            let stated = language.clone().or_else(|| stated_language(frame));
            let Some(labels) = labels_beside(framed, stated.as_deref(), markup) else { break };
            language = stated.or_else(|| labels.iter().map(word).find(|word| !CONTROLS.contains(&word.as_str())));
            controls += labels.iter().map(word).filter(|word| CONTROLS.contains(&word.as_str())).count();
            labels.iter().for_each(NodeRef::remove_from_parent);
            framed = frame;
        }
        if let Some(language) = language {
            block.set_attr("data-language", &language);
        }
    }
    controls
}

fn is_code(node: NodeRef<'_>, markup: &Markup) -> bool {
    BLOCK.matches(node) || HIGHLIGHTED.matches(node) || markup.code_block.matches(node)
}

fn word(label: &NodeRef<'_>) -> String {
    label.text().trim().to_lowercase()
}

/// The texts among the siblings of `framed`, unless one of them is more than a label. A language stands above its code.
fn labels_beside<'a>(framed: NodeRef<'a>, stated: Option<&str>, markup: &Markup) -> Option<Vec<NodeRef<'a>>> {
    let is_language =
        |word: &str| stated.is_some_and(|it| it.eq_ignore_ascii_case(word)) || languages::extension(word).is_some();
    let above = successors(framed.prev_sibling(), NodeRef::prev_sibling).map(|sibling| (sibling, true));
    let below = successors(framed.next_sibling(), NodeRef::next_sibling).map(|sibling| (sibling, false));
    let is_ignored = |node: &NodeRef<'_>| markup.is_furniture(*node) || markup.is_button(*node);
    let is_content = |node: &NodeRef<'_>| node.is_nonempty_text() || PROSE.matches(*node) || is_code(*node, markup);
    let mut labels = Vec::new();
    for (sibling, is_above) in above.chain(below) {
        for found in outermost(sibling, |node| is_ignored(node) || is_content(node)).filter(|node| !is_ignored(node)) {
            let word = (found.is_text() && sibling.is_element()).then(|| word(&found))?;
            let is_label = CONTROLS.contains(&word.as_str()) || (is_above && is_language(&word));
            labels.push(is_label.then_some(found)?);
        }
    }
    Some(labels)
}
