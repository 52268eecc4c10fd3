//! Files, folders, zips and pasted bytes, as named streams of text.

mod blob;
mod compression;
mod container;
pub(crate) mod database;
pub(crate) mod json;
mod pictures;
mod stored_file;

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use blob::Blob;
use container::Listing;
pub(crate) use pictures::{Locator, Shelf};

pub(crate) use stored_file::StoredFile;

use crate::Error;

/// Something to read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Input {
    /// A file, a zip or a folder.
    Path(PathBuf),
    /// A paste, or a file that is in memory.
    Bytes {
        /// What errors call it.
        name: String,
        /// Text or a zip.
        bytes: Arc<[u8]>,
    },
    /// Standard input, to its end.
    Stdin,
}

impl Input {
    /// Text that is in memory, under a name for errors.
    pub fn text(name: impl Into<String>, text: &str) -> Self {
        Self::Bytes { name: name.into(), bytes: text.as_bytes().into() }
    }

    /// What errors call it.
    pub fn name(&self) -> String {
        match self {
            Self::Path(path) => path.display().to_string(),
            Self::Bytes { name, .. } => name.clone(),
            Self::Stdin => "standard input".to_owned(),
        }
    }
}

/// A file that may hold chats.
pub(crate) struct ChatFile {
    pub file: StoredFile,
    /// Where its pictures may be.
    pub shelf: Arc<Shelf>,
    /// Which of the inputs it came from.
    pub input: usize,
    /// In a zip or a folder, what is no chat is skipped instead of refused.
    pub in_container: bool,
}

impl ChatFile {
    /// Another file of the same folder or archive, by its path from this one's folder. The path may start with `../`.
    pub fn neighbour(&self, path: &str) -> Option<StoredFile> {
        if let Some(own) = self.file.disk_path() {
            let found = own.with_file_name(path);
            return found.is_file().then(|| StoredFile::on_disk(&found).ok()).flatten();
        }
        let (mut folder, mut path) = (self.file.folder(), path);
        while let Some(rest) = path.strip_prefix("../") {
            (folder, path) = (&folder[..=folder.strip_suffix('/')?.rfind('/')?], rest);
        }
        let name = format!("{folder}{path}");
        self.shelf.starting_with(path.rsplit('/').next()?).find(|file| file.name == name).cloned()
    }
}

pub(crate) type IsWanted<'a> = &'a mut dyn FnMut(&Path, &Metadata) -> bool;

/// The files behind some inputs, listed but not yet read.
#[derive(Default)]
pub struct Inputs {
    pub(crate) names: Vec<String>,
    pub(crate) sources: Vec<ChatFile>,
    /// Each with the input that it concerns.
    pub(crate) errors: Vec<(usize, Error)>,
    pub(crate) skipped_files: usize,
    /// The inputs of which a file was not wanted, so that it is no error if they give nothing.
    pub(crate) partly_unwanted: HashSet<usize>,
    on_disk: HashSet<PathBuf>,
}

impl Inputs {
    /// Lists the inputs' files. What cannot be opened is reported when they are read.
    pub fn open(inputs: impl IntoIterator<Item = Input>) -> Self {
        Self::open_where(inputs, &mut |_, _| true)
    }

    /// Asks `is_wanted` once for each file on disk that could hold chats, before it is opened. An unwanted file is
    /// neither read nor counted, but can still be found as a picture or a neighbour.
    pub(crate) fn open_where(inputs: impl IntoIterator<Item = Input>, is_wanted: IsWanted<'_>) -> Self {
        let mut opened = Self::default();
        for (number, input) in inputs.into_iter().enumerate() {
            let name = input.name();
            if let Err(error) = opened.add(number, &name, input, is_wanted) {
                opened.errors.push((number, Error::reading(error).in_file(&name)));
            }
            opened.names.push(name);
        }
        opened
    }

    /// The canonical paths of the files that are read, which no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.on_disk.iter().map(PathBuf::as_path)
    }

    /// Whether one conversation can occur in two of the files. The shards of one export never share any.
    pub(crate) fn may_hold_copies(&self) -> bool {
        self.sources.windows(2).any(|pair| {
            let (a, b) = (&pair[0], &pair[1]);
            let shards = container::is_shard(&a.file) && container::is_shard(&b.file);
            !(shards && a.input == b.input && a.file.folder() == b.file.folder())
        })
    }

    fn add(&mut self, number: usize, name: &str, input: Input, is_wanted: IsWanted<'_>) -> io::Result<()> {
        let mut listing = Listing::default();
        let (file, shelf) = match input {
            Input::Path(path) if path.is_dir() => {
                listing.add_folder(&path, is_wanted);
                self.add_listing(number, listing);
                return Ok(());
            }
            Input::Path(path) if fs::metadata(&path)?.is_file() => {
                self.on_disk.extend(path.canonicalize());
                if !is_wanted(&path, &fs::metadata(&path)?) {
                    self.partly_unwanted.insert(number);
                    return Ok(());
                }
                (StoredFile::on_disk(&path)?, Shelf::beside(&path))
            }
            // A pipe, such as a shell's `<(...)`.
            Input::Path(path) => (StoredFile::in_blob(name, Blob::spool(File::open(path)?)?), Shelf::default()),
            Input::Bytes { bytes, .. } => (StoredFile::in_blob(name, Blob::from(bytes)), Shelf::default()),
            Input::Stdin => {
                self.on_disk.extend(Path::new("/dev/stdin").canonicalize());
                (StoredFile::in_blob(name, Blob::spool(io::stdin().lock())?), Shelf::default())
            }
        };
        if starts_like_zip(&file)? {
            listing.add_zip(&file);
            self.add_listing(number, listing);
        } else {
            self.sources.push(ChatFile { file, shelf: shelf.into(), input: number, in_container: false });
        }
        Ok(())
    }

    fn add_listing(&mut self, input: usize, listing: Listing) {
        let Listing { chats, all, media_zips, paths, errors, skipped, has_unwanted } = listing;
        let shelf = Arc::new(Shelf::of(all, media_zips));
        let source = |file| ChatFile { file, shelf: shelf.clone(), input, in_container: true };
        self.sources.extend(chats.into_iter().map(source));
        self.on_disk.extend(paths);
        self.errors.extend(errors.into_iter().map(|error| (input, error)));
        self.skipped_files += skipped;
        self.partly_unwanted.extend(has_unwanted.then_some(input));
    }
}

fn starts_like_zip(file: &StoredFile) -> io::Result<bool> {
    let mut magic = Vec::new();
    file.with_bytes(|bytes| bytes.take(4).read_to_end(&mut magic))??;
    Ok(magic == b"PK\x03\x04" || magic == b"PK\x05\x06")
}
