//! Finds what was private in a text that has been cut into other messages since.

use std::collections::HashSet;

use super::Edited;
use crate::model::{Change, Node, Part, Tree};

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
