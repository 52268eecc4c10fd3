//! What a reader is told of its file, and where it leaves what it found.

use super::Draft;
use crate::input::ChatFile;
use crate::model::{Head, Node, Speaker, Tree, is_derived_id};
use crate::{Error, NoticeKind, Notices};

/// So many trees may wait for the end of their file.
const MOST_HELD_TREES: usize = 16;

/// Takes trees while their file is still being read, so that they are not all in memory together.
pub(crate) type HandOn<'a> = &'a dyn Fn(Tree);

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
    pub hand_on: Option<HandOn<'a>>,
    /// How many trees it has got, also those that were handed on.
    pub emitted: usize,
}

/// What a reader has left in its context.
pub(crate) struct Found {
    pub trees: Vec<Tree>,
    pub notices: Notices,
    pub errors: Vec<Error>,
}

impl<'a> Context<'a> {
    pub fn new(file: &'a ChatFile, wanted: Wanted) -> Self {
        let (trees, notices, errors) = Default::default();
        Self { file, wanted, trees, notices, errors, has_declined: false, hand_on: None, emitted: 0 }
    }

    pub fn finish(self) -> Found {
        Found { trees: self.trees, notices: self.notices, errors: self.errors }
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
            tree.origin = self.file.file.name.to_string();
            // A reader is judged by the trees that are left, so one with a prompt and a reply must stay.
            if let Some(hand_on) = self.hand_on
                && self.trees.len() >= MOST_HELD_TREES
                && [Speaker::User, Speaker::Assistant].into_iter().all(|speaker| has_words_of(&tree, speaker))
            {
                self.trees.drain(..).for_each(hand_on);
            }
            self.trees.push(tree);
            self.emitted += 1;
        } else {
            self.notices.merge(&tree.on_screen(Default::default()).notices);
            self.notices.add(NoticeKind::EmptyConversations, 1);
        }
    }
}

pub(crate) fn has_words_of(tree: &Tree, speaker: Speaker) -> bool {
    tree.nodes.iter().any(|node| node.speaker == speaker && node.has_words())
}
