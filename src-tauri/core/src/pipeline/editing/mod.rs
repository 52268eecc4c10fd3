//! What a person changes in a conversation: ticks, corrections and redactions.
//!
//! The conversation itself stays as it was read. Its changes are a list that names messages by key, and is replayed
//! on it. So they hold on every branch, after a newer copy was merged in and in the library, and undoing drops the last.

mod keys;
mod leftovers;
mod replay;
mod stored;
#[cfg(test)]
mod tests;
mod ticks;

use std::sync::Arc;

pub use keys::MessageKey;
pub use leftovers::Passage;
use serde::{Deserialize, Serialize};
pub use stored::Edits;

use crate::model::{Spot, Tree, Turn};
use crate::{NoticeKind, Redaction};

/// What a person asks for. `index` counts the turns of the branch that is shown, from 0.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Correction {
    /// Sets the title, the site and the address.
    Describe { title: String, site: String, url: String },
    /// Ticks or unticks the turns from `first` to `last`.
    Tick { first: usize, last: usize, ticked: bool },
    /// Gives the turns from `first` to `last` the other role.
    SwitchRoles { first: usize, last: usize },
    /// Joins a turn to the one before.
    Join { index: usize },
    /// Starts a turn of the other role at a line.
    Cut { at: Spot },
    /// Puts a line that was left out before the line `at`.
    PutBack { at: Spot, text: String },
    /// Makes the text before the first label the first message.
    RestorePreamble,
    /// Blacks out the keys and passwords.
    RedactSecrets,
    /// Blacks out some words wherever they stand.
    RedactText { text: String },
}

/// A [`Correction`] that names its messages by key. The library stores these, so their spelling must not change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs, reason = "see Correction")]
pub enum Change {
    Describe { title: String, site: String, url: String },
    Tick { messages: Vec<MessageKey>, ticked: bool },
    SwitchRoles { messages: Vec<MessageKey> },
    Join { message: MessageKey },
    Cut { message: MessageKey, part: usize, line: usize },
    PutBack { message: MessageKey, part: usize, line: usize, text: String },
    RestorePreamble,
    RedactSecrets,
    RedactText { text: String },
}

/// A conversation with some changes made.
#[derive(Clone)]
pub struct Edited {
    /// With every change but the ticks.
    pub tree: Arc<Tree>,
    /// For each of its nodes.
    marks: Vec<Mark>,
    redaction: Redaction,
}

#[derive(Clone)]
struct Mark {
    /// The first is what a new change calls it.
    keys: Vec<MessageKey>,
    /// The message that it was cut from, by its index before any change.
    origin: Option<usize>,
    is_unticked: bool,
}

impl Edited {
    /// A change that no longer fits, as after a merge, is passed over.
    pub fn new(tree: Arc<Tree>, changes: &[Change]) -> Self {
        let mark = |(origin, keys)| Mark { keys, origin: Some(origin), is_unticked: false };
        let marks = keys::of_nodes(&tree).into_iter().enumerate().map(mark).collect();
        let mut edited = Self { tree, marks, redaction: Redaction::default() };
        for change in changes {
            edited.apply(change);
        }
        edited
    }

    /// The tree with every change but the ticks.
    pub fn tree_of(tree: Arc<Tree>, changes: &[Change]) -> Arc<Tree> {
        if changes.iter().all(Change::is_tick) { tree } else { Self::new(tree, changes).tree }
    }

    /// The change that makes a correction to the branch with these turns. `None` if it has no such place, or a
    /// message would be blank.
    pub fn change(&self, correction: Correction, turns: &[Turn]) -> Option<Change> {
        let keys = |first: usize, last: usize| -> Option<Vec<_>> {
            turns.get(first..=last)?.iter().flat_map(|turn| &turn.nodes).map(|node| self.key(*node)).collect()
        };
        let change = match correction {
            Correction::Describe { title, site, url } => Change::Describe { title, site, url },
            Correction::Tick { first, last, ticked } => Change::Tick { messages: keys(first, last)?, ticked },
            Correction::SwitchRoles { first, last } => Change::SwitchRoles { messages: keys(first, last)? },
            Correction::Join { index } => Change::Join { message: keys(index, index)?.into_iter().next()? },
            Correction::Cut { at } => Change::Cut { message: self.key(at.node)?, part: at.part, line: at.line },
            Correction::PutBack { at, text } => {
                Change::PutBack { message: self.key(at.node)?, part: at.part, line: at.line, text }
            }
            Correction::RestorePreamble => Change::RestorePreamble,
            Correction::RedactSecrets => Change::RedactSecrets,
            Correction::RedactText { text } => Change::RedactText { text },
        };
        self.clone().apply(&change).map(|()| change)
    }

    /// What tells the message at this index after further changes.
    pub fn key(&self, node: usize) -> Option<MessageKey> {
        self.marks.get(node)?.keys.first().cloned()
    }

    /// The end of the branch through a message: of the one on screen if that has it, else of the newest.
    pub fn end_through(&self, message: Option<&MessageKey>) -> usize {
        let tree = &self.tree;
        let Some(node) = message.and_then(|key| self.find(key)) else { return tree.current };
        let mut ends = [tree.current].into_iter().chain(tree.ends().into_iter().rev());
        ends.find(|end| tree.path(*end).binary_search(&node).is_ok()).unwrap_or(tree.current)
    }

    fn find(&self, key: &MessageKey) -> Option<usize> {
        self.marks.iter().position(|mark| mark.keys.contains(key))
    }

    fn lacks_labels(&self) -> bool {
        self.tree.all_notices().iter().any(|notice| notice.kind == NoticeKind::NoLabels)
    }
}

impl Change {
    /// Whether it only chooses what is saved.
    pub fn is_tick(&self) -> bool {
        matches!(self, Self::Tick { .. })
    }
}
