//! Files, folders, archives and pasted bytes, as named streams of text.

mod archive;
mod blob;
mod compression;
mod content;
mod conventions;
pub(crate) mod database;
pub(crate) mod json;
mod listing;
mod neighbours;
mod pictures;
pub(crate) mod saved_pictures;
mod stored_file;

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use archive::Archive;
pub(crate) use archive::{has_document_name, is_unsupported_archive};
use blob::{Blob, Spool};
pub(crate) use content::{Content, SMALL_FILE_BYTES};
pub(crate) use conventions::{Conventions, Purpose};
use listing::{Found, Listing};
pub(crate) use neighbours::Neighbour;
pub(crate) use pictures::{Locator, Shelf};
use regex::Regex;
pub(crate) use stored_file::StoredFile;

use crate::pattern::pattern;
use crate::{Error, ErrorKind, paths};

/// A web address where a path should be, such as `https://example.com/c/1` or `example.com/share/1`.
static ADDRESS: LazyLock<Regex> = pattern!(r"(?i-u)^(https?:/|([\w-]+\.)+[a-z]{2,}/share/)");

/// Something to read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Input {
    /// A file, an archive or a folder.
    Path(PathBuf),
    /// A paste, or a file that is in memory.
    Bytes {
        /// What errors call it.
        name: String,
        /// Text or an archive.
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
    /// In an archive or a folder, what is no chat is skipped instead of refused.
    pub in_container: bool,
    pub purpose: Purpose,
    /// What its reader has looked for on the disk beside it.
    asked_for: Mutex<Vec<Neighbour>>,
}

impl ChatFile {
    fn new(file: StoredFile, shelf: Arc<Shelf>, input: usize, purpose: Option<Purpose>) -> Self {
        let (in_container, purpose) = (purpose.is_some(), purpose.unwrap_or(Purpose::Unknown));
        Self { file, shelf, input, in_container, purpose, asked_for: Mutex::default() }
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
    on_disk: Vec<PathBuf>,
}

impl Inputs {
    pub(crate) fn list(
        inputs: impl IntoIterator<Item = Input>,
        conventions: &'static Conventions,
        is_wanted: IsWanted<'_>,
    ) -> Self {
        let mut opener = Opener {
            opened: Self::default(),
            conventions,
            spool: Spool::default(),
            is_wanted,
            shelves: HashMap::new(),
        };
        for (number, input) in inputs.into_iter().enumerate() {
            let name = input.name();
            if let Err(error) = opener.add(number, &name, input) {
                opener.opened.errors.push((number, Error::reading(error).in_file(&name)));
            }
            opener.opened.names.push(name);
        }
        opener.opened
    }

    /// The canonical paths of the files that are read, which no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.on_disk.iter().map(PathBuf::as_path)
    }

    /// Whether one conversation can occur in two of the files. The shards of one export never share any.
    pub(crate) fn may_hold_copies(&self) -> bool {
        self.sources.windows(2).any(|pair| {
            let (a, b) = (&pair[0], &pair[1]);
            let shards = a.purpose == Purpose::Shard && b.purpose == Purpose::Shard;
            !(shards
                && a.input == b.input
                && a.file.folder() == b.file.folder()
                && a.file.base_name() != b.file.base_name())
        })
    }
}

struct Opener<'a> {
    opened: Inputs,
    conventions: &'static Conventions,
    spool: Spool,
    is_wanted: IsWanted<'a>,
    /// Files of one folder share a shelf, so that the folder is searched once.
    shelves: HashMap<Option<PathBuf>, Arc<Shelf>>,
}

impl Opener<'_> {
    fn add(&mut self, number: usize, name: &str, input: Input) -> io::Result<()> {
        let file = match input {
            Input::Path(path) => return self.add_path(number, name, &path),
            Input::Bytes { bytes, .. } => Blob::from(bytes),
            Input::Stdin => {
                self.opened.on_disk.extend(Path::new("/dev/stdin").canonicalize());
                self.spool.keep(io::stdin().lock())?.whole()?
            }
        };
        self.add_file(number, StoredFile::unnamed(name, file));
        Ok(())
    }

    fn add_path(&mut self, number: usize, name: &str, path: &Path) -> io::Result<()> {
        let metadata = match fs::metadata(path) {
            Err(_) if ADDRESS.is_match(name) => return Err(Error::from(ErrorKind::OnlyLink).into()),
            found => found?,
        };
        if metadata.is_dir() {
            let mut listing = Listing::new(self.conventions, &mut self.spool);
            listing.add_folder(path, self.is_wanted);
            let found = listing.found;
            self.add_found(number, found);
        } else if metadata.is_file() {
            self.opened.on_disk.extend(paths::canonical(path));
            if (self.is_wanted)(path, &metadata) {
                self.add_file(number, StoredFile::on_disk_with_size(path, metadata.len()));
            } else {
                self.opened.partly_unwanted.insert(number);
            }
        } else {
            // A pipe, such as a shell's `<(...)`.
            let piped = self.spool.keep(File::open(path)?)?.whole()?;
            self.add_file(number, StoredFile::unnamed(name, piped));
        }
        Ok(())
    }

    fn add_file(&mut self, input: usize, file: StoredFile) {
        if let Some(kind) = Archive::of(&file) {
            let mut listing = Listing::new(self.conventions, &mut self.spool);
            listing.add_archive(kind, &file, 0);
            let found = listing.found;
            self.add_found(input, found);
        } else {
            let shelf = self.shelves.entry(file.disk_path().and_then(Path::parent).map(Path::to_owned));
            let shelf = shelf.or_insert_with(|| Shelf::beside(&file, self.conventions).into()).clone();
            self.opened.sources.push(ChatFile::new(file, shelf, input, None));
        }
    }

    fn add_found(&mut self, input: usize, found: Found) {
        let Found { chats, all, upload_archives, paths, errors, skipped, has_unwanted } = found;
        let shelf = Arc::new(Shelf::of(all, upload_archives, self.conventions));
        let source = |(file, purpose)| ChatFile::new(file, shelf.clone(), input, Some(purpose));
        let opened = &mut self.opened;
        opened.sources.extend(chats.into_iter().map(source));
        opened.on_disk.extend(paths);
        opened.errors.extend(errors.into_iter().map(|error| (input, error)));
        opened.skipped_files += skipped;
        opened.partly_unwanted.extend(has_unwanted.then_some(input));
    }
}
