//! The pictures of an export, which are looked for only when something shows or saves them.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use walkdir::WalkDir;

use super::archive::Archive;
use super::blob::Spool;
use super::{ChatFile, Conventions, StoredFile};
use crate::model::PictureStore;
use crate::{Picture, PictureFile, limits};

/// A lone file may lie in a home folder, so the search beside it is shallow and short.
const NEIGHBOUR_DEPTH: usize = 3;
const MOST_NEIGHBOURS: usize = 200_000;

/// How a reader knows a picture's file.
#[derive(Clone, Debug)]
pub(crate) enum Locator {
    /// The file's name starts with this id.
    Id(String),
    /// The file has this path from the chat's folder, perhaps with another extension.
    Path(String),
}

/// The files that came with a chat file.
pub(crate) struct Shelf {
    files: Vec<StoredFile>,
    upload_archives: Vec<StoredFile>,
    folder: Option<PathBuf>,
    conventions: &'static Conventions,
    sorted: OnceLock<Vec<StoredFile>>,
}

impl Shelf {
    pub(super) fn of(
        files: Vec<StoredFile>,
        upload_archives: Vec<StoredFile>,
        conventions: &'static Conventions,
    ) -> Self {
        Self { files, upload_archives, folder: None, conventions, sorted: OnceLock::new() }
    }

    pub(super) fn files(&self) -> &[StoredFile] {
        &self.files
    }

    pub(super) fn beside(file: &StoredFile, conventions: &'static Conventions) -> Self {
        let folder = file.disk_path().and_then(Path::parent);
        let folder = folder.map(|folder| if folder == Path::new("") { Path::new(".") } else { folder });
        Self { folder: folder.map(Path::to_owned), ..Self::of(Vec::new(), Vec::new(), conventions) }
    }

    pub(super) fn starting_with<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = StoredFile> {
        let sorted = self.sorted.get_or_init(|| {
            let mut spool = Spool::default();
            let packed = self.upload_archives.iter().flat_map(|zip| Archive::Zip.members(zip, &mut spool).files);
            let walk = self.folder.iter().flat_map(|folder| WalkDir::new(folder).max_depth(NEIGHBOUR_DEPTH));
            let neighbours = walk.take(MOST_NEIGHBOURS).flatten().filter(|entry| entry.file_type().is_file());
            // Few of them are wanted, and only those get their size.
            let neighbours = neighbours.map(|entry| StoredFile::on_disk_with_size(entry.path(), 0));
            let mut all: Vec<_> = self.files.iter().cloned().chain(packed).chain(neighbours).collect();
            all.sort_by_cached_key(|file| self.key(file).to_owned());
            all
        });
        let first = sorted.partition_point(|file| self.key(file) < prefix);
        let found =
            sorted[first..].iter().take_while(move |file| !prefix.is_empty() && self.key(file).starts_with(prefix));
        found.filter_map(|file| match file.disk_path() {
            Some(path) if self.folder.is_some() => StoredFile::on_disk(path).ok(),
            _ => Some(file.clone()),
        })
    }

    fn key<'f>(&self, file: &'f StoredFile) -> &'f str {
        (self.conventions.picture_name)(&file.name)
    }
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Where one picture may be among the files that came with a chat file.
struct Shelved {
    locator: Locator,
    chat_folder: String,
    shelf: Arc<Shelf>,
}

impl ChatFile {
    /// The picture behind the images whose `url` is `pointer`.
    pub fn picture(&self, pointer: &str, locator: Locator) -> Picture {
        let chat_folder = self.file.folder().to_owned();
        Picture::new(pointer.to_owned(), Shelved { locator, chat_folder, shelf: self.shelf.clone() })
    }
}

impl PictureStore for Shelved {
    fn read(&self, most_bytes: u64) -> Option<PictureFile> {
        let read = |file| read(&file, most_bytes);
        match &self.locator {
            Locator::Id(id) => {
                let whole_id = |file: &StoredFile| !self.shelf.key(file)[id.len()..].starts_with(char::is_alphanumeric);
                self.shelf.starting_with(id).filter(whole_id).find_map(read)
            }
            Locator::Path(path) => {
                let wanted = stem(path.rsplit('/').next()?);
                let (exact, ending) = (format!("{}{path}", self.chat_folder), format!("/{path}"));
                let likeness = |file: &StoredFile| {
                    let name = if exact.starts_with("./") { &file.name } else { file.name.trim_start_matches("./") };
                    // In an archive, an export's pictures can stand in a folder of their own.
                    let is_in_same_archive = file.disk_path().is_none() && file.name.ends_with(&ending);
                    [name == exact, stem(name) == stem(&exact), is_in_same_archive].iter().position(|is| *is)
                };
                let alike = self.shelf.starting_with(wanted).filter_map(|file| Some((likeness(&file)?, file)));
                read(alike.min_by_key(|(likeness, _)| *likeness)?.1)
            }
        }
    }
}

fn read(file: &StoredFile, most_bytes: u64) -> Option<PictureFile> {
    if file.size > limits::CONVERSATION_BYTES as u64 {
        return None;
    }
    let mut bytes = Vec::new();
    file.with_bytes(|stream| stream.take(most_bytes.min(file.size + 1)).read_to_end(&mut bytes)).ok()?.ok()?;
    PictureFile::from_bytes(bytes)
}
