//! What a window asks of a branch without making its view.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Node, Part, Tree, record};
use crate::{Branch, Search};

/// Tells a message of a tree on every branch, and after copies were merged in. It is not the same between runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MessageKey(u64);

impl From<u32> for MessageKey {
    /// For a message that no tree has.
    fn from(number: u32) -> Self {
        Self(number.into())
    }
}

impl Branch {
    /// The branch of `tree` that ends at the node `end`.
    #[doc(hidden)]
    pub fn at(tree: &Tree, end: usize, number: usize, count: usize, on_screen: bool) -> Self {
        Self { number, count, on_screen, leaf: record::ids(tree).swap_remove(end).into_owned() }
    }
}

impl Tree {
    /// The nodes with words on the way to `end`, each with the index of its message in the view.
    fn spoken(&self, end: usize) -> impl Iterator<Item = (usize, &Node)> {
        let indexes = self.message_indexes_to(end);
        self.nodes.iter().zip(indexes).filter_map(|(node, index)| Some((index.filter(|_| node.has_words())?, node)))
    }

    /// For each message of the view that ends at `end`, the keys of its nodes.
    pub fn message_keys(&self, end: usize) -> Vec<Vec<MessageKey>> {
        let mut keys: Vec<Vec<MessageKey>> = Vec::new();
        let mut repeats = HashMap::new();
        for (index, node) in self.spoken(end) {
            let mut hasher = DefaultHasher::new();
            match &node.id {
                Some(id) => id.hash(&mut hasher),
                None => (node.speaker, node.created_at, &node.parts).hash(&mut hasher),
            }
            // The second `Go on.` is another message than the first.
            repeats.entry(hasher.finish()).and_modify(|count| *count += 1).or_insert(0_u32).hash(&mut hasher);
            keys.resize_with(index + 1, Vec::new);
            keys[index].push(MessageKey(hasher.finish()));
        }
        keys
    }

    /// How many messages the branch has, and the text that ends it.
    pub fn branch_ending(&self, end: usize) -> (usize, &str) {
        let Some((index, node)) = self.spoken(end).last() else { return (0, "") };
        let is_text = |part: &&Part| matches!(part, Part::Text(_));
        (index + 1, node.parts.iter().find(is_text).or(node.parts.first()).map_or("", |part| part.texts()[0]))
    }

    /// Whether a message of the branch has the words.
    pub fn branch_has(&self, end: usize, search: &Search) -> bool {
        let upwards = std::iter::successors(self.nodes.get(end), |node| Some(&self.nodes[node.parent?]));
        let parts = upwards.filter(|node| node.has_words()).flat_map(|node| &node.parts).filter(|part| !part.is_tool());
        parts.flat_map(Part::texts).any(|text| !text.is_empty() && search.is_in(text))
    }

    /// Whether the two have the same title, messages and branch on screen.
    pub fn shows_same(&self, other: &Self) -> bool {
        let is_same = |(own, other): (&Node, &Node)| (own.parent, &own.parts) == (other.parent, &other.parts);
        (&self.head.title, self.current, self.nodes.len()) == (&other.head.title, other.current, other.nodes.len())
            && self.nodes.iter().zip(&other.nodes).all(is_same)
    }
}
