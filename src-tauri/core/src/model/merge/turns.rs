//! A tree of prompts and whole replies. Copies are compared at this grain, since one may store a reply as several
//! messages and another as one.

use std::collections::{HashMap, HashSet};

use crate::model::{MarkdownWriter, Node, Part, Speaker, Tree};

pub(super) struct TurnCopy {
    pub parent: Option<usize>,
    /// Never empty. Their own `parent` means nothing here.
    pub nodes: Vec<Node>,
    /// Its Markdown, without tool calls.
    pub text: String,
}

impl TurnCopy {
    pub fn speaker(&self) -> Speaker {
        self.nodes[0].speaker
    }

    pub fn has_words(&self) -> bool {
        self.nodes.iter().any(Node::has_words)
    }

    /// When its first words were written.
    pub fn millis(&self) -> Option<i64> {
        let spoken = self.nodes.iter().filter(|node| node.has_words());
        spoken.chain(&self.nodes).find_map(Node::millis)
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().filter_map(|node| node.id.as_deref())
    }

    /// Whether an id or a time shows that both are forms of one message.
    pub fn is_one_message_with(&self, other: &Self) -> bool {
        self.shares_id(other) || (self.millis().is_some() && self.millis() == other.millis())
    }

    pub fn shares_id(&self, other: &Self) -> bool {
        let own: HashSet<_> = self.ids().collect();
        other.ids().any(|id| own.contains(id))
    }
}

pub(super) struct TurnTree {
    pub turns: Vec<TurnCopy>,
    pub current: usize,
    /// The ends of the branches, oldest first.
    pub ends: Vec<usize>,
}

/// The Markdown of some messages without their tool calls. `earlier` has the artifacts that they edit.
pub(super) fn text_of<'a>(nodes: &[&'a Node], earlier: impl Iterator<Item = &'a Node>) -> String {
    let mut writer = MarkdownWriter::default();
    writer.skip(earlier.flat_map(|node| &node.parts));
    writer.write(nodes.iter().flat_map(|node| &node.parts).filter(|part| !part.is_tool()))
}

/// What a message is known by in two copies: its id, or else its time.
#[derive(PartialEq, Eq, Hash)]
enum Mark<'a> {
    Id(&'a str),
    Millis(i64),
}

fn mark(node: &Node) -> Option<Mark<'_>> {
    node.id.as_deref().map(Mark::Id).or(node.millis().map(Mark::Millis))
}

/// The last message of each reply that prompts follow, and the first of the next reply.
fn around_prompts(tree: &Tree) -> Vec<(Mark<'_>, Mark<'_>)> {
    let mut last_reply: Vec<Option<&Node>> = Vec::with_capacity(tree.nodes.len());
    let mut pairs = Vec::new();
    for node in &tree.nodes {
        let before = node.parent.and_then(|parent| last_reply[parent]);
        let is_reply = node.speaker != Speaker::User;
        if is_reply && tree.continued_by(node).is_none() {
            pairs.extend(before.and_then(mark).zip(mark(node)).filter(|(last, first)| last != first));
        }
        last_reply.push(if is_reply { Some(node) } else { before });
    }
    pairs
}

impl TurnTree {
    /// A copy that lacks a prompt has the replies around it as one. That is cut where either copy has two.
    pub fn of_both(copies: [&Tree; 2]) -> [Self; 2] {
        let cuts = copies.into_iter().flat_map(around_prompts).collect();
        copies.map(|tree| Self::of(tree, &cuts))
    }

    /// Where a reply forks in its middle, each fork is a turn that repeats the shared start.
    fn of(tree: &Tree, cuts: &HashSet<(Mark<'_>, Mark<'_>)>) -> Self {
        let continued_by = |node: &Node| {
            let is_cut =
                |before: &usize| mark(&tree.nodes[*before]).zip(mark(node)).is_some_and(|it| cuts.contains(&it));
            tree.continued_by(node).filter(|before| !is_cut(before))
        };
        let branch_ends = tree.ends();
        let mut ends_turn = vec![false; tree.nodes.len()];
        let before_turns = tree.nodes.iter().filter(|node| continued_by(node).is_none()).filter_map(|node| node.parent);
        before_turns.chain(branch_ends.iter().copied()).for_each(|index| ends_turn[index] = true);

        let mut turns = Vec::new();
        let mut turn_ending_at = vec![0; tree.nodes.len()];
        for last in (0..tree.nodes.len()).filter(|index| ends_turn[*index]) {
            let backwards =
                std::iter::successors(Some(&tree.nodes[last]), |node| Some(&tree.nodes[continued_by(node)?]));
            let mut nodes: Vec<_> = backwards.collect();
            nodes.reverse();
            // An edit shows the whole artifact, which an earlier turn made.
            let has_edits = nodes.iter().flat_map(|node| &node.parts).any(|part| matches!(part, Part::Edit(_)));
            let earlier = if has_edits { nodes[0].parent.map(|parent| tree.path(parent)) } else { None };
            let text = text_of(&nodes, earlier.into_iter().flatten().map(|index| &tree.nodes[index]));
            turn_ending_at[last] = turns.len();
            let parent = nodes[0].parent.map(|parent| turn_ending_at[parent]);
            turns.push(TurnCopy { parent, nodes: nodes.into_iter().cloned().collect(), text });
        }
        let ends = branch_ends.into_iter().map(|end| turn_ending_at[end]).collect();
        Self { turns, current: turn_ending_at.get(tree.current).copied().unwrap_or(0), ends }
    }

    /// The turns that follow each turn, and last those that follow none.
    pub fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.turns.len() + 1];
        for (index, turn) in self.turns.iter().enumerate() {
            children[turn.parent.unwrap_or(self.turns.len())].push(index);
        }
        children
    }

    /// The turns before this one, nearest first.
    pub fn ancestors(&self, turn: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.turns[turn].parent, |turn| self.turns[*turn].parent)
    }

    /// The start that the forks of a reply repeat is stored only once.
    pub fn into_tree(mut self) -> Tree {
        let children = self.children();
        let mut tree = Tree::default();
        let mut nodes_after: HashMap<Option<usize>, Vec<usize>> = HashMap::new();
        let mut last_node = vec![0; self.turns.len()];
        let mut pending: Vec<_> = children[self.turns.len()].iter().rev().map(|root| (*root, None)).collect();
        while let Some((turn, mut last)) = pending.pop() {
            for node in std::mem::take(&mut self.turns[turn].nodes) {
                let siblings = nodes_after.entry(last).or_default();
                let index =
                    siblings.iter().copied().find(|known| tree.nodes[*known].is_same(&node)).unwrap_or_else(|| {
                        siblings.push(tree.nodes.len());
                        tree.nodes.push(Node { parent: last, ..node });
                        tree.nodes.len() - 1
                    });
                last = Some(index);
            }
            last_node[turn] = last.unwrap_or(0);
            pending.extend(children[turn].iter().rev().map(|child| (*child, last)));
        }
        tree.current = last_node.get(self.current).copied().unwrap_or(0);
        let mut ends: Vec<_> = self.ends.iter().map(|end| last_node[*end]).collect();
        let mut other_ends = tree.ends();
        ends.retain(|end| other_ends.binary_search(end).is_ok());
        let listed: HashSet<_> = ends.iter().copied().collect();
        other_ends.retain(|end| !listed.contains(end));
        // An added turn that could not be put between two others ends a new branch.
        ends.splice(..0, other_ends);
        if ends.iter().all(|end| tree.nodes[*end].created_at.is_some()) {
            ends.sort_by_key(|end| tree.nodes[*end].millis());
        }
        tree.keep_branches(&ends);
        tree
    }
}
