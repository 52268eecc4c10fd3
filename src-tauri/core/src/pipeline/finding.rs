//! One search for the library and for inputs, which are indexed for the occasion.

use std::ops::ControlFlow;

use super::chats::{Chats, Origin};
use crate::library::{Access, Entry, Hit, Keeping, Library, Query, Writer};
use crate::{Account, Branches, Choice, Error, ErrorKind, Inputs, ReadOptions};

/// The best of what a search found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Found {
    /// Best first.
    pub hits: Vec<Hit>,
    /// Whether others may follow, past the limit.
    pub has_more: bool,
    /// What was left out of the inputs, and what could not be read.
    pub account: Account,
}

impl Chats {
    /// The conversations that fit `query` and `choice`, at most `limit` of them. Every branch and tool call is searched.
    pub fn search(&self, query: &Query, options: &ReadOptions, choice: &Choice, limit: usize) -> Result<Found, Error> {
        let options = ReadOptions { branches: Branches::All, tools: true, keep_copies: true, ..options.clone() };
        let mut found = Found::default();
        let scratch;
        let library = match &self.0 {
            Origin::Library(library) => library,
            Origin::Inputs(inputs) => {
                (scratch, found.account) = indexed(inputs, &options)?;
                &scratch
            }
        };
        // With tool calls in the messages, a selection would count other indexes than `convert` does.
        let options = ReadOptions { tools: false, ..options };
        for row in library.ranked(query, &choice.filter.scope())? {
            found.has_more = found.hits.len() == limit;
            if found.has_more || options.progress.is_cancelled() {
                break;
            }
            let tree = library.load_edited(row)?;
            let id = tree.chat_id();
            let hit = choice.apply_to_tree(tree, &options).and_then(|tree| query.hit(&tree));
            found.hits.extend(hit.map(|hit| Hit { id, ..hit }));
        }
        Ok(found)
    }

    /// What is chosen of the conversations that changed last, the latest first: `limit` of them, after `skipped`.
    pub fn latest(
        &self,
        choice: &Choice,
        skipped: usize,
        limit: usize,
    ) -> Result<Vec<(String, crate::Conversation)>, Error> {
        let options = ReadOptions::default();
        let scratch;
        let library = match &self.0 {
            Origin::Library(library) => library,
            Origin::Inputs(inputs) => {
                (scratch, _) = indexed(inputs, &options)?;
                &scratch
            }
        };
        let chosen = |row: i64| {
            let tree = library.load_edited(row)?;
            Ok(choice.apply(tree.on_screen(options.shown_tools())).map(|view| (tree.chat_id(), view)))
        };
        let rows = library.rows(&choice.filter.scope(), true)?;
        rows.into_iter().map(chosen).filter_map(Result::transpose).skip(skipped).take(limit).collect()
    }
}

/// A library of the inputs in a temporary folder, which goes with it.
fn indexed(inputs: &Inputs, options: &ReadOptions) -> Result<(Library, Account), Error> {
    let folder = tempfile::tempdir().map_err(Error::writing)?;
    let path = folder.path().join("search.sqlite");
    let writer = Writer::open(&path, Access::Scratch)?;
    let prepare = |tree| Some(Entry::without_rows(tree, Keeping::default()));
    let mut stored = Ok(());
    let account = inputs.read_trees(options, prepare, |entry| {
        stored = writer.store(entry).map(drop);
        if stored.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    stored.and_then(|()| writer.commit())?;
    let mut library = Library::open(&path)?.ok_or(ErrorKind::Internal)?;
    library.scratch = Some(folder);
    Ok((library, account))
}
