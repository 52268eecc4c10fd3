//! Sorts the files of a zip or a folder by name into those worth opening and the rest.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use walkdir::WalkDir;

use super::{IsWanted, StoredFile};
use crate::pattern::pattern;
use crate::{Error, ErrorKind};

static SHARD: LazyLock<Regex> = pattern!(r"(?i-u)^conversations(-\d+)?\.json$");

/// Account data and ChatGPT's look-alikes of its conversations file. They are never opened.
static ACCOUNT_FILE: LazyLock<Regex> = pattern!(
    r"(?ix-u) ^( users? | account | profile | memories | projects | login_history | user_settings | auth | \.?credentials
        | oauth_creds | google_accounts | prod-mc-[\w-]+ | ads | library_files | message_feedback | model_comparisons
        | (shared|sectioned)_conversations | conversation_asset_file_names | export_manifest )\.json$"
);
static MEDIA: LazyLock<Regex> = pattern!(
    r"(?ix-u) \.( png | jpe?g | gif | webp | avif | heic | bmp | ico | svg | dat | wav | mp3 | m4a | ogg | mp4 | mov
        | webm | pdf | docx? | xlsx? | pptx? | od[tsp] | sqlite | db | css | js | woff2? )$"
);
/// The end of the name of a folder that belongs to a chat file or a saved page.
static COMPANION: LazyLock<Regex> = pattern!(r"(?i-u)([_-]files|\.assets)/");
/// The privacy portal's zip of uploads, which is opened only for a picture.
static MEDIA_ZIP: LazyLock<Regex> = pattern!(r"(?i-u)^Files_[\w .-]*\.zip$");

pub(super) fn is_shard(file: &StoredFile) -> bool {
    SHARD.is_match(file.base_name())
}

#[derive(Default)]
pub(super) struct Listing {
    pub chats: Vec<StoredFile>,
    pub all: Vec<StoredFile>,
    pub media_zips: Vec<StoredFile>,
    pub paths: Vec<PathBuf>,
    pub errors: Vec<Error>,
    pub skipped: usize,
    pub has_unwanted: bool,
}

impl Listing {
    pub fn add_folder(&mut self, folder: &Path, is_wanted: IsWanted<'_>) {
        let mut files = Vec::new();
        let is_tooling = |name: &std::ffi::OsStr| name == ".git" || name == "node_modules";
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| !is_tooling(entry.file_name())) {
            let (path, file) = match entry {
                Ok(entry) if !entry.path().is_file() => continue,
                Ok(entry) => (entry.path().to_owned(), StoredFile::on_disk(entry.path())),
                // A link that leads back, or nowhere, hides no chat.
                Err(error) if error.loop_ancestor().is_some() || error.path().is_some_and(is_broken_link) => continue,
                Err(error) => (error.path().unwrap_or(folder).to_owned(), Err(error.into())),
            };
            match file {
                Ok(file) => files.push(file),
                Err(error) => self.errors.push(Error::reading(error).in_file(path.display())),
            }
        }
        self.sort(files, folder.display().to_string().len(), 0, is_wanted);
    }

    pub fn add_zip(&mut self, zip: &StoredFile) {
        self.add_nested_zip(zip, 0);
    }

    fn add_nested_zip(&mut self, zip: &StoredFile, zips_around: usize) {
        if zips_around > 1 {
            return self.errors.push(Error::from(ErrorKind::ZipTooDeep).in_file(&zip.name));
        }
        match zip.entries() {
            Ok(files) => self.sort(files, zip.name.len(), zips_around + 1, &mut |_, _| true),
            Err(error) => self.errors.push(Error::reading(error).in_file(&zip.name)),
        }
    }

    /// `root` is the length of the container's own path in the files' names.
    fn sort(&mut self, files: Vec<StoredFile>, root: usize, zips_around: usize, is_wanted: IsWanted<'_>) {
        let exports: HashSet<_> = files.iter().filter(|file| is_shard(file)).map(StoredFile::folder).collect();
        let stems: HashSet<_> = files.iter().filter_map(|file| Some(file.name.rsplit_once('.')?.0)).collect();
        // What people uploaded to a chat may look like a chat, but is none of theirs.
        let is_upload = |file: &StoredFile| {
            let has_file_id = file.base_name().starts_with("file-") || file.base_name().starts_with("file_");
            (has_file_id && exports.iter().any(|export| file.name.starts_with(export)))
                || file.name.contains("/prod-mc-asset-server/")
                || COMPANION
                    .find_iter(&file.name)
                    .any(|end| end.start() > root && stems.contains(&file.name[..end.start()]))
        };
        for file in &files {
            let (name, path) = (file.base_name(), file.name.get(root..).unwrap_or(&file.name));
            let beside_shards = exports.contains(file.folder());
            let mac_debris = path.contains("__MACOSX/") || name.starts_with("._") || name == ".DS_Store";
            if mac_debris || MEDIA.is_match(name) || is_upload(file) {
                continue;
            }
            if file.disk_path().is_some_and(|path| path.metadata().is_ok_and(|metadata| !is_wanted(path, &metadata))) {
                self.has_unwanted = true;
                continue;
            }
            if name == "export_manifest.json" {
                self.errors.extend(missing_shards(file, &files));
            }
            if ACCOUNT_FILE.is_match(name) || (name == "chat.html" && beside_shards) {
                self.skipped += 1;
            } else if MEDIA_ZIP.is_match(name) {
                self.media_zips.push(file.clone());
            } else if name.to_ascii_lowercase().ends_with(".zip") {
                self.add_nested_zip(file, zips_around);
            } else {
                self.chats.push(file.clone());
            }
            self.paths.extend(file.disk_path().and_then(|path| path.canonicalize().ok()));
        }
        self.all.extend(files);
    }
}

fn is_broken_link(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

#[derive(Deserialize)]
struct Manifest {
    logical_files: HashMap<String, LogicalFile>,
}

#[derive(Deserialize)]
struct LogicalFile {
    #[serde(default)]
    files: Vec<String>,
}

/// The shards that ChatGPT's manifest lists and the export lacks.
fn missing_shards(manifest: &StoredFile, files: &[StoredFile]) -> Vec<Error> {
    let parsed = manifest.with_text(|text| Ok(serde_json::from_reader::<_, Manifest>(std::io::BufReader::new(text))?));
    let listed = parsed.ok().and_then(|mut manifest| manifest.logical_files.remove("conversations.json"));
    let present: HashSet<_> = files.iter().filter_map(|file| file.name.strip_prefix(manifest.folder())).collect();
    let missing = listed.into_iter().flat_map(|listed| listed.files).filter(|name| !present.contains(name.as_str()));
    let export = manifest.folder().trim_end_matches('/');
    missing.map(|name| Error::from(ErrorKind::MissingShard).in_file(export).because(name)).collect()
}
