//! How a refresh sees that a file has changed, and whether it has only grown.

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::input::Neighbour;
use crate::input::database::{SIGNATURE, log_path};

/// A digest of the code that reads files, from `build.rs`.
const READERS: &str = env!("CHATSIFT_READERS");
/// How much of a file's start and of its end stand for its content.
const EDGE_BYTES: u64 = 32 << 10;
/// ChatGPT keeps pictures beside its conversations, and in folders beside them.
const PICTURE_DEPTH: usize = 2;
const PICTURE_EXTENSIONS: [&str; 9] = ["png", "jpg", "jpeg", "gif", "webp", "avif", "heic", "bmp", "dat"];

/// How a file has changed since it was last read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Growth {
    Same,
    /// It still starts with all that it had.
    Appended,
    /// It may have lost something.
    Rewritten,
}

/// A file as it was when it was read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Stamp {
    size_and_time: String,
    bytes: u64,
    /// A digest of its start and its end. `None` for a database, which never only grows at its end.
    edges: Option<u64>,
    readers: String,
    /// The options of each source for which it was read in this state, the latest last.
    pub read_with: Vec<String>,
    pub neighbours: Vec<(Neighbour, u64)>,
}

/// Makes and checks stamps. Many files have the same neighbour, which is looked at once.
#[derive(Default)]
pub(crate) struct Stamper {
    listings: HashMap<(PathBuf, Neighbour), u64>,
    texts: HashMap<PathBuf, String>,
}

/// Changes whenever a file does. It includes a database's write-ahead log, which has the latest rows while that is in
/// use.
pub(super) fn size_and_time(path: &Path) -> String {
    fs::metadata(path).map(|file| with_log(path, &file)).unwrap_or_default()
}

fn with_log(path: &Path, file: &Metadata) -> String {
    let of = |file: &Metadata| {
        let modified = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        format!("{} {}", file.len(), modified.unwrap_or_default().as_nanos())
    };
    let log = fs::metadata(log_path(path)).ok().filter(|log| log.len() > 0);
    [file].into_iter().chain(&log).map(of).collect::<Vec<_>>().join(" ")
}

/// A digest of the start and the end of a file's first `bytes`.
fn edges(path: &Path, bytes: u64) -> io::Result<Option<u64>> {
    let (mut file, mut edges) = (File::open(path)?, Vec::new());
    (&mut file).take(bytes.min(EDGE_BYTES)).read_to_end(&mut edges)?;
    if bytes > EDGE_BYTES {
        file.seek(SeekFrom::Start(bytes - EDGE_BYTES))?;
        file.take(EDGE_BYTES).read_to_end(&mut edges)?;
    }
    Ok((!edges.starts_with(SIGNATURE)).then(|| xxh3_64(&edges)))
}

impl Stamper {
    /// Whether reading the file with these options would give what it gave before.
    pub fn is_unchanged(&mut self, path: &Path, file: &Metadata, earlier: &Stamp, options: &str) -> bool {
        earlier.readers == READERS
            && earlier.read_with.iter().any(|known| known == options)
            && earlier.size_and_time == with_log(path, file)
            && self.has_same_neighbours(path, earlier)
    }

    /// The stamp of a file that is about to be read, and how the file has changed.
    pub fn stamp(&mut self, path: &Path, file: &Metadata, earlier: Option<&Stamp>) -> (Stamp, Growth) {
        let edges_at = |bytes| edges(path, bytes).ok().flatten();
        let (size_and_time, bytes, readers) = (with_log(path, file), file.len(), READERS.to_owned());
        let mut stamp = Stamp { size_and_time, bytes, edges: edges_at(bytes), readers, ..Stamp::default() };
        // In a large file that has kept its size, the middle may have changed.
        let may_have_grown = |old: &Stamp| old.bytes < bytes || (old.bytes == bytes && bytes <= 2 * EDGE_BYTES);
        let growth = match earlier.filter(|earlier| self.has_same_neighbours(path, earlier)) {
            Some(earlier) if (&earlier.size_and_time, earlier.edges) == (&stamp.size_and_time, stamp.edges) => {
                if earlier.readers == READERS {
                    stamp.read_with.clone_from(&earlier.read_with);
                }
                Growth::Same
            }
            Some(old) if may_have_grown(old) && old.edges.is_some() && old.edges == edges_at(old.bytes) => {
                Growth::Appended
            }
            _ => Growth::Rewritten,
        };
        (stamp, growth)
    }

    fn has_same_neighbours(&mut self, path: &Path, stamp: &Stamp) -> bool {
        stamp.neighbours.iter().all(|(neighbour, state)| self.state_of(path, neighbour) == *state)
    }

    /// Changes when something that the file at `path` depends on does.
    pub fn state_of(&mut self, path: &Path, neighbour: &Neighbour) -> u64 {
        let folder = path.parent().unwrap_or(Path::new(""));
        let resolved = |path: &str| crate::paths::canonical(&folder.join(path)).unwrap_or_default();
        match neighbour {
            Neighbour::File(path) => xxh3_64(size_and_time(&folder.join(path)).as_bytes()),
            Neighbour::Lines { path, text } => {
                let whole = self
                    .texts
                    .entry(resolved(path))
                    .or_insert_with_key(|path| fs::read_to_string(path).unwrap_or_default());
                let line_at = |at: usize| whole[whole[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next();
                let places = memchr::memmem::find_iter(whole.as_bytes(), text);
                xxh3_64(places.filter_map(line_at).collect::<String>().as_bytes())
            }
            Neighbour::Folder { path, depth } => {
                let whole_folder = Neighbour::Folder { path: String::new(), depth: *depth };
                *self
                    .listings
                    .entry((resolved(path), whole_folder))
                    .or_insert_with_key(|(path, _)| names(path, *depth, |_| true))
            }
            Neighbour::Pictures => {
                let is_picture = |path: &Path| {
                    path.extension().is_some_and(|own| PICTURE_EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)))
                };
                *self
                    .listings
                    .entry((folder.to_owned(), Neighbour::Pictures))
                    .or_insert_with(|| names(folder, PICTURE_DEPTH, is_picture))
            }
        }
    }
}

/// A digest of the wanted names in a folder, in any order.
fn names(folder: &Path, depth: usize, is_wanted: impl Fn(&Path) -> bool) -> u64 {
    let entries =
        walkdir::WalkDir::new(folder).max_depth(depth).into_iter().flatten().filter(|entry| is_wanted(entry.path()));
    entries.map(|entry| xxh3_64(entry.file_name().as_encoded_bytes())).fold(0, u64::wrapping_add)
}
