//! Does what a person asks for, and keeps the lists for Undo and Redo, which span all chats of the window.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::changing::Trace;
use super::{Correction, Desk, Failure, Key, Shelf};
use crate::locks::lock;
use crate::markdown;
use crate::model::{Change, Tree};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "action", rename_all = "camelCase")]
pub enum Action {
    /// `revision` is that of the messages which were shown, since a correction names its place among those.
    Correct {
        key: Key,
        revision: u32,
        correction: Correction,
    },
    Star {
        keys: Vec<Key>,
        starred: bool,
    },
    Tag {
        keys: Vec<Key>,
        name: String,
        tagged: bool,
    },
    /// Closes open chats, and removes kept ones from the library.
    Remove {
        keys: Vec<Key>,
    },
    /// Closes the chats that only this input gave.
    CloseInput {
        number: usize,
    },
    Undo,
    Redo,
}

/// What was done, undone or redone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Deed {
    #[cfg_attr(
        feature = "typescript",
        ts(type = r#""tick" | "private" | "redaction" | "correction" | "star" | "tag" | "bookmark" | "removal""#)
    )]
    pub kind: &'static str,
    pub keys: Vec<Key>,
}

#[derive(Default)]
pub(super) struct History {
    done: Vec<(Task, Vec<Trace>)>,
    /// The last to be undone is last.
    undone: Vec<Task>,
}

/// A change to some chats, or else their removal.
#[derive(Clone)]
struct Task {
    keys: Vec<Key>,
    change: Option<Change>,
    /// The number of the input that is closed with them.
    input: Option<usize>,
    /// The changes that it also makes in its chat's sub-agents and session.
    in_relatives: Vec<(Key, Change)>,
}

impl Task {
    fn changing(keys: Vec<Key>, change: Change) -> Self {
        Self { change: Some(change), ..Self::removing(keys, None) }
    }

    fn removing(keys: Vec<Key>, input: Option<usize>) -> Self {
        Self { keys, change: None, input, in_relatives: Vec::new() }
    }

    fn deed(&self) -> Deed {
        let kind = match &self.change {
            None => "removal",
            Some(Change::Tick { .. }) => "tick",
            Some(Change::Private { .. }) => "private",
            Some(Change::Star { .. }) => "star",
            Some(Change::Tag { .. }) => "tag",
            Some(Change::Bookmark { .. }) => "bookmark",
            Some(change) if change.is_redaction() => "redaction",
            Some(_) => "correction",
        };
        Deed { kind, keys: self.keys.clone() }
    }
}

impl History {
    pub fn forget_open_chats(&mut self) {
        let is_about_kept =
            |task: &Task| task.input.is_none() && task.keys.iter().all(|key| key.shelf() == Shelf::Kept);
        self.undone.retain(is_about_kept);
        self.done.retain(|(task, _)| is_about_kept(task));
    }

    /// Nothing that was done to these chats can be undone or redone any more.
    pub fn forget(&mut self, keys: &BTreeSet<Key>) {
        let is_about_others = |task: &Task| !task.keys.iter().any(|key| keys.contains(key));
        self.undone.retain(is_about_others);
        self.done.retain(|(task, _)| is_about_others(task));
    }

    /// The open chats that were closed by themselves, and not with their input.
    pub fn closed(&self) -> impl Iterator<Item = &Tree> {
        self.done.iter().filter(|(task, _)| task.input.is_none()).flat_map(|(_, traces)| traces).flat_map(|trace| {
            match trace {
                Trace::Removal { shelf: Shelf::Open, chats, .. } => &chats[..],
                _ => &[],
            }
        })
    }
}

impl Desk {
    /// `None` if there was nothing to undo or redo.
    pub fn act(&self, action: Action) -> Result<Option<Deed>, Failure> {
        let mut history = lock(&self.history);
        let is_redo = matches!(action, Action::Redo);
        let task = match action {
            Action::Correct { key, revision, correction } => {
                let shown = self.shown(key)?;
                if correction.names_place() && revision != shown.revision {
                    return Err(Failure::Gone);
                }
                let in_relatives = match correction {
                    Correction::Private { first, last, private } => {
                        let mut changes = self.privacy_of_sub_agents(key, first..=last, private)?;
                        // The caller's mark may have another reason, so it is never taken off from here.
                        if private {
                            changes.extend(self.privacy_of_caller(key, first..=last)?);
                        }
                        changes
                    }
                    _ => Vec::new(),
                };
                let change = shown.change(correction).ok_or(Failure::Refused)?;
                // A session repeats its sub-agents' words, and hands its redactions on to them all.
                let key = if change.is_redaction() { self.session_of(key)?.unwrap_or(key) } else { key };
                Task { in_relatives, ..Task::changing(vec![key], change) }
            }
            Action::Star { keys, starred } => Task::changing(keys, Change::Star { starred }),
            Action::Tag { name, .. } if markdown::is_blank(&name) => return Err(Failure::Refused),
            Action::Tag { keys, name, tagged } => {
                Task::changing(keys, Change::Tag { name: markdown::one_line(&name), tagged })
            }
            Action::Remove { keys } => Task::removing(keys, None),
            Action::CloseInput { number } => Task::removing(self.only_in(number)?, Some(number)),
            Action::Redo => match history.undone.last() {
                Some(task) => task.clone(),
                None => return Ok(None),
            },
            Action::Undo => {
                let Some((task, traces)) = history.done.last() else { return Ok(None) };
                self.take_back(traces)?;
                let task = task.clone();
                self.mark_closed(task.input, false);
                history.done.pop();
                history.undone.push(task.clone());
                return Ok(Some(task.deed()));
            }
        };
        let mut traces = match &task.change {
            Some(tick @ Change::Tick { .. }) => {
                task.keys.iter().map(|key| self.tick(*key, tick)).collect::<Result<_, _>>()?
            }
            Some(change) => self.change(&task.keys, change)?,
            None => self.remove(&task.keys)?,
        };
        for (key, change) in &task.in_relatives {
            traces.extend(self.change(&[*key], change)?);
        }
        self.mark_closed(task.input, true);
        let still_undone = if is_redo { history.undone.len() - 1 } else { 0 };
        history.undone.truncate(still_undone);
        history.done.push((task.clone(), traces));
        Ok(Some(task.deed()))
    }

    /// What Undo and Redo would be about.
    pub fn undoable(&self) -> [Option<Deed>; 2] {
        let history = lock(&self.history);
        [history.done.last().map(|(task, _)| task.deed()), history.undone.last().map(Task::deed)]
    }

    /// Shows the branch that ends at the message with the index `end`.
    pub fn show_branch(&self, key: Key, revision: u32, end: usize) -> Result<(), Failure> {
        let shown = self.shown(key)?;
        if shown.revision != revision {
            return Err(Failure::Gone);
        }
        let mut session = lock(&self.session);
        session.visits.entry(key).or_default().branch = shown.edited.key(end);
        session.revision += 1;
        Ok(())
    }
}
