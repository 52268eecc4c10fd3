//! Which file of a folder holds which conversation, so that a later save changes only what has changed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::assets::{self, sha256};
use crate::files::{self, failed};
use crate::model::{Tree, record};
use crate::{Conversation, Error, Format, Timestamp, WriteOptions, library};

/// A line for each file. Lines are appended as files are written, so a save that is stopped loses none.
const LEDGER: &str = ".chatsift-files";

/// One state of one conversation.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Version {
    /// Stands for the conversation, its branch and its format.
    key: String,
    /// Changes with whatever shows in its file, but for the time of saving.
    content: String,
    updated_at: Option<Timestamp>,
}

impl Version {
    pub fn of(conversation: &Conversation, format: Format, options: &WriteOptions) -> Self {
        let Conversation { site, title, url, project, branch, updated_at, messages, .. } = conversation;
        let chat =
            Tree::of_branches([conversation.clone()]).map(|tree| library::keys_of(&tree).remove(0)).unwrap_or_default();
        let leaf = branch.as_ref().filter(|branch| !branch.on_screen).map_or("", |branch| &branch.leaf);
        let stamps: Vec<_> = messages.iter().map(|it| (it.role, it.created_at.map(record::time), &it.model)).collect();
        let pictures = conversation.pictures.iter().filter(|picture| picture.exists()).count();
        let about = serde_json::json!([
            site,
            title,
            url,
            project,
            stamps,
            pictures,
            options.details,
            options.images,
            options.no_source
        ])
        .to_string();
        let content =
            record::digest([&about].into_iter().chain(messages.iter().map(|it| &it.content)).map(String::as_str));
        Self { key: record::digest([&chat, leaf, format.id()]), content, updated_at: *updated_at }
    }

    /// For one of the conversation's files, of which `code` and `csv` have several.
    pub fn of_file(&self, suffix: &str, extension: &str) -> Self {
        Self { key: format!("{}{suffix}.{extension}", self.key), ..self.clone() }
    }
}

#[derive(Serialize, Deserialize)]
struct Line {
    #[serde(flatten)]
    version: Version,
    /// The name that it asked for, without a number or an extension.
    stem: String,
    /// Its path in the folder.
    file: String,
    /// Of the bytes that were written, by which a person's edit is seen.
    sha256: String,
}

/// How a conversation's file stands to a version of it.
pub(super) enum Standing {
    /// It has none, or one of another name.
    New,
    Unchanged,
    /// Its file is from a newer copy.
    Newer,
    /// A person changed its file.
    Edited,
    /// This file must be written again.
    Changed(String),
}

pub(super) struct Ledger {
    folder: PathBuf,
    lines: BTreeMap<String, Line>,
    appended: Option<File>,
}

impl Ledger {
    pub fn of(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(LEDGER);
        let text = if path.exists() {
            fs::read(&path).map_err(|error| Error::reading(error).in_file(path.display()))?
        } else {
            Vec::new()
        };
        // A line that was cut off is passed over. The folder may be anyone's, so no line may lead out of it.
        let lines = text.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Line>(line).ok());
        let is_inside =
            |line: &Line| Path::new(&line.file).components().all(|part| matches!(part, Component::Normal(_)));
        let lines = lines.filter(is_inside).map(|line| (line.version.key.clone(), line)).collect();
        Ok(Self { folder: folder.to_owned(), lines, appended: None })
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.lines.values().map(|line| &*line.file)
    }

    pub fn standing(&self, version: &Version, stem: &str) -> Standing {
        let Some(line) = self.lines.get(&version.key) else { return Standing::New };
        let in_place = if line.stem == stem { Standing::Changed(line.file.clone()) } else { Standing::New };
        let Ok(bytes) = fs::read(self.folder.join(&line.file)) else { return in_place };
        match version.updated_at.zip(line.version.updated_at) {
            _ if line.version.content == version.content && line.stem == stem => Standing::Unchanged,
            Some((own, stored)) if own < stored => Standing::Newer,
            _ if sha256(&bytes) != line.sha256 => Standing::Edited,
            _ => in_place,
        }
    }

    /// If the conversation had another file, that goes, unless a person edited it.
    pub fn record(&mut self, version: Version, stem: &str, file: &str, bytes: &[u8]) -> Result<(), Error> {
        let line = Line { version, stem: stem.to_owned(), file: file.to_owned(), sha256: sha256(bytes) };
        let path = self.folder.join(LEDGER);
        let appended = match &mut self.appended {
            Some(open) => open,
            none => none.insert(File::options().append(true).create(true).open(&path).map_err(failed(&path))?),
        };
        appended.write_all(format!("\n{}", serde_json::json!(line)).as_bytes()).map_err(failed(&path))?;
        if let Some(old) = self.lines.insert(line.version.key.clone(), line).filter(|old| old.file != file) {
            let old_path = self.folder.join(&old.file);
            if fs::read(&old_path).is_ok_and(|bytes| sha256(&bytes) == old.sha256) {
                fs::remove_file(&old_path).map_err(failed(&old_path))?;
                assets::remove_moved(&old_path, &self.folder.join(file));
            }
        }
        Ok(())
    }

    /// Leaves one line for each file.
    pub fn compact(self) -> Result<(), Error> {
        let Some(appended) = self.appended else { return Ok(()) };
        drop(appended);
        let text: String = self.lines.values().map(|line| format!("{}\n", serde_json::json!(line))).collect();
        files::write_file(&self.folder.join(LEDGER), text.as_bytes())
    }
}

/// Whether two files differ in nothing but the time of saving.
pub(super) fn is_same_document(a: &[u8], b: &[u8]) -> bool {
    let lines =
        |bytes| <[u8]>::split(bytes, |byte| *byte == b'\n').filter(|line| !line.starts_with(b"  \"exported_at\": "));
    lines(a).eq(lines(b))
}
