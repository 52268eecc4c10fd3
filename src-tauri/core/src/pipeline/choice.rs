//! Everything that decides what of a tree goes on to a writer.

use super::reading::Outbox;
use crate::model::{Tools, Tree};
use crate::{Branches, Conversation, Filter, NoticeKind, ReadOptions, Redaction, Selection};

/// Which conversations are wanted, and what of them. The default is everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Choice {
    /// Which conversations.
    pub filter: Filter,
    /// Which messages and segment types.
    pub selection: Selection,
    /// What is blacked out in those.
    pub redaction: Redaction,
}

impl Choice {
    /// What is kept of a conversation, if anything.
    pub fn apply(&self, conversation: Conversation) -> Option<Conversation> {
        self.within(Some(conversation).filter(|conversation| self.filter.accepts(conversation))?)
    }

    fn within(&self, conversation: Conversation) -> Option<Conversation> {
        self.selection.apply(conversation).map(|conversation| self.redaction.apply(conversation))
    }

    /// Prepares what is kept of each view that `options` ask for, and keeps the account of them.
    pub(crate) fn take_views<T>(
        &self,
        tree: &Tree,
        options: &ReadOptions,
        outbox: &mut Outbox<'_, T>,
        prepare: impl Fn(Conversation) -> Option<T>,
    ) {
        let has_id = self.filter.accepts_id_of(tree);
        for view in options.views(tree) {
            if view.messages.is_empty() {
                outbox.account.file_notices.merge(&view.notices);
                outbox.account.file_notices.add(NoticeKind::EmptyConversations, 1);
                continue;
            }
            outbox.account.read += 1;
            let is_wanted = has_id && self.filter.accepts_but_for_id(&view, &view.messages);
            let Some(chosen) = is_wanted.then(|| self.within(view)).flatten() else { continue };
            let (notices, bytes) = (chosen.notices.clone(), chosen.messages.iter().map(|it| it.content.len()).sum());
            if let Some(prepared) = prepare(chosen) {
                outbox.account.conversation_notices.merge(&notices);
                outbox.push(prepared, bytes);
            }
            if !outbox.is_wanted() {
                break;
            }
        }
    }

    /// Whether the filter takes one of the views that `options` ask for.
    pub(crate) fn accepts(&self, tree: &Tree, options: &ReadOptions) -> bool {
        let accepts = |view: Conversation| self.filter.accepts_but_for_id(&view, &view.messages);
        self.filter.accepts_id_of(tree)
            && if self.filter.needs_messages() {
                options.views(tree).any(accepts)
            } else {
                accepts(tree.without_messages())
            }
    }

    /// What is kept of a whole tree. A selection applies to views, so it gives a tree of those that `options` ask for.
    pub(crate) fn apply_to_tree(&self, tree: Tree, options: &ReadOptions) -> Option<Tree> {
        if !self.accepts(&tree, options) {
            None
        } else if self.selection.keeps_everything() {
            Some(self.redaction.apply_to_tree(tree))
        } else {
            Tree::of_branches(options.views(&tree).filter_map(|view| self.within(view)))
        }
    }

    /// What is kept of each branch that `options` ask for, with its system prompts and tool calls as data.
    pub(crate) fn flat_branches<'a>(
        &'a self,
        tree: &'a Tree,
        options: &'a ReadOptions,
    ) -> impl Iterator<Item = Option<Tree>> {
        let tools = options.shown_tools();
        let ends = if options.branches == Branches::All { tree.distinct_ends(tools).0 } else { vec![tree.current] };
        let (has_id, others) = (self.filter.accepts_id_of(tree), tree.ends().len().saturating_sub(1));
        ends.into_iter().map(move |end| {
            let mut flat = tree.flattened(end, tools);
            flat.notices.add(NoticeKind::OtherBranches, if options.branches == Branches::All { 0 } else { others });
            let view = || flat.view(flat.current, if self.filter.needs_messages() { tools } else { Tools::Counted });
            let is_wanted =
                has_id && Some(view()).is_some_and(|view| self.filter.accepts_but_for_id(&view, &view.messages));
            Some(self.redaction.apply_to_tree(self.selection.apply_to_flat(is_wanted.then_some(flat)?)?))
        })
    }
}
