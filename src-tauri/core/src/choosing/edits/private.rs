//! Finds what was private in a chat that has been rewritten or cut into other messages since.

use std::collections::HashSet;

use super::Edited;
use crate::letters::{self, words_alone};
use crate::model::{Change, MessageKey, Node, Part, Tree};

const LEAST_WORDS_OF_EXCERPT: usize = 4;
/// A shorter line may be said again by chance.
const LEAST_QUOTED_BYTES: usize = 20;

#[derive(Default)]
pub(crate) struct PrivateLines {
    private: HashSet<String>,
    /// A line that also stands in another message is no secret.
    public: HashSet<String>,
}

fn lines_of(node: &Node) -> impl Iterator<Item = &str> {
    node.parts.iter().flat_map(lines_of_part)
}

fn lines_of_part(part: &Part) -> impl Iterator<Item = &str> {
    let lines = part.texts().into_iter().flat_map(str::lines);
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

/// The change that marks the new forms of private messages. A new form has mostly the same words, or it stands in the
/// same place, if the two chats `are_alike`. A new message that quotes a private line is marked too.
pub(super) fn for_rewritten(before: &Edited, after: &Edited, are_alike: bool) -> Option<Change> {
    let (old, new) = (&before.tree.nodes, &after.tree.nodes);
    let mut replaced = before.tree.path(before.tree.current);
    replaced.retain(|node| old[*node].is_private);
    if replaced.is_empty() {
        return None;
    }
    let telling = telling_lines(old, &replaced);
    let on_screen = after.tree.path(after.tree.current);
    let still_private = on_screen.iter().filter(|node| new[**node].is_private);
    let still_private: Vec<_> = still_private.map(|node| words_of(&new[*node])).collect();
    let mut replaced: Vec<_> = replaced.into_iter().map(|node| (node, words_of(&old[node]))).collect();
    // One that has only grown or was redacted has kept its mark.
    replaced.retain(|(_, words)| !words.is_empty() && !still_private.iter().any(|own| has_most_of(own, words)));

    let known: HashSet<&MessageKey> = before.marks.iter().flat_map(|mark| &mark.keys).collect();
    let is_known = |node: usize| after.marks[node].keys.iter().any(|key| known.contains(key));
    let places: HashSet<_> = replaced.iter().filter_map(|(node, _)| after.counterpart(before, *node)).collect();
    // After other messages than before, the same place means nothing.
    let (mut follows_as_before, mut messages) = (are_alike, Vec::new());
    for node in on_screen {
        let has_old_words = || {
            let own = words_of(&new[node]);
            let is_excerpt = |words| own.len() >= LEAST_WORDS_OF_EXCERPT && has_most_of(words, &own);
            replaced.iter().any(|(_, words)| has_most_of(&own, words) || is_excerpt(words))
        };
        let quotes = || {
            let mut texts = new[node].parts.iter().flat_map(Part::texts).map(words_alone);
            texts.any(|text| telling.iter().any(|line| text.contains(line)))
        };
        let is_new = !is_known(node) && !new[node].is_private;
        let is_rewritten =
            is_new && !replaced.is_empty() && ((follows_as_before && places.contains(&node)) || has_old_words());
        if is_rewritten || (is_new && quotes()) {
            messages.extend(after.key(node));
        }
        follows_as_before = are_alike && (is_rewritten || is_known(node));
    }
    (!messages.is_empty()).then_some(Change::Private { messages, private: true })
}

/// The long lines of what some private messages say, apart from those that another message has too.
fn telling_lines(nodes: &[Node], private: &[usize]) -> Vec<String> {
    let said = private.iter().flat_map(|node| &nodes[*node].parts).filter(|part| matches!(part, Part::Text(_)));
    let mut lines: HashSet<_> = said.flat_map(lines_of_part).filter(|line| line.len() >= LEAST_QUOTED_BYTES).collect();
    for public in nodes.iter().filter(|node| !node.is_private).flat_map(lines_of) {
        lines.remove(public);
    }
    // A line that is mostly signs has too few words to tell.
    lines.into_iter().map(words_alone).filter(|words| words.len() * 2 >= LEAST_QUOTED_BYTES).collect()
}

fn has_most_of(own: &HashSet<&str>, other: &HashSet<&str>) -> bool {
    own.intersection(other).count() * 2 > other.len()
}

fn words_of(node: &Node) -> HashSet<&str> {
    lines_of(node).flat_map(letters::words).collect()
}
