//! One branch of an open conversation, as it stands after some corrections.

use std::sync::atomic::{AtomicU32, Ordering};

use chatsift_core::desktop::{Correction, MessageKey};
use chatsift_core::{Conversation, Message, Segment};

use crate::wire::Counts;

const EXCERPT_BYTES: usize = 160;

/// The first of `count` revisions that nothing else has.
pub(super) fn next_revision(count: usize) -> u32 {
    static REVISIONS: AtomicU32 = AtomicU32::new(0);
    REVISIONS.fetch_add(count as u32, Ordering::Relaxed)
}

pub struct Version {
    pub conversation: Conversation,
    /// For each message, those of the tree's messages that it is made of.
    pub keys: Vec<Vec<MessageKey>>,
    pub revision: u32,
}

impl Version {
    pub fn corrected(&self, correction: &Correction) -> Option<Self> {
        let (conversation, revision) = (correction.apply(self.conversation.clone())?, next_revision(1));
        let mut keys = self.keys.clone();
        let made_up = vec![MessageKey::from(revision)];
        match *correction {
            Correction::Merge { index } => {
                let merged = keys.remove(index);
                keys[index - 1].extend(merged);
            }
            Correction::Split { index, .. } => keys.insert(index + 1, made_up),
            Correction::RestorePreamble => keys.insert(0, made_up),
            _ => {}
        }
        Some(Self { conversation, keys, revision })
    }

    /// The conversation with only some of its messages.
    pub fn with(&self, is_kept: impl Fn(usize) -> bool) -> Conversation {
        let mut conversation = self.conversation.clone();
        let mut indexes = 0..;
        conversation.messages.retain(|_| indexes.next().is_some_and(&is_kept));
        conversation
    }
}

/// What the list needs of a branch.
pub struct Glance {
    /// Without its messages and pictures.
    pub head: Conversation,
    /// The start of the first message, for a conversation without a title.
    pub opening: String,
    pub messages: usize,
    pub counts: Counts,
    pub bytes: usize,
}

impl Glance {
    pub fn of(conversation: &Conversation) -> Self {
        let Conversation { site, title, created_at, notices, messages, .. } = conversation;
        let mut head = Conversation::default();
        (head.site, head.title, head.created_at, head.notices) =
            (site.clone(), title.clone(), *created_at, notices.clone());
        let mut counts = Counts::new();
        for segment in messages.iter().flat_map(Message::segments) {
            *counts.entry(segment.kind()).or_default() += 1;
        }
        let opening = messages.first().filter(|_| title.is_empty()).map(opening_words).unwrap_or_default();
        Self {
            head,
            opening,
            messages: messages.len(),
            counts,
            bytes: messages.iter().map(|it| it.content.len()).sum(),
        }
    }
}

pub fn excerpt(text: &str) -> String {
    let text = text.trim_start_matches(['>', '*', '#', ' ']);
    text[..text.floor_char_boundary(EXCERPT_BYTES)].replace("**", "").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The start of a message's own words.
fn opening_words(message: &Message) -> String {
    let text = |segment| if let Segment::Text { text } = segment { Some(text) } else { None };
    excerpt(message.segments().into_iter().find_map(text).unwrap_or(&message.content))
}
