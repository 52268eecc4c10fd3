//! Finds what was private in a chat that has been rewritten or cut into other messages since.

use std::collections::HashSet;

use super::Edited;
use crate::model::{Change, MessageKey, Node, Part, Tree};

#[derive(Default)]
pub(crate) struct PrivateLines {
    private: HashSet<String>,
    /// A line that also stands in another message is no secret.
    public: HashSet<String>,
}

fn lines_of(node: &Node) -> impl Iterator<Item = &str> {
    let lines = node.parts.iter().flat_map(Part::texts).flat_map(str::lines);
    lines.map(str::trim).filter(|line| line.contains(char::is_alphanumeric))
}

impl PrivateLines {
    pub fn add(&mut self, tree: Tree) {
        let nodes = tree.with_changes_made().nodes;
        if !nodes.iter().any(|node| node.is_private) {
            return;
        }
        for node in &nodes {
            let lines = if node.is_private { &mut self.private } else { &mut self.public };
            lines.extend(lines_of(node).map(str::to_owned));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.private.is_empty()
    }

    /// A line may have gained or lost a speaker's label, so only its end is compared.
    fn has(&self, line: &str) -> bool {
        let ends_alike = |private: &String| private.ends_with(line) || line.ends_with(private);
        !self.public.contains(line) && (self.private.contains(line) || self.private.iter().any(ends_alike))
    }

    /// The change that marks each message with such a line.
    pub fn change_for(&self, tree: Tree) -> Option<Change> {
        let edited = Edited::new(tree);
        let nodes = edited.tree.nodes.iter().enumerate();
        let unmarked = nodes.filter(|(_, node)| !node.is_private && lines_of(node).any(|line| self.has(line)));
        let messages: Vec<_> = unmarked.filter_map(|(index, _)| edited.key(index)).collect();
        (!messages.is_empty()).then_some(Change::Private { messages, private: true })
    }
}

/// The change that marks the new forms of private messages. The old form of a rewritten message stays on another
/// branch, and the new one stands in its place or has most of its words.
pub(super) fn for_rewritten(before: &Edited, after: &Edited) -> Option<Change> {
    let keys_of = |chat: &'_ Edited, nodes: Vec<usize>| -> HashSet<MessageKey> {
        nodes.into_iter().flat_map(|node| chat.marks[node].keys.clone()).collect()
    };
    let is_among = |keys: &HashSet<MessageKey>, chat: &Edited, node: usize| {
        chat.marks[node].keys.iter().any(|key| keys.contains(key))
    };
    let mut replaced = before.tree.path(before.tree.current);
    replaced.retain(|node| before.tree.nodes[*node].is_private);
    if replaced.is_empty() {
        return None;
    }
    let mut new = after.tree.path(after.tree.current);
    let (on_screen, known) = (keys_of(after, new.clone()), keys_of(before, (0..before.marks.len()).collect()));
    replaced.retain(|node| !is_among(&on_screen, before, *node));
    new.retain(|node| !after.tree.nodes[*node].is_private && !is_among(&known, after, *node));

    // In a chat that has nothing of the earlier one, the same place means nothing.
    let in_place = if on_screen.is_disjoint(&known) { &[] } else { &replaced[..] };
    let places: HashSet<_> = in_place.iter().filter_map(|node| after.counterpart(before, *node)).collect();
    let old_words: Vec<_> = replaced.iter().map(|node| words_of(&before.tree.nodes[*node])).collect();
    new.retain(|node| {
        let words = words_of(&after.tree.nodes[*node]);
        places.contains(node) || old_words.iter().any(|old| old.intersection(&words).count() * 2 > old.len())
    });
    let messages: Vec<_> = new.into_iter().filter_map(|node| after.key(node)).collect();
    (!messages.is_empty()).then_some(Change::Private { messages, private: true })
}

fn words_of(node: &Node) -> HashSet<&str> {
    lines_of(node).flat_map(|line| line.split(|it: char| !it.is_alphanumeric())).filter(|it| !it.is_empty()).collect()
}
