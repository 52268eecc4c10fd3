//! A folder with a file for each conversation.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use xxhash_rust::xxh3::Xxh3;

use super::Saved;
use super::assets::{self, Assets};
use super::encoder::{Content, Encoded, Encoder};
use super::refresh::{Ledger, Standing};
use super::version::Version;
use crate::writers::Written;
use crate::{Error, ErrorKind, Format, NoticeKind, Notices, files, paths};

#[derive(Default)]
pub(super) struct Folder {
    path: PathBuf,
    replace: bool,
    /// Whether this save makes the folder, so that all its names are most likely free.
    is_new: bool,
    inputs: HashSet<PathBuf>,
    /// In lower case, since some file systems ignore case.
    taken: HashSet<String>,
    last_number: HashMap<String, usize>,
    /// The files that were in the way of another chat of their name, by their [`digest`].
    passed_over: HashMap<u128, String>,
    /// The same by their stem and extension. A file that points to pictures beside it can be compared only in place.
    passed_over_with_pictures: HashMap<(String, String), Vec<String>>,
    /// What earlier saves wrote, if the folder is refreshed.
    ledger: Option<Ledger>,
    /// What is to be said of the chat that is being saved, however many files it has.
    notice_of_chat: Option<NoticeKind>,
    last_version: Option<Version>,
}

/// Makes a file's bytes, given the path that it will have.
type Make<'a> = dyn FnMut(&Path) -> Result<Rc<Vec<u8>>, Error> + 'a;

/// One file of a chat.
struct NewFile<'a> {
    stem: String,
    extension: &'a str,
    /// If not, its bytes depend on its name, and making them stores pictures.
    is_ready: bool,
    make: &'a mut Make<'a>,
}

impl Folder {
    pub fn new(path: PathBuf, replace: bool, inputs: HashSet<PathBuf>) -> Self {
        let is_new = !path.exists();
        Self { path, replace, is_new, inputs, ..Self::default() }
    }

    pub fn refreshed(mut self) -> Result<Self, Error> {
        let ledger = Ledger::of(&self.path)?;
        self.taken.extend(ledger.files().map(str::to_lowercase));
        self.ledger = Some(ledger);
        Ok(self)
    }

    /// The next name for this stem that this save has not used: `a.md`, then `a (2).md`.
    fn next_name(&mut self, stem: &str, extension: &str) -> String {
        let number = self.last_number.entry(format!("{stem}.{extension}").to_lowercase()).or_default();
        loop {
            *number += 1;
            let dot = if extension.is_empty() { "" } else { "." };
            let name = if *number == 1 {
                format!("{stem}{dot}{extension}")
            } else {
                format!("{stem} ({number}){dot}{extension}")
            };
            if self.taken.insert(name.to_lowercase()) {
                return name;
            }
        }
    }

    fn may_replace(&self, path: &Path) -> bool {
        self.replace && !paths::is_among(path, &self.inputs)
    }

    pub fn free_path(&mut self, stem: &str, extension: &str) -> PathBuf {
        loop {
            let name = self.next_name(stem, extension);
            let path = self.path.join(name);
            if path.symlink_metadata().is_err() || self.may_replace(&path) {
                return path;
            }
        }
    }

    pub fn add(
        &mut self,
        Encoded { name, version, content, .. }: Encoded,
        encoder: &Encoder,
        saved: &mut Saved,
    ) -> Result<(), Error> {
        // Each chat's files get a folder of their own, also where two chats have one name.
        let name = if encoder.format == Format::Files { self.next_name(&name, "") } else { name };
        let mut outcomes = Vec::new();
        match content {
            Content::Files(files) => {
                for Written { suffix, extension, bytes } in files? {
                    let bytes = Rc::new(bytes);
                    let make = &mut |_: &Path| Ok(bytes.clone());
                    let file = NewFile { stem: format!("{name}{suffix}"), extension: &extension, is_ready: true, make };
                    let version = version.as_ref().map(|chat| chat.of_file(&suffix, &extension));
                    outcomes.push(self.save(file, version, saved));
                }
            }
            Content::AwaitsName(tree) => {
                let mut notices = Notices::default();
                let mut make = |path: &Path| {
                    let mut tree = (*tree).clone();
                    notices = Notices::default();
                    Assets::beside(path).store(&mut tree, encoder.format, &mut notices)?;
                    Ok(encoder.write(&[tree], &mut notices)?.pop().map(|file| file.bytes).unwrap_or_default().into())
                };
                let extension = encoder.format.extension();
                let file = NewFile { stem: name, extension, is_ready: false, make: &mut make };
                outcomes.push(self.save(file, version.as_ref().map(|chat| chat.of_file("", extension)), saved));
                saved.notices.merge(&notices);
            }
            Content::Stored(_) | Content::Chapter(_) => return Err(ErrorKind::WrongDestination.into()),
        }
        if let Some((ledger, chat)) = self.ledger.as_mut().zip(version) {
            match ledger.remove_unredacted(&chat) {
                Ok(true) => self.notice_of_chat = Some(NoticeKind::RedactedOverFuller),
                Ok(false) => {}
                Err(error) => outcomes.push(Err(error)),
            }
            self.last_version = Some(chat);
        }
        self.notice_of_chat.take().into_iter().for_each(|notice| saved.notices.add(notice, 1));
        saved.conversations += usize::from(outcomes.iter().any(|outcome| matches!(outcome, Ok(None))));
        for outcome in outcomes {
            match outcome {
                Ok(left_alone) => left_alone.into_iter().for_each(|why| saved.notices.add(why, 1)),
                // The other chats' files may have words that must go.
                Err(error) if error.kind == ErrorKind::ReadOnly => saved.refusals.push(error),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Writes a file, or says why there was no need.
    fn save(
        &mut self,
        mut file: NewFile<'_>,
        mut version: Option<Version>,
        saved: &mut Saved,
    ) -> Result<Option<NoticeKind>, Error> {
        let mut standing = Standing::New;
        if let Some((ledger, version)) = self.ledger.as_mut().zip(version.as_mut()) {
            ledger.follow(version);
            standing = ledger.standing(version, &file.stem, self.replace);
            match standing {
                Standing::Unchanged => ledger.confirm(version)?,
                // What the copy lacks may be in another of the chat's files.
                Standing::Fuller if file.is_ready && ledger.has_written(version, &(file.make)(&self.path)?) => {
                    standing = Standing::Unchanged;
                }
                Standing::Fuller => {
                    ledger.set_aside(version)?;
                    self.notice_of_chat = Some(NoticeKind::SlimmerCopies);
                }
                Standing::Changed(_) | Standing::Renamed(_) if version.is_redacted && ledger.is_ahead_of(version) => {
                    self.notice_of_chat = Some(NoticeKind::RedactedOverFuller);
                }
                _ => {}
            }
        }
        let (name, bytes) = match standing {
            Standing::Unchanged => return Ok(Some(NoticeKind::UnchangedFiles)),
            Standing::Newer => return Ok(Some(NoticeKind::OlderCopies)),
            Standing::MoreRedacted => return Ok(Some(NoticeKind::MoreRedactedFiles)),
            Standing::Edited => return Ok(Some(NoticeKind::EditedFiles)),
            Standing::Changed(name) => {
                let bytes = (file.make)(&self.path.join(&name))?;
                files::replace_quickly(&self.path.join(&name), &bytes).map(|()| (name, bytes))?
            }
            Standing::Renamed(old_name) => self.rename(&old_name, &mut file)?,
            Standing::New | Standing::Fuller => match self.write_new(&mut file)? {
                (.., false) if self.ledger.is_none() => return Ok(Some(NoticeKind::UnchangedFiles)),
                (name, bytes, _) => (name, bytes),
            },
        };
        if let Some((ledger, version)) = self.ledger.as_mut().zip(version) {
            ledger.record(version, &file.stem, &name, &bytes)?;
        }
        (saved.files, saved.path) = (saved.files + 1, Some(self.path.join(name)));
        Ok(None)
    }

    /// The old file itself gets the new name, so that it keeps its permissions, and a link stays a link.
    fn rename(&mut self, old_name: &str, file: &mut NewFile<'_>) -> Result<(String, Rc<Vec<u8>>), Error> {
        let old = self.path.join(old_name);
        files::refuse_read_only(&old)?;
        let (name, bytes, _) = self.write_new(file)?;
        let new = self.path.join(&name);
        files::replace_quickly(&old, &bytes)?;
        files::move_over(&old, &new)?;
        assets::move_along(&old, &new);
        files::remove_empty_folders(&old, &self.path);
        Ok((name, bytes))
    }

    /// Writes under the first name that is free, unless a file before that has this very document, and says which it was.
    /// Another program may take a name at any moment.
    fn write_new(&mut self, file: &mut NewFile<'_>) -> Result<(String, Rc<Vec<u8>>, bool), Error> {
        let (stem, extension, is_ready, make) = (&*file.stem, file.extension, file.is_ready, &mut *file.make);
        let digest = |bytes: &[u8]| digest(stem, extension, bytes);
        if is_ready && !self.passed_over.is_empty() {
            let bytes = make(&self.path)?;
            if let Some(name) = self.passed_over.remove(&digest(&bytes)) {
                return Ok((name, bytes, false));
            }
        }
        let key = || (stem.to_owned(), extension.to_owned());
        if let Some(names) = (!is_ready).then(|| self.passed_over_with_pictures.get_mut(&key())).flatten() {
            for at in 0..names.len() {
                let path = self.path.join(&names[at]);
                let existing = std::fs::read(&path).unwrap_or_default();
                if would_be(digest(&existing), &path, &digest, make)? {
                    return Ok((names.remove(at), existing.into(), false));
                }
            }
        }
        loop {
            let name = self.next_name(stem, extension);
            let path = self.path.join(&name);
            if (self.is_new && is_ready) || path.symlink_metadata().is_err() {
                let bytes = make(&path)?;
                if files::write_if_new(&path, &bytes)? {
                    return Ok((name, bytes, true));
                }
            } else if self.ledger.is_none() && self.may_replace(&path) {
                let bytes = make(&path)?;
                return files::replace_quickly(&path, &bytes).map(|()| (name, bytes, true));
            } else if let Ok(existing) = std::fs::read(&path) {
                let its_digest = digest(&existing);
                if would_be(its_digest, &path, &digest, make)? {
                    return Ok((name, existing.into(), false));
                }
                if memchr::memmem::find(&existing, b".assets/").is_some() {
                    self.passed_over_with_pictures.entry(key()).or_default().push(name.clone());
                }
                // A ledger records the bytes that are in the file.
                self.passed_over.extend(self.ledger.is_none().then_some((its_digest, name)));
            }
        }
    }

    pub fn finish(self, saved: &mut Saved) -> Result<(), Error> {
        if saved.files != 1 {
            saved.path = Some(self.path);
        }
        if let Some((ledger, version)) = self.ledger.as_ref().zip(self.last_version) {
            saved.notices.add(NoticeKind::LessRedactedFiles, ledger.less_redacted_files(&version));
        }
        self.ledger.map_or(Ok(()), Ledger::compact)
    }
}

/// Whether a file that is made at `path` would have this digest. If not, the pictures that making it stored go again.
fn would_be(wanted: u128, path: &Path, digest: &dyn Fn(&[u8]) -> u128, make: &mut Make<'_>) -> Result<bool, Error> {
    let assets = Assets::beside(path).contents();
    let is_same = digest(&make(path)?) == wanted;
    if !is_same {
        Assets::beside(path).remove_all_but(&assets);
    }
    Ok(is_same)
}

/// The same for two files of one name that differ in nothing but the time of saving.
fn digest(stem: &str, extension: &str, bytes: &[u8]) -> u128 {
    let lines = bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| !line.starts_with(b"  \"exported_at\": "));
    let mut hash = Xxh3::new();
    [stem.as_bytes(), extension.as_bytes()].into_iter().chain(lines).for_each(|piece| hash.update(piece));
    hash.digest128()
}
