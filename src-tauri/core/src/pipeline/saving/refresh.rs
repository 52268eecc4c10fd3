//! Which file of a folder holds which conversation, so that a later save changes only what has changed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::assets::{self, sha256};
use super::version::Version;
use crate::Error;
use crate::files::{self, failed};
use crate::paths::stays_in_folder;

/// A line for each file. Lines are appended as files are written, so a save that is stopped loses none.
const LEDGER: &str = ".chatsift-files";

#[derive(Clone, Serialize, Deserialize)]
struct Line {
    #[serde(flatten)]
    version: Version,
    /// The name that it asked for, without a number or an extension.
    stem: String,
    /// Its path in the folder.
    file: String,
    /// A digest of the bytes that were written, by which a person's edit is seen.
    sha256: String,
    /// Whether its chat has gone on in another file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_set_aside: bool,
}

/// How the file that a conversation already has compares with the version that is being saved.
pub(super) enum Standing {
    /// It has none.
    New,
    Unchanged,
    /// Its file is from a newer copy.
    Newer,
    /// Its file has messages or pictures that this copy lacks.
    Fuller,
    /// Its file hides words that this version shows.
    MoreRedacted,
    /// A person changed its file.
    Edited,
    /// This file must be written again.
    Changed(String),
    /// The same, and it must get another name.
    Renamed(String),
}

pub(super) struct Ledger {
    folder: PathBuf,
    lines: BTreeMap<String, Line>,
    /// The keys of the lines that have each other key.
    by_other_key: HashMap<String, Vec<String>>,
    /// The keys that this save has met.
    met: HashSet<String>,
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
        let is_inside = |line: &Line| stays_in_folder(&line.file);
        // A save that was stopped has left the earlier lines of its files.
        let by_file: HashMap<_, _> =
            lines.filter(is_inside).enumerate().map(|(at, line)| (line.file.clone(), (at, line))).collect();
        let in_order: BTreeMap<_, _> = by_file.into_values().collect();
        let lines: BTreeMap<_, _> = in_order.into_values().map(|line| (line.version.key.clone(), line)).collect();
        let mut by_other_key: HashMap<_, Vec<_>> = HashMap::new();
        for (key, line) in &lines {
            for other in line.version.other_keys.iter().flatten() {
                by_other_key.entry(other.clone()).or_default().push(key.clone());
            }
        }
        Ok(Self { folder: folder.to_owned(), lines, by_other_key, met: HashSet::new(), appended: None })
    }

    /// Gives a version the line of its chat, if that is under another key. Two chats of one save never share a line.
    pub fn follow(&mut self, version: &mut Version) {
        while !self.met.insert(version.key.clone()) {
            version.key.push('+');
        }
        if self.lines.contains_key(&version.key) {
            return;
        }
        let lines_with = |other: &Option<String>| {
            other.as_ref().and_then(|other| self.by_other_key.get(other)).into_iter().flatten()
        };
        let is_start = |key: &&String| self.lines.get(*key).is_some_and(|line| version.has_all_of(&line.version));
        let [by_id, by_opening] = version.other_keys.each_ref().map(lines_with);
        let earlier = by_id.chain(by_opening.filter(is_start)).find(|key| !self.met.contains(*key));
        if let Some(mut line) = earlier.cloned().and_then(|key| self.lines.remove(&key)) {
            line.version.key.clone_from(&version.key);
            self.lines.insert(version.key.clone(), line);
        }
    }

    /// Keeps a version's file from later saves, but for those that redact more.
    pub fn set_aside(&mut self, version: &Version) -> Result<(), Error> {
        let Some(mut line) = self.lines.remove(&version.key) else { return Ok(()) };
        line.version.key = format!("{} in {}", version.key, line.file);
        (line.version.other_keys, line.is_set_aside) = (Default::default(), true);
        self.append(line)
    }

    /// Whether a version's file was written with these very bytes.
    pub fn has_written(&self, version: &Version, bytes: &[u8]) -> bool {
        self.lines.get(&version.key).is_some_and(|line| line.sha256 == sha256(bytes))
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.lines.values().map(|line| &*line.file)
    }

    pub fn standing(&self, version: &Version, stem: &str, is_forced: bool) -> Standing {
        let Some(line) = self.lines.get(&version.key) else { return Standing::New };
        let (path, has_same_name) = (self.folder.join(&line.file), line.stem == stem);
        let Ok(bytes) = fs::read(&path) else {
            return if has_same_name { Standing::Changed(line.file.clone()) } else { Standing::New };
        };
        let lacks_assets = version.pictures > 0 && assets::are_missing(&path, &bytes);
        let may_keep_file = !version.hides_more_than(&line.version);
        if line.version.content == version.content && has_same_name && !lacks_assets {
            Standing::Unchanged
        } else if may_keep_file && version.is_older_than(&line.version) {
            Standing::Newer
        } else if !is_forced && version.shows_more_than(&line.version) {
            Standing::MoreRedacted
        } else if may_keep_file && version.is_slimmer_than(&line.version) {
            Standing::Fuller
        } else if !is_forced && sha256(&bytes) != line.sha256 {
            Standing::Edited
        } else if has_same_name {
            Standing::Changed(line.file.clone())
        } else {
            Standing::Renamed(line.file.clone())
        }
    }

    pub fn record(&mut self, version: Version, stem: &str, file: &str, bytes: &[u8]) -> Result<(), Error> {
        let (stem, file) = (stem.to_owned(), file.to_owned());
        self.append(Line { version, stem, file, sha256: sha256(bytes), is_set_aside: false })
    }

    fn append(&mut self, line: Line) -> Result<(), Error> {
        let path = self.folder.join(LEDGER);
        self.appended()?.write_all(format!("\n{}", serde_json::json!(line)).as_bytes()).map_err(failed(&path))?;
        self.lines.insert(line.version.key.clone(), line);
        Ok(())
    }

    /// Notes that a file which is up to date needs this version's redaction, and no more.
    pub fn confirm(&mut self, version: &Version) -> Result<(), Error> {
        let has_other_rules =
            |line: &&Line| version.has_rule_beyond(&line.version) || version.shows_more_than(&line.version);
        let Some(line) = self.lines.get(&version.key).filter(has_other_rules) else {
            return Ok(());
        };
        self.append(Line { version: version.clone(), ..line.clone() })
    }

    /// Whether a version's file has something that the version lacks.
    pub fn is_ahead_of(&self, version: &Version) -> bool {
        self.lines
            .get(&version.key)
            .is_some_and(|line| version.is_older_than(&line.version) || version.is_slimmer_than(&line.version))
    }

    /// How many files this save has not met, and were written with less redaction than one of its versions.
    pub fn less_redacted_files(&self, version: &Version) -> usize {
        let unmet = self.lines.values().filter(|line| !self.met.contains(&line.version.key) && !line.is_set_aside);
        unmet
            .filter(|line| version.may_have_rule_beyond(&line.version) && self.folder.join(&line.file).exists())
            .count()
    }

    /// A redaction can change the names of a chat's files, or their number. So those that this save has not met go.
    /// Tells whether one of them was set aside.
    pub fn remove_unredacted(&mut self, chat: &Version) -> Result<bool, Error> {
        if !chat.is_redacted {
            return Ok(false);
        }
        let own = self.lines.range(chat.key.clone()..).take_while(|(key, _)| key.starts_with(&chat.key));
        let may_have_words = own.filter(|(_, line)| !line.is_set_aside || chat.hides_more_than(&line.version));
        let keys = may_have_words.map(|(key, _)| key);
        let unmet: Vec<_> = keys.filter(|key| !self.met.contains(*key) && !key.ends_with('+')).cloned().collect();
        let has_fuller_file = unmet.iter().any(|key| self.lines[key].is_set_aside);
        for key in unmet {
            self.appended()?;
            self.lines.get(&key).map_or(Ok(()), |old| self.remove_unedited(old))?;
            self.lines.remove(&key);
        }
        Ok(has_fuller_file)
    }

    fn remove_unedited(&self, old: &Line) -> Result<(), Error> {
        let path = self.folder.join(&old.file);
        if fs::read(&path).is_ok_and(|bytes| sha256(&bytes) == old.sha256) {
            files::remove(&path)?;
            // They may be named after a redacted title.
            files::remove_empty_folders(&path, &self.folder);
        }
        Ok(())
    }

    fn appended(&mut self) -> Result<&mut File, Error> {
        let path = self.folder.join(LEDGER);
        Ok(match &mut self.appended {
            Some(open) => open,
            none => none.insert(File::options().append(true).create(true).open(&path).map_err(failed(&path))?),
        })
    }

    /// Leaves one line for each file.
    pub fn compact(self) -> Result<(), Error> {
        let Some(appended) = self.appended else { return Ok(()) };
        drop(appended);
        let text: String = self.lines.values().map(|line| format!("{}\n", serde_json::json!(line))).collect();
        files::write_file(&self.folder.join(LEDGER), text.as_bytes())
    }
}
