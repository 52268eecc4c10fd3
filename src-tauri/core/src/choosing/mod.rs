//! What of a tree goes on to a writer. Each step takes a tree and gives a tree, and takes away only what it was asked to.
//!
//! Every way out passes [`Choice::apply`]: the owner's edits, then the filter, the selection and the redaction.

mod edits;
mod filter;
mod gaps;
mod redaction;
mod selection;

pub(crate) use edits::{Edited, PrivateLines, follow_messages};
pub use filter::Filter;
pub(crate) use gaps::remove_messages;
pub use redaction::Redaction;
pub use selection::Selection;

use crate::NoticeKind;
use crate::model::{Part, Tree, View};

/// Which chats are wanted, and what of them. The default is everything that is not private.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Choice {
    /// Which chats.
    pub filter: Filter,
    /// Which messages and segment types.
    pub selection: Selection,
    /// What is blacked out in those.
    pub redaction: Redaction,
    /// Keeps the messages that their owner marked as private.
    pub with_private: bool,
    /// Keeps the text of uploads even in a document, which otherwise only names them.
    pub with_uploads: bool,
    /// Keeps keys and passwords even in a document, in which they are otherwise redacted.
    pub with_secrets: bool,
    drops_uploads: bool,
}

impl Choice {
    /// The same for something that is made to be passed on, such as a document or an answer to an assistant. Unless
    /// they were asked for, it has neither secrets nor the text of uploads.
    #[must_use]
    pub fn for_others(mut self) -> Self {
        self.redaction.secrets |= !self.with_secrets;
        self.drops_uploads = !self.with_uploads;
        self
    }

    /// What is kept of a tree, if anything.
    pub(crate) fn apply(&self, tree: Tree, view: View) -> Option<Tree> {
        let tree = Some(self.edited(tree, view)).filter(|tree| !tree.is_wholly_private(view))?;
        self.after_filter(self.filter.apply(tree, view)?, view)
    }

    /// What is kept of a tree that is [edited](Self::edited), without the branches and calls that the view hides.
    pub(crate) fn shown(&self, tree: Tree, view: View) -> Option<Tree> {
        let mut tree = self.filter.apply(tree, view)?;
        tree.reduce_to(view);
        self.after_filter(tree, view)
    }

    /// The tree with its owner's changes made, and without its private messages unless those are wanted.
    pub(crate) fn edited(&self, tree: Tree, view: View) -> Tree {
        let mut tree = tree.with_changes_made();
        if self.redaction.secrets {
            self.note_unshown_secrets(&mut tree);
        }
        if !self.with_private && tree.nodes.iter().any(|node| node.is_private) {
            tree.fix_id();
            let goes: Vec<_> = tree.nodes.iter().map(|node| node.is_private).collect();
            // At least one is counted, since an output with all branches loses those on hidden branches too.
            tree.notices.add(NoticeKind::PrivateMessages, tree.private_turns_in(view).max(1));
            tree.changed_in_private = tree.files_of_private_messages();
            remove_messages(&mut tree, &goes, view.tools);
            // What stays of such a message is at most its tokens.
            tree.nodes.iter_mut().for_each(|node| node.is_private = false);
        }
        tree
    }

    /// Notes the secrets in what may be left out, since they may stand bare in what is shown.
    pub(crate) fn note_unshown_secrets(&self, tree: &mut Tree) {
        let mut stays = vec![false; tree.nodes.len()];
        if self.selection.keeps_everything() && !stays.is_empty() {
            tree.path(tree.current).into_iter().for_each(|index| stays[index] = !tree.nodes[index].is_private);
        }
        tree.note_secrets_in(|index, part| !stays[index] || matches!(part, Part::Tool(_) | Part::Attachment { .. }));
    }

    /// The steps after the filter.
    pub(crate) fn after_filter(&self, mut tree: Tree, view: View) -> Option<Tree> {
        if !self.keeps_whole_chats() {
            tree.fix_id();
        }
        if self.drops_uploads {
            drop_uploads(&mut tree);
        }
        let mut tree = self.selection.apply(tree, view)?;
        self.redaction.apply(&mut tree);
        self.redaction.apply_to_ids(&mut tree);
        Some(tree)
    }

    fn keeps_whole_chats(&self) -> bool {
        self.selection.keeps_everything() && self.redaction.is_empty() && !self.drops_uploads
    }
}

impl Tree {
    /// Whether nothing is left to show once its private messages are out. Not even its title may then be given.
    pub(crate) fn is_wholly_private(&self, view: View) -> bool {
        self.notices.has(NoticeKind::PrivateMessages)
            && self.ends_in(view).into_iter().all(|end| self.shown_turns(end, view.tools).next().is_none())
    }
}

fn drop_uploads(tree: &mut Tree) {
    for part in tree.nodes.iter_mut().flat_map(|node| &mut node.parts) {
        if let Part::Attachment { text, .. } = part {
            tree.notices.add(NoticeKind::Uploads, usize::from(!text.is_empty()));
            text.clear();
        }
    }
}

/// Keeps those of a view's branches that pass a test. `None` if none does.
fn with_branches_where(mut tree: Tree, view: View, passes: impl Fn(&Tree, usize) -> bool) -> Option<Tree> {
    let shown = tree.ends_in(view);
    let kept: Vec<_> = shown.iter().copied().filter(|end| passes(&tree, *end)).collect();
    let newest = *kept.last()?;
    if kept.len() < shown.len() {
        tree.fix_id();
        if !kept.contains(&tree.current) {
            tree.current = newest;
        }
        tree.keep_branches(&kept);
        tree.is_abridged = true;
    }
    Some(tree)
}
