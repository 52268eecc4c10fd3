//! Sorts the files of a folder or an archive into those worth reading and the rest.

use std::collections::HashSet;
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::archive::{Archive, Members, has_archive_name};
use super::blob::Spool;
use super::stored_file::Location;
use super::{Conventions, IsWanted, Purpose, StoredFile, database};
use crate::{Error, ErrorKind, paths};

/// An archive inside an archive is opened, and one inside that is not.
const MOST_ARCHIVES_AROUND: usize = 1;

pub(super) struct Listing<'a> {
    conventions: &'a Conventions,
    spool: &'a mut Spool,
    pub found: Found,
    /// The files that are symbolic links.
    links: HashSet<PathBuf>,
    /// The last folder that held a file, and its canonical path.
    last_folder: Option<(PathBuf, PathBuf)>,
}

#[derive(Default)]
pub(super) struct Found {
    pub chats: Vec<(StoredFile, Purpose)>,
    pub all: Vec<StoredFile>,
    pub upload_archives: Vec<StoredFile>,
    /// The files that no output may replace.
    pub paths: Vec<PathBuf>,
    pub errors: Vec<Error>,
    pub skipped: usize,
    pub has_unwanted: bool,
}

/// A folder or an archive, with all the files below it.
struct Container<'a> {
    name: &'a str,
    files: &'a [StoredFile],
    /// How many archives its files are in.
    depth: usize,
}

impl<'a> Listing<'a> {
    pub fn new(conventions: &'a Conventions, spool: &'a mut Spool) -> Self {
        Self { conventions, spool, found: Found::default(), links: HashSet::new(), last_folder: None }
    }

    pub fn add_folder(&mut self, folder: &Path, is_wanted: IsWanted<'_>) {
        let (files, metadata) = self.walk(folder);
        let name = folder.display().to_string();
        let mut is_wanted = |at: usize| files[at].disk_path().is_some_and(|path| is_wanted(path, &metadata[at]));
        self.sort(&Container { name: &name, files: &files, depth: 0 }, &mut is_wanted);
        self.found.all.extend(files);
    }

    pub fn add_archive(&mut self, kind: Archive, archive: &StoredFile, archives_around: usize) {
        if archives_around > MOST_ARCHIVES_AROUND {
            return self.found.errors.push(Error::from(ErrorKind::ZipTooDeep).in_file(&archive.name));
        }
        let Members { files, fault } = kind.members(archive, self.spool);
        self.found.errors.extend(fault);
        self.sort(&Container { name: &archive.name, files: &files, depth: archives_around + 1 }, &mut |_| true);
        self.found.all.extend(files);
    }

    fn walk(&mut self, folder: &Path) -> (Vec<StoredFile>, Vec<Metadata>) {
        let (mut files, mut all_metadata) = (Vec::new(), Vec::new());
        let is_tooling = |entry: &DirEntry| {
            // Taking the name out of each file's path is slow.
            let path = entry.path().as_os_str().as_encoded_bytes();
            [".git", "node_modules"].iter().any(|name| path.ends_with(name.as_bytes()) && entry.file_name() == *name)
        };
        // The paths of one folder differ only in their names, and comparing them whole is quicker than taking them apart.
        let by_name = |a: &DirEntry, b: &DirEntry| a.path().as_os_str().cmp(b.path().as_os_str());
        let walk = WalkDir::new(folder).follow_links(true).sort_by(by_name).into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_tooling(entry)) {
            match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
                Ok((metadata, entry)) if metadata.is_file() => {
                    files.push(StoredFile::on_disk_with_size(entry.path(), metadata.len()));
                    all_metadata.push(metadata);
                    self.links.extend(entry.path_is_symlink().then(|| entry.into_path()));
                }
                Ok(_) => {}
                // A link that leads back, or nowhere, hides no chat.
                Err(error) if error.loop_ancestor().is_some() || error.path().is_some_and(is_broken_link) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    self.found.errors.push(Error::reading(error.into()).in_file(path.display()));
                }
            }
        }
        (files, all_metadata)
    }

    /// `is_wanted` takes a file's place in the container.
    fn sort(&mut self, container: &Container<'_>, is_wanted: &mut dyn FnMut(usize) -> bool) {
        let purposes = (self.conventions.purposes)(container.name, container.files);
        for (at, (file, purpose)) in container.files.iter().zip(purposes).enumerate() {
            match purpose {
                _ if is_macos_metadata(file) => {}
                Purpose::Upload => {}
                Purpose::Uploads => self.found.upload_archives.push(file.clone()),
                _ if !is_wanted(at) => self.found.has_unwanted = true,
                _ => self.add_file(file, purpose, container),
            }
        }
    }

    fn add_file(&mut self, file: &StoredFile, purpose: Purpose, container: &Container<'_>) {
        let is_still_packed = matches!(file.location, Location::StillPacked(..));
        let is_certainly_chat = || !is_still_packed && (self.conventions.is_certainly_chat)(file);
        match purpose {
            Purpose::LikelyUpload if is_still_packed => return,
            // A save into the folder that is read may replace it.
            Purpose::LikelyUpload if database::is_own_on_disk(file) => return self.found.skipped += 1,
            Purpose::LikelyUpload if !is_certainly_chat() => return,
            Purpose::Document if !is_certainly_chat() => return self.found.skipped += 1,
            Purpose::LikelyPrivate if !is_certainly_chat() => self.found.skipped += 1,
            Purpose::Private => self.found.skipped += 1,
            _ if is_still_packed => self.found.skipped += 1,
            Purpose::Manifest => {
                self.found.errors.extend((self.conventions.missing_files)(file, container.files));
                self.found.skipped += 1;
            }
            _ => self.add_readable(file, purpose, container),
        }
        let canonical = file.disk_path().and_then(|path| self.canonical(path));
        self.found.paths.extend(canonical);
    }

    /// Resolving a path costs a system call for each of its parts, so a folder is resolved once for all its files.
    fn canonical(&mut self, path: &Path) -> Option<PathBuf> {
        if self.links.contains(path) {
            return paths::canonical(path).ok();
        }
        let folder = path.parent()?;
        if self.last_folder.as_ref().is_none_or(|(last, _)| last.as_os_str() != folder.as_os_str()) {
            self.last_folder = Some((folder.to_owned(), paths::canonical(folder).ok()?));
        }
        Some(self.last_folder.as_ref()?.1.join(path.file_name()?))
    }

    fn add_readable(&mut self, file: &StoredFile, purpose: Purpose, container: &Container<'_>) {
        if let Location::Zip(entry) = &file.location
            && let Some(obstacle) = entry.obstacle()
        {
            let error = obstacle.in_file(container.name);
            // One error stands for all of a zip's entries.
            if self.found.errors.last() != Some(&error) {
                self.found.errors.push(error);
            }
        } else if let Some(kind) = self.archive_kind(file) {
            self.add_archive(kind, file, container.depth);
        } else {
            self.found.chats.push((file.clone(), purpose));
        }
    }

    /// A `.zip` that starts otherwise is damaged or unpacks itself, unless it is a chat with that title.
    fn archive_kind(&self, file: &StoredFile) -> Option<Archive> {
        if !has_archive_name(&file.name) {
            return None;
        }
        let is_named_zip = || file.name.to_ascii_lowercase().ends_with(".zip");
        Archive::of(file)
            .or_else(|| (is_named_zip() && !(self.conventions.is_certainly_chat)(file)).then_some(Archive::Zip))
    }
}

/// What macOS leaves beside files.
fn is_macos_metadata(file: &StoredFile) -> bool {
    file.name.contains("/__MACOSX/") || file.base_name().starts_with("._") || file.base_name() == ".DS_Store"
}

fn is_broken_link(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}
