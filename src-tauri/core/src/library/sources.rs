//! The files and folders that a library was filled from, and reads again at each refresh.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::writer::select;
use super::{SourceFile, Store};
use crate::{Error, ErrorKind, Filter, Labels, paths};

/// Something that is read again at each refresh, as it was first given.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Source {
    /// The absolute path of a file or a folder. `None` stands for the folders of the coding agents.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    /// Which of its chats are taken.
    #[serde(skip_serializing_if = "Filter::takes_everything")]
    pub filter: Filter,
    /// The id of the format that it is read as, if it is not recognised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reader: Option<String>,
    /// The labels at which its texts are cut, if they are not guessed.
    #[serde(skip_serializing_if = "Labels::is_empty")]
    pub labels: Labels,
}

impl Source {
    /// Whether both have the same format and labels.
    pub(crate) fn is_read_like(&self, other: &Self) -> bool {
        (&self.reader, &self.labels) == (&other.reader, &other.labels)
    }

    /// The labels of a path that is a source, or else of the nearest source around it.
    pub(crate) fn labels_of<'s>(path: &Path, sources: &'s [Self]) -> Option<&'s Labels> {
        let holds_path = |source: &&Self| source.path.as_ref().is_some_and(|own| path.starts_with(own));
        let labelled = sources.iter().filter(|source| !source.labels.is_empty()).filter(holds_path);
        labelled.max_by_key(|source| &source.path).map(|source| &source.labels)
    }

    /// All of it but the path, as JSON.
    pub(crate) fn options(&self) -> String {
        serde_json::json!(self).to_string()
    }

    /// A path as sources have it. That of a folder which is gone can only be made absolute.
    pub(crate) fn resolved(path: &Path) -> PathBuf {
        paths::canonical(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
    }
}

fn stored_path(path: Option<&Path>) -> std::borrow::Cow<'_, str> {
    path.unwrap_or(Path::new("")).to_string_lossy()
}

fn from_row((path, options): (String, String)) -> Result<Source, Error> {
    let source: Source = serde_json::from_str(&options).map_err(crate::database::damaged)?;
    Ok(Source { path: (!path.is_empty()).then(|| path.into()), ..source })
}

pub(super) fn all(database: &Connection) -> Result<Vec<Source>, Error> {
    select(database, "SELECT path, options FROM sources ORDER BY path, options", [])?
        .into_iter()
        .map(from_row)
        .collect()
}

impl Store<'_> {
    pub fn sources(&self) -> Result<Vec<Source>, Error> {
        all(self.database)
    }

    /// A path can be a source with several filters, but has one format and one set of labels. So other ones replace its
    /// earlier sources, and so does a source without a filter.
    pub fn remember(&self, source: &Source) -> Result<(), Error> {
        let path = stored_path(source.path.as_deref());
        let sql = "SELECT path, options FROM sources WHERE path = ? ORDER BY options";
        for row in self.select(sql, [&path])? {
            let known = from_row(row)?;
            if !known.is_read_like(source) || source.filter.takes_everything() {
                self.execute("DELETE FROM sources WHERE path = ? AND options = ?", params![path, known.options()])?;
            } else if known.filter.takes_everything() {
                return Ok(());
            }
        }
        self.execute("INSERT OR IGNORE INTO sources VALUES (?, ?)", params![path, source.options()]).map(drop)
    }

    pub fn forget(&self, path: Option<&Path>) -> Result<(), Error> {
        let resolved = path.map(Source::resolved);
        match self.execute("DELETE FROM sources WHERE path = ?", [stored_path(resolved.as_deref())])? {
            0 => Err(Error::from(ErrorKind::UnknownSource).in_file(path.unwrap_or(Path::new("--agents")).display())),
            _ => Ok(()),
        }
    }

    /// Forgets a source that is one file whose chats were all removed, since its name may be the title of one.
    pub fn forget_emptied_files(&self) -> Result<(), Error> {
        let emptied = "SELECT id, digest FROM source_files
            WHERE id IN (SELECT file_id FROM found_in WHERE conversation_id < 0)
            AND NOT EXISTS (SELECT 1 FROM found_in WHERE file_id = id AND conversation_id > 0)";
        let emptied: HashMap<String, i64> =
            self.select(emptied, [])?.into_iter().map(|(id, digest)| (digest, id)).collect();
        for id in emptied.values() {
            self.execute("UPDATE source_files SET stamp = json_remove(stamp, '$.neighbours') WHERE id = ?", [id])?;
        }
        let paths = self.sources()?.into_iter().filter_map(|source| source.path);
        for path in paths.filter(|path| emptied.contains_key(&SourceFile::digest(path))) {
            self.execute("DELETE FROM sources WHERE path = ?", [path.to_string_lossy()])?;
        }
        Ok(())
    }
}
