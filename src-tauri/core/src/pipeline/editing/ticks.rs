//! Takes the unticked messages out of a tree, on every branch.

use std::collections::HashMap;
use std::sync::Arc;

use super::Edited;
use crate::model::{Artifact, Node, Part, Speaker, Tools, Tree, Turn};

/// Each artifact of a branch by its id: its text, and whether a part of its history is in a message that goes.
type Artifacts = Arc<HashMap<String, (Arc<String>, bool)>>;

impl Edited {
    /// Whether a turn is saved.
    pub fn is_ticked(&self, turn: &Turn) -> bool {
        !turn.nodes.iter().any(|node| self.marks[*node].is_unticked)
    }

    /// The tree without its unticked messages.
    pub fn ticked(&self, tools: Tools) -> Tree {
        let nodes = &self.tree.nodes;
        let mut goes: Vec<_> = self.marks.iter().map(|mark| mark.is_unticked).collect();
        let earlier_piece = |node: &Node| {
            let goes_on = node.speaker == Speaker::Assistant && !node.stands_apart;
            node.parent.filter(|parent| goes_on && nodes[*parent].speaker == Speaker::Assistant)
        };
        // A newer copy can have more pieces of a reply that was unticked.
        for (index, node) in nodes.iter().enumerate() {
            goes[index] |= earlier_piece(node).is_some_and(|piece| goes[piece]);
        }
        without(&self.tree, &goes, tools)
    }

    /// The tree with only one turn, whether or not that is ticked.
    pub fn only(&self, turn: &Turn, tools: Tools) -> Tree {
        let goes: Vec<_> = (0..self.marks.len()).map(|node| turn.nodes.binary_search(&node).is_err()).collect();
        without(&self.tree, &goes, tools)
    }
}

/// A message that goes stays as an empty node, so that every branch keeps its end.
fn without(tree: &Tree, goes: &[bool], tools: Tools) -> Tree {
    let mut tree = tree.clone();
    if !goes.contains(&true) {
        return tree;
    }
    // For each node: whether a message went since the last one that shows, and the artifacts as they are then.
    let mut after: Vec<(bool, Artifacts)> = Vec::with_capacity(goes.len());
    for (node, goes) in tree.nodes.iter_mut().zip(goes) {
        let (follows_gap, mut artifacts) = node.parent.map(|parent| after[parent].clone()).unwrap_or_default();
        follow_artifacts(node, *goes, &mut artifacts);
        // Two replies must not become one because the prompt between them went.
        node.stands_apart |= follows_gap && node.speaker == Speaker::Assistant;
        let had_parts = !node.parts.is_empty();
        node.parts.retain(|_| !goes);
        let is_shown = node.has_words() || (tools == Tools::Shown && !node.parts.is_empty());
        after.push((!is_shown && (follows_gap || (*goes && had_parts)), artifacts));
    }
    tree
}

/// An edit whose artifact began in a message that goes becomes the whole artifact, which is what the preview shows.
fn follow_artifacts(node: &mut Node, goes: bool, artifacts: &mut Artifacts) {
    let mut wholes = HashMap::new();
    for (number, part) in node.parts.iter().enumerate() {
        match part {
            Part::Artifact(artifact) => {
                Arc::make_mut(artifacts).insert(artifact.id.clone(), (artifact.text.clone().into(), goes));
            }
            Part::Edit(edit) => {
                let (text, has_gap) = Arc::make_mut(artifacts).entry(edit.id.clone()).or_default();
                *has_gap |= goes;
                if edit.apply(Arc::make_mut(text)) && *has_gap && !goes {
                    let (id, title, language) = (edit.id.clone(), edit.title.clone(), edit.language.clone());
                    wholes.insert(id.clone(), (number, Artifact { id, title, language, text: text.to_string() }));
                }
            }
            _ => {}
        }
    }
    for (id, (number, whole)) in &wholes {
        node.parts[*number] = Part::Artifact(whole.clone().into());
        Arc::make_mut(artifacts).entry(id.clone()).and_modify(|(_, has_gap)| *has_gap = false);
    }
    node.parts.retain(|part| !matches!(part, Part::Edit(edit) if wholes.contains_key(&edit.id)));
}
