//! Finds nodes in a parsed page.

use dom_query::{NodeData, NodeId, NodeRef, local_name};

use super::Selector;
use crate::markdown;

/// The wanted nodes at or below `root` that lie in no other wanted node, in order.
pub(crate) fn outermost<'a>(
    root: NodeRef<'a>,
    wanted: impl Fn(&NodeRef<'a>) -> bool,
) -> impl Iterator<Item = NodeRef<'a>> {
    let mut next = Some(root.id);
    std::iter::from_fn(move || {
        loop {
            let node = NodeRef::new(next?, root.tree);
            let is_wanted = wanted(&node);
            // The next node is found first, since the caller may take this one out of the tree.
            let child = if is_wanted { None } else { node.query_or(None, |node| node.first_child) };
            next = child.or_else(|| node_after(node, root.id));
            if is_wanted {
                return Some(node);
            }
        }
    })
}

/// The first node below `root` that follows `node` and all that it holds.
fn node_after(mut node: NodeRef<'_>, root: NodeId) -> Option<NodeId> {
    while node.id != root {
        let (sibling, parent) = node.query(|node| (node.next_sibling, node.parent))?;
        if sibling.is_some() {
            return sibling;
        }
        node.id = parent?;
    }
    None
}

/// The matches at or below `root` that lie in no other match, in order.
pub(crate) fn select<'a>(root: NodeRef<'a>, selector: &Selector) -> impl Iterator<Item = NodeRef<'a>> {
    outermost(root, |node| selector.matches(*node))
}

/// The first match at or below `root`.
pub(crate) fn find<'a>(root: NodeRef<'a>, selector: &Selector) -> Option<NodeRef<'a>> {
    selector.0.and_then(|_| select(root, selector).next())
}

/// The pieces of text below `root` that are not blank, each on one line.
pub(crate) fn labels(root: NodeRef<'_>) -> impl Iterator<Item = String> {
    outermost(root, NodeRef::is_nonempty_text).map(|text| markdown::one_line(&text.text()))
}

/// The text of a comment.
pub(crate) fn comment(node: NodeRef<'_>) -> Option<String> {
    node.query_or(None, |node| match &node.data {
        NodeData::Comment { contents } => Some(contents.to_string()),
        _ => None,
    })
}

/// What an element's own `style` sets a property to, without `!important`.
pub(crate) fn style(node: NodeRef<'_>, property: &str) -> Option<String> {
    let element = node.element_ref()?;
    let declarations = element.attr_ref(local_name!("style"))?;
    let (_, value) =
        declarations.split(';').filter_map(|it| it.split_once(':')).rfind(|(name, _)| name.trim() == property)?;
    Some(value.trim().trim_end_matches("!important").trim_end().to_owned())
}
