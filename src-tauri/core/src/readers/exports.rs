//! What the services put into an export besides chats, and how it is known by name. `input` knows no service.

use std::collections::{HashMap, HashSet};
use std::io::BufReader;
use std::sync::LazyLock;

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
/// The other files that show a folder to be an export: DeepSeek's, Grok's, and the zip of OpenAI's privacy portal.
static MAIN_FILE: LazyLock<Regex> =
    pattern!(r"^(chat_session_index\.json|prod-grok-backend\.json|Conversations_.*\.zip)$");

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
static TAKEOUT_PRODUCT: LazyLock<Regex> = pattern!(r"(?:^|/)Takeout/([^/]+)/");
/// What was uploaded to Gemini lies beside its activity, with a hash after its name: `notes-0123456789abcdef.txt`.
static TAKEOUT_UPLOAD: LazyLock<Regex> = pattern!(r"-[0-9a-f]{16}(\.\w+)?$");

fn purposes(container: &str, files: &[StoredFile]) -> Vec<Purpose> {
    let folders_with =
        |is_mark: fn(&StoredFile) -> bool| files.iter().filter(move |file| is_mark(file)).map(StoredFile::folder);
    let surroundings = Surroundings {
        root: container.len(),
        exports: folders_with(|file| SHARD.is_match(file.base_name()) || MAIN_FILE.is_match(file.base_name()))
            .collect(),
        accounts: folders_with(|file| matches!(file.base_name(), "user.json" | "users.json" | MANIFEST)).collect(),
        names: files.iter().map(|file| file.name.as_str()).collect(),
    };
    files.iter().map(|file| surroundings.purpose(file)).collect()
}

/// What the other files of a folder or an archive tell about each.
struct Surroundings<'a> {
    /// The length of the container's own path in the files' names.
    root: usize,
    /// The folders with an export's conversations, and those with its account's data.
    exports: HashSet<&'a str>,
    accounts: HashSet<&'a str>,
    names: HashSet<&'a str>,
}

impl Surroundings<'_> {
    fn purpose(&self, file: &StoredFile) -> Purpose {
        let name = file.base_name();
        let beside_export = self.exports.contains(file.folder());
        match name {
            _ if file.name.contains(GROK_UPLOADS) || self.is_in_companion(file) => Purpose::Upload,
            _ if WHOLE_UPLOAD_ID.is_match(name) => Purpose::Upload,
            _ if UPLOAD_ID.is_match(name) && self.is_below_export(file) => {
                let may_be_title = file.disk_path().is_some() && TITLE_LIKE_UPLOAD_ID.is_match(name);
                if may_be_title { Purpose::LikelyUpload } else { Purpose::Upload }
            }
            _ if UPLOADS_ZIP.is_match(name) && !self.exports.is_empty() => Purpose::Uploads,
            _ if MEDIA.is_match(name) && self.is_loose_document(file) => Purpose::Document,
            _ if MEDIA.is_match(name) => Purpose::LikelyUpload,
            _ if SHARD.is_match(name) => Purpose::Shard,
            MANIFEST => Purpose::Manifest,
            CHAT_PAGE if beside_export => Purpose::Private,
            _ if ACCOUNT_FILE.is_match(name) => Purpose::Private,
            _ if ACCOUNT_WORD.is_match(&file.name) => {
                let is_as_exported = beside_export && !name.contains(char::is_uppercase);
                if is_as_exported { Purpose::Private } else { Purpose::LikelyPrivate }
            }
            _ if beside_export && self.accounts.contains(file.folder()) && name.ends_with(".json") => {
                Purpose::PartOfExport
            }
            _ if is_in_takeout(file) && TAKEOUT_UPLOAD.is_match(name) => Purpose::Upload,
            _ if is_in_takeout(file) => Purpose::PartOfExport,
            _ => Purpose::Unknown,
        }
    }

    fn is_loose_document(&self, file: &StoredFile) -> bool {
        DOCUMENT.is_match(file.base_name()) && !self.is_below_export(file) && !is_in_takeout(file)
    }

    fn is_below_export(&self, file: &StoredFile) -> bool {
        file.name.match_indices('/').any(|(slash, _)| self.exports.contains(&file.name[..=slash]))
    }

    fn is_in_companion(&self, file: &StoredFile) -> bool {
        COMPANION.find_iter(&file.name).filter(|end| end.start() > self.root).any(|end| {
            let owners: &[&str] = if end.as_str() == ".assets/" {
                &["md", "json", "jsonl", "txt", "html"]
            } else {
                &["json", "html", "htm"]
            };
            let stem = &file.name[..end.start()];
            owners.iter().any(|extension| self.names.contains(format!("{stem}.{extension}").as_str()))
        })
    }
}

fn is_in_takeout(file: &StoredFile) -> bool {
    TAKEOUT_PRODUCT.captures(&file.name).is_some_and(|product| &product[1] != "Drive")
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
