//! The branch of a chat that the preview shows.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use chatsift_core::desktop::{Edited, MessageKey, Spot, Stretch, Turn};
use chatsift_core::{Message, Picture, PictureFile, Redaction, Segment};

use super::{Chat, as_typed};
use crate::wire::{Failure, Hits, Secret};

/// A hit's words are marked by a pattern in the page, which must stay small.
const MOST_WORDS: usize = 200;

pub struct Shown {
    pub chat: Chat,
    branch: Option<MessageKey>,
    pub edited: Edited,
    /// The node at which the branch ends.
    pub end: usize,
    pub turns: Vec<Turn>,
    /// Changes whenever the messages do, but not with a tick or a title.
    pub revision: u32,
}

/// One block of a turn. The page names a block by its place among these.
pub enum Piece<'a> {
    Segment(Segment<'a>),
    Attachment(&'a Message),
    Steps(&'a [Spot]),
}

impl Shown {
    pub fn new(chat: Chat, branch: Option<MessageKey>) -> Self {
        let edited = Edited::new(chat.tree.clone(), &chat.edits.changes);
        let end = edited.end_through(branch.as_ref());
        let mut hasher = DefaultHasher::new();
        end.hash(&mut hasher);
        edited.tree.nodes.iter().for_each(|node| (node.parent, node.speaker, &node.parts).hash(&mut hasher));
        Self { turns: edited.tree.turns(end), revision: hasher.finish() as u32, chat, branch, edited, end }
    }

    pub(super) fn is_of(&self, chat: &Chat, branch: Option<&MessageKey>) -> bool {
        Arc::ptr_eq(&self.chat.tree, &chat.tree) && self.chat.edits == chat.edits && self.branch.as_ref() == branch
    }

    pub fn turn(&self, index: usize) -> Result<&Turn, Failure> {
        self.turns.get(index).ok_or(Failure::Gone)
    }

    pub fn pieces(turn: &Turn) -> impl Iterator<Item = Piece<'_>> {
        turn.stretches.iter().flat_map(|stretch| match stretch {
            Stretch::Words(message) => message.segments().into_iter().map(Piece::Segment).collect(),
            Stretch::Attachment(_, message) => vec![Piece::Attachment(message)],
            Stretch::Steps(spots) => vec![Piece::Steps(spots)],
        })
    }

    pub fn piece(&self, index: usize, block: usize) -> Result<Piece<'_>, Failure> {
        Self::pieces(self.turn(index)?).nth(block).ok_or(Failure::Gone)
    }

    /// The file of an image, if the export has it or the address holds it.
    pub fn picture(&self, url: &str) -> Option<PictureFile> {
        let stored = self.edited.tree.pictures.iter().find(|picture| picture.pointer() == url);
        stored.and_then(Picture::load).or_else(|| PictureFile::from_data_url(url))
    }

    /// Calls `visit` with each text, the index of its turn, and whether it is a tool call's.
    fn each_text(&self, mut visit: impl FnMut(&str, usize, bool)) {
        for (index, turn) in self.turns.iter().enumerate() {
            for stretch in &turn.stretches {
                match stretch {
                    Stretch::Words(message) | Stretch::Attachment(_, message) => visit(&message.content, index, false),
                    Stretch::Steps(spots) => {
                        let steps = spots.iter().filter_map(|spot| self.edited.tree.step(*spot));
                        steps.filter(|step| !step.is_edit).for_each(|step| visit(&step.message.content, index, true));
                    }
                }
            }
        }
    }

    pub fn hits(&self, search: &str) -> Hits {
        let (query, mut hits) = (as_typed(search), Hits::default());
        self.each_text(|text, index, _| {
            for words in query.occurrences(text) {
                hits.turns.push(index);
                hits.words.extend((hits.words.len() < MOST_WORDS).then(|| words.to_owned()));
            }
        });
        hits.words.extend(query.occurrences(&self.edited.tree.head.title).into_iter().map(str::to_owned));
        hits.other_branch = query.other_branch(&self.edited.tree, self.end);
        hits
    }

    pub fn secrets(&self) -> Vec<Secret> {
        let (mut redaction, mut secrets) = (Redaction::default(), Vec::new());
        redaction.secrets = true;
        self.each_text(|text, index, is_in_call| {
            let found = redaction.find(text).into_iter();
            secrets.extend(found.map(|range| Secret { index, is_in_call, text: text[range].to_owned() }));
        });
        secrets
    }
}
