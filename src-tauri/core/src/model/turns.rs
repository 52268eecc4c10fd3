//! Where one turn ends and the next begins. A source often stores a reply as several messages.

use super::{Node, Part, Speaker, Tree};
use crate::{Role, Timestamp};

/// Whether tool calls count as a part of what was said.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tools {
    /// They are left out and counted, so a reply that only calls tools is no turn.
    #[default]
    Counted,
    /// They stand where they happened.
    Shown,
}

impl Tools {
    pub fn shown_if(are_shown: bool) -> Self {
        if are_shown { Self::Shown } else { Self::Counted }
    }

    pub fn shows(self, part: &Part) -> bool {
        part.is_words() || (self == Self::Shown && part.is_tool())
    }
}

impl Node {
    /// Whether it is a further piece of a reply, given who spoke before it.
    pub(crate) fn continues(&self, before: Option<Speaker>) -> bool {
        self.speaker == Speaker::Assistant && before == Some(Speaker::Assistant) && !self.stands_apart
    }

    pub(crate) fn is_shown(&self, tools: Tools) -> bool {
        self.speaker != Speaker::System && self.parts.iter().any(|part| tools.shows(part))
    }
}

/// Counts the turns along one branch.
#[derive(Clone, Copy, Default)]
pub(crate) struct TurnCounter {
    turns: usize,
    last_speaker: Option<Speaker>,
}

impl TurnCounter {
    /// The number of the turn that `node` would be a part of if it came next.
    pub fn number_of(&self, node: &Node) -> usize {
        self.turns - usize::from(node.continues(self.last_speaker))
    }

    /// Goes past the next message, and says whether that starts a turn.
    pub fn pass(&mut self, node: &Node, tools: Tools) -> bool {
        if !node.is_shown(tools) {
            return false;
        }
        let starts_turn = !node.continues(self.last_speaker.replace(node.speaker));
        self.turns += usize::from(starts_turn);
        starts_turn
    }

    pub fn has_turns(&self) -> bool {
        self.turns > 0
    }
}

/// A prompt, or a whole reply with its tool calls.
#[derive(Clone, Debug)]
pub struct Turn<'a> {
    /// Who it is from.
    pub role: Role,
    /// When it began.
    pub created_at: Option<Timestamp>,
    /// The model that wrote it, or the last if there were several.
    pub model: Option<&'a str>,
    /// The indexes in [`Tree::nodes`] of the messages that it is made of.
    pub nodes: Vec<usize>,
    all_nodes: &'a [Node],
}

impl<'a> Turn<'a> {
    /// Its text, reasoning, tool calls and other parts, in order.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &'a Part> + Clone {
        self.nodes.iter().flat_map(|index| &self.all_nodes[*index].parts)
    }
}

impl Tree {
    /// The turns of the branch that was on screen.
    pub fn turns(&self) -> impl Iterator<Item = Turn<'_>> {
        self.turns_to(self.current)
    }

    /// The turns of the branch that ends at one of [`Self::ends`].
    pub fn turns_to(&self, end: usize) -> impl Iterator<Item = Turn<'_>> {
        self.shown_turns(end, Tools::Shown)
    }

    pub(crate) fn shown_turns(&self, end: usize, tools: Tools) -> impl Iterator<Item = Turn<'_>> {
        let mut shown = self.path(end).into_iter().filter(move |index| self.nodes[*index].is_shown(tools)).peekable();
        std::iter::from_fn(move || {
            let first = shown.next()?;
            let speaker = self.nodes[first].speaker;
            let mut nodes = vec![first];
            nodes.extend(std::iter::from_fn(|| shown.next_if(|next| self.nodes[*next].continues(Some(speaker)))));
            let mut pieces = nodes.iter().map(|index| &self.nodes[*index]);
            let created_at = pieces.clone().find_map(|node| node.created_at);
            let model = pieces.rfind(|node| node.model.is_some()).and_then(|node| node.model.as_deref());
            Some(Turn { role: speaker.role()?, created_at, model, nodes, all_nodes: &self.nodes })
        })
    }

    /// The index of the earlier piece of the reply that `node` continues.
    pub(crate) fn continued_by(&self, node: &Node) -> Option<usize> {
        node.parent.filter(|parent| node.continues(Some(self.nodes[*parent].speaker)))
    }

    /// For each node, the number of its turn on its own branch. One that shows nothing goes with the reply that it
    /// continues, or else with the next turn.
    pub(crate) fn turn_numbers(&self, tools: Tools) -> Vec<usize> {
        let mut counters: Vec<TurnCounter> = Vec::with_capacity(self.nodes.len());
        let number = |node: &Node| {
            let mut counter = node.parent.map(|parent| counters[parent]).unwrap_or_default();
            let number = counter.number_of(node);
            counter.pass(node, tools);
            counters.push(counter);
            number
        };
        self.nodes.iter().map(number).collect()
    }
}
