//! The library as a window uses it: conversations by their rows, with their stars and their owner's changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::editing::{Change, Edited};
use super::reading::{self, Outbox};
use crate::library::sources::Source;
use crate::library::{Access, Entry, Keeping, Library, Notes, Outcome, Scope, Writer};
use crate::model::{Glance, Tree};
use crate::{Added, Error, NoticeKind, Progress, Query};

/// What a person added to a conversation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edits {
    /// Whether it has a star.
    pub starred: bool,
    /// Oldest first.
    pub changes: Vec<Change>,
}

impl From<Notes> for Edits {
    /// A change of a kind that a later version wrote costs only itself.
    fn from(Notes { starred, changes }: Notes) -> Self {
        let changes: Vec<serde_json::Value> = serde_json::from_str(&changes).unwrap_or_default();
        Self { starred, changes: changes.into_iter().filter_map(|it| serde_json::from_value(it).ok()).collect() }
    }
}

/// The library at some path, which need not exist yet. Each call opens it anew, so that others can write in between.
#[derive(Clone)]
pub struct Shelf(pub PathBuf);

/// What to keep.
#[derive(Default)]
pub struct Keep {
    /// Each conversation as it was read, and what was changed in it.
    pub chats: Vec<(Arc<Tree>, Edits)>,
    /// The files and folders to refresh from now on.
    pub sources: Vec<PathBuf>,
    /// Whether a refresh reads their sub-agents' logs.
    pub with_sub_agents: bool,
    /// Takes back conversations that were removed.
    pub force: bool,
}

/// A conversation's row and all its edits, unless it was removed from the library.
pub type KeptAs = Option<(i64, Edits)>;

impl Shelf {
    fn open(&self) -> Result<Option<Library>, Error> {
        Library::open_if_any(&self.0)
    }

    /// Each conversation's row and glance, and whether it has a star.
    pub fn glances(&self) -> Result<Vec<(i64, Glance, bool)>, Error> {
        let Some(library) = self.open()? else { return Ok(Vec::new()) };
        let complete = |(row, glance, starred): (i64, Option<Glance>, bool)| match glance {
            Some(glance) => Ok((row, glance, starred)),
            None => Ok((row, Glance::of(&library.load_edited(row)?), starred)),
        };
        library.glances()?.into_iter().map(complete).collect()
    }

    /// The rows of the conversations that fit a query, best first.
    pub fn ranked(&self, query: &Query) -> Result<Vec<i64>, Error> {
        self.open()?.map_or(Ok(Vec::new()), |library| library.ranked(query, &Scope::default()))
    }

    /// A conversation as it was read, and what was changed in it.
    pub fn load(&self, row: i64) -> Result<(Tree, Edits), Error> {
        let library = self.open()?.ok_or(crate::ErrorKind::NoLibrary)?;
        Ok((library.load(row)?, library.notes(row)?.into()))
    }

    /// Replaces a conversation's star and changes.
    pub fn set_edits(&self, row: i64, edits: &Edits) -> Result<(), Error> {
        let writer = Writer::of_library(&self.0)?;
        writer.set_edits(row, edits)?;
        writer.commit()
    }

    /// Removes conversations, so that their words are gone from the file and a refresh does not bring them back.
    pub fn remove(&self, rows: &[i64]) -> Result<(), Error> {
        let writer = Writer::of_library(&self.0)?;
        writer.remove_rows(rows).map_err(|error| writer.blame(error))?;
        writer.commit_without_trace()
    }

    /// Stores conversations, each merged with the copy that the library has. Their changes follow those of that copy.
    /// If it is cancelled, nothing is stored.
    pub fn keep(&self, keep: &Keep, progress: &Progress) -> Result<(Added, Vec<KeptAs>), Error> {
        let writer = Writer::open(&self.0, Access::Library)?;
        let keeping = Keeping { pictures: true, exported_at: chrono::Utc::now(), ..Keeping::default() };
        let (mut added, mut rows) = (Added::default(), Vec::new());
        let prepare = |(tree, edits): &(Arc<Tree>, Edits), outbox: &mut Outbox<'_, _>| {
            outbox.push((Entry::new(Tree::clone(tree), keeping), edits.clone()), tree.text_bytes());
            Ok(())
        };
        reading::each_of(&keep.chats, progress, prepare, |(entry, edits)| {
            if keep.force {
                writer.forget_removal(&entry)?;
            }
            let (row, count) = match writer.store(entry)? {
                Outcome::New(row) => (row, &mut added.new),
                Outcome::Merged(row) | Outcome::Replaced(row) => (row, &mut added.updated),
                Outcome::Unchanged(row) => (row, &mut added.unchanged),
                Outcome::Kept | Outcome::Removed => {
                    added.account.file_notices.add(NoticeKind::RemovedChats, 1);
                    rows.push(None);
                    return Ok(());
                }
            };
            *count += 1;
            rows.push(Some((row, writer.add_edits(row, edits)?)));
            Ok(())
        })?;
        if progress.is_cancelled() {
            return Ok((Added::default(), Vec::new()));
        }
        for path in keep.sources.iter().filter_map(|path| Path::canonicalize(path).ok()) {
            writer.remember(&Source { path, with_sub_agents: keep.with_sub_agents })?;
        }
        writer.commit().map(|()| (added, rows))
    }
}

impl Library {
    /// A conversation with its owner's corrections and redactions. Ticks only choose what the window saves.
    pub(crate) fn load_edited(&self, row: i64) -> Result<Tree, Error> {
        let edits = Edits::from(self.notes(row)?);
        Ok(Arc::unwrap_or_clone(Edited::tree_of(self.load(row)?.into(), &edits.changes)))
    }
}

impl Writer {
    fn set_edits(&self, row: i64, Edits { starred, changes }: &Edits) -> Result<(), Error> {
        self.describe(row, &Edited::tree_of(self.load(row)?.into(), changes))?;
        self.set_notes(row, &Notes { starred: *starred, changes: serde_json::json!(changes).to_string() })
    }

    /// Adds to the edits of a conversation that was just stored, and returns them all. The list and the search then
    /// go by the changed conversation again.
    pub(super) fn add_edits(&self, row: i64, new: Edits) -> Result<Edits, Error> {
        let mut edits = Edits::from(self.notes(row)?);
        let shared = edits.changes.iter().zip(&new.changes).take_while(|(own, other)| own == other).count();
        edits.starred |= new.starred;
        edits.changes.extend(new.changes.into_iter().skip(shared));
        if edits != Edits::default() {
            self.set_edits(row, &edits)?;
        }
        Ok(edits)
    }
}
