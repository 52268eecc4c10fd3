//! What a reader is told of its file, and where it leaves what it found.

use super::Draft;
use crate::input::ChatFile;
use crate::model::{Head, Node, Tree, is_derived_id};
use crate::{Error, NoticeKind, Notices};

/// What the output needs. A reader spends no work on the rest, and only counts it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted {
    pub branches: bool,
    pub tools: bool,
    pub sub_agents: bool,
    /// Keeps each response's tokens on a message with that response's id and time, even if it only calls tools.
    pub tokens: bool,
}

pub(crate) struct Context<'a> {
    pub file: &'a ChatFile,
    pub wanted: Wanted,
    pub trees: Vec<Tree>,
    /// About the file, not about one of its conversations.
    pub notices: Notices,
    /// Damage that cost only a part of the file.
    pub errors: Vec<Error>,
    /// Set by a reader whose test would be most of its work, and which so claims more than it reads. It then counts as
    /// if it had not claimed the input.
    pub has_declined: bool,
}

impl<'a> Context<'a> {
    pub fn new(file: &'a ChatFile, wanted: Wanted) -> Self {
        Self { file, wanted, trees: Vec::new(), notices: Notices::default(), errors: Vec::new(), has_declined: false }
    }

    /// The file's own name. A paste or a pipe has none.
    pub fn file_name(&self) -> Option<&'a str> {
        self.file.file.has_file_name().then(|| self.file.file.base_name())
    }

    /// A draft that records tool calls only if they are wanted.
    pub fn draft(&self, head: Head) -> Draft {
        let mut draft = Draft::new(head);
        draft.only_counts_tools = !self.wanted.tools;
        draft
    }

    /// Hands over a conversation without branches.
    pub fn emit(&mut self, draft: Draft) {
        self.emit_whole(draft.finish(self.file));
    }

    /// Hands over a finished tree. One without messages is counted instead.
    pub fn emit_whole(&mut self, mut tree: Tree) {
        if tree.nodes.iter().any(Node::has_words) {
            // An output of ours states the id that was derived for its chat.
            tree.lasting_id = tree.lasting_id.or(tree.head.id.take_if(|id| is_derived_id(id)));
            tree.fill_times();
            tree.origin.clone_from(&self.file.file.name);
            self.trees.push(tree);
        } else {
            self.notices.merge(&tree.on_screen(Default::default()).notices);
            self.notices.add(NoticeKind::EmptyConversations, 1);
        }
    }
}
