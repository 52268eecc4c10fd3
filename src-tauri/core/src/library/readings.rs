//! The copies that a stored chat is merged from. They point into its nodes, so each text is stored once.

use foldhash::HashMap;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Store;
use super::entry::parts_as_json;
use crate::Error;
use crate::database::{StoredNotices, StoredTraining, damaged};
use crate::model::record::PartRecord;
use crate::model::{Head, Node, Part, Speaker, Tree, Usage};

/// One copy of a chat as it was read, apart from its owner's redactions.
#[derive(Clone)]
pub(super) struct Reading {
    pub digest: String,
    pub tree: Tree,
    /// Whether a file still gives it.
    pub has_file: bool,
}

/// A row of `readings`.
pub(super) struct StoredReading {
    pub digest: String,
    /// `None` if it is the chat's only reading, and so the chat itself.
    outline: Option<String>,
    pub has_file: bool,
}

/// A reading as it is stored: with a position in the merged chat in the place of each text that the chat has.
#[derive(Serialize, Deserialize)]
struct Outline {
    head: Head,
    current: usize,
    preamble: Option<String>,
    notices: StoredNotices,
    training: Option<StoredTraining>,
    /// Each with its parent.
    nodes: Vec<(Option<usize>, OutlineNode)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum OutlineNode {
    /// The stored chat has it at this position.
    At(usize),
    Own(Box<OwnNode>),
}

#[derive(Serialize, Deserialize)]
struct OwnNode {
    id: Option<String>,
    role: Speaker,
    created_at: Option<crate::Timestamp>,
    model: Option<String>,
    usage: Option<Usage>,
    separate: bool,
    /// The position of a node that has the same parts.
    position: Option<usize>,
    /// Its parts if no node has them.
    parts: Option<Box<RawValue>>,
}

impl Reading {
    /// All of them as one chat. What a file gives now counts before what only the library still has.
    pub fn merged(readings: &[Self]) -> Option<Tree> {
        let merged = |has_file| {
            Tree::merged(readings.iter().filter(|it| it.has_file == has_file).map(|it| it.tree.clone()).collect())
        };
        match (merged(true), merged(false)) {
            (Some(given), Some(kept)) if kept.head.updated_millis() > given.head.updated_millis() => {
                Some(kept.with_older(given))
            }
            (Some(given), Some(kept)) => Some(given.with_older(kept)),
            (given, kept) => given.or(kept),
        }
    }

    fn outline(&self, chat: &Tree, positions: &HashMap<&[Part], Vec<usize>>) -> String {
        let Tree { head, current, preamble, nodes, .. } = &self.tree;
        let outline_node = |node: &Node| {
            let alike = positions.get(&node.parts[..]).map_or(&[][..], Vec::as_slice);
            if let Some(position) = alike.iter().find(|position| chat.nodes[**position].is_same(node)) {
                return OutlineNode::At(*position);
            }
            let Node { id, speaker: role, created_at, model, usage, stands_apart: separate, .. } = node.clone();
            let parts = alike.is_empty().then(|| RawValue::from_string(parts_as_json(node)).ok()).flatten();
            let position = alike.first().copied();
            OutlineNode::Own(OwnNode { id, role, created_at, model, usage, separate, position, parts }.into())
        };
        let nodes = nodes.iter().map(|node| (node.parent, outline_node(node))).collect();
        let (head, preamble, notices) = (head.clone(), preamble.clone(), StoredNotices::of(&self.tree));
        let training = StoredTraining::of(&self.tree);
        serde_json::to_string(&Outline { head, current: *current, preamble, notices, training, nodes })
            .expect("strings and numbers always serialise")
    }
}

impl StoredReading {
    pub fn load(&self, chat: &Tree) -> Result<Reading, Error> {
        let tree = match &self.outline {
            None => Tree { changes: Vec::new(), pictures: Vec::new(), ..chat.clone() },
            Some(json) => filled_in(serde_json::from_str(json).map_err(damaged)?, chat)?,
        };
        Ok(Reading { digest: self.digest.clone(), tree, has_file: self.has_file })
    }
}

fn filled_in(
    Outline { head, current, preamble, notices, training, nodes }: Outline,
    chat: &Tree,
) -> Result<Tree, Error> {
    let stored = |position: usize| chat.nodes.get(position).ok_or_else(|| damaged("a row of nodes is missing"));
    let mut tree = Tree { head, current: current.min(nodes.len().saturating_sub(1)), preamble, ..Tree::default() };
    for (parent, node) in nodes {
        let parent = parent.filter(|parent| *parent < tree.nodes.len());
        let node = match node {
            OutlineNode::At(position) => Node { parent, notices: Default::default(), ..stored(position)?.clone() },
            OutlineNode::Own(own) => {
                let OwnNode { id, role, created_at, model, usage, separate, position, parts } = *own;
                let records: Vec<PartRecord<'_>> =
                    serde_json::from_str(parts.as_deref().map_or("[]", RawValue::get)).map_err(damaged)?;
                let parts = match position {
                    Some(position) => stored(position)?.parts.clone(),
                    None => records.into_iter().filter_map(|part| part.into_part(&mut tree.notices)).collect(),
                };
                Node { id, created_at, model, usage, stands_apart: separate, parts, ..Node::new(role, parent) }
            }
        };
        tree.nodes.push(node);
    }
    notices.give_to(&mut tree);
    training.unwrap_or_default().give_to(&mut tree);
    Ok(tree)
}

impl Store<'_> {
    pub(super) fn stored_readings(&self, row: i64) -> Result<Vec<StoredReading>, Error> {
        let rows = self.select(
            "SELECT digest, outline, EXISTS (SELECT 1 FROM found_in WHERE conversation_id = ?1 AND reading = digest)
             FROM readings WHERE conversation_id = ?1",
            [row],
        )?;
        Ok(rows.into_iter().map(|(digest, outline, has_file)| StoredReading { digest, outline, has_file }).collect())
    }

    /// Says that a chat has one reading, which is the chat itself.
    pub(super) fn write_only_reading(&self, row: i64, digest: &str) -> Result<(), Error> {
        self.execute("DELETE FROM readings WHERE conversation_id = ?", [row])?;
        self.execute("INSERT INTO readings VALUES (?, ?, NULL)", params![row, digest]).map(drop)
    }

    pub(super) fn write_readings(&self, row: i64, readings: &[Reading], chat: &Tree) -> Result<(), Error> {
        let mut positions: HashMap<&[Part], Vec<usize>> = HashMap::default();
        for (position, node) in chat.nodes.iter().enumerate() {
            positions.entry(&node.parts).or_default().push(position);
        }
        self.execute("DELETE FROM readings WHERE conversation_id = ?", [row])?;
        for reading in readings {
            let values = params![row, reading.digest, reading.outline(chat, &positions)];
            self.execute("INSERT OR IGNORE INTO readings VALUES (?, ?, ?)", values)?;
        }
        Ok(())
    }
}
