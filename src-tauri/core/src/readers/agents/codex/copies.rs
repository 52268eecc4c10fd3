//! Codex logs most words twice: as an item for the model, and as an event for the screen. Each is to come out once.

use std::collections::HashMap;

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

/// What some words are. Equal words of two kinds are no copies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Prompt,
    Reasoning,
    Reply,
    Picture,
}

/// How often each channel has had some words since the last prompt.
#[derive(Default)]
pub(super) struct Copies(HashMap<Fingerprint, [usize; 3]>);

impl Copies {
    /// Counts a copy, and tells whether it is a new message. The channel that has some words most often shows how often
    /// they were said: two items and two events of `Done.` are two messages.
    pub fn add(&mut self, channel: Channel, kind: Kind, text: &str) -> bool {
        let counts = self.0.entry(Fingerprint::of((kind, text.trim()))).or_default();
        let is_ahead = counts.iter().all(|count| *count <= counts[channel as usize]);
        counts[channel as usize] += 1;
        is_ahead
    }

    /// Whether another channel has had these words more often, so that this one's next copy only repeats them.
    pub fn awaits(&self, channel: Channel, kind: Kind, text: &str) -> bool {
        let counts = self.0.get(&Fingerprint::of((kind, text.trim())));
        counts.is_some_and(|counts| counts.iter().any(|count| *count > counts[channel as usize]))
    }
}
