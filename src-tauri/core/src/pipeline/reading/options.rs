//! How to read, and so which views of a tree are made.

use super::Progress;
use crate::model::{Tools, Tree};
use crate::readers::kit::Wanted;
use crate::{Conversation, Reader};

/// Which branches of a conversation are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Branches {
    /// The one that was on screen, else the newest.
    #[default]
    Current,
    /// Each as a conversation of its own.
    All,
}

/// How to read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Which branches.
    pub branches: Branches,
    /// Puts tool calls into the messages, where they happened.
    pub tools: bool,
    /// Gives the logs of sub-agents as conversations of their own.
    pub sub_agents: bool,
    /// The format to take the input for, instead of recognising it.
    pub reader: Option<&'static Reader>,
    /// Yields every copy of a conversation as it is read, instead of merging them at the end.
    pub keep_copies: bool,
    /// Shows how far reading is, and can stop it.
    pub progress: Progress,
}

impl ReadOptions {
    pub(crate) fn wanted(&self) -> Wanted {
        Wanted {
            branches: self.branches == Branches::All,
            tools: self.tools,
            sub_agents: self.sub_agents,
            tokens: false,
        }
    }

    pub(crate) fn shown_tools(&self) -> Tools {
        if self.tools { Tools::Shown } else { Tools::Counted }
    }

    /// The views that these options ask for, each made only when it is needed.
    pub(crate) fn views<'a>(&self, tree: &'a Tree) -> Box<dyn Iterator<Item = Conversation> + 'a> {
        match self.branches {
            Branches::Current => Box::new(std::iter::once(tree.on_screen(self.shown_tools()))),
            Branches::All => Box::new(tree.branches(self.shown_tools())),
        }
    }
}
