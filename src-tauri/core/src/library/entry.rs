//! A chat made ready for storing. All that needs no database can be done here, on any thread.

use std::hash::Hasher;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::Glance;
use super::flat::Rows;
use super::search::Sections;
use crate::database::{StoredNotices, StoredTraining};
use crate::model::record::PartRecord;
use crate::model::{CopyKeys, Node, Part, Tools, Tree};

/// What a database holds of a chat besides its nodes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    /// Rows in `messages` and `segments`.
    pub has_flat_rows: bool,
    /// Such rows for its other branches too.
    pub has_branch_rows: bool,
    /// Whether those rows show tool calls.
    pub tools: Tools,
    pub is_indexed: bool,
}

pub(crate) struct Entry {
    pub tree: Tree,
    /// The keys by which a stored copy is found.
    pub(super) keys: CopyKeys,
    pub(super) layout: Layout,
    /// Each node's parts as JSON.
    pub(super) parts: Vec<String>,
    pub(super) notices: String,
    pub digest: String,
    /// What a worker has made in advance. The store makes whatever is missing.
    pub(super) glance: Option<Glance>,
    pub(super) sections: Option<Sections>,
    pub(super) flat_rows: Option<Rows>,
}

impl Entry {
    pub fn new(tree: Tree, layout: Layout) -> Self {
        let keys = CopyKeys::of(&tree);
        Self::with_keys(tree, keys, layout)
    }

    /// For a selection or a redaction of a tree, which must find the same stored copy as the whole would.
    pub fn with_keys(tree: Tree, keys: CopyKeys, layout: Layout) -> Self {
        let parts: Vec<_> = tree.nodes.iter().map(parts_as_json).collect();
        let notices = serde_json::json!(StoredNotices::of(&tree)).to_string();
        let digest = digest(&tree, &parts, &notices);
        Self { tree, keys, layout, parts, notices, digest, glance: None, sections: None, flat_rows: None }
    }

    /// For a chat whose row is known, so that no copy need be looked for.
    pub(super) fn without_keys(tree: Tree, layout: Layout) -> Self {
        Self::with_keys(tree, CopyKeys::default(), layout)
    }

    /// Does in advance what storing it as a new chat takes.
    #[must_use]
    pub fn prepared(mut self) -> Self {
        if self.tree.changes.is_empty() {
            self.glance = Some(Glance::of(&self.tree));
            self.sections = self.layout.is_indexed.then(|| Sections::of(&self.tree).with_words(&self.tree));
        }
        if self.layout.has_flat_rows {
            self.flat_rows = Some(Rows::of(self.tree.conversation_to(self.tree.current, self.layout.tools)));
        }
        self
    }

    /// The same chat, after `change` has given its pictures other addresses.
    pub fn changed(mut self, change: impl FnOnce(&mut Tree) -> Result<(), crate::Error>) -> Result<Self, crate::Error> {
        change(&mut self.tree).map(|()| Self::with_keys(self.tree, self.keys, self.layout))
    }

    #[must_use]
    pub(super) fn with_layout(self, layout: Layout) -> Self {
        let flat_rows = if layout.tools == self.layout.tools { self.flat_rows } else { None };
        Self { layout, flat_rows, ..self }
    }

    /// Whether its source gives it an id or an address.
    pub fn has_name(&self) -> bool {
        self.keys.has_name()
    }

    pub fn is_from_database(&self) -> bool {
        self.tree.is_from_database
    }

    /// A digest of its first message, which stays the same as a chat grows.
    pub(super) fn first_message(&self) -> i64 {
        let first = self.tree.nodes.iter().find(|node| node.has_words());
        let texts = first.iter().flat_map(|node| &node.parts).flat_map(Part::texts);
        xxh3_64(texts.collect::<String>().as_bytes()) as i64
    }
}

pub(super) fn parts_as_json(node: &Node) -> String {
    let parts = node.parts.iter().filter(|part| !matches!(part, Part::Text(text) if text.is_empty()));
    serde_json::to_string(&parts.map(PartRecord::from).collect::<Vec<_>>())
        .expect("strings and numbers always serialise")
}

/// Times count to the millisecond, as they are stored.
fn digest(tree: &Tree, parts: &[String], notices: &str) -> String {
    let millis = |time: Option<crate::Timestamp>| time.map(|time| time.timestamp_millis());
    let head = &tree.head;
    let about = (&head.site, &head.title, &head.url, &head.id, &head.parent, &head.project, &tree.preamble);
    let whole =
        (about, millis(head.created_at), millis(head.updated_at), tree.current, notices, StoredTraining::of(tree));
    let mut hash = Xxh3::new();
    let mut bytes = postcard::to_stdvec(&whole).expect("strings and numbers always serialise");
    hash.write(&bytes);
    for (node, parts) in tree.nodes.iter().zip(parts) {
        bytes.clear();
        let about =
            (&node.id, node.parent, node.speaker, millis(node.created_at), &node.model, node.usage, node.stands_apart);
        bytes = postcard::to_extend(&about, bytes).expect("strings and numbers always serialise");
        hash.write(&bytes);
        hash.write(parts.as_bytes());
    }
    format!("{:016x}", hash.digest())
}
