//! The list of either shelf, through the core's search and filter.

use std::collections::BTreeSet;

use chatsift_core::Timestamp;
use chatsift_core::desktop::{Glance, Listing, Sort, site_name};
use chrono::{Datelike, TimeDelta};
use rayon::prelude::*;

use super::{Library, as_typed};
use crate::wire::{Facets, Failure, Key, List, Month, Query, Row, Shelf};

impl Library {
    /// Calls `visit` with the glance and the star of these chats, or of all on the shelf.
    fn with_glances<T>(
        &self,
        shelf: Shelf,
        keys: Option<&[Key]>,
        visit: impl FnOnce(Vec<(Key, &Glance, bool)>) -> T,
    ) -> T {
        if shelf == Shelf::Kept {
            let list = self.kept.list.read();
            let keys = keys.map_or_else(|| list.keys().rev().copied().collect(), <[Key]>::to_vec);
            visit(
                keys.into_iter().filter_map(|key| list.get(&key).map(|(glance, star)| (key, glance, *star))).collect(),
            )
        } else {
            let entries = &self.open.read().entries;
            let keys = keys.map_or_else(|| entries.keys().copied().collect(), <[Key]>::to_vec);
            let glance = |key| entries.get(&key).map(|entry| (key, &entry.glance, entry.chat.edits.starred));
            visit(keys.into_iter().filter_map(glance).collect())
        }
    }

    pub fn list(&self, query: &Query) -> Result<List, Failure> {
        let words = as_typed(&query.search);
        let ranked = (!words.is_empty()).then(|| self.ranked(query.shelf, &words)).transpose()?;
        let sort = if query.sort == Sort::Best && ranked.is_none() { Sort::Newest } else { query.sort };
        let mut listing =
            Listing { types: query.has.clone(), language: query.language.clone(), sort, ..Listing::default() };
        let filter = &mut listing.filter;
        (filter.site, filter.project, filter.model) = (query.site.clone(), query.project.clone(), query.model.clone());
        (filter.since, filter.until) = (query.since, query.until);

        Ok(self.with_glances(query.shelf, ranked.as_deref(), |glances| {
            let wanted = glances.into_iter().filter(|(.., starred)| *starred || !query.starred);
            let mut found: Vec<_> = wanted.map(|(key, glance, _)| (key, glance)).collect();
            listing.arrange(&mut found);
            let times = found.iter().map(|(_, glance)| glance.activity());
            let is_by_time = matches!(sort, Sort::Newest | Sort::Oldest);
            let months = if is_by_time { months(times, query.utc_offset_minutes) } else { Vec::new() };
            List { keys: found.into_iter().map(|(key, _)| key).collect(), months }
        }))
    }

    /// The rows of chats on one shelf. One that is gone has none.
    pub fn rows(&self, keys: &[Key], search: &str) -> Vec<Option<Row>> {
        let words = as_typed(search);
        keys.par_iter().map(|key| self.row(*key, &words)).collect()
    }

    fn row(&self, key: Key, words: &chatsift_core::Query) -> Option<Row> {
        let shelf = if key.row().is_some() { Shelf::Kept } else { Shelf::Open };
        let (glance, starred) = self.with_glances(shelf, Some(&[key]), |found| {
            found.first().map(|(_, glance, star)| (Glance::clone(glance), *star))
        })?;
        let chat = (!words.is_empty()).then(|| self.one_of_many(key).ok()).flatten();
        let hit = chat.and_then(|chat| words.hit(&chat.corrected()));
        Some(Row {
            key,
            title_words: words.occurrences(&glance.head.title).into_iter().map(str::to_owned).collect(),
            activity: glance.activity(),
            site_name: site_name(&glance.head.site),
            site: glance.head.site,
            title: glance.head.title,
            opening: glance.opening,
            messages: glance.messages,
            starred,
            place: hit.as_ref().map(|hit| hit.place),
            snippet: hit.map(|hit| hit.snippet).unwrap_or_default(),
        })
    }

    /// What the filter can offer.
    pub fn facets(&self, shelf: Shelf) -> Facets {
        self.with_glances(shelf, None, |glances| {
            let all = |names: &dyn Fn(&Glance) -> Vec<&String>| -> BTreeSet<String> {
                glances
                    .iter()
                    .flat_map(|(_, glance, _)| names(glance))
                    .filter(|name| !name.is_empty())
                    .cloned()
                    .collect()
            };
            Facets {
                site: all(&|glance| vec![&glance.head.site]),
                project: all(&|glance| vec![&glance.head.project]),
                model: all(&|glance| glance.models.iter().collect()),
                language: all(&|glance| glance.languages.iter().collect()),
            }
        })
    }
}

fn months(times: impl Iterator<Item = Option<Timestamp>>, utc_offset_minutes: i16) -> Vec<Month> {
    let local = |time: Timestamp| time.checked_add_signed(TimeDelta::minutes(utc_offset_minutes.into()));
    let mut months: Vec<Month> = Vec::new();
    for (start, time) in times.enumerate() {
        let month = time.and_then(local).map(|time| (time.year(), time.month()));
        if months.last().is_none_or(|last| last.month != month) {
            months.push(Month { start, month });
        }
    }
    months
}
