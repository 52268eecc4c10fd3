//! One search for the library and for other chats, which are indexed for the occasion.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::break_on_error;
use super::chats::{Chats, Summary};
use super::origin::{Origin, Pass};
use super::reading::Outbox;
use crate::library::{Entry, Hit, Library, Outcome, Query, Sought};
use crate::model::Tree;
use crate::readers::kit::Wanted;
use crate::{Account, Error, Filter};

/// The best of what a search found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Found {
    /// Best first.
    pub hits: Vec<Hit>,
    /// Whether others may follow, past the limit.
    pub has_more: bool,
    /// The words that were looked for, with the forms that the chats have of them.
    pub sought: Sought,
    /// What was left out of the inputs, and what could not be read.
    pub account: Account,
}

struct Indexed {
    library: Library,
    account: Account,
    /// The original id of each chat that the library gave another, since two chats of a file can share one. Only the
    /// original finds the chat in that file.
    ids: HashMap<i64, String>,
}

impl Chats {
    /// The chosen chats that fit `query` best, at most `limit` of them. Every branch, tool call and sub-agent is searched.
    pub fn search(&self, query: &Query, limit: usize) -> Result<Found, Error> {
        let Indexed { library, account, ids } = self.as_library()?;
        library.index_new_chats()?;
        let snapshot = library.snapshot()?;
        let mut found = Found { sought: snapshot.sought(query)?, account, ..Found::default() };
        let mut ranked = snapshot.rank(&mut found.sought, self.choice.with_private, self.options.sub_agents)?;
        if !self.choice.filter.ids.is_empty() {
            let (rows, sessions) = (snapshot.rows_of(&self.choice.filter.ids)?, snapshot.sessions()?);
            ranked.retain(|it| rows.contains(&it.row) || sessions.get(&it.row).is_some_and(|row| rows.contains(row)));
        }
        for ranked in &ranked {
            found.has_more = found.hits.len() == limit;
            if found.has_more || self.options.progress.is_cancelled() {
                break;
            }
            if let Some(mut hit) = snapshot.hit(ranked, &found.sought, &self.choice, self.options.view())? {
                if let Some(id) = ids.get(&ranked.row) {
                    hit.id.clone_from(id);
                }
                found.hits.push(hit);
            }
        }
        Ok(found)
    }

    /// The chosen chats that were active last, the latest first: `limit` of them, after `skipped`.
    pub fn latest(&self, skipped: usize, limit: usize) -> Result<Vec<Summary>, Error> {
        let (snapshot, view) = (self.as_library()?.library.snapshot()?, self.options.view());
        let mut glances = snapshot.glances()?;
        glances
            .retain(|(_, it)| it.passes(&self.choice.filter) && (it.head.parent.is_none() || self.options.sub_agents));
        glances.sort_by_key(|(row, glance)| Reverse((glance.activity(), *row)));
        let summary = |(row, _): &(i64, _)| {
            Ok(self.choice.apply(snapshot.load(*row)?, view).map(|tree| Summary::of(&tree, view.tools)))
        };
        glances.iter().map(summary).filter_map(Result::transpose).skip(skipped).take(limit).collect()
    }

    /// The library that they are, or a temporary one of them.
    fn as_library(&self) -> Result<Indexed, Error> {
        if let Origin::Library(library) = &self.origin {
            return Ok(Indexed { library: library.clone(), account: Account::default(), ids: HashMap::new() });
        }
        let (library, mut ids) = (Library::temporary()?, HashMap::new());
        let account = library.with_writer(true, |mut writer| {
            let layout = writer.layout();
            let take = |tree: Tree, outbox: &mut Outbox<'_, Entry>| {
                outbox.account.read += 1;
                outbox.account.conversation_notices.merge(&tree.all_notices());
                let bytes = tree.text_bytes();
                outbox.push(Entry::new(tree, layout).prepared(), bytes);
            };
            // The library merges copies itself.
            let pass = Pass {
                options: &self.options,
                wanted: Wanted::EVERYTHING,
                filter: &Filter::default(),
                merges_copies: false,
            };
            let (mut stored, mut seen_ids) = (Ok(()), HashSet::new());
            let account = self.origin.each(pass, &take, |entry| {
                let id = entry.tree.id();
                let outcome = writer.run(|store| store.store(entry, None, false));
                if let Ok(Outcome::New(row)) = outcome
                    && !seen_ids.insert(id.clone())
                {
                    ids.insert(row, id);
                }
                stored = outcome.map(drop);
                break_on_error(&stored)
            });
            stored.and_then(|()| writer.commit()).map(|()| account)
        })?;
        Ok(Indexed { library, account, ids })
    }
}
