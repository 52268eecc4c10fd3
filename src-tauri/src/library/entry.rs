//! An open conversation: its tree, its ticks, and the corrections that can be undone.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use chatsift_core::desktop::{Correction, MessageKey, Tools, Tree};
use chatsift_core::{Branch, Search};

use super::version::next_revision;
use super::{Glance, Version};
use crate::wire::Edit;

/// Only the tree is kept. A branch's messages are made when they are shown or saved.
pub struct Entry {
    pub tree: Arc<Tree>,
    /// The last node of each branch, oldest first. Never empty.
    pub ends: Vec<usize>,
    /// Places in `ends`.
    pub on_screen: usize,
    pub shown: usize,
    /// Of the branch that is shown.
    pub glance: Glance,
    /// Which reading first brought it.
    pub reading: usize,
    /// Ticks belong to messages, so they hold on every branch, and through merges and undoing.
    unticked: Arc<HashSet<MessageKey>>,
    /// Of the first branch as it was read. Each other branch has the next.
    revision: u32,
    /// By their places in `ends`.
    corrected: HashMap<usize, Arc<Version>>,
    /// Each corrected branch as it was before.
    history: Vec<(usize, Option<Arc<Version>>)>,
    /// The revision of each corrected branch when it was saved.
    saved: Vec<u32>,
}

/// One branch as it stands now. It holds no lock, and no messages until they are asked for.
#[derive(Clone)]
pub struct Snapshot {
    tree: Arc<Tree>,
    end: usize,
    branch: Option<(usize, usize, bool)>,
    corrected: Option<Arc<Version>>,
    unticked: Arc<HashSet<MessageKey>>,
    pub revision: u32,
    /// About how large its messages are.
    pub bytes: usize,
}

impl Snapshot {
    pub fn version(&self) -> Arc<Version> {
        self.corrected.clone().unwrap_or_else(|| {
            let mut conversation = self.tree.view(self.end, Tools::Counted);
            conversation.branch = self
                .branch
                .map(|(place, count, on_screen)| Branch::at(&self.tree, self.end, place + 1, count, on_screen));
            Arc::new(Version { conversation, keys: self.tree.message_keys(self.end), revision: self.revision })
        })
    }

    pub fn ticks(&self, version: &Version) -> Vec<bool> {
        version.keys.iter().map(|keys| !keys.iter().any(|key| self.unticked.contains(key))).collect()
    }
}

impl Entry {
    /// `None` if no branch has a message.
    pub fn new(tree: Tree, reading: usize) -> Option<Self> {
        let (ends, on_screen) = tree.distinct_ends(Tools::Counted);
        let glance = Glance::of(&tree.view(*ends.get(on_screen)?, Tools::Counted));
        let (unticked, corrected, history, saved) = Default::default();
        let (tree, revision) = (Arc::new(tree), next_revision(ends.len()));
        Some(Self {
            tree,
            ends,
            on_screen,
            shown: on_screen,
            glance,
            reading,
            unticked,
            revision,
            corrected,
            history,
            saved,
        })
    }

    /// With another copy merged in, and the same ticks. `None` if that copy adds nothing.
    pub fn merged(&self, copy: &Tree) -> Option<Self> {
        let tree =
            Tree::merged(vec![Tree::clone(&self.tree), copy.clone()]).filter(|tree| !tree.shows_same(&self.tree))?;
        Some(Self { unticked: self.unticked.clone(), ..Self::new(tree, self.reading)? })
    }

    pub fn snapshot(&self, place: usize) -> Snapshot {
        let corrected = self.corrected.get(&place).cloned();
        Snapshot {
            tree: self.tree.clone(),
            end: self.ends[place],
            branch: (self.ends.len() > 1).then_some((place, self.ends.len(), place == self.on_screen)),
            revision: corrected.as_ref().map_or(self.revision.wrapping_add(place as u32), |version| version.revision),
            corrected,
            unticked: self.unticked.clone(),
            bytes: self.glance.bytes,
        }
    }

    /// Whether the title or the branch that is shown has the words.
    pub fn has(&self, search: &Search) -> bool {
        search.is_in(&self.glance.head.title)
            || match self.corrected.get(&self.shown) {
                Some(version) => version.conversation.messages.iter().any(|message| search.is_in(&message.content)),
                None => self.tree.branch_has(self.ends[self.shown], search),
            }
    }

    /// `shown` is the version of the branch that is shown. `None` if the edit has no place in this conversation.
    pub fn edit(&mut self, edit: &Edit, shown: &Version) -> Option<()> {
        match *edit {
            Edit::Tick { index, ticked } => {
                let keys = index.map_or(Some(&shown.keys[..]), |index| shown.keys.get(index..=index))?;
                self.tick(keys.iter().flatten(), ticked);
                return Some(());
            }
            Edit::Correct { ref correction } => {
                let next = Arc::new(shown.corrected(correction)?);
                if let Correction::Split { index, .. } = *correction {
                    self.tick(&next.keys[index + 1], self.snapshot(self.shown).ticks(shown)[index]);
                }
                self.history.push((self.shown, self.corrected.insert(self.shown, next)));
            }
            Edit::Undo => {
                let (place, before) = self.history.pop()?;
                self.corrected.remove(&place);
                self.corrected.extend(before.map(|version| (place, version)));
                self.shown = place;
            }
            Edit::ShowBranch { branch } => self.shown = self.ends.get(branch).map(|_| branch)?,
        }
        self.glance = Glance::of(&self.snapshot(self.shown).version().conversation);
        Some(())
    }

    fn tick<'a>(&mut self, keys: impl IntoIterator<Item = &'a MessageKey>, ticked: bool) {
        let unticked = Arc::make_mut(&mut self.unticked);
        for key in keys {
            if ticked {
                unticked.remove(key)
            } else {
                unticked.insert(*key)
            };
        }
    }

    pub fn is_corrected(&self) -> bool {
        !self.history.is_empty()
    }

    pub fn has_unsaved_corrections(&self) -> bool {
        self.corrected.values().any(|version| !self.saved.contains(&version.revision))
    }

    pub fn mark_saved(&mut self, revision: u32) {
        if self.is_corrected() {
            self.saved.push(revision);
        }
    }
}
