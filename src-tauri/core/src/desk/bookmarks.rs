//! The messages and segments that their owner wants to find again.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use super::{Desk, Failure, Key, ListQuery, Piece, Shown, ShownTurn};
use crate::choosing::Edited;
use crate::model::{Change, Node, Part, Tree, excerpt};
use crate::{Role, Segment, SegmentType};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Bookmark {
    pub key: Key,
    /// That of its chat.
    pub name: String,
    /// The end of a branch that has it, if the one that is shown does not.
    pub other_branch: Option<usize>,
    /// Of its turn on that branch.
    pub index: usize,
    pub block: Option<usize>,
    pub role: Role,
    /// `None` for a whole message.
    pub segment: Option<SegmentType>,
    pub is_private: bool,
    /// Its first words.
    pub text: String,
}

/// A chat with its changes made, and the node and the block of each of its bookmarks.
pub(super) fn with_bookmarks(tree: Tree) -> (Edited, BTreeSet<(usize, Option<usize>)>) {
    let changes = tree.changes.clone();
    let (edited, mut bookmarks) = (Edited::new(tree), BTreeSet::new());
    for dated in changes {
        if let Change::Bookmark { message, block, bookmarked } = dated.change
            && let Some(node) = edited.find(&message)
        {
            if bookmarked {
                bookmarks.insert((node, block));
            } else {
                bookmarks.remove(&(node, block));
            }
        }
    }
    (edited, bookmarks)
}

impl Desk {
    /// The bookmarks in the chats of a list, in its order.
    pub fn bookmarks(&self, query: &ListQuery) -> Result<Vec<Bookmark>, Failure> {
        let catalog = self.catalog(query.shelf);
        let Some(snapshot) = catalog.snapshot()? else { return Ok(Vec::new()) };
        let marked: HashSet<_> = snapshot.ids_with_bookmarks()?.iter().map(|id| catalog.key(id)).collect();
        let mut bookmarks = Vec::new();
        for key in self.list(query, true)?.keys.into_iter().filter(|key| marked.contains(key)) {
            let shown = self.shown(key)?;
            shown.each_bookmark(|turn, index, block, other_branch| {
                let pieces = pieces(turn, block);
                let text = pieces.iter().find_map(|piece| match piece {
                    Piece::Segment(Segment::Thinking { .. }) if block.is_none() => None,
                    Piece::Segment(Segment::Code { text, .. }) => Some(excerpt(text)),
                    Piece::Segment(Segment::Image { alt, .. }) => Some(excerpt(alt)),
                    Piece::Segment(segment) => Some(excerpt(&segment.to_markdown())),
                    Piece::Attachment(name, _) => Some(excerpt(name)),
                    Piece::Steps(_) => None,
                });
                let segment = match pieces.first() {
                    Some(Piece::Segment(segment)) if block.is_some() => Some(segment.kind()),
                    _ => None,
                };
                let (name, is_private, text) = (shown.tree().name(), shown.is_private(turn), text.unwrap_or_default());
                bookmarks.push(Bookmark {
                    key,
                    name,
                    other_branch,
                    index,
                    block,
                    role: turn.role,
                    segment,
                    is_private,
                    text,
                });
            });
        }
        Ok(bookmarks)
    }

    /// A chat that has a message for each bookmark, and nothing else.
    pub(super) fn only_bookmarks(&self, key: Key) -> Result<Tree, Failure> {
        let (shown, mut nodes) = (self.shown(key)?, Vec::new());
        shown.each_bookmark(|turn, _, block, _| {
            if block.is_some() && shown.bookmarks(turn).contains(&None) {
                return;
            }
            let parts = pieces(turn, block).into_iter().flat_map(|piece| match piece {
                Piece::Segment(segment) => vec![Part::Text(segment.to_markdown())],
                Piece::Attachment(name, text) => {
                    vec![Part::Attachment { name: name.into(), text: text.content.clone() }]
                }
                Piece::Steps(spots) => {
                    spots.iter().filter_map(|spot| shown.part(*spot)).filter(|part| part.is_tool()).cloned().collect()
                }
            });
            nodes.push(Node {
                parts: parts.collect(),
                created_at: turn.created_at,
                model: turn.model.clone(),
                stands_apart: true,
                is_private: shown.is_private(turn),
                ..Node::new(turn.role.into(), nodes.len().checked_sub(1))
            });
        });
        let Tree { head, pictures, lasting_id, .. } = shown.tree().clone();
        let current = nodes.len().saturating_sub(1);
        let secrets_in_unshown_parts = shown.tree().secrets_in(|_, _| true);
        Ok(Tree {
            head,
            pictures,
            lasting_id,
            nodes,
            current,
            secrets_in_unshown_parts,
            is_abridged: true,
            ..Tree::default()
        })
    }
}

fn pieces(turn: &ShownTurn, block: Option<usize>) -> Vec<Piece<'_>> {
    let pieces = Shown::pieces(turn).enumerate();
    pieces.filter(|(number, _)| block.is_none_or(|block| block == *number)).map(|(_, piece)| piece).collect()
}

impl Shown {
    /// Calls `visit` with each bookmark's turn, that turn's index, its block, and the end of its branch if that is not
    /// shown.
    fn each_bookmark(&self, mut visit: impl FnMut(&ShownTurn, usize, Option<usize>, Option<usize>)) {
        let tree = self.tree();
        for (node, block) in &self.bookmarks {
            let place = |turns: &[ShownTurn]| turns.iter().position(|turn| turn.nodes.contains(node));
            if let Some(index) = place(&self.turns) {
                visit(&self.turns[index], index, *block, None);
            } else if let Some(end) = tree.newest_end_through(*node) {
                let turns = tree.preview(end);
                if let Some(index) = place(&turns) {
                    visit(&turns[index], index, *block, Some(end));
                }
            }
        }
    }
}
