//! A conversation made ready for storing. All that needs no database is done here, on any thread.

use super::Words;
use super::rows::Rows;
use crate::Timestamp;
use crate::model::record::{self, PartRecord};
use crate::model::{Tools, Tree};

/// How a conversation is stored, and what becomes of a copy that the database holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Keeping {
    /// Gives each other branch its rows in the tables of version 1.
    pub branch_rows: bool,
    /// Whether those tables show tool calls.
    pub tools: Tools,
    /// Copies the pictures' bytes into the database.
    pub pictures: bool,
    pub stored_copy: StoredCopy,
    pub exported_at: Timestamp,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum StoredCopy {
    #[default]
    Merge,
    /// Merges one view of a conversation whose views come one by one. The one on screen counts as the newer copy.
    MergeBranch {
        on_screen: bool,
    },
    /// The new one is only a selection, and is not stored.
    Keep,
    Replace,
}

pub(crate) struct Entry {
    pub tree: Tree,
    pub(super) keeping: Keeping,
    /// By which a stored copy is found. Never empty.
    pub(super) keys: Vec<String>,
    /// Each node's parts as JSON.
    pub(super) parts: Vec<String>,
    pub(super) digest: String,
    /// The columns of the search index.
    pub(super) words: Words,
    /// Those of the branch on screen.
    pub(super) rows: Option<Rows>,
}

/// The keys by which a stored copy is found. They are digests, since they stay when a conversation is removed.
/// A conversation with no id, address or time is known by its words.
pub(crate) fn keys_of(tree: &Tree) -> Vec<String> {
    let keys: Vec<_> = tree.copy_keys().iter().map(|key| record::digest([&*key.0])).collect();
    if keys.is_empty() { vec![tree.content_digest()] } else { keys }
}

impl Entry {
    pub fn new(tree: Tree, keeping: Keeping) -> Self {
        let rows = Some(Rows::of(tree.view(tree.current, keeping.tools)));
        Self { rows, ..Self::without_rows(tree, keeping) }
    }

    /// For a selection or a redaction of a tree, which must find the same stored copy as the whole would.
    #[must_use]
    pub fn known_by(self, keys: Vec<String>) -> Self {
        Self { keys, ..self }
    }

    pub(crate) fn without_rows(tree: Tree, keeping: Keeping) -> Self {
        let json = |node: &crate::model::Node| {
            serde_json::to_string(&node.parts.iter().map(PartRecord::from).collect::<Vec<_>>())
                .expect("strings and numbers always serialise")
        };
        let parts: Vec<_> = tree.nodes.iter().map(json).collect();
        let head = &tree.head;
        let times = [head.created_at, head.updated_at].map(|time| time.map(record::time));
        let stamps = tree.nodes.iter().map(|node| {
            (
                &node.id,
                node.parent,
                node.speaker,
                node.created_at.map(record::time),
                &node.model,
                node.usage,
                node.stands_apart,
            )
        });
        let about = serde_json::json!([
            head.site,
            head.title,
            head.url,
            head.id,
            head.project,
            times,
            tree.current,
            stamps.collect::<Vec<_>>()
        ])
        .to_string();
        let digest = record::digest([&about].into_iter().chain(&parts).map(String::as_str));
        Self { keys: keys_of(&tree), words: Words::of(&tree), parts, digest, rows: None, keeping, tree }
    }
}
