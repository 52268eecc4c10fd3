//! What a list shows of a chat, and what it filters by.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::model::{Head, Tools, Tree, excerpt};
use crate::{Conversation, Filter, Notices, Segment, SegmentType, Timestamp};

/// A few facts about the branch on screen, with its owner's changes made. The library stores them, so that a list
/// needs no messages.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Glance {
    /// The chat's id.
    pub id: String,
    /// Its title, site and times.
    pub head: Head,
    /// The start of its first text.
    pub opening: String,
    /// Its title, or its first words if it has none.
    pub name: String,
    /// How many messages it has.
    pub messages: usize,
    /// How many of those are private.
    pub private_messages: usize,
    /// The types of its segments.
    pub types: BTreeSet<SegmentType>,
    /// The models that replied.
    pub models: BTreeSet<String>,
    /// The languages of its code, in lower case.
    pub languages: BTreeSet<String>,
    /// Whether it has a star.
    pub is_starred: bool,
    /// Its tags.
    pub tags: BTreeSet<String>,
    /// What it leaves out, and what to check in it.
    pub notices: Notices,
}

impl Glance {
    pub(crate) fn of(tree: &Tree) -> Self {
        let Conversation { messages, notices, .. } = tree.on_screen(Tools::Counted);
        let mut glance = Self {
            id: tree.id(),
            head: Head { url: String::new(), id: None, ..tree.head.clone() },
            name: tree.name(),
            messages: messages.len(),
            private_messages: tree.turns().filter(|turn| tree.nodes[turn.nodes[0]].is_private).count(),
            models: messages.iter().filter_map(|message| message.model.clone()).collect(),
            is_starred: tree.is_starred,
            tags: tree.tags.clone(),
            notices,
            ..Self::default()
        };
        for segment in messages.iter().flat_map(|message| message.segments()) {
            glance.types.insert(segment.kind());
            match segment {
                Segment::Text { text } if glance.opening.is_empty() => glance.opening = excerpt(text),
                Segment::Code { language: Some(language), .. } => _ = glance.languages.insert(language.to_lowercase()),
                _ => {}
            }
        }
        glance
    }

    /// When it was last active.
    pub fn activity(&self) -> Option<Timestamp> {
        self.head.updated_at.or(self.head.created_at)
    }

    /// Whether it passes the filter's tests of the head, the star and the tags. The model is not tested, since only
    /// those of the branch on screen are known here.
    pub(crate) fn may_pass(&self, filter: &Filter) -> bool {
        filter.accepts_head(&self.head, self.is_starred, &self.tags)
    }

    /// The same, with the test of the model.
    pub(crate) fn passes(&self, filter: &Filter) -> bool {
        self.may_pass(filter) && filter.accepts_models(self.models.iter().map(String::as_str))
    }
}
