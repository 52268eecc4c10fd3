//! What a list shows of a conversation, and what it filters by.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Head, Tools, Tree};
use crate::{Conversation, Message, Segment, SegmentType};

const EXCERPT_BYTES: usize = 160;

/// A few facts about the branch on screen. The library stores them, so that a list needs no messages.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Glance {
    /// Its title, site and times.
    pub head: Head,
    /// The start of its first words.
    pub opening: String,
    /// How many messages it has.
    pub messages: usize,
    /// The types of its segments.
    pub types: BTreeSet<SegmentType>,
    /// The models that replied.
    pub models: BTreeSet<String>,
    /// The languages of its code, in lower case.
    pub languages: BTreeSet<String>,
}

impl Glance {
    /// Of the branch on screen.
    pub fn of(tree: &Tree) -> Self {
        Self::of_view(&tree.view(tree.current, Tools::Counted))
    }

    /// Of one branch.
    pub fn of_view(view: &Conversation) -> Self {
        Self::with_segments(view, &view.messages.iter().map(Message::segments).collect::<Vec<_>>())
    }

    /// For a view whose messages are cut into segments already.
    pub(crate) fn with_segments(view: &Conversation, segments: &[Vec<Segment<'_>>]) -> Self {
        let Conversation { site, title, project, created_at, updated_at, messages, .. } = view;
        let (site, title, project) = (site.clone(), title.clone(), project.clone());
        let mut glance = Self {
            head: Head { site, title, project, created_at: *created_at, updated_at: *updated_at, ..Head::default() },
            messages: messages.len(),
            models: messages.iter().filter_map(|message| message.model.clone()).collect(),
            ..Self::default()
        };
        for segment in segments.iter().flatten() {
            glance.types.insert(segment.kind());
            match segment {
                Segment::Text { text } if glance.opening.is_empty() => glance.opening = excerpt(text),
                Segment::Code { language: Some(language), .. } => {
                    glance.languages.insert(language.to_lowercase());
                }
                _ => {}
            }
        }
        glance
    }
}

/// The start of some Markdown, on one line and without its most common marks.
pub fn excerpt(text: &str) -> String {
    let text = text.trim_start_matches(['>', '*', '#', ' ']);
    text[..text.floor_char_boundary(EXCERPT_BYTES)].replace("**", "").split_whitespace().collect::<Vec<_>>().join(" ")
}
