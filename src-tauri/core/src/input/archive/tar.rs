//! A tar's members. A compressed one can be read only from its start, so one pass keeps all that could be a chat.

use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use tar::{Archive, Entry, EntryType};

use super::{HEAD_BYTES, has_archive_name, member};
use crate::input::blob::{Blob, Spool};
use crate::input::compression::Compression;
use crate::input::stored_file::Location;
use crate::input::{StoredFile, database, json};
use crate::locks::lock;
use crate::{Error, ErrorKind, limits};

const MARK_OFFSET: usize = 257;

/// By the mark of POSIX or of GNU.
pub(super) fn starts(head: &[u8]) -> bool {
    head.get(MARK_OFFSET..).is_some_and(|mark| mark.starts_with(b"ustar\0") || mark.starts_with(b"ustar  \0"))
}

pub(super) fn list(archive: &StoredFile, spool: &mut Spool, files: &mut Vec<StoredFile>) -> io::Result<()> {
    let listed = match archive.in_place()? {
        Some(tar) => list_in_place(archive, &tar, files),
        None => archive.with_bytes(|tar| unpack_chats(archive, tar, spool, files))?,
    };
    listed.map_err(|error| Error::from_stream(error, ErrorKind::BrokenArchive).into())
}

fn list_in_place(archive: &StoredFile, tar: &Blob, files: &mut Vec<StoredFile>) -> io::Result<()> {
    let mut end = 0;
    for entry in Archive::new(tar.clone()).entries_with_seek()? {
        let entry = entry?;
        end = entry.raw_file_position().saturating_add(entry.header().entry_size()?.next_multiple_of(HEAD_BYTES));
        if entry.header().entry_type() == EntryType::GNUSparse {
            return Err(Error::from(ErrorKind::UnsupportedZip).because("it holds a sparse file").into());
        }
        if is_file(&entry) {
            let blob = tar.slice(entry.raw_file_position(), entry.size());
            files.push(member(archive, &entry.path_bytes(), blob.len(), Location::Tar(blob)));
        }
    }
    // Empty blocks follow the last member.
    if end < tar.len() { Ok(()) } else { Err(io::Error::other("its end is missing")) }
}

fn unpack_chats(
    archive: &StoredFile,
    tar: &mut dyn Read,
    spool: &mut Spool,
    files: &mut Vec<StoredFile>,
) -> io::Result<()> {
    let packed = Arc::new(PackedTar { archive: archive.clone(), state: Mutex::default() });
    for (number, entry) in Archive::new(&mut *tar).entries()?.enumerate() {
        let mut entry = entry?;
        if !is_file(&entry) {
            continue;
        }
        let mut head = Vec::new();
        entry.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        let file = member(archive, &entry.path_bytes(), entry.size(), Location::StillPacked(packed.clone(), number));
        if could_hold_chats(&file, &head) {
            let kept = spool.keep(head.chain(entry)).map_err(Error::reading)?;
            files.push(StoredFile::new(&file.name, kept.blob.len(), Location::Tar(kept.blob)));
            kept.fault.map_or(Ok(()), Err)?;
        } else {
            lock(&packed.state).waiting.insert(number, file.name.to_string());
            files.push(file);
        }
    }
    // The checksum comes last.
    io::copy(tar, &mut io::sink()).map(drop)
}

fn is_file(entry: &Entry<'_, impl Read>) -> bool {
    matches!(entry.header().entry_type(), EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse)
}

/// Not photos and films, nor text that is too long for any reader, such as a mailbox.
fn could_hold_chats(file: &StoredFile, head: &[u8]) -> bool {
    let is_utf16 = matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let is_text = is_utf16 || !head.contains(&0);
    let without_mark = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head);
    (is_text && file.size <= limits::CONVERSATION_BYTES as u64)
        || is_utf16
        || json::opening(without_mark).is_some()
        || without_mark.starts_with(b"<")
        || head.starts_with(database::SIGNATURE)
        || Compression::of(head).is_some()
        || has_archive_name(&file.name)
}

/// The members that the first pass left. When one is asked for, a second pass unpacks those near it, such as the
/// pictures of one product among many. If that was not enough, a third unpacks the rest.
pub(in crate::input) struct PackedTar {
    archive: StoredFile,
    state: Mutex<Unpacking>,
}

#[derive(Default)]
struct Unpacking {
    /// The names of the members that are still packed, by number.
    waiting: HashMap<usize, String>,
    unpacked: HashMap<usize, Blob>,
    spool: Spool,
}

impl PackedTar {
    pub fn member(&self, number: usize) -> io::Result<Blob> {
        let mut state = lock(&self.state);
        if let Some(name) = state.waiting.get(&number) {
            let is_second_pass = state.unpacked.is_empty();
            let near = if is_second_pass { above_its_folder(name).to_owned() } else { String::new() };
            if self.archive.with_bytes(|tar| state.unpack(tar, &near)).flatten().is_err() {
                // Another pass would meet the same fault.
                state.waiting.retain(|_, name| !name.starts_with(&near));
            }
        }
        state.unpacked.get(&number).cloned().ok_or_else(|| Error::from(ErrorKind::BrokenArchive).into())
    }
}

impl Unpacking {
    fn unpack(&mut self, tar: &mut dyn Read, name_start: &str) -> io::Result<()> {
        let is_wanted = |name: &String| name.starts_with(name_start);
        let last = self.waiting.iter().filter(|(_, name)| is_wanted(name)).map(|(number, _)| *number).max();
        for (number, entry) in Archive::new(tar).entries()?.enumerate().take(last.map_or(0, |last| last + 1)) {
            let entry = entry?;
            if self.waiting.get(&number).is_some_and(is_wanted) {
                self.unpacked.insert(number, self.spool.keep(entry)?.whole()?);
                self.waiting.remove(&number);
            }
        }
        Ok(())
    }
}

/// `a/b` for `a/b/c/d.png`, since an export may give each picture a folder of its own.
fn above_its_folder(name: &str) -> &str {
    name.rsplitn(3, '/').nth(2).unwrap_or("")
}
