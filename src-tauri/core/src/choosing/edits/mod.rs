//! Makes the changes that a person made to a chat in the window.
//!
//! The chat is stored as it was read. Its changes name messages by key, and are replayed on it. So they hold on every
//! branch and after a newer copy was merged in, and undoing one drops it.

mod keys;
mod private;
mod replay;

use std::collections::HashMap;

pub(crate) use self::private::PrivateLines;
use super::Redaction;
use crate::model::{Change, DatedChange, MessageKey, Tools, Tree};

/// A chat with some changes made.
#[derive(Clone)]
pub(crate) struct Edited {
    /// With every change but the ticks.
    pub tree: Tree,
    /// For each of its nodes.
    marks: Vec<Mark>,
    /// All that its changes have blacked out.
    pub redaction: Redaction,
}

#[derive(Clone, Default)]
struct Mark {
    /// A new change uses the first.
    keys: Vec<MessageKey>,
    /// The message that it was cut from, by its index before any change.
    origin: Option<usize>,
    is_unticked: bool,
    /// Whether it is private for another reason than the call that started its chat.
    is_private_itself: bool,
}

impl Tree {
    pub(crate) fn with_changes_made(mut self) -> Self {
        if self.changes.iter().all(|dated| dated.change.is_label()) {
            std::mem::take(&mut self.changes).iter().for_each(|dated| replay::label(&mut self, &dated.change));
            return self;
        }
        Edited::new(self).tree
    }
}

impl Edited {
    /// Makes the tree's own changes. One that no longer fits, as after a merge, is passed over.
    pub fn new(mut tree: Tree) -> Self {
        let changes = std::mem::take(&mut tree.changes);
        let mut edited = Self::unchanged(tree);
        for dated in &changes {
            edited.apply(&dated.change);
        }
        edited.spread_marks();
        edited
    }

    fn unchanged(mut tree: Tree) -> Self {
        tree.fix_id();
        let mark = |(origin, keys)| Mark { keys, origin: Some(origin), ..Mark::default() };
        let marks = keys::of_nodes(&tree).into_iter().enumerate().map(mark).collect();
        Self { tree, marks, redaction: Redaction::default() }
    }

    /// A newer copy can have more pieces of a reply that was unticked or private, before the known ones or after them.
    fn spread_marks(&mut self) {
        let link = |(index, node)| Some((self.tree.continued_by(node)?, index));
        let links: Vec<_> = self.tree.nodes.iter().enumerate().filter_map(link).collect();
        let nodes = &mut self.tree.nodes;
        let backwards = links.iter().rev().map(|(earlier, later)| (*later, *earlier));
        for (from, to) in backwards.chain(links.iter().copied()) {
            nodes[to].is_private |= nodes[from].is_private;
            self.marks[to].is_unticked |= self.marks[from].is_unticked;
        }
    }

    /// The key by which a new change names the message at this index.
    pub fn key(&self, node: usize) -> Option<MessageKey> {
        self.marks.get(node)?.keys.first().cloned()
    }

    pub fn is_ticked(&self, node: usize) -> bool {
        !self.marks[node].is_unticked
    }

    pub fn find(&self, key: &MessageKey) -> Option<usize> {
        self.marks.iter().position(|mark| mark.keys.contains(key))
    }

    /// The message that stands where `node` stands in `other`: in the same turn of the branch on screen, or else at the
    /// same index.
    fn counterpart(&self, other: &Self, node: usize) -> Option<usize> {
        let is_alike =
            |index: &usize| self.tree.nodes.get(*index).map(|it| it.speaker) == Some(other.tree.nodes[node].speaker);
        let turns = other.tree.shown_turns(other.tree.current, Tools::Shown);
        let place =
            turns.enumerate().find_map(|(number, turn)| Some((number, turn.nodes.iter().position(|it| *it == node)?)));
        let Some((number, piece)) = place else { return Some(node).filter(is_alike) };
        let turn = self.tree.shown_turns(self.tree.current, Tools::Shown).nth(number)?;
        turn.nodes.get(piece).or(turn.nodes.last()).copied().filter(is_alike)
    }
}

/// The changes of `before`, made to fit `after`. A message without an id is known by its words, and those change when
/// it grows, is redacted or is read better.
pub(crate) fn follow_messages(before: &Tree, after: &Tree) -> Vec<DatedChange> {
    let mut changes = before.changes.clone();
    if changes.iter_mut().all(|dated| dated.change.messages_mut().is_empty()) {
        return changes;
    }
    let (old_tree, new_tree) = (before, after);
    let (mut before, mut after) = (Edited::unchanged(before.clone()), Edited::unchanged(after.clone()));
    let (mut new_keys, mut has_private_moved) = (HashMap::new(), false);
    for DatedChange { change, .. } in &mut changes {
        let original: Change = change.clone();
        for key in change.messages_mut().iter_mut().filter(|key| after.find(key).is_none()) {
            has_private_moved |= matches!(original, Change::Private { .. }) && before.find(key).is_some();
            let moved = || after.key(after.counterpart(&before, before.find(key)?)?);
            if let Some(new) = new_keys.entry(key.clone()).or_insert_with(moved) {
                key.clone_from(new);
            }
        }
        before.apply(&original);
        after.apply(change);
    }
    if let Some(mark) = private::for_rewritten(&before, &after, true) {
        changes.push(DatedChange::after(&changes, mark));
    }
    // Cut at other labels, private words may now stand in any message.
    if has_private_moved {
        let mut lines = PrivateLines::default();
        lines.add(old_tree.clone());
        let mark = lines.change_for(Tree { changes: changes.clone(), ..new_tree.clone() });
        changes.extend(mark.map(|mark| DatedChange::after(&changes, mark)));
    }
    changes
}

impl Tree {
    pub(crate) fn add_changes(&mut self, changes: impl IntoIterator<Item = DatedChange>) {
        self.changes.extend(changes);
        self.changes.sort_by_key(|dated| dated.id);
        self.changes.dedup_by_key(|dated| dated.id);
    }

    /// Hides what is hidden in a chat that may be an earlier form of this one. If the two are `alike` in their words,
    /// a message in the place of a private one is private too.
    pub(crate) fn hide_like(&mut self, earlier: Self, alike: bool) {
        self.add_changes(earlier.changes.iter().filter(|dated| dated.change.is_redaction()).cloned());
        let (mut lines, mut redacted) = (PrivateLines::default(), self.clone());
        Redaction::of_changes(&self.changes).apply(&mut redacted);
        let rewritten = private::for_rewritten(&Edited::new(earlier.clone()), &Edited::new(redacted.clone()), alike);
        lines.add(earlier);
        for mark in rewritten.into_iter().chain(lines.change_for(redacted)) {
            self.changes.push(DatedChange::after(&self.changes, mark));
        }
    }

    /// Whether all of one of two chats is the start of the other, apart from what the owner of either has redacted.
    pub(crate) fn starts_like(mut self, mut other: Self) -> bool {
        let redaction = Redaction::of_changes(self.changes.iter().chain(&other.changes));
        let [own, other] = [&mut self, &mut other].map(|tree| {
            redaction.apply(tree);
            tree.script()
        });
        own.starts_with(&other) || other.starts_with(&own)
    }
}
