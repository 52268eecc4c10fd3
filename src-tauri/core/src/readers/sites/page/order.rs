//! The order in which a page shows its turns, which may not be that of its markup.

use dom_query::NodeRef;

use crate::html;

/// The children of `node` from the top of the screen down. A list that should open at its end has the newest
/// message first, and is turned over by its style.
pub(super) fn children(node: NodeRef<'_>) -> impl Iterator<Item = NodeRef<'_>> {
    node.children_it(is_turned_over(node))
}

/// Like [`html::outermost`], from the top of the screen down.
pub(super) fn outermost<'a>(root: NodeRef<'a>, wanted: impl Fn(&NodeRef<'a>) -> bool) -> Vec<NodeRef<'a>> {
    let (mut found, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        if wanted(&node) { found.push(node) } else { pending.extend(node.children_it(!is_turned_over(node))) }
    }
    found
}

fn is_turned_over(node: NodeRef<'_>) -> bool {
    // `flex-col-reverse md:flex-row` holds only on a narrow screen.
    let holds_everywhere = || !node.attr_or("class", "").contains(":flex-");
    (node.has_class("flex-col-reverse") && holds_everywhere())
        || html::style(node, "flex-direction").is_some_and(|direction| direction == "column-reverse")
}
