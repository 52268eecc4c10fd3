//! Keys that identify a message on every branch, after a merge, and in the next run.

use std::collections::HashSet;

use crate::model::{MessageKey, Part, Tree, record};

const DIGITS: usize = 16;

impl MessageKey {
    pub(super) fn of<'a>(fields: impl IntoIterator<Item = &'a str>) -> Self {
        Self(record::digest(fields)[..DIGITS].to_owned())
    }

    /// Another key, which depends only on this one.
    pub(super) fn next(&self) -> Self {
        Self::of([&*self.0])
    }
}

/// For each node, the key of its id if it has one, and that of its words. A message of a saved page has no id until
/// the export is merged in, and must still be found then.
pub(super) fn of_nodes(tree: &Tree) -> Vec<Vec<MessageKey>> {
    let mut seen = HashSet::new();
    let mut of_words: Vec<MessageKey> = Vec::with_capacity(tree.nodes.len());
    let mut keys: Vec<Vec<MessageKey>> = Vec::with_capacity(tree.nodes.len());
    for node in &tree.nodes {
        // A call's result can be huge, and may come only with a later copy.
        let words = node.parts.iter().filter(|part| !part.is_tool() || !node.has_words());
        let texts = words.map(Part::texts).flat_map(|[first, second, _]| [first, second]);
        let words = MessageKey::of([node.speaker.as_str()].into_iter().chain(texts));
        // The second `Go on.` of a branch is another message than the first.
        let mut ancestors = std::iter::successors(node.parent, |index| tree.nodes[*index].parent);
        let is_repeat = !seen.insert(words.clone());
        let earlier = if is_repeat { ancestors.find(|index| of_words[*index] == words) } else { None };
        let own = earlier.and_then(|index| keys[index].last()).map_or_else(|| words.clone(), MessageKey::next);
        keys.push(node.id.iter().map(|id| MessageKey::of(["id", id])).chain([own]).collect());
        of_words.push(words);
    }
    keys
}
