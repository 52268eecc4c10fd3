//! A folder with a file for each conversation.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Saved;
use super::assets::Assets;
use super::encoder::{Content, Encoded, Encoder};
use super::refresh::{Ledger, Standing, is_same_document};
use crate::writers::Written;
use crate::{Error, ErrorKind, Format, NoticeKind, Notices, files, paths};

pub(super) struct Folder {
    path: PathBuf,
    replace: bool,
    /// Whether this save makes the folder, so that all its names are most likely free.
    is_new: bool,
    inputs: HashSet<PathBuf>,
    /// In lower case, since some file systems ignore case.
    taken: HashSet<String>,
    last_number: HashMap<String, usize>,
    /// What earlier saves wrote, if the folder is refreshed.
    ledger: Option<Ledger>,
}

/// Makes a file's bytes, given the path that it will have.
type Make<'a> = dyn FnMut(&Path) -> Result<Rc<Vec<u8>>, Error> + 'a;

impl Folder {
    pub fn new(path: PathBuf, replace: bool, inputs: HashSet<PathBuf>) -> Self {
        let is_new = !path.exists();
        Self { path, replace, is_new, inputs, taken: HashSet::new(), last_number: HashMap::new(), ledger: None }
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
        // Making a file with pictures stores those beside it, so its name must be known to be free first.
        let may_try_name = self.is_new && matches!(content, Content::Files(_));
        let mut save = |suffix: &str, extension: &str, make: &mut Make<'_>, saved: &mut Saved| {
            let stem = format!("{name}{suffix}");
            let mut version = version.as_ref().map(|version| version.of_file(suffix, extension));
            let standing = self.ledger.as_mut().zip(version.as_mut()).map(|(ledger, version)| {
                ledger.follow(version);
                ledger.standing(version, &stem)
            });
            let (file, bytes) = match standing {
                Some(Standing::Unchanged) => return Ok(Some(NoticeKind::UnchangedFiles)),
                Some(Standing::Newer) => return Ok(Some(NoticeKind::OlderCopies)),
                Some(Standing::Edited) if !self.replace => return Ok(Some(NoticeKind::EditedFiles)),
                Some(Standing::Changed(file)) => {
                    let bytes = make(&self.path.join(&file))?;
                    files::write_file(&self.path.join(&file), &bytes)?;
                    (file, bytes)
                }
                _ => {
                    if matches!(standing, Some(Standing::Fuller)) {
                        self.ledger
                            .as_mut()
                            .zip(version.as_ref())
                            .into_iter()
                            .for_each(|(ledger, it)| ledger.let_go(it));
                        saved.notices.add(NoticeKind::SlimmerCopies, 1);
                    }
                    let (file, bytes, is_new) = self.write_new(&stem, extension, may_try_name, make)?;
                    if !is_new && self.ledger.is_none() {
                        return Ok(Some(NoticeKind::UnchangedFiles));
                    }
                    (file, bytes)
                }
            };
            if let Some((ledger, version)) = self.ledger.as_mut().zip(version) {
                ledger.record(version, &stem, &file, &bytes)?;
            }
            (saved.files, saved.path) = (saved.files + 1, Some(self.path.join(file)));
            Ok::<_, Error>(None)
        };
        let mut left_alone = Vec::new();
        match content {
            Content::Files(files) => {
                for Written { suffix, extension, bytes } in files? {
                    let bytes = Rc::new(bytes);
                    left_alone.push(save(&suffix, &extension, &mut |_| Ok(bytes.clone()), saved)?);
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
                left_alone.push(save("", encoder.format.extension(), &mut make, saved)?);
                saved.notices.merge(&notices);
            }
            Content::Stored(_) | Content::Chapter(_) => return Err(ErrorKind::WrongDestination.into()),
        }
        self.ledger.as_mut().zip(version).map_or(Ok(()), |(ledger, chat)| ledger.remove_unredacted(&chat))?;
        saved.conversations += usize::from(left_alone.contains(&None));
        left_alone.into_iter().flatten().for_each(|why| saved.notices.add(why, 1));
        Ok(())
    }

    /// Writes under the first name that is free, unless a file before that has this very document, and says which it was.
    /// Another program may take a name at any moment.
    fn write_new(
        &mut self,
        stem: &str,
        extension: &str,
        may_try_name: bool,
        make: &mut Make<'_>,
    ) -> Result<(String, Rc<Vec<u8>>, bool), Error> {
        loop {
            let name = self.next_name(stem, extension);
            let path = self.path.join(&name);
            if may_try_name || path.symlink_metadata().is_err() {
                let bytes = make(&path)?;
                if files::write_if_new(&path, &bytes)? {
                    return Ok((name, bytes, true));
                }
            } else if self.ledger.is_none() && self.may_replace(&path) {
                let bytes = make(&path)?;
                return files::write_file(&path, &bytes).map(|()| (name, bytes, true));
            } else if let Ok(existing) = std::fs::read(&path) {
                let assets = Assets::beside(&path).contents();
                if is_same_document(&existing, &make(&path)?) {
                    return Ok((name, existing.into(), false));
                }
                Assets::beside(&path).remove_all_but(&assets);
            }
        }
    }

    pub fn finish(self, saved: &mut Saved) -> Result<(), Error> {
        if saved.files != 1 {
            saved.path = Some(self.path);
        }
        self.ledger.map_or(Ok(()), Ledger::compact)
    }
}
