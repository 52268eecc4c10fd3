//! An open conversation: its branches, and the corrections that can be undone.

use std::collections::HashSet;
use std::sync::Arc;

use super::Version;
use crate::wire::Edit;

pub struct Entry {
    /// Never empty. A reader of a version holds no lock.
    pub branches: Vec<Arc<Version>>,
    pub shown: usize,
    /// Which reading it came from.
    pub reading: usize,
    /// Each branch as it was before a correction.
    history: Vec<(usize, Arc<Version>)>,
    /// The revision of each corrected branch when it was saved.
    saved: Vec<u32>,
}

impl Entry {
    pub fn new(mut branches: Vec<Version>, reading: usize) -> Self {
        if branches.len() > 1 {
            let mut known = HashSet::new();
            branches.iter_mut().for_each(|branch| branch.share_messages(&mut known));
        }
        let shown = branches.iter().position(Version::was_on_screen).unwrap_or(0);
        // Collecting from `into_iter` would keep the old vector's far larger allocation.
        let branches = branches.drain(..).map(Arc::new).collect();
        Self { branches, shown, reading, history: Vec::new(), saved: Vec::new() }
    }

    pub fn version(&self) -> &Arc<Version> {
        &self.branches[self.shown]
    }

    /// `None` if the edit has no place in this conversation.
    pub fn edit(&mut self, edit: &Edit) -> Option<()> {
        match *edit {
            Edit::Correct { ref correction } => {
                let next = Arc::new(self.version().corrected(correction)?);
                self.history.push((self.shown, std::mem::replace(&mut self.branches[self.shown], next)));
            }
            Edit::Undo => {
                let (branch, mut version) = self.history.pop()?;
                Arc::make_mut(&mut version).take_ticks(&self.branches[branch]);
                (self.shown, self.branches[branch]) = (branch, version);
            }
            Edit::Tick { index, ticked } => {
                let ticks = &mut Arc::make_mut(&mut self.branches[self.shown]).ticked;
                match index {
                    Some(index) => *ticks.get_mut(index)? = ticked,
                    None => ticks.fill(ticked),
                }
            }
            Edit::ShowBranch { branch } => self.shown = self.branches.get(branch).map(|_| branch)?,
        }
        Some(())
    }

    pub fn is_corrected(&self) -> bool {
        !self.history.is_empty()
    }

    pub fn has_unsaved_corrections(&self) -> bool {
        self.history.iter().any(|(branch, _)| !self.saved.contains(&self.branches[*branch].revision))
    }

    pub fn mark_saved(&mut self, revision: u32) {
        if self.is_corrected() {
            self.saved.push(revision);
        }
    }
}
