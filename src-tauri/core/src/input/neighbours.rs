//! The files beside a chat's file that tell more of it, such as its title.

use std::io::Read;

use serde::{Deserialize, Serialize};

use super::{ChatFile, StoredFile};
use crate::locks::lock;
use crate::{Error, limits};

/// Something beside a file on disk that its chats depend on, whether or not it is there. Paths start at the file's folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Neighbour {
    File(String),
    /// The lines of a file that have some text in them.
    Lines {
        path: String,
        text: String,
    },
    /// The names in a folder, down to some depth.
    Folder {
        path: String,
        depth: usize,
    },
    /// The names of the pictures around the file.
    Pictures,
}

impl ChatFile {
    /// Another file of the same folder or archive, by its path from this one's folder. The path may start with `../`.
    pub fn neighbour(&self, path: &str) -> Option<StoredFile> {
        self.note(Neighbour::File(path.to_owned()));
        self.find_neighbour(path)
    }

    /// The lines of a neighbour that have some text in them. A change to its other lines does not concern this file.
    pub fn lines_beside(&self, path: &str, text: &str) -> Option<Vec<String>> {
        self.note(Neighbour::Lines { path: path.to_owned(), text: text.to_owned() });
        let mut whole = String::new();
        let most = limits::CONVERSATION_BYTES as u64;
        self.find_neighbour(path)?
            .with_text(|all| all.take(most).read_to_string(&mut whole).map_err(Error::reading))
            .ok()?;
        Some(whole.lines().filter(|line| line.contains(text)).map(str::to_owned).collect())
    }

    fn find_neighbour(&self, path: &str) -> Option<StoredFile> {
        if let Some(own) = self.file.disk_path() {
            let found = own.with_file_name(path);
            return if found.is_file() { StoredFile::on_disk(&found).ok() } else { None };
        }
        let name = self.name_in_archive(path)?;
        self.shelf.starting_with(path.rsplit('/').next()?).find(|file| *file.name == name)
    }

    /// The [neighbours](Self::neighbour) whose own names are wanted, down to `depth` levels in `folder`. That is empty
    /// or ends in `/`.
    pub fn neighbours_in(&self, folder: &str, depth: usize, is_wanted: impl Fn(&str) -> bool) -> Vec<StoredFile> {
        if let Some(own) = self.file.disk_path() {
            self.note(Neighbour::Folder { path: folder.to_owned(), depth });
            let own_folder = own.with_file_name(".");
            let entries = walkdir::WalkDir::new(own_folder.join(folder)).max_depth(depth).into_iter().flatten();
            let wanted =
                entries.filter(|entry| entry.file_name().to_str().is_some_and(&is_wanted) && entry.path().is_file());
            let paths =
                wanted.filter_map(|entry| Some(entry.path().strip_prefix(&own_folder).ok()?.to_str()?.to_owned()));
            return paths.filter_map(|path| self.neighbour(&path)).collect();
        }
        let Some(folder) = self.name_in_archive(folder) else { return Vec::new() };
        let is_inside = |name: &str| name.strip_prefix(&folder).is_some_and(|path| path.split('/').count() <= depth);
        self.shelf.files().iter().filter(|file| is_inside(&file.name) && is_wanted(file.base_name())).cloned().collect()
    }

    /// All that was looked for beside it so far.
    pub fn neighbours_asked_for(&self) -> Vec<Neighbour> {
        let mut all = lock(&self.asked_for).clone();
        all.sort();
        all.dedup();
        all
    }

    fn note(&self, neighbour: Neighbour) {
        if self.file.disk_path().is_some() {
            lock(&self.asked_for).push(neighbour);
        }
    }

    fn name_in_archive(&self, mut path: &str) -> Option<String> {
        let mut folder = self.file.folder();
        while let Some(rest) = path.strip_prefix("../") {
            (folder, path) = (&folder[..=folder.strip_suffix('/')?.rfind('/')?], rest);
        }
        Some(format!("{folder}{path}"))
    }
}
