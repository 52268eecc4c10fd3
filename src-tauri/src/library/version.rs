//! One branch of an open conversation, as it stands after some corrections.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use chatsift_core::desktop::Correction;
use chatsift_core::{Conversation, Message, Role, Selection};

use crate::wire::{Choices, Counts};

static REVISIONS: AtomicU32 = AtomicU32::new(0);

#[derive(Clone)]
pub struct Version {
    /// Without its messages.
    pub head: Conversation,
    /// Shared with other branches and earlier versions.
    pub messages: Vec<Arc<Message>>,
    pub ticked: Vec<bool>,
    pub counts: Counts,
    pub revision: u32,
}

impl Version {
    pub fn of(mut head: Conversation) -> Self {
        let mut counts = Counts::new();
        for segment in head.messages.iter().flat_map(Message::segments) {
            *counts.entry(segment.kind()).or_default() += 1;
        }
        // A clone has no spare capacity, and leaves no holes between what is kept.
        let messages: Vec<_> = std::mem::take(&mut head.messages).iter().cloned().map(Arc::new).collect();
        let revision = REVISIONS.fetch_add(1, Ordering::Relaxed);
        Self { head, ticked: vec![true; messages.len()], messages, counts, revision }
    }

    pub fn was_on_screen(&self) -> bool {
        self.head.branch.as_ref().is_none_or(|branch| branch.on_screen)
    }

    /// Gives up its own copy of each message that `known` has, and adds the others to it.
    pub fn share_messages(&mut self, known: &mut HashSet<Arc<Message>>) {
        for message in &mut self.messages {
            match known.get(message) {
                Some(shared) => *message = shared.clone(),
                None => drop(known.insert(message.clone())),
            }
        }
    }

    pub fn corrected(&self, correction: &Correction) -> Option<Self> {
        let mut next = Self::of(correction.apply(self.conversation())?);
        next.share_messages(&mut self.messages.iter().cloned().collect());
        next.ticked.clone_from(&self.ticked);
        match *correction {
            Correction::Merge { index } => {
                let merged = next.ticked.remove(index);
                next.ticked[index - 1] |= merged;
            }
            Correction::Split { index, .. } => next.ticked.insert(index, self.ticked[index]),
            Correction::RestorePreamble => next.ticked.insert(0, true),
            _ => {}
        }
        Some(next)
    }

    /// Ticks are no corrections, and outlast an undo. Only messages that were split or merged keep their own.
    pub fn take_ticks(&mut self, later: &Self) {
        if self.ticked.len() == later.ticked.len() {
            return self.ticked.clone_from(&later.ticked);
        }
        let (own, theirs) = (self.messages.iter(), later.messages.iter());
        let before = own.clone().zip(theirs.clone()).take_while(|(a, b)| a == b).count();
        let after = own.skip(before).rev().zip(theirs.skip(before).rev()).take_while(|(a, b)| a == b).count();
        self.ticked[..before].copy_from_slice(&later.ticked[..before]);
        self.ticked[self.messages.len() - after..].copy_from_slice(&later.ticked[later.ticked.len() - after..]);
    }

    /// What is saved of the whole conversation.
    pub fn chosen(&self, choices: &Choices) -> Option<Conversation> {
        let ticked = self.messages.iter().zip(&self.ticked).filter(|(_, ticked)| **ticked);
        let mut selection = Selection::default();
        selection.dropped.clone_from(&choices.dropped);
        selection.role = choices.answers_only.then_some(Role::Assistant);
        selection.apply(self.with(ticked.map(|(message, _)| message)))
    }

    /// What is saved of one message, whether or not it is ticked.
    pub fn chosen_message(&self, index: usize, choices: &Choices) -> Option<Conversation> {
        let mut selection = Selection::default();
        selection.dropped.clone_from(&choices.dropped);
        selection.apply(self.with(self.messages.get(index)))
    }

    fn conversation(&self) -> Conversation {
        self.with(&self.messages)
    }

    fn with<'a>(&self, messages: impl IntoIterator<Item = &'a Arc<Message>>) -> Conversation {
        let mut conversation = self.head.clone();
        conversation.messages = messages.into_iter().map(|message| Message::clone(message)).collect();
        conversation
    }
}
