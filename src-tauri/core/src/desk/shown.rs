//! The branch of a chat that the preview shows.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::Serialize;

use super::bookmarks::with_bookmarks;
use super::catalog::State;
use super::{Desk, Failure, Key, ShownTurn, Spot, Step, Stretch};
use crate::choosing::Edited;
use crate::locks::lock;
use crate::model::{Part, Tree};
use crate::{Conversation, ErrorKind, Message, Notices, Picture, PictureFile, Redaction, Segment, Sought};

/// A hit's words are marked by a pattern in the page, which must stay small.
const MOST_WORDS: usize = 200;

pub struct Shown {
    key: Key,
    /// The states of both libraries and of the session when it was loaded.
    states: (State, State, u64),
    pub(super) edited: Edited,
    /// The node at which the branch ends.
    pub(super) end: usize,
    pub turns: Vec<ShownTurn>,
    /// Changes whenever the messages do, but not with a tick or a title.
    pub revision: u32,
    /// The bookmarks on all branches: the node of each, and its block unless it marks the whole message.
    pub(super) bookmarks: BTreeSet<(usize, Option<usize>)>,
    /// The text that it was read from, if that was pasted.
    pub pasted: Option<Arc<str>>,
}

/// One block of a turn. The page names a block by its place among these.
pub enum Piece<'a> {
    Segment(Segment<'a>),
    /// With its name.
    Attachment(&'a str, &'a Message),
    Steps(&'a [Spot]),
}

/// Where the search's words stand in the chat that is shown.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Hits {
    /// For each hit, the index of its turn.
    pub turns: Vec<usize>,
    /// The hits as they are written, for the page to mark.
    pub words: BTreeSet<String>,
    /// The end of a branch with a hit that this one lacks.
    pub other_branch: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Secret {
    pub index: usize,
    pub is_in_call: bool,
    pub text: String,
}

impl Desk {
    /// The branch that is shown, with all changes made.
    pub fn shown(&self, key: Key) -> Result<Arc<Shown>, Failure> {
        let mut last = lock(&self.last_shown);
        let states = (self.open.state(), self.kept.state(), lock(&self.session).revision);
        if let Some(shown) = last.as_ref().filter(|shown| shown.key == key && shown.states == states) {
            return Ok(shown.clone());
        }
        let (edited, bookmarks) = match self.load(key) {
            Err(error) if error.kind == ErrorKind::UnknownId => return Err(Failure::Gone),
            tree => with_bookmarks(tree?),
        };
        let end = self.address(key).end_in(&edited);
        let mut hasher = DefaultHasher::new();
        end.hash(&mut hasher);
        edited.tree.nodes.iter().for_each(|node| (node.parent, node.speaker, &node.parts).hash(&mut hasher));
        let (turns, pasted) = (edited.tree.preview(end), lock(&self.session).pastes.get(&key).cloned());
        let shown = Shown { key, states, edited, end, turns, revision: hasher.finish() as u32, bookmarks, pasted };
        Ok(last.insert(Arc::new(shown)).clone())
    }
}

impl Shown {
    pub fn tree(&self) -> &Tree {
        &self.edited.tree
    }

    /// The tree with this branch on screen.
    pub fn branch(&self) -> Tree {
        Tree { current: self.end, ..self.tree().clone() }
    }

    /// What a renderer needs of it.
    pub fn without_messages(&self) -> Conversation {
        self.tree().without_messages()
    }

    pub fn notices(&self) -> Notices {
        self.tree().stored_notices_to(self.end)
    }

    pub fn turn(&self, index: usize) -> Result<&ShownTurn, Failure> {
        self.turns.get(index).ok_or(Failure::Gone)
    }

    pub fn is_ticked(&self, turn: &ShownTurn) -> bool {
        turn.nodes.iter().all(|node| self.edited.is_ticked(*node))
    }

    pub fn is_private(&self, turn: &ShownTurn) -> bool {
        turn.nodes.iter().any(|node| self.tree().nodes[*node].is_private)
    }

    /// The blocks of a turn that have a bookmark. `None` is the whole of it.
    pub fn bookmarks(&self, turn: &ShownTurn) -> Vec<Option<usize>> {
        self.bookmarks.iter().filter(|(node, _)| turn.nodes.contains(node)).map(|(_, block)| *block).collect()
    }

    pub fn pieces(turn: &ShownTurn) -> impl Iterator<Item = Piece<'_>> {
        turn.stretches.iter().flat_map(|stretch| match stretch {
            Stretch::Words(message) => message.segments().into_iter().map(Piece::Segment).collect(),
            Stretch::Attachment(name, message) => vec![Piece::Attachment(name, message)],
            Stretch::Steps(spots) => vec![Piece::Steps(spots)],
        })
    }

    pub fn piece(&self, index: usize, block: usize) -> Result<Piece<'_>, Failure> {
        Self::pieces(self.turn(index)?).nth(block).ok_or(Failure::Gone)
    }

    pub fn part(&self, spot: Spot) -> Option<&Part> {
        self.tree().nodes.get(spot.node)?.parts.get(spot.part)
    }

    /// The step at a spot of [`Stretch::Steps`].
    pub fn step(&self, spot: Spot) -> Option<Step> {
        match self.part(spot)? {
            Part::Tool(call) => Some(Step::of_call(call)),
            Part::Edit(edit) => Some(Step::of_edit(edit)),
            _ => None,
        }
    }

    /// The file of an image, if the export has it or the address holds it.
    pub fn picture(&self, url: &str) -> Option<PictureFile> {
        let stored = self.tree().pictures.iter().find(|picture| picture.pointer() == url);
        stored.and_then(Picture::load).or_else(|| PictureFile::from_data_url(url))
    }

    /// Calls `visit` with each text, the index of its turn, and whether it is a tool call's.
    fn each_text(&self, mut visit: impl FnMut(&str, usize, bool)) {
        for (index, turn) in self.turns.iter().enumerate() {
            for stretch in &turn.stretches {
                match stretch {
                    Stretch::Words(message) | Stretch::Attachment(_, message) => visit(&message.content, index, false),
                    Stretch::Steps(spots) => {
                        let steps = spots.iter().filter_map(|spot| self.step(*spot));
                        steps.filter(|step| !step.is_edit).for_each(|step| visit(&step.message.content, index, true));
                    }
                }
            }
        }
    }

    pub fn hits(&self, sought: &Sought) -> Hits {
        let (tree, mut hits) = (self.tree(), Hits::default());
        self.each_text(|text, index, _| {
            for place in sought.find(text) {
                hits.turns.push(index);
                hits.words.extend((hits.words.len() < MOST_WORDS).then(|| text[place].to_owned()));
            }
        });
        hits.words.extend(sought.find(&tree.head.title).into_iter().map(|place| tree.head.title[place].to_owned()));

        let path = tree.path(self.end);
        let has_hit = |node: &usize| {
            tree.nodes[*node].parts.iter().flat_map(Part::texts).any(|text| !sought.find(text).is_empty())
        };
        let elsewhere = (0..tree.nodes.len()).filter(|node| path.binary_search(node).is_err()).find(has_hit);
        hits.other_branch = elsewhere.and_then(|node| tree.newest_end_through(node));
        hits
    }

    /// A redaction for one piece of the chat, which also knows the secrets that the others name.
    pub fn informed(&self, redaction: Redaction) -> Redaction {
        redaction.within(self.tree())
    }

    pub fn secrets(&self) -> Vec<Secret> {
        let (redaction, mut secrets) = (self.informed(Redaction::of_secrets()), Vec::new());
        self.each_text(|text, index, is_in_call| {
            let found = redaction.find(text).into_iter();
            secrets.extend(found.map(|range| Secret { index, is_in_call, text: text[range].to_owned() }));
        });
        secrets
    }
}
