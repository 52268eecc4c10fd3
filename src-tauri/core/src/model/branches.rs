//! Which branches of a tree are shown, and how it is split into them.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Node, Speaker, Tools, Tree, TurnCounter, record};
use crate::{Branch, Conversation, NoticeKind, limits};

/// Which branches of a chat are wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Branches {
    /// The one that was on screen, else the newest.
    #[default]
    Current,
    /// Each as a conversation of its own.
    All,
}

/// What of a tree a person asked to see. Filters look at this much, and messages are numbered within it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct View {
    pub branches: Branches,
    pub tools: Tools,
    /// Whether the output has tool calls as JSON. A selection of segment types then leaves them alone.
    pub has_calls_as_data: bool,
}

/// A summary of a branch up to some message, by which branches are compared without being written.
#[derive(Clone, Copy, Default)]
struct Prefix {
    hash: u64,
    nodes: usize,
    counter: TurnCounter,
}

impl Tree {
    /// The ends of the branches that a view shows.
    pub(crate) fn ends_in(&self, view: View) -> Vec<usize> {
        match view.branches {
            Branches::Current => vec![self.current],
            Branches::All => self.distinct_ends(view.tools).0,
        }
    }

    /// How many private turns a view shows. One that several branches share counts once.
    pub(crate) fn private_turns_in(&self, view: View) -> usize {
        let turns = self.ends_in(view).into_iter().flat_map(|end| self.turns_to(end));
        let first_nodes = turns.map(|turn| turn.nodes[0]).filter(|node| self.nodes[*node].is_private);
        first_nodes.collect::<HashSet<_>>().len()
    }

    /// Drops the branches and tool calls that a view does not show, and counts both.
    pub(crate) fn reduce_to(&mut self, view: View) {
        let other_branches = self.ends().len().saturating_sub(1);
        if view.branches == Branches::Current && other_branches > 0 {
            self.notices.add(NoticeKind::OtherBranches, other_branches);
            self.keep_branches(&[self.current]);
        }
        if view.tools == Tools::Counted {
            self.notices.add(NoticeKind::ToolMessages, self.tool_calls().map(|call| call.message_count()).sum());
            self.nodes.iter_mut().for_each(|node| node.parts.retain(|part| !part.is_tool()));
            // Tools that are offered and never called would teach a model not to call them.
            let had_tools = self.tools.take().is_some();
            self.notices.add(NoticeKind::ToolMessages, usize::from(had_tools && view.has_calls_as_data));
        }
    }

    /// The end of each branch that has messages and differs from the others, oldest first, and the place among them
    /// of the one on screen. Leaves that differ only in what is left out give the same messages.
    pub(crate) fn distinct_ends(&self, tools: Tools) -> (Vec<usize>, usize) {
        let ends = self.ends();
        if ends.len() <= 1 {
            return (ends, 0);
        }
        let prefixes = self.prefixes(tools);
        let mut seen = HashSet::new();
        let on_screen_then_newest = [self.current].into_iter().chain(ends.into_iter().rev());
        let mut kept: Vec<_> = on_screen_then_newest
            .filter(|end| prefixes[*end].counter.has_turns() && seen.insert(prefixes[*end].hash))
            .collect();
        let on_screen = kept.first().copied();
        kept.sort_unstable();
        let place = kept.iter().position(|end| Some(*end) == on_screen).unwrap_or(0);
        (kept, place)
    }

    /// Each branch as a conversation, made only when it is asked for.
    pub(crate) fn branches(&self, tools: Tools) -> impl Iterator<Item = Conversation> {
        self.split(tools)
            .map(move |(tree, branch)| Conversation { branch, ..tree.conversation_to(tree.current, tools) })
    }

    /// Each branch as a tree of its own, made only when it is asked for, and its place if there are several. Since
    /// branches repeat what they share, the oldest ones past [`limits::BRANCH_MESSAGES`] are only counted.
    pub(crate) fn split(&self, tools: Tools) -> impl Iterator<Item = (Self, Option<Branch>)> {
        let (mut ends, place) = self.distinct_ends(tools);
        let on_screen = ends.get(place).copied();
        let distinct = ends.len();
        let ids = if distinct > 1 { record::ids(self) } else { Vec::new() };
        if distinct > 1 {
            let prefixes = self.prefixes(tools);
            let mut repeated = 0;
            let fitting = ends.iter().rev().take_while(|end| {
                let fits = repeated <= limits::BRANCH_MESSAGES;
                repeated += prefixes[**end].nodes;
                fits
            });
            let oldest = fitting.last().copied().unwrap_or(0);
            ends.retain(|end| *end >= oldest || Some(*end) == on_screen);
        }
        let (count, id) = (ends.len(), self.id());
        (1..).zip(ends).map(move |(number, end)| {
            let mut tree = Self { lasting_id: Some(id.clone()), branch_number: Some(number), ..self.only_branch(end) };
            let on_screen = Some(end) == on_screen;
            tree.notices.add(NoticeKind::OtherBranches, if on_screen { distinct - count } else { 0 });
            (tree, (count > 1).then(|| Branch { number, count, on_screen, leaf: ids[end].to_string() }))
        })
    }

    fn only_branch(&self, end: usize) -> Self {
        let in_line =
            |(place, index): (usize, usize)| Node { parent: place.checked_sub(1), ..self.nodes[index].clone() };
        let nodes: Vec<_> = self.path(end).into_iter().enumerate().map(in_line).collect();
        let (head, pictures, preamble) = (self.head.clone(), self.pictures.clone(), self.preamble.clone());
        let (notices, current) = (self.notices.clone(), nodes.len().saturating_sub(1));
        Self { head, nodes, current, pictures, preamble, tools: self.tools.clone(), notices, ..Self::default() }
    }

    fn prefixes(&self, tools: Tools) -> Vec<Prefix> {
        let mut prefixes: Vec<Prefix> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let mut prefix = node.parent.map_or_else(Prefix::default, |parent| prefixes[parent]);
            prefix.nodes += 1;
            let starts_turn = prefix.counter.pass(node, tools);
            let shown = node.parts.iter().filter(|part| node.speaker != Speaker::System && tools.shows(part));
            for (number, part) in shown.enumerate() {
                let mut hasher = DefaultHasher::new();
                (prefix.hash, starts_turn && number == 0, node.speaker, part).hash(&mut hasher);
                prefix.hash = hasher.finish();
            }
            prefixes.push(prefix);
        }
        prefixes
    }
}
