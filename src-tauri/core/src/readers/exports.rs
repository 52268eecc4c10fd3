//! What the services put into an export besides chats, and how it is known by name. `input` knows no service.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::io::BufReader;
use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;
use serde::Deserialize;

use super::plan::is_certainly_chat;
use crate::input::{Conventions, IsWanted, Purpose, StoredFile};
use crate::pattern::pattern;
use crate::{Error, ErrorKind, Input, Inputs};

static CONVENTIONS: Conventions = Conventions { purposes, is_certainly_chat, missing_files, picture_name };

impl Inputs {
    /// Lists the inputs' files. What cannot be opened is reported when they are read.
    pub fn open(inputs: impl IntoIterator<Item = Input>) -> Self {
        Self::open_where(inputs, &mut |_, _| true)
    }

    /// Asks `is_wanted` once for each file on disk that could hold chats, before it is opened. An unwanted file is
    /// neither read nor counted, but can still be found as a picture or a neighbour.
    pub(crate) fn open_where(inputs: impl IntoIterator<Item = Input>, is_wanted: IsWanted<'_>) -> Self {
        Self::list(inputs, &CONVENTIONS, is_wanted)
    }
}

/// ChatGPT's export repeats its conversations in this page, as an array after this text.
const CHAT_PAGE: &str = "chat.html";
pub(super) const CHAT_PAGE_MARKER: &str = "var jsonData = ";

const MANIFEST: &str = "export_manifest.json";

static SHARD: LazyLock<Regex> = pattern!(r"(?i-u)^conversations(-\d+)?\.json$");
/// The files that show a folder to be an export: a shard, DeepSeek's, Grok's, and the zip of OpenAI's privacy portal.
static MAIN_FILE: LazyLock<Regex> = pattern!(
    r"^((?i-u:conversations(-\d+)?\.json)|chat_session_index\.json|prod-grok-backend\.json|Conversations_.*\.zip)$"
);

/// Credentials, account data and ChatGPT's look-alikes of its conversations file, under names that no chat has.
static ACCOUNT_FILE: LazyLock<Regex> = pattern!(
    r"(?ix-u) ^( login_history | user_settings | \.credentials | oauth_creds | google_accounts | prod-mc-[\w-]+
        | library_files | message_feedback | model_comparisons | (shared|sectioned)_conversations
        | conversation_asset_file_names )\.json$"
);
/// The same under a word that may be a chat's title. Claude's export has a folder for some: `projects/UUID.json`.
static ACCOUNT_WORD: LazyLock<Regex> = pattern!(
    r"(?ix-u) /( users? | account | profile | memories | projects | auth | credentials | ads
        | (projects|memories)/[0-9a-f-]{36} )\.json(\.gz|\.zst)?$"
);

/// A chat may have such a name too, as AI Studio's `Intro to Node.js` has.
static MEDIA: LazyLock<Regex> = pattern!(
    r"(?ix-u) \.( png | jpe?g | gif | webp | avif | heic | bmp | ico | svg | dat | wav | mp3 | m4a | ogg | mp4 | mov
        | webm | pdf | docx? | xlsx? | pptx? | od[tsp] | (sqlite|db)(-wal|-shm|-journal)? | css | js | woff2? )$"
);
/// People print or save a chat as one of these, and must learn that it was not read.
static DOCUMENT: LazyLock<Regex> = pattern!(r"(?i-u)\.(pdf|docx?|odt)$");
/// ChatGPT puts an id before an upload's name: `file-A1b2-notes.txt`.
static UPLOAD_ID: LazyLock<Regex> = pattern!(r"^file[-_]");
/// An id in full needs no export beside it, which a zip that is cut off may have lost.
static WHOLE_UPLOAD_ID: LazyLock<Regex> = pattern!(r"^(file-[A-Za-z0-9]{22,24}|file_[0-9a-f]{32})-");
/// A title that starts alike: `file-handling.json`.
static TITLE_LIKE_UPLOAD_ID: LazyLock<Regex> = pattern!(r"^file[-_][a-z]+[ ._-]");
const GROK_UPLOADS: &str = "/prod-mc-asset-server/";
/// The privacy portal's zip of uploads.
static UPLOADS_ZIP: LazyLock<Regex> = pattern!(r"(?i-u)^Files_[\w .-]*\.zip$");
/// The end of the name of a folder that belongs to a chat file or a saved page: `Tea_files/` beside `Tea.html`.
static COMPANION: LazyLock<Regex> = pattern!(r"(?i-u)([_-]files|\.assets)/");

/// Google's Takeout holds mail, searches and talks with people. Only what is on Drive is the user's own choice.
static TAKEOUT_PRODUCT: LazyLock<Regex> = pattern!(r"(?:^|/)Takeout/[^/]+/");
/// What was uploaded to Gemini lies beside its activity, with a hash after its name: `notes-0123456789abcdef.txt`.
static TAKEOUT_UPLOAD: LazyLock<Regex> = pattern!(r"-[0-9a-f]{16}(\.\w+)?$");

fn purposes(container: &str, files: &[StoredFile]) -> Vec<Purpose> {
    let folders_with =
        |is_mark: fn(&StoredFile) -> bool| files.iter().filter(move |file| is_mark(file)).map(StoredFile::folder);
    let surroundings = Surroundings {
        root: container.len(),
        exports: folders_with(|file| MAIN_FILE.is_match(file.base_name())).collect(),
        accounts: folders_with(|file| matches!(file.base_name(), "user.json" | "users.json" | MANIFEST)).collect(),
        files,
        names: OnceCell::new(),
    };
    let of_one_folder = |files: &[StoredFile]| {
        let folder = surroundings.folder(files[0].folder());
        Vec::from_iter(files.iter().map(|file| surroundings.purpose(file, &folder)))
    };
    files.chunk_by(|a, b| a.folder() == b.folder()).flat_map(of_one_folder).collect()
}

/// What the other files of a folder or an archive tell about each.
struct Surroundings<'a> {
    /// The length of the container's own path in the files' names.
    root: usize,
    files: &'a [StoredFile],
    /// The folders with an export's conversations, and those with its account's data.
    exports: HashSet<&'a str>,
    accounts: HashSet<&'a str>,
    names: OnceCell<HashSet<&'a str>>,
}

/// What holds for all files of one folder.
struct Folder {
    has_export: bool,
    has_account: bool,
    /// Whether it or a folder above it has an export.
    is_below_export: bool,
    is_in_takeout: bool,
    holds_uploads: bool,
}

impl Surroundings<'_> {
    fn folder(&self, path: &str) -> Folder {
        Folder {
            has_export: self.exports.contains(path),
            has_account: self.accounts.contains(path),
            is_below_export: path.match_indices('/').any(|(slash, _)| self.exports.contains(&path[..=slash])),
            is_in_takeout: is_in_takeout(path),
            holds_uploads: path.contains(GROK_UPLOADS) || self.is_in_companion(path),
        }
    }

    fn purpose(&self, file: &StoredFile, folder: &Folder) -> Purpose {
        let name = file.base_name();
        let is_loose_document = || DOCUMENT.is_match(name) && !folder.is_below_export && !folder.is_in_takeout;
        match name {
            _ if folder.holds_uploads || WHOLE_UPLOAD_ID.is_match(name) => Purpose::Upload,
            _ if folder.is_below_export && UPLOAD_ID.is_match(name) => {
                let may_be_title = file.disk_path().is_some() && TITLE_LIKE_UPLOAD_ID.is_match(name);
                if may_be_title { Purpose::LikelyUpload } else { Purpose::Upload }
            }
            _ if !self.exports.is_empty() && UPLOADS_ZIP.is_match(name) => Purpose::Uploads,
            _ if MEDIA.is_match(name) => {
                if is_loose_document() {
                    Purpose::Document
                } else {
                    Purpose::LikelyUpload
                }
            }
            _ if folder.has_export && SHARD.is_match(name) => Purpose::Shard,
            MANIFEST => Purpose::Manifest,
            CHAT_PAGE if folder.has_export => Purpose::Private,
            _ if ACCOUNT_FILE.is_match(name) => Purpose::Private,
            _ if ACCOUNT_WORD.is_match(&file.name) => {
                let is_as_exported = folder.has_export && !name.contains(char::is_uppercase);
                if is_as_exported { Purpose::Private } else { Purpose::LikelyPrivate }
            }
            _ if folder.has_export && folder.has_account && name.ends_with(".json") => Purpose::PartOfExport,
            _ if folder.is_in_takeout && TAKEOUT_UPLOAD.is_match(name) => Purpose::Upload,
            _ if folder.is_in_takeout => Purpose::PartOfExport,
            _ => Purpose::Unknown,
        }
    }

    fn is_in_companion(&self, folder: &str) -> bool {
        COMPANION.find_iter(folder).filter(|end| end.start() > self.root).any(|end| {
            let owners: &[&str] = if end.as_str() == ".assets/" {
                &["md", "json", "jsonl", "txt", "html"]
            } else {
                &["json", "html", "htm"]
            };
            let (stem, names) = (
                &folder[..end.start()],
                self.names.get_or_init(|| self.files.iter().map(|file| &*file.name).collect()),
            );
            owners.iter().any(|extension| names.contains(format!("{stem}.{extension}").as_str()))
        })
    }
}

fn is_in_takeout(folder: &str) -> bool {
    TAKEOUT_PRODUCT.find(folder).is_some_and(|product| !product.as_str().ends_with("/Drive/"))
}

/// Grok stores an upload as `ID/content`.
fn picture_name(path: &str) -> &str {
    path.strip_suffix("/content").unwrap_or(path).rsplit('/').next().unwrap_or("")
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
fn missing_files(manifest: &StoredFile, files: &[StoredFile]) -> Vec<Error> {
    let parsed = manifest.with_text(|text| Ok(serde_json::from_reader::<_, Manifest>(BufReader::new(text))?));
    let listed = parsed.ok().and_then(|mut manifest| manifest.logical_files.remove("conversations.json"));
    let beside = files.iter().filter(|file| file.folder() == manifest.folder());
    let present: HashSet<_> = beside.map(StoredFile::base_name).collect();
    let missing = listed.into_iter().flat_map(|listed| listed.files).filter(|name| !present.contains(name.as_str()));
    let export = manifest.folder().trim_end_matches('/');
    missing.map(|name| Error::from(ErrorKind::MissingShard).in_file(export).because(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ReadOptions;

    #[test]
    fn an_unwanted_file_is_neither_read_nor_counted_but_stays_a_neighbour() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["new.json", "old.json", "old.zip", "user.json"] {
            std::fs::write(folder.path().join(name), r#"[{"role": "user", "content": "Hi"}]"#).unwrap();
        }
        let inputs = || [Input::Path(folder.path().into()), Input::Path(folder.path().join("old.json"))];
        let mut questions = 0;
        let opened = Inputs::open_where(inputs(), &mut |path, _| {
            questions += 1;
            path.ends_with("new.json")
        });
        let (conversations, account) = opened.read_all(&ReadOptions::default());
        assert_eq!((questions, conversations.len(), account.errors.len()), (5, 1, 0));
        assert_eq!(account.notices().iter().count(), 0);
        assert!(opened.sources[0].neighbour("old.json").is_some());
        assert_eq!(Inputs::open_where(inputs(), &mut |_, _| false).read_all(&ReadOptions::default()).1.errors, []);
    }
}
