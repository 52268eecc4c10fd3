//! The search results of one reply, which its markers name by id.

use std::collections::HashMap;

use serde::Deserialize;

use crate::markdown::citations::Citation;
use crate::readers::kit::json::{List, Raw, Text};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Group<'a> {
    #[serde(borrow)]
    entries: List<Entry<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry<'a> {
    #[serde(borrow)]
    title: Text<'a>,
    url: Text<'a>,
    ref_id: Option<ResultId<'a>>,
}

/// What a marker spells `turn0search3`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ResultId<'a> {
    #[serde(borrow)]
    turn_index: Text<'a>,
    ref_type: Text<'a>,
    ref_index: Text<'a>,
}

impl ResultId<'_> {
    pub fn spelt(&self) -> String {
        ["turn", &self.turn_index, &self.ref_type, &self.ref_index].concat()
    }
}

/// Results are large, and parsed only for a marker that has no reference of its own.
#[derive(Clone, Default)]
pub(super) struct Searches<'a> {
    unparsed: Vec<Raw<'a>>,
    by_id: HashMap<String, Citation<'a>>,
}

impl<'a> Searches<'a> {
    pub fn add(&mut self, groups: Raw<'a>) {
        if groups.get().is_some() {
            self.unparsed.push(groups);
        }
    }

    pub fn find(&mut self, id: &str) -> Option<Citation<'a>> {
        let groups = self.unparsed.drain(..).flat_map(Raw::each_or_default::<Group<'a>>);
        for Entry { title, url, ref_id } in groups.flat_map(|group| group.entries.0) {
            self.by_id.extend(ref_id.map(|id| id.spelt()).zip(Citation::new(title.0, url.0)));
        }
        self.by_id.get(id).cloned()
    }
}
