//! Which conversations a list has, and in what order.

use std::cmp::Reverse;

use crate::markdown::languages;
use crate::model::Glance;
use crate::{Conversation, Filter, Message, Role, SegmentType};

/// The order of a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Sort {
    /// As the search ranked them.
    Best,
    /// By last activity.
    #[default]
    Newest,
    /// The same, backwards.
    Oldest,
    /// By title, and the untitled last.
    Title,
    /// By the number of messages.
    Longest,
}

/// What a list is asked for. The default is everything, newest first.
#[derive(Default)]
pub struct Listing {
    /// Only its tests of site, project, model and days are meant for a list.
    pub filter: Filter,
    /// Only conversations with segments of all these types.
    pub types: Vec<SegmentType>,
    /// Only those with code in this language.
    pub language: Option<String>,
    /// Their order.
    pub sort: Sort,
}

impl Glance {
    /// When it was last active.
    pub fn activity(&self) -> Option<crate::Timestamp> {
        self.head.updated_at.or(self.head.created_at)
    }
}

impl Listing {
    /// Filters and sorts conversations, which are given with the best match first.
    pub fn arrange<Key>(&self, found: &mut Vec<(Key, &Glance)>) {
        found.retain(|(_, glance)| self.accepts(glance));
        // A paste has no date, and counts as the newest.
        let age = |glance: &Glance| (glance.activity().is_none(), glance.activity());
        match self.sort {
            Sort::Best => {}
            Sort::Newest => found.sort_by_key(|(_, glance)| Reverse(age(glance))),
            Sort::Oldest => found.sort_by_key(|(_, glance)| age(glance)),
            Sort::Longest => found.sort_by_key(|(_, glance)| Reverse(glance.messages)),
            Sort::Title => {
                found.sort_by_cached_key(|(_, glance)| (glance.head.title.is_empty(), glance.head.title.to_lowercase()))
            }
        }
    }

    fn accepts(&self, glance: &Glance) -> bool {
        let has_language = |wanted: &String| glance.languages.iter().any(|own| languages::are_same(own, wanted));
        self.types.iter().all(|kind| glance.types.contains(kind))
            && self.language.as_ref().is_none_or(has_language)
            && (self.filter.takes_everything() || self.passes_filter(glance))
    }

    fn passes_filter(&self, Glance { head, models, .. }: &Glance) -> bool {
        let (site, project, created_at, updated_at) =
            (head.site.clone(), head.project.clone(), head.created_at, head.updated_at);
        let reply = |model: &String| Message { model: Some(model.clone()), ..Message::new(Role::Assistant, "") };
        let replies: Vec<_> = models.iter().map(reply).collect();
        self.filter
            .accepts_with(&Conversation { site, project, created_at, updated_at, ..Default::default() }, &replies)
    }
}
