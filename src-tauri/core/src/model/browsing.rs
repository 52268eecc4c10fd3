//! One branch as a window shows it: messages with their tool calls in place, and the forks at which it can be left.

use super::{Edit, Node, Part, Speaker, ToolCall, Tools, Tree, tools, view};
use crate::{Message, Role, Timestamp, markdown};

/// A prompt or a whole reply. Unlike a [`Message`], it may consist of tool calls alone.
pub struct Turn {
    /// The indexes of the tree's messages that it is made of.
    pub nodes: Vec<usize>,
    /// Who it is from.
    pub role: Role,
    /// When it began.
    pub created_at: Option<Timestamp>,
    /// The model that wrote it.
    pub model: Option<String>,
    /// Its content, in order.
    pub stretches: Vec<Stretch>,
    /// Set if other branches have another message in its place.
    pub fork: Option<Fork>,
}

/// A run of one kind of content in a [`Turn`].
pub enum Stretch {
    /// Words with no call between them.
    Words(Message),
    /// An upload whose text the input has, under its name.
    Attachment(String, Message),
    /// Tool calls in a row, or the changes that the turn made to artifacts.
    Steps(Vec<Spot>),
}

/// A place in a tree: a line of a part of a message, each counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[allow(missing_docs, reason = "the type describes its fields")]
pub struct Spot {
    pub node: usize,
    pub part: usize,
    pub line: usize,
}

/// The messages that stand in one place on different branches.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Fork {
    /// For each of them, oldest first, the end of a branch that leads through it.
    pub ends: Vec<usize>,
    /// Which of them is shown.
    pub place: usize,
}

/// A tool call, or a change to an artifact.
pub struct Step {
    /// Whether it is a change to an artifact.
    pub is_edit: bool,
    /// The tool's name, or empty.
    pub name: String,
    /// The file, command or artifact that it is about, if that is plain.
    pub subject: String,
    /// Whether the source marks it as a failure.
    pub has_failed: bool,
    /// All of it, with an edit as a diff.
    pub message: Message,
}

impl Tree {
    /// The turns on the way to the message `end`.
    pub fn turns(&self, end: usize) -> Vec<Turn> {
        let forks = self.forks(end);
        let mut turns: Vec<Turn> = Vec::new();
        let mut fork = None;
        for index in self.path(end) {
            let node = &self.nodes[index];
            fork = fork.or_else(|| forks(index));
            let Some(role) = node.speaker.role().filter(|_| !node.parts.is_empty()) else { continue };
            let goes_on = |turn: &Turn| role == Role::Assistant && turn.role == role && !node.stands_apart;
            if !turns.last().is_some_and(goes_on) {
                let (nodes, stretches) = Default::default();
                turns.push(Turn { nodes, role, created_at: None, model: None, stretches, fork: None });
            }
            let Some(turn) = turns.last_mut() else { continue };
            turn.nodes.push(index);
            turn.created_at = turn.created_at.or(node.created_at);
            turn.model = node.model.clone().or(turn.model.take());
            turn.fork = turn.fork.take().or(fork.take());
        }
        self.fill_stretches(&mut turns);
        turns
    }

    /// Gives the fork at a message on the way to `shown`.
    fn forks(&self, shown: usize) -> impl Fn(usize) -> Option<Fork> {
        let mut end_below = vec![None; self.nodes.len()];
        let (ends, _) = self.distinct_ends(Tools::Counted);
        for end in [shown, self.current].into_iter().chain(ends.into_iter().rev()) {
            let mut next = Some(end).filter(|end| *end < self.nodes.len());
            while let Some(index) = next.filter(|index| end_below[*index].is_none()) {
                (end_below[index], next) = (Some(end), self.nodes[index].parent);
            }
        }
        let mut children = std::collections::HashMap::<_, Vec<usize>>::new();
        for (node, end) in self.nodes.iter().zip(end_below) {
            children.entry(node.parent).or_default().extend(end);
        }
        move |index| {
            let ends = children.get(&self.nodes[index].parent).filter(|ends| ends.len() > 1)?;
            Some(Fork { place: ends.iter().position(|end| *end == shown)?, ends: ends.clone() })
        }
    }

    fn fill_stretches(&self, turns: &mut [Turn]) {
        // An artifact's text depends on earlier turns, so the words of all turns are written in one go.
        let mut unwritten: Vec<Node> = Vec::new();
        for turn in turns.iter_mut() {
            let mut edits = Vec::new();
            let empty = || Message::new(turn.role, "");
            let parts =
                turn.nodes.iter().flat_map(|node| (0..).zip(&self.nodes[*node].parts).map(|part| (*node, part)));
            for (node, (number, part)) in parts {
                let spot = Spot { node, part: number, line: 0 };
                edits.extend(matches!(part, Part::Edit(_)).then_some(spot));
                let alone = || Node { parts: vec![part.clone()], ..Node::new(Speaker::from(turn.role), None) };
                match (part, turn.stretches.last_mut(), unwritten.last_mut()) {
                    (Part::Tool(_), Some(Stretch::Steps(calls)), _) => calls.push(spot),
                    (Part::Tool(_), ..) => turn.stretches.push(Stretch::Steps(vec![spot])),
                    (Part::Attachment { name, text }, ..) if !text.is_empty() => {
                        turn.stretches.push(Stretch::Attachment(name.clone(), Message::new(turn.role, text)));
                    }
                    (_, Some(Stretch::Words(_)), Some(words)) => words.parts.push(part.clone()),
                    _ => {
                        turn.stretches.push(Stretch::Words(empty()));
                        unwritten.push(alone());
                    }
                }
            }
            turn.stretches.extend((!edits.is_empty()).then_some(Stretch::Steps(edits)));
        }
        let mut texts = view::each_apart(unwritten.iter()).into_iter();
        for stretch in turns.iter_mut().flat_map(|turn| &mut turn.stretches) {
            if let Stretch::Words(message) = stretch {
                message.content = texts.next().unwrap_or_default();
            }
        }
    }

    /// The step at a spot of [`Stretch::Steps`].
    pub fn step(&self, spot: Spot) -> Option<Step> {
        match self.nodes.get(spot.node)?.parts.get(spot.part)? {
            Part::Tool(call) => Some(Step::of_call(call)),
            Part::Edit(edit) => Some(Step::of_edit(edit)),
            _ => None,
        }
    }

    /// Whether the step at a spot is a tool call.
    pub fn is_call(&self, spot: Spot) -> bool {
        self.nodes.get(spot.node).and_then(|node| node.parts.get(spot.part)).is_some_and(Part::is_tool)
    }

    /// The tokens of all branches, as far as the source counts any. Input that was read from a cache is not counted.
    pub fn tokens(&self) -> u64 {
        let sum = self.nodes.iter().filter_map(|node| node.usage).fold(super::Usage::default(), |all, one| all + one);
        sum.input_tokens.saturating_add(sum.output_tokens).saturating_add(sum.cache_write_tokens)
    }
}

impl Step {
    fn of_call(call: &ToolCall) -> Self {
        // The first block only repeats the name.
        let content = tools::blocks(call)[1..].join("\n\n");
        Self {
            is_edit: false,
            name: call.name.clone(),
            subject: call.subject(),
            has_failed: call.is_error,
            message: Message::new(Role::Assistant, content),
        }
    }

    fn of_edit(edit: &Edit) -> Self {
        let message = Message::new(
            Role::Assistant,
            markdown::fence("diff", super::diff(&edit.old, &edit.new).trim_end_matches('\n')),
        );
        Self { is_edit: true, name: String::new(), subject: edit.title.clone(), has_failed: false, message }
    }
}
