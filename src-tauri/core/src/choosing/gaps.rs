//! Takes messages out of a tree, on every branch, and joins what is left.

use crate::model::{Speaker, Tools, Tree};

/// Takes out the messages for which `goes` is set. Their tokens stay.
pub(crate) fn remove_messages(tree: &mut Tree, goes: &[bool], tools: Tools) {
    let before = Before::of(tree, tools);
    empty_messages(tree, goes);
    before.close_gaps(tree);
}

/// An artifact that began in such a message is then made by the first edit that stays.
pub(super) fn empty_messages(tree: &mut Tree, goes: &[bool]) {
    if goes.contains(&true) {
        tree.rewrite_artifacts(|node, _, text| (!goes[node]).then(|| text.to_owned()));
        tree.nodes.iter_mut().zip(goes).filter(|(_, goes)| **goes).for_each(|(node, _)| node.parts.clear());
    }
}

/// What a tree was like before parts were taken out of it.
pub(super) struct Before {
    pub turn_numbers: Vec<usize>,
    had_content: Vec<bool>,
    tools: Tools,
}

impl Before {
    pub fn of(tree: &Tree, tools: Tools) -> Self {
        let had_content = tree.nodes.iter().map(|node| !node.parts.is_empty() || node.usage.is_some()).collect();
        Self { turn_numbers: tree.turn_numbers(tools), had_content, tools }
    }

    pub fn close_gaps(self, tree: &mut Tree) {
        self.keep_replies_apart(tree);
        let ends = tree.ends();
        let mut new_index: Vec<Option<usize>> = Vec::with_capacity(tree.nodes.len());
        for (index, mut node) in std::mem::take(&mut tree.nodes).into_iter().enumerate() {
            node.parent = node.parent.and_then(|parent| new_index[parent]);
            let is_emptied = self.had_content[index] && node.parts.is_empty() && node.usage.is_none();
            // Without its end, a branch could not be told from one that goes on.
            let ends_one_of_several = ends.len() > 1 && ends.binary_search(&index).is_ok();
            if is_emptied && !ends_one_of_several {
                tree.notices.merge(&node.notices);
                new_index.push(node.parent);
            } else {
                new_index.push(Some(tree.nodes.len()));
                tree.nodes.push(node);
            }
        }
        tree.current = new_index.get(tree.current).copied().flatten().unwrap_or(0);
    }

    /// Two replies must not become one because the prompt between them went.
    fn keep_replies_apart(&self, tree: &mut Tree) {
        let mut last_shown: Vec<Option<(Speaker, usize)>> = Vec::with_capacity(tree.nodes.len());
        for (node, number) in tree.nodes.iter_mut().zip(&self.turn_numbers) {
            let before = node.parent.and_then(|parent| last_shown[parent]);
            if !node.is_shown(self.tools) {
                last_shown.push(before);
                continue;
            }
            if let Some((speaker, number_before)) = before {
                node.stands_apart |= node.continues(Some(speaker)) && number_before != *number;
            }
            last_shown.push(Some((node.speaker, *number)));
        }
    }
}
