//! Which trees are copies of one conversation, and which of them counts.

use super::{Tools, Tree};
use crate::Identity;

/// Two trees that share one of these are copies of one conversation.
pub type CopyKey = Identity;

impl Tree {
    /// What tells its copies.
    pub fn copy_keys(&self) -> Vec<CopyKey> {
        Vec::from_iter(self.on_screen(Tools::Counted).identity())
    }

    /// The newest copy. Of equal ones the first counts.
    pub fn merged(copies: Vec<Self>) -> Option<Self> {
        copies.into_iter().rev().max_by_key(|copy| copy.head.updated_at)
    }
}
