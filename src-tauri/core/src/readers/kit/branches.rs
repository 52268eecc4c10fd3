//! Walks a source's tree of messages, so that a reader writes each of them once.

use std::borrow::Cow;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Context, Draft};
use crate::model::{Node, Speaker};
use crate::{NoticeKind, Timestamp};

/// A message's place in the source's tree. A parent that is absent from the tree counts as none.
pub(crate) struct Link<'a> {
    pub id: &'a str,
    pub parent: Option<&'a str>,
    pub time: Option<Timestamp>,
}

/// Stands in for a missing id in a [`Link`]. No message keeps it.
const NUMBERED: char = '\0';

/// A message's id, or else its place in a list.
pub(crate) fn id_or_number(id: Option<&str>, index: usize) -> Cow<'_, str> {
    id.map_or_else(|| format!("{NUMBERED}{index}").into(), Cow::from)
}

/// One message to write, as an index into the links.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub index: usize,
    /// The message after it. At a fork it is the one on screen, else the newest.
    pub next: Option<usize>,
}

/// Most messages have one child.
type Siblings = SmallVec<[usize; 2]>;

/// The source's tree, without loops.
struct Shape {
    parents: Vec<Option<usize>>,
    /// Where each branch ends, oldest first, with the end of the branch on screen among them.
    ends: Vec<usize>,
    on_screen: usize,
    names_missing_branch: bool,
}

impl Shape {
    fn new(links: &[Link<'_>], current: Option<&str>) -> Option<Self> {
        let by_id: HashMap<_, _> = links.iter().enumerate().map(|(index, link)| (link.id, index)).collect();
        let parents: Vec<_> = links.iter().map(|link| by_id.get(link.parent?).copied()).collect();
        let named = current.and_then(|id| by_id.get(id).copied());

        let mut is_end = vec![true; links.len()];
        parents.iter().flatten().for_each(|parent| is_end[*parent] = false);
        named.into_iter().for_each(|named| is_end[named] = true);
        let mut ends: Vec<_> = (0..links.len()).filter(|index| is_end[*index]).collect();
        if ends.is_empty() {
            // Only a loop has no leaf.
            ends.extend((0..links.len()).max_by_key(|index| links[*index].time));
        }
        ends.sort_by_key(|end| links[*end].time);

        let on_screen = named.or(ends.last().copied())?;
        let names_missing_branch = current.is_some() && named.is_none() && ends.len() > 1;
        Some(Self { parents, ends, on_screen, names_missing_branch })
    }

    /// The first messages, and the children of each message, on the ways to `ends`. In each list, the one that leads
    /// to the earliest of `ends` comes first. A loop is cut where it closes.
    fn children(&self, ends: impl Iterator<Item = usize>) -> (Siblings, Vec<Siblings>) {
        let (mut roots, mut children) = (Siblings::new(), vec![Siblings::new(); self.parents.len()]);
        let mut reached_from = vec![None; self.parents.len()];
        for end in ends {
            let mut climbing = Some(end).filter(|end| reached_from[*end].is_none());
            while let Some(index) = climbing {
                reached_from[index] = Some(end);
                let parent = self.parents[index].filter(|parent| reached_from[*parent] != Some(end));
                parent.map_or(&mut roots, |parent| &mut children[parent]).push(index);
                climbing = parent.filter(|parent| reached_from[*parent].is_none());
            }
        }
        (roots, children)
    }
}

impl Context<'_> {
    /// Hands over a conversation whose messages form a tree. `draft` has its head and whatever precedes all branches.
    /// `write` gets the index of each link once, after that of its parent.
    ///
    /// The branch on screen ends at `current`, else at the newest leaf; of leaves with equal times, the later is
    /// newer. Pass `Some("")` where a format should name its branch and does not.
    pub fn emit_tree(
        &mut self,
        draft: Draft,
        links: &[Link<'_>],
        current: Option<&str>,
        mut write: impl FnMut(&mut Draft, usize),
    ) {
        self.emit_tree_with(draft, links, current, (), |draft, (), step| write(draft, step.index));
    }

    /// [`Self::emit_tree`] for messages without ids, given the index of each one's parent, and its time.
    pub fn emit_numbered(
        &mut self,
        draft: Draft,
        messages: impl Iterator<Item = (Option<usize>, Option<Timestamp>)>,
        current: Option<usize>,
        write: impl FnMut(&mut Draft, usize),
    ) {
        let messages: Vec<_> = messages.enumerate().map(|(index, links)| (id_or_number(None, index), links)).collect();
        let id = |index: Option<usize>| Some(&*messages.get(index?)?.0);
        let links = messages.iter().map(|(own, (parent, time))| Link { id: own, parent: id(*parent), time: *time });
        self.emit_tree(draft, &links.collect::<Vec<_>>(), Some(id(current).unwrap_or("")), write);
    }

    /// [`Self::emit_tree`] where a message depends on those before it. Each branch gets a clone of `state` as it was at
    /// the fork.
    pub fn emit_tree_with<State: Clone>(
        &mut self,
        mut draft: Draft,
        links: &[Link<'_>],
        current: Option<&str>,
        state: State,
        mut write: impl FnMut(&mut Draft, &mut State, Step),
    ) {
        let Some(shape) = Shape::new(links, current) else { return self.emit(draft) };
        let wanted_ends = if self.wanted.branches { &shape.ends[..] } else { &[shape.on_screen] };
        let (roots, children) = shape.children([shape.on_screen].into_iter().chain(wanted_ends.iter().rev().copied()));
        let shared_notices = std::mem::take(&mut draft.notices);
        let has_forks = wanted_ends.len() > 1;

        // Side branches are taken off the stack first, so few states are alive at once.
        let start = |index: &usize| (*index, draft.last, Default::default(), state.clone());
        let mut pending: Vec<_> = roots.iter().map(start).collect();
        let mut node_at_end = HashMap::default();
        while let Some((mut index, last, notices, mut state)) = pending.pop() {
            draft.fork(last, notices);
            let first_own_node = draft.nodes.len();
            loop {
                draft.identify(Some(links[index].id).filter(|id| !id.starts_with(NUMBERED)).unwrap_or(""));
                write(&mut draft, &mut state, Step { index, next: children[index].first().copied() });
                match children[index][..] {
                    [only] if index != shape.on_screen => index = only,
                    _ => break,
                }
            }
            if index == shape.on_screen {
                draft.notices.add(NoticeKind::NewestBranch, usize::from(shape.names_missing_branch));
            }
            if has_forks && (children[index].is_empty() || index == shape.on_screen) {
                node_at_end.insert(index, draft.end_branch(first_own_node));
            }
            let branch = |child: &usize| (*child, draft.last, draft.notices.clone(), state.clone());
            pending.extend(children[index].iter().map(branch));
        }

        if has_forks {
            draft.fork(node_at_end.get(&shape.on_screen).copied(), Default::default());
        }
        draft.notices.merge(&shared_notices);

        draft.notices.add(NoticeKind::OtherBranches, shape.ends.len() - wanted_ends.len());
        let mut tree = draft.finish(self.file);
        if has_forks {
            tree.keep_branches(&wanted_ends.iter().filter_map(|end| node_at_end.get(end).copied()).collect::<Vec<_>>());
        }
        self.emit_whole(tree);
    }
}

impl Draft {
    /// The message that ends the branch, which keeps its notices. A branch that has written nothing since its fork,
    /// at the message numbered `first_own_node`, ends in an empty reply.
    fn end_branch(&mut self, first_own_node: usize) -> usize {
        if self.nodes.len() == first_own_node {
            self.push(Node::new(Speaker::Assistant, self.last));
        }
        let end = self.nodes.len() - 1;
        self.nodes[end].notices = self.notices.clone();
        end
    }
}
