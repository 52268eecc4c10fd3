//! Paths through a tree of messages.

use std::collections::{HashMap, HashSet};

use super::{Context, Draft, Head};
use crate::{Branch, Branches, NoticeKind, Timestamp, limits};

/// A message's place in the tree. A parent that is absent from the tree counts as none.
pub(crate) struct Node<'a> {
    pub id: &'a str,
    pub parent: Option<&'a str>,
    pub time: Option<Timestamp>,
}

struct Tree {
    parents: Vec<Option<usize>>,
    /// Oldest first, with the end of the branch on screen among them.
    leaves: Vec<usize>,
    on_screen: usize,
    names_missing_branch: bool,
}

impl Tree {
    fn new(nodes: &[Node<'_>], current: Option<&str>) -> Option<Self> {
        let by_id: HashMap<_, _> = nodes.iter().enumerate().map(|(index, node)| (node.id, index)).collect();
        let parents: Vec<_> = nodes.iter().map(|node| by_id.get(node.parent?).copied()).collect();
        let named = current.and_then(|id| by_id.get(id).copied());

        let mut is_leaf = vec![true; nodes.len()];
        parents.iter().flatten().for_each(|parent| is_leaf[*parent] = false);
        named.into_iter().for_each(|named| is_leaf[named] = true);
        let mut leaves: Vec<_> = (0..nodes.len()).filter(|index| is_leaf[*index]).collect();
        if leaves.is_empty() {
            // Only a loop has no leaf.
            leaves.extend((0..nodes.len()).max_by_key(|index| nodes[*index].time));
        }
        leaves.sort_by_key(|leaf| nodes[*leaf].time);

        let on_screen = named.or(leaves.last().copied())?;
        let names_missing_branch = current.is_some() && named.is_none() && leaves.len() > 1;
        Some(Self { parents, leaves, on_screen, names_missing_branch })
    }

    /// `visited_from` marks each node with the last leaf that reached it, which ends a loop.
    fn path(&self, leaf: usize, visited_from: &mut [Option<usize>]) -> Vec<usize> {
        let upwards = std::iter::successors(Some(leaf), |node| self.parents[*node]);
        let mut path: Vec<_> = upwards.take_while(|node| visited_from[*node].replace(leaf) != Some(leaf)).collect();
        path.reverse();
        path
    }
}

impl Context<'_> {
    /// Hands over the branch that ends at `current`, else at the newest leaf; or every branch, if that was asked.
    /// `write` gets each path as indexes into `nodes`, root first. Of leaves with equal times, the later is newer.
    /// Pass `Some("")` where a format should name its branch and does not.
    pub fn emit_tree(
        &mut self,
        head: &Head,
        nodes: &[Node<'_>],
        current: Option<&str>,
        mut write: impl FnMut(&mut Draft, &[usize]),
    ) {
        let Some(tree) = Tree::new(nodes, current) else { return self.emit(Draft::new(head.clone())) };
        let mut visited_from = vec![None; nodes.len()];
        let mut written = 0;
        let mut draft_of = |leaf| {
            let path = tree.path(leaf, &mut visited_from);
            written += path.len();
            let mut draft = Draft::new(head.clone());
            write(&mut draft, &path);
            (draft, written)
        };
        let (mut shown, _) = draft_of(tree.on_screen);
        shown.notices.add(NoticeKind::NewestBranch, usize::from(tree.names_missing_branch));
        if self.branches == Branches::Current || tree.leaves.len() == 1 {
            shown.notices.add(NoticeKind::OtherBranches, tree.leaves.len() - 1);
            return self.emit(shown);
        }

        let shown = shown.finish(self.source);
        // Leaves that differ only in what is left out give the same messages.
        let mut seen = HashSet::from([shown.content_hash()]);
        let mut found = vec![(tree.on_screen, shown)];
        let mut others = tree.leaves.iter().rev().filter(|leaf| **leaf != tree.on_screen);
        for leaf in others.by_ref() {
            let (draft, written) = draft_of(*leaf);
            let conversation = draft.finish(self.source);
            if seen.insert(conversation.content_hash()) {
                found.push((*leaf, conversation));
            }
            if written > limits::BRANCH_MESSAGES {
                break;
            }
        }
        self.notices.add(NoticeKind::OtherBranches, others.count());
        found.retain(|(_, conversation)| !conversation.messages.is_empty());
        self.notices.add(NoticeKind::EmptyConversations, usize::from(found.is_empty()));

        let on_screen = found.first().map(|(leaf, _)| *leaf);
        found.sort_by_key(|(leaf, _)| (nodes[*leaf].time, *leaf));
        let count = found.len();
        for (number, (leaf, mut conversation)) in (1..).zip(found) {
            let branch = Branch { number, count, on_screen: Some(leaf) == on_screen, leaf: nodes[leaf].id.to_owned() };
            conversation.branch = (count > 1).then_some(branch);
            self.conversations.push(conversation);
        }
    }
}
