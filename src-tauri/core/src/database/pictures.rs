//! A database's pictures: in a table of the library, or in `NAME.assets/` beside an output.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, params};

use crate::input::database::Database;
use crate::input::{ChatFile, saved_pictures};
use crate::model::{PictureStore, Tree};
use crate::paths::stays_in_folder;
use crate::{Picture, PictureFile};

/// Where to look for a conversation's pictures.
#[derive(Clone, Copy)]
pub(crate) enum Pictures<'a> {
    /// In the database that is being read as this input, and beside it.
    Input(&'a ChatFile),
    /// In the database with this path, and beside it.
    Stored(&'a Path),
    /// Nowhere, since they are not needed.
    None,
}

impl Pictures<'_> {
    pub(super) fn of(self, database: &Connection, conversation: i64, tree: &Tree) -> rusqlite::Result<Vec<Picture>> {
        let path = match self {
            Self::None => return Ok(Vec::new()),
            Self::Stored(path) => Some(path),
            Self::Input(file) => file.file.disk_path(),
        };
        let mut urls = database.prepare_cached("SELECT url FROM pictures WHERE conversation_id = ?")?;
        let stored = urls.query_map([conversation], |row| {
            let url: String = row.get(0)?;
            Ok(match path {
                Some(path) => Picture::new(url.clone(), InTable { database: path.to_owned(), conversation, url }),
                // A database from an archive is gone by the time the picture is asked for.
                None => Picture::new(url.clone(), Loaded(load(database, conversation, &url))),
            })
        })?;
        Ok(Picture::united(stored.collect::<Result<_, _>>()?, self.saved_beside(tree)))
    }

    pub fn saved_beside(self, tree: &Tree) -> Vec<Picture> {
        let picture = |(url, locator): (String, _)| match self {
            Self::Input(file) => Some(file.picture(&url, locator)),
            Self::Stored(path) => Some(Picture::new(url.clone(), OnDisk(path.with_file_name(url)))),
            Self::None => None,
        };
        // A chat's text can name any path, and only what lies beside the database may be read.
        saved_pictures::in_tree(tree).into_iter().filter(|(url, _)| stays_in_folder(url)).filter_map(picture).collect()
    }
}

fn load(database: &Connection, conversation: i64, url: &str) -> Option<PictureFile> {
    let sql = "SELECT bytes FROM pictures WHERE conversation_id = ? AND url = ?";
    PictureFile::from_bytes(database.query_row(sql, params![conversation, url], |row| row.get(0)).ok()?)
}

struct InTable {
    database: PathBuf,
    conversation: i64,
    url: String,
}

impl PictureStore for InTable {
    fn read(&self, _: u64) -> Option<PictureFile> {
        load(&*Database::open(&self.database).ok()?, self.conversation, &self.url)
    }
}

struct Loaded(Option<PictureFile>);

impl PictureStore for Loaded {
    fn read(&self, _: u64) -> Option<PictureFile> {
        self.0.clone()
    }
}

struct OnDisk(PathBuf);

impl PictureStore for OnDisk {
    fn read(&self, most_bytes: u64) -> Option<PictureFile> {
        let mut bytes = Vec::new();
        File::open(&self.0).ok()?.take(most_bytes).read_to_end(&mut bytes).ok()?;
        PictureFile::from_bytes(bytes)
    }
}
