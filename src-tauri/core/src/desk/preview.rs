//! One branch as a window shows it: messages with their tool calls in place, and the forks at which it can be left.

use std::collections::HashMap;

use crate::model::{Edit, MarkdownWriter, Part, ToolCall, Tools, Tree, Turn, tools};
use crate::{Message, Role, Timestamp, markdown};

/// A prompt or a whole reply. Unlike a [`Message`], it may consist of tool calls alone.
pub struct ShownTurn {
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

/// A run of one kind of content in a [`ShownTurn`].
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
    pub(super) fn preview(&self, end: usize) -> Vec<ShownTurn> {
        let (forks, mut writer) = (self.forks(end), MarkdownWriter::default());
        let mut path = self.path(end).into_iter().peekable();
        let show = |turn: Turn<'_>| {
            // A branch can part at a message that shows nothing.
            let passed: Vec<_> = std::iter::from_fn(|| path.next_if(|node| Some(node) <= turn.nodes.last())).collect();
            ShownTurn {
                stretches: self.stretches(&turn, &mut writer),
                fork: passed.into_iter().find_map(&forks),
                role: turn.role,
                created_at: turn.created_at,
                model: turn.model.map(str::to_owned),
                nodes: turn.nodes,
            }
        };
        self.turns_to(end).map(show).collect()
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
        let mut children = HashMap::<_, Vec<usize>>::new();
        for (node, end) in self.nodes.iter().zip(end_below) {
            children.entry(node.parent).or_default().extend(end);
        }
        move |index| {
            let ends = children.get(&self.nodes[index].parent).filter(|ends| ends.len() > 1)?;
            Some(Fork { place: ends.iter().position(|end| *end == shown)?, ends: ends.clone() })
        }
    }

    fn stretches<'a>(&'a self, turn: &Turn<'_>, writer: &mut MarkdownWriter<'a>) -> Vec<Stretch> {
        let with_spots =
            |node: usize| (0..).zip(&self.nodes[node].parts).map(move |(part, it)| (Spot { node, part, line: 0 }, it));
        let parts: Vec<_> = turn.nodes.iter().copied().flat_map(with_spots).collect();
        let is_upload = |part: &Part| matches!(part, Part::Attachment { text, .. } if !text.is_empty());
        let runs = parts.chunk_by(|(_, a), (_, b)| a.is_tool() == b.is_tool() && !is_upload(a) && !is_upload(b));
        let stretch = |run: &[(Spot, &'a Part)]| match run[0].1 {
            Part::Tool(_) => Stretch::Steps(run.iter().map(|(spot, _)| *spot).collect()),
            Part::Attachment { name, text } if !text.is_empty() => {
                Stretch::Attachment(name.clone(), Message::new(turn.role, text))
            }
            _ => Stretch::Words(Message::new(turn.role, writer.write(run.iter().map(|(_, part)| *part)))),
        };
        let mut stretches: Vec<_> = runs.map(stretch).collect();
        let edits: Vec<_> =
            parts.iter().filter(|(_, part)| matches!(part, Part::Edit(_))).map(|(spot, _)| *spot).collect();
        stretches.extend((!edits.is_empty()).then_some(Stretch::Steps(edits)));
        stretches
    }
}

impl Step {
    pub(super) fn of_call(call: &ToolCall) -> Self {
        let mut blocks = tools::drawn_input(call);
        blocks.extend(
            call.output
                .iter()
                .filter(|it| !markdown::is_blank(it))
                .map(|it| markdown::fence("", markdown::unix_lines(it).trim_matches('\n'))),
        );
        let message = Message::new(Role::Assistant, blocks.join("\n\n"));
        Self { is_edit: false, name: call.name.clone(), subject: call.subject(), has_failed: call.is_error, message }
    }

    pub(super) fn of_edit(edit: &Edit) -> Self {
        let message = Message::new(Role::Assistant, markdown::fence("diff", &tools::diff(&edit.old, &edit.new)));
        Self { is_edit: true, name: String::new(), subject: edit.title.clone(), has_failed: false, message }
    }
}
