//! Which chats a list has, and in what order.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use chrono::{Datelike, Local, NaiveDate};
use serde::{Deserialize, Serialize};

use super::{Desk, Key, Shelf};
use crate::markdown::languages;
use crate::model::{View, site_name};
use crate::{Choice, Error, Glance, Place, Query, SegmentType, Sought, Timestamp};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Sort {
    /// As the search ranked them.
    Best,
    /// By last activity.
    #[default]
    Newest,
    Oldest,
    /// The untitled come last.
    Title,
    /// By the number of messages.
    Longest,
}

/// What a list is asked for. The default is every open chat, newest first.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ListQuery {
    pub shelf: Shelf,
    pub search: String,
    pub sort: Sort,
    pub site: Option<String>,
    pub project: Option<String>,
    pub model: Option<String>,
    pub language: Option<String>,
    pub tag: Option<String>,
    /// The first and the last day on which a chat may have begun, in the local time zone.
    pub since: Option<NaiveDate>,
    pub until: Option<NaiveDate>,
    /// Only chats with segments of all these types.
    pub has: Vec<SegmentType>,
    pub starred: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct List {
    pub keys: Vec<Key>,
    /// Those of them that lack a word of the search.
    pub near: Vec<Key>,
    /// Empty unless the list is sorted by time.
    pub months: Vec<Month>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Month {
    /// The place of its first chat in the list.
    pub start: usize,
    /// The year, and the month from 1. `None` for chats without a date.
    pub month: Option<(i32, u32)>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub key: Key,
    pub title: String,
    /// The search's words in the title.
    pub title_words: Vec<String>,
    pub opening: String,
    pub site: String,
    pub site_name: &'static str,
    pub activity: Option<Timestamp>,
    /// Only for a chat without a date.
    pub kept_at: Option<Timestamp>,
    pub messages: usize,
    pub private_messages: usize,
    pub starred: bool,
    pub tags: Vec<String>,
    /// Where the snippet is from.
    pub place: Option<Place>,
    /// In pieces, of which each says whether it is one of the search's words.
    pub snippet: Vec<(String, bool)>,
    /// Each word of the search that it lacks, with the word that was taken for that, if any.
    pub lacking: Vec<(String, Option<String>)>,
}

/// The values that each test of the filter can have, and how many chats have each.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Facets {
    pub site: BTreeMap<String, usize>,
    pub project: BTreeMap<String, usize>,
    pub model: BTreeMap<String, usize>,
    pub language: BTreeMap<String, usize>,
    pub tag: BTreeMap<String, usize>,
    pub has: BTreeMap<SegmentType, usize>,
    pub starred: usize,
}

pub(super) fn local_day(time: Timestamp) -> NaiveDate {
    time.with_timezone(&Local).date_naive()
}

impl ListQuery {
    /// A name is chosen from the facets, so it must be met whole: `gpt-4` is not `gpt-4o`.
    fn takes(&self, glance: &Glance) -> bool {
        let began = || glance.head.created_at.map(local_day);
        let has_language = |wanted: &String| glance.languages.iter().any(|own| languages::are_same(own, wanted));
        self.site.as_ref().is_none_or(|site| *site == glance.head.site)
            && self.project.as_ref().is_none_or(|project| *project == glance.head.project)
            && self.model.as_ref().is_none_or(|model| glance.models.contains(model))
            && self.tag.as_ref().is_none_or(|tag| glance.tags.contains(tag))
            && self.language.as_ref().is_none_or(has_language)
            && self.since.is_none_or(|since| began().is_some_and(|day| day >= since))
            && self.until.is_none_or(|until| began().is_some_and(|day| day <= until))
            && self.has.iter().all(|kind| glance.types.contains(kind))
            && (glance.is_starred || !self.starred)
    }
}

impl Desk {
    pub fn list(&self, query: &ListQuery, with_sub_agents: bool) -> Result<List, Error> {
        let catalog = self.catalog(query.shelf);
        let (listed, searched) = (catalog.listed()?, catalog.search(&query.search)?);
        let is_search = !Query::as_typed(&query.search).is_empty();
        let mut found: Vec<_> = match query.shelf {
            _ if is_search => searched.keys.iter().filter_map(|key| Some((*key, listed.glance(*key)?))).collect(),
            Shelf::Open => listed.chats(with_sub_agents).collect(),
            Shelf::Kept => listed.chats(with_sub_agents).rev().collect(),
        };
        found.retain(|(_, glance)| query.takes(glance));

        let sort = if query.sort == Sort::Best && !is_search { Sort::Newest } else { query.sort };
        let time = |(key, glance): &(Key, &Glance)| glance.activity().or(listed.kept_at.get(key).copied());
        // An open paste has no date, and counts as the newest.
        let age = |chat: &(Key, &Glance)| (time(chat).is_none(), time(chat));
        match sort {
            Sort::Best => {}
            Sort::Newest => found.sort_by_key(|chat| Reverse(age(chat))),
            Sort::Oldest => found.sort_by_key(age),
            Sort::Longest => found.sort_by_key(|(_, glance)| Reverse(glance.messages)),
            Sort::Title => found.sort_by_cached_key(|(_, it)| (it.head.title.is_empty(), it.head.title.to_lowercase())),
        }
        let months =
            if matches!(sort, Sort::Newest | Sort::Oldest) { months(found.iter().map(time)) } else { Vec::new() };
        let keys: Vec<_> = found.into_iter().map(|(key, _)| key).collect();
        let near = keys.iter().copied().filter(|key| searched.ranks.get(key).is_some_and(|it| it.is_near())).collect();
        Ok(List { keys, near, months })
    }

    /// The rows of chats on one shelf. One that is gone has none.
    pub fn rows(&self, keys: &[Key], search: &str) -> Result<Vec<Option<Row>>, Error> {
        let catalog = self.catalog(keys.first().map_or(Shelf::Open, |key| key.shelf()));
        let (listed, searched, snapshot) = (catalog.listed()?, catalog.search(search)?, catalog.snapshot()?);
        let mut choice = Choice::default();
        choice.with_private = true;
        let row = |key: &Key| {
            let glance = listed.glance(*key)?;
            let Glance { head, opening, messages, private_messages, is_starred, tags, .. } = glance.clone();
            let ranked = searched.ranks.get(key).zip(snapshot.as_ref());
            let hit = ranked
                .and_then(|(ranked, library)| library.hit(ranked, &searched.sought, &choice, View::default()).ok()?);
            let (place, snippet, lacking) =
                hit.map(|hit| (Some(hit.place), hit.snippet, hit.lacking)).unwrap_or_default();
            Some(Row {
                key: *key,
                title_words: searched
                    .sought
                    .find(&head.title)
                    .into_iter()
                    .map(|it| head.title[it].to_owned())
                    .collect(),
                activity: glance.activity(),
                kept_at: listed.kept_at.get(key).copied(),
                site_name: site_name(&head.site),
                site: head.site,
                title: head.title,
                opening,
                messages,
                private_messages,
                starred: is_starred,
                tags: tags.into_iter().collect(),
                place,
                snippet: with_short_lead(snippet),
                lacking,
            })
        };
        Ok(keys.iter().map(row).collect())
    }

    /// The words that a search looks for among the chats of a shelf.
    pub fn sought(&self, shelf: Shelf, search: &str) -> Result<Sought, Error> {
        Ok(self.catalog(shelf).search(search)?.sought.clone())
    }

    pub fn facets(&self, shelf: Shelf, with_sub_agents: bool) -> Result<Facets, Error> {
        fn count<'a>(counts: &mut BTreeMap<String, usize>, names: impl IntoIterator<Item = &'a String>) {
            names
                .into_iter()
                .filter(|name| !name.is_empty())
                .for_each(|name| *counts.entry(name.clone()).or_default() += 1);
        }
        let mut facets = Facets::default();
        let listed = self.catalog(shelf).listed()?;
        // `py` and `python` are one language, under the first of its names.
        let mut known_languages = Vec::<&String>::new();
        for (_, glance) in listed.chats(with_sub_agents) {
            let mut own_languages = BTreeSet::new();
            for language in &glance.languages {
                let known = known_languages.iter().copied().find(|known| languages::are_same(known, language));
                known_languages.extend(known.is_none().then_some(language));
                own_languages.insert(known.unwrap_or(language));
            }
            count(&mut facets.language, own_languages);
            glance.types.iter().for_each(|kind| *facets.has.entry(*kind).or_default() += 1);
            facets.starred += usize::from(glance.is_starred);
            count(&mut facets.site, [&glance.head.site]);
            count(&mut facets.project, [&glance.head.project]);
            count(&mut facets.model, &glance.models);
            count(&mut facets.tag, &glance.tags);
        }
        Ok(facets)
    }
}

fn months(times: impl Iterator<Item = Option<Timestamp>>) -> Vec<Month> {
    let mut months: Vec<Month> = Vec::new();
    for (start, time) in times.enumerate() {
        let month = time.map(local_day).map(|day| (day.year(), day.month()));
        if months.last().is_none_or(|last| last.month != month) {
            months.push(Month { start, month });
        }
    }
    months
}

/// A row has room for two short lines, and the first word that was found must stand in them.
fn with_short_lead(mut snippet: Vec<(String, bool)>) -> Vec<(String, bool)> {
    const LEAD_BYTES: usize = 30;
    if let [(lead, false), _, ..] = &mut snippet[..]
        && lead.len() > LEAD_BYTES
    {
        let last = |bytes| &lead[lead.ceil_char_boundary(lead.len() - bytes)..];
        // Without a space, the lead and the word must fit one line together.
        let end = last(LEAD_BYTES).split_once(' ').map_or(last(LEAD_BYTES / 3), |(_, whole_words)| whole_words);
        *lead = format!("…{end}");
    }
    snippet
}
