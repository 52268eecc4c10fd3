//! The library as a window uses it: conversations by their rows, with their stars and their owner's changes.

use std::path::PathBuf;
use std::sync::Arc;

use super::editing::Edits;
use super::intake::Intake;
use super::reading::{self, Outbox};
use crate::library::sources::Source;
use crate::library::{Access, Entry, Keeping, Library, Scope, Writer};
use crate::model::{Glance, Tree};
use crate::{Added, Error, Progress, Query, paths};

/// The library at some path, which need not exist yet. Each call opens it anew, so that others can write in between.
#[derive(Clone)]
pub struct LibraryFile(pub PathBuf);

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

impl LibraryFile {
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
        let keeping = Keeping::for_library();
        let (mut intake, mut rows) = (Intake::new(&writer, keep.force), Vec::new());
        let prepare = |(tree, edits): &(Arc<Tree>, Edits), outbox: &mut Outbox<'_, _>| {
            outbox.push((Entry::new(Tree::clone(tree), keeping), edits.clone()), tree.text_bytes());
            Ok(())
        };
        reading::each_of(&keep.chats, progress, prepare, |(entry, edits)| {
            rows.push(match intake.store(entry)? {
                Some((row, _)) => Some((row, writer.add_edits(row, edits)?)),
                None => None,
            });
            Ok(())
        })?;
        if progress.is_cancelled() {
            return Ok((Added::default(), Vec::new()));
        }
        for path in keep.sources.iter().filter_map(|path| paths::canonical(path).ok()) {
            writer.remember(&Source { path, with_sub_agents: keep.with_sub_agents })?;
        }
        let added = intake.finish();
        writer.commit().map(|()| (added, rows))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Head, Node, Part, Speaker};
    use crate::pipeline::editing::Change;
    use crate::pipeline::sharing::{Picked, Sharing};
    use crate::{Choice, Destination, Format, ReadOptions, Saver, WriteOptions};

    fn copy(id: &str, address: &str, edits: Edits) -> (Arc<Tree>, Edits) {
        let url = format!("https://chatgpt.com/c/{address}");
        let head = Head { site: "chatgpt".into(), id: Some(id.into()), url, ..Head::default() };
        let prompt = Node { parts: vec![Part::Text("An oak or an elm?".into())], ..Node::new(Speaker::User, None) };
        (Arc::new(Tree { head, nodes: vec![prompt], ..Tree::default() }), edits)
    }

    #[test]
    fn two_chats_that_turn_out_to_be_one_keep_the_star_and_the_changes_of_both() {
        let folder = tempfile::tempdir().unwrap();
        let file = LibraryFile(folder.path().join("library.sqlite"));
        let keep = |chats| file.keep(&Keep { chats, ..Keep::default() }, &Progress::default()).unwrap().0;
        let redacting =
            |text: &str, starred| Edits { starred, changes: vec![Change::RedactText { text: text.into() }] };
        let [a, b] = ["67a1b2c3-0000-4000-8000-00000000000a", "67a1b2c3-0000-4000-8000-00000000000b"];
        assert_eq!(keep(vec![copy(a, a, redacting("oak", false)), copy(b, b, redacting("elm", true))]).new, 2);
        assert_eq!(keep(vec![copy(a, b, Edits::default())]).updated, 1);

        let listed: Vec<_> = file.glances().unwrap().into_iter().map(|(_, it, star)| (it.opening, star)).collect();
        assert_eq!(listed, [("An [redacted] or an [redacted]?".to_owned(), true)]);
    }

    #[test]
    fn a_redaction_outlasts_a_conversion_into_the_library() {
        let folder = tempfile::tempdir().unwrap();
        let file = LibraryFile(folder.path().join("library.sqlite"));
        let id = "67a1b2c3-0000-4000-8000-00000000000a";
        let edits = Edits { starred: false, changes: vec![Change::RedactText { text: "oak".into() }] };
        let (tree, edits) = copy(id, id, edits);
        file.keep(&Keep { chats: vec![(tree.clone(), edits)], ..Keep::default() }, &Progress::default()).unwrap();

        let mut longer = Tree::clone(&tree);
        longer
            .nodes
            .push(Node { parts: vec![Part::Text("A birch.".into())], ..Node::new(Speaker::Assistant, Some(0)) });
        longer.current = 1;
        let into_library = Destination::File(file.0.clone());
        let mut saver = Saver::new(Format::Sqlite, WriteOptions::default(), into_library, []).unwrap();
        let load = |(): &()| Ok(Picked { tree: longer.clone(), is_changed: false });
        let (options, choice) = (&ReadOptions::default(), &Choice::default());
        Sharing { items: &[()], load: &load, options, choice }.save(&mut saver).unwrap();
        saver.finish().unwrap();

        let found = |word: &str| file.ranked(&Query::new(word)).unwrap().len();
        assert_eq!((found("birch"), found("oak")), (1, 0));
    }
}
