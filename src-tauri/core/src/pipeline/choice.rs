//! Everything that decides what of a tree goes on to a writer.

use std::ops::ControlFlow;

use super::reading::Outbox;
use super::saving::Subject;
use crate::model::Tree;
use crate::{Account, Conversation, Error, Filter, Inputs, ReadOptions, Saver, Selection};

/// Which conversations are wanted, and what of them. The default is everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Choice {
    /// Which conversations.
    pub filter: Filter,
    /// Which messages and segment types.
    pub selection: Selection,
}

impl Choice {
    /// What is kept of a conversation, if anything.
    pub fn apply(&self, conversation: Conversation) -> Option<Conversation> {
        self.selection.apply(Some(conversation).filter(|conversation| self.filter.accepts(conversation))?)
    }

    /// What is kept of a tree, for a format that holds trees. A selection applies to views, so it gives a tree of the
    /// views that `options` ask for.
    fn apply_to_tree(&self, tree: Tree, options: &ReadOptions) -> Option<Tree> {
        if self.selection.keeps_everything() {
            let is_chosen =
                !self.filter.needs_messages() || options.views(&tree).any(|view| self.filter.accepts(&view));
            (is_chosen && self.filter.accepts_head(&tree.without_messages())).then_some(tree)
        } else {
            Tree::of_branches(options.views(&tree).filter_map(|view| self.apply(view)))
        }
    }
}

impl Inputs {
    /// Reads, chooses and hands each conversation to `saver`, which the caller then finishes. The result says how
    /// many were chosen, or why saving stopped.
    pub fn save(&self, options: &ReadOptions, choice: &Choice, saver: &mut Saver) -> (Account, Result<usize, Error>) {
        let encoder = saver.encoder();
        let mut chosen = Ok(0);
        let consume = |encoded| {
            chosen = saver.add(encoded).and_then(|()| chosen.clone().map(|count| count + 1));
            if chosen.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let account = if encoder.takes_trees() {
            let take = |tree: Tree, outbox: &mut Outbox<'_, _>| {
                outbox.account.read += 1;
                let Some(tree) = choice.apply_to_tree(tree, options) else { return };
                outbox.account.conversation_notices.merge(&tree.all_notices());
                let bytes = tree.text_bytes();
                outbox.push(encoder.encode_subject(Subject::Whole(tree)), bytes);
            };
            self.read_trees_into(options, encoder.wanted(options), &take, consume)
        } else {
            self.read(options, |conversation| Some(encoder.encode(choice.apply(conversation)?)), consume)
        };
        (account, chosen)
    }
}
