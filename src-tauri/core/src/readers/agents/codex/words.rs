//! Codex logs most words twice: as an item for the model, and as an event for the screen. Each is to come out once.

use std::collections::HashMap;

use crate::Timestamp;
use crate::readers::agents::events::Fingerprint;

/// Where a log holds words. Each version writes them to one or two of these.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channel {
    /// What the model saw and wrote.
    Item,
    /// What the screen showed.
    Event,
    /// The same, from version 0.147.
    Completed,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Voice {
    Prompt,
    Reasoning,
    Reply,
    Picture,
}

/// How often each channel has had some words since the last prompt.
#[derive(Default)]
pub(super) struct Copies(HashMap<Fingerprint, [usize; 3]>);

impl Copies {
    /// Counts a copy, and tells whether it is the first of its kind. Words were said as often as the channel that has
    /// them most often says: two items and two events of `Done.` are two messages.
    pub fn is_new(&mut self, channel: Channel, voice: Voice, text: &str) -> bool {
        let counts = self.0.entry(Fingerprint::of((voice, text.trim()))).or_default();
        let is_ahead = counts.iter().all(|count| *count <= counts[channel as usize]);
        counts[channel as usize] += 1;
        is_ahead
    }

    /// Whether another channel has had these words more often, so that this one's next copy is no news.
    pub fn awaits(&self, channel: Channel, voice: Voice, text: &str) -> bool {
        let counts = self.0.get(&Fingerprint::of((voice, text.trim())));
        counts.is_some_and(|counts| counts.iter().any(|count| *count > counts[channel as usize]))
    }
}

/// A prompt as one channel has it.
pub(super) struct Typed {
    pub id: String,
    pub time: Option<Timestamp>,
    pub text: String,
    pub images: Vec<String>,
    /// The names of attachments.
    pub files: Vec<String>,
}
