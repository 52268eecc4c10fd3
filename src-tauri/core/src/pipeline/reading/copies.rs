//! Holds the trees of several files until all are read, then hands on each conversation with its copies merged.
//!
//! The trees wait in an unnamed temporary file, so memory stays flat and no input is parsed twice.

use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::{ControlFlow, Range};

use foldhash::HashMap;
use smallvec::SmallVec;
use tempfile::SpooledTempFile;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::outbox::{Outbox, Output};
use super::run::{Take, without_panic};
use super::workers;
use crate::model::{Collection, CopyKeys, Tree};
use crate::{Error, ErrorKind, NoticeKind, Picture};

const IN_MEMORY_BYTES: usize = 4 << 20;
const READ_AHEAD_BYTES: usize = 32 << 10;
const BATCH_BYTES: usize = 128 << 10;

/// A tree as bytes. Its pictures are handles, and stay as they are.
pub(super) struct Packed {
    keys: CopyKeys,
    /// A hash of the name of its file.
    origin: u64,
    bytes: Vec<u8>,
    pictures: Vec<Picture>,
}

pub(super) fn pack(tree: Tree, outbox: &mut Outbox<'_, Packed>) {
    let (keys, bytes) = (CopyKeys::of(&tree), tree.pack());
    let length = bytes.len();
    let origin = xxh3_64(tree.container().as_bytes());
    outbox.push(Packed { keys, origin, bytes, pictures: tree.pictures }, length);
}

/// A tree that waits in the file.
struct Waiting {
    place: Range<u64>,
    pictures: Vec<Picture>,
    origin: u64,
    has_name: bool,
}

impl Waiting {
    fn length(&self) -> usize {
        (self.place.end - self.place.start) as usize
    }
}

/// The copies of one conversation.
type Group = SmallVec<[Waiting; 1]>;

pub(super) struct Copies {
    file: BufWriter<SpooledTempFile>,
    written: u64,
    /// In the order in which the conversations were first seen.
    groups: Vec<Group>,
    /// For each group, the one that it has become a part of, or itself.
    joined: Vec<usize>,
    /// By a hash of each key.
    groups_with: HashMap<u128, SmallVec<[u32; 2]>>,
    failure: Option<io::Error>,
}

/// The groups so far, beside a tree that is looking for its own.
struct Search<'a> {
    copies: &'a mut Copies,
    new: &'a Packed,
}

impl Collection for Search<'_> {
    fn with_key(&mut self, key: &str, most: usize) -> Result<Vec<i64>, Error> {
        let Copies { groups_with, joined, .. } = &*self.copies;
        let present = |first: &u32| {
            std::iter::successors(Some(*first as usize), |it| Some(joined[*it]).filter(|next| next != it)).last()
        };
        let groups = groups_with.get(&xxh3_128(key.as_bytes())).into_iter().flatten();
        Ok(groups.rev().take(most).filter_map(present).map(|it| it as i64).collect())
    }

    fn has_name(&mut self, group: i64) -> Result<bool, Error> {
        Ok(self.copies.groups[group as usize].iter().any(|copy| copy.has_name))
    }

    fn is_from_same_file(&self, group: i64) -> bool {
        self.copies.groups[group as usize].iter().any(|copy| copy.origin == self.new.origin)
    }

    fn starts_alike(&mut self, group: i64) -> Result<bool, Error> {
        let Copies { file, groups, written, .. } = &mut *self.copies;
        let (group, mut bytes) = (&groups[group as usize], Vec::new());
        let mut fetch = || {
            file.flush()?;
            Rereader::new(file.get_mut()).append(group, &mut bytes)?;
            file.seek(SeekFrom::Start(*written))
        };
        fetch().map_err(Error::writing)?;
        let (known, new) =
            merged(group, &mut &bytes[..]).zip(Tree::unpack(&self.new.bytes)).ok_or(ErrorKind::Internal)?;
        Ok(known.starts_like(new))
    }
}

impl Copies {
    pub fn new(input_bytes: u64) -> Self {
        // The trees of large inputs would only pass through memory on their way to the file.
        let in_memory = if input_bytes > 4 * IN_MEMORY_BYTES as u64 { 0 } else { IN_MEMORY_BYTES };
        let file = BufWriter::with_capacity(BATCH_BYTES, SpooledTempFile::new(in_memory));
        let (groups, joined, groups_with) = Default::default();
        Self { file, written: 0, groups, joined, groups_with, failure: None }
    }

    pub fn add(&mut self, packed: Packed) -> ControlFlow<()> {
        self.failure = self.group_and_write(packed).err();
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn group_and_write(&mut self, packed: Packed) -> io::Result<()> {
        let known = packed.keys.copies_in(&mut Search { copies: self, new: &packed })?;
        let Packed { keys, origin, bytes, pictures } = packed;
        self.file.write_all(&bytes)?;
        let place = self.written..self.written + bytes.len() as u64;
        self.written = place.end;
        let group = known.first().map_or(self.groups.len(), |first| *first as usize);
        if group == self.groups.len() {
            self.groups.push(Group::new());
            self.joined.push(group);
        }
        for other in known.into_iter().skip(1).map(|other| other as usize) {
            let copies = std::mem::take(&mut self.groups[other]);
            self.groups[group].extend(copies);
            self.joined[other] = group;
        }
        self.groups[group].push(Waiting { place, pictures, origin, has_name: keys.has_name() });
        for (key, _) in keys.all() {
            let groups = self.groups_with.entry(xxh3_128(key.as_bytes())).or_default();
            if groups.last() != Some(&(group as u32)) {
                groups.push(group as u32);
            }
        }
        Ok(())
    }

    /// Runs `take` on each conversation, on all cores and in order. The outputs' progress adds up to `total`.
    pub fn merge<T: Send>(
        self,
        total: u64,
        take: &Take<'_, T>,
        consume: impl FnMut(Output<T>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Self { mut file, written, mut groups, failure, .. } = self;
        let failure = failure.or(file.flush().err());
        // After a failure, the trees that did not reach the file are lost with all later ones, under that one error.
        let stored = written - file.buffer().len() as u64;
        groups.iter_mut().for_each(|group| group.retain(|copy| copy.place.end <= stored));
        let mut file = Rereader::new(file.into_parts().0);
        let produce = move |submit: workers::Submit<'_, Batch>| {
            let mut batch = Batch { failures: Vec::from_iter(failure), ..Batch::default() };
            for group in groups.into_iter().filter(|group| !group.is_empty()) {
                match file.append(&group, &mut batch.bytes) {
                    Ok(()) => batch.groups.push(group),
                    Err(failure) => batch.failures.push(failure),
                }
                if let bytes @ BATCH_BYTES.. = batch.bytes.len() {
                    submit(std::mem::take(&mut batch), bytes)?;
                    batch.bytes.reserve(2 * BATCH_BYTES);
                }
            }
            let bytes = batch.bytes.len();
            submit(batch, bytes)
        };
        let work = |Batch { groups, bytes, failures }, deliver: workers::Deliver<'_, Output<T>>| {
            let (mut outbox, mut rest) = (Outbox::new(0, deliver), &bytes[..]);
            let in_folder = |failure| Error::writing(failure).in_file(std::env::temp_dir().display());
            outbox.account.errors.extend(failures.into_iter().map(in_folder));
            for group in groups {
                outbox.account.file_notices.add(NoticeKind::MergedCopies, group.len() - 1);
                let taken = without_panic(|| {
                    take(merged(&group, &mut rest).ok_or(ErrorKind::Internal)?, &mut outbox);
                    Ok(())
                });
                outbox.account.errors.extend(taken.err());
            }
            outbox.send((total as f64 * bytes.len() as f64 / written.max(1) as f64) as u64);
        };
        workers::in_order(produce, work, consume)
    }
}

/// Some conversations, and the bytes of all their copies in a row.
#[derive(Default)]
struct Batch {
    groups: Vec<Group>,
    bytes: Vec<u8>,
    failures: Vec<io::Error>,
}

/// Reads trees back. Most are wanted in the order in which they were written, and come from its buffer.
struct Rereader<File> {
    file: BufReader<File>,
    /// Where the last tree ended.
    position: Option<u64>,
}

impl<File: Read + Seek> Rereader<File> {
    fn new(file: File) -> Self {
        Self { file: BufReader::with_capacity(READ_AHEAD_BYTES, file), position: None }
    }

    /// Adds the bytes of all of a group's copies, or of none.
    fn append(&mut self, group: &Group, bytes: &mut Vec<u8>) -> io::Result<()> {
        let start = bytes.len();
        let appended = group.iter().try_for_each(|copy| {
            if self.position.take() != Some(copy.place.start) {
                self.file.seek(SeekFrom::Start(copy.place.start))?;
            }
            let end = bytes.len();
            bytes.resize(end + copy.length(), 0);
            self.file.read_exact(&mut bytes[end..])?;
            self.position = Some(copy.place.end);
            Ok(())
        });
        appended.inspect_err(|_| bytes.truncate(start))
    }
}

/// Takes a group's copies off the start of `bytes`, and makes one tree of them.
fn merged(group: &Group, bytes: &mut &[u8]) -> Option<Tree> {
    let mut own = bytes.split_off(..group.iter().map(Waiting::length).sum())?;
    let unpack = |copy: &Waiting| {
        Some(Tree { pictures: copy.pictures.clone(), ..Tree::unpack(own.split_off(..copy.length())?)? })
    };
    Tree::merged(group.iter().map(unpack).collect::<Option<_>>()?)
}
