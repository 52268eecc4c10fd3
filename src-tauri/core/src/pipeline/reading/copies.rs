//! Holds the trees of several files until all are read, then hands on each conversation with its copies merged.
//!
//! The trees wait in an unnamed temporary file, so memory stays flat and no input is parsed twice.

use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::{ControlFlow, Range};

use foldhash::HashMap;
use tempfile::SpooledTempFile;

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
    origin: String,
    bytes: Vec<u8>,
    pictures: Vec<Picture>,
}

pub(super) fn pack(tree: Tree, outbox: &mut Outbox<'_, Packed>) {
    let (keys, bytes) = (CopyKeys::of(&tree), tree.pack());
    let length = bytes.len();
    outbox.push(Packed { keys, origin: tree.container().to_owned(), bytes, pictures: tree.pictures }, length);
}

/// A tree that waits in the file.
struct Waiting {
    place: Range<u64>,
    pictures: Vec<Picture>,
    /// Counts the files, whose trees come in a row.
    file: usize,
    has_name: bool,
}

pub(super) struct Copies {
    file: BufWriter<SpooledTempFile>,
    written: u64,
    /// The copies of each conversation, in the order in which the conversations were first seen.
    groups: Vec<Vec<Waiting>>,
    /// For each group, the one that it has become a part of, or itself.
    joined: Vec<usize>,
    groups_with: HashMap<String, Vec<usize>>,
    /// The number of the file that is being read.
    origin: usize,
    /// The number of each file.
    files: HashMap<String, usize>,
    failure: Option<io::Error>,
}

impl Default for Copies {
    fn default() -> Self {
        let file = BufWriter::with_capacity(BATCH_BYTES, SpooledTempFile::new(IN_MEMORY_BYTES));
        let (groups, joined, groups_with, origin, files) = Default::default();
        Self { file, written: 0, groups, joined, groups_with, origin, files, failure: None }
    }
}

/// The groups so far, beside a tree that is looking for its own.
struct Search<'a> {
    copies: &'a mut Copies,
    new: &'a [u8],
}

impl Collection for Search<'_> {
    fn with_key(&mut self, key: &str, most: usize) -> Result<Vec<i64>, Error> {
        let Copies { groups_with, joined, .. } = &*self.copies;
        let present = |first: &usize| {
            std::iter::successors(Some(*first), |it| Some(joined[*it]).filter(|next| next != it)).last()
        };
        Ok(groups_with
            .get(key)
            .into_iter()
            .flatten()
            .rev()
            .take(most)
            .filter_map(present)
            .map(|it| it as i64)
            .collect())
    }

    fn has_name(&mut self, group: i64) -> Result<bool, Error> {
        Ok(self.copies.groups[group as usize].iter().any(|copy| copy.has_name))
    }

    fn is_from_same_file(&self, group: i64) -> bool {
        self.copies.groups[group as usize].iter().any(|copy| copy.file == self.copies.origin)
    }

    fn starts_alike(&mut self, group: i64) -> Result<bool, Error> {
        let Copies { file, groups, written, .. } = &mut *self.copies;
        let mut fetch = || {
            file.flush()?;
            let mut stored = Rereader::new(file.get_mut());
            let copies =
                groups[group as usize].iter().map(|copy| stored.read(&copy.place)).collect::<io::Result<Vec<_>>>()?;
            file.seek(SeekFrom::Start(*written)).map(|_| copies)
        };
        let copies: Option<_> = fetch().map_err(Error::writing)?.iter().map(|bytes| Tree::unpack(bytes)).collect();
        let (known, new) = copies.and_then(Tree::merged).zip(Tree::unpack(self.new)).ok_or(ErrorKind::Internal)?;
        Ok(known.starts_like(new))
    }
}

impl Copies {
    pub fn add(&mut self, packed: Packed) -> ControlFlow<()> {
        self.failure = self.group_and_write(packed).err();
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn group_and_write(&mut self, Packed { keys, origin, bytes, pictures }: Packed) -> io::Result<()> {
        let next_number = self.files.len();
        self.origin = *self.files.entry(origin).or_insert(next_number);
        let known = keys.copies_in(&mut Search { copies: self, new: &bytes })?;
        self.file.write_all(&bytes)?;
        let place = self.written..self.written + bytes.len() as u64;
        self.written = place.end;
        let group = known.first().map_or(self.groups.len(), |first| *first as usize);
        if group == self.groups.len() {
            self.groups.push(Vec::with_capacity(1));
            self.joined.push(group);
        }
        for other in known.into_iter().skip(1).map(|other| other as usize) {
            let copies = std::mem::take(&mut self.groups[other]);
            self.groups[group].extend(copies);
            self.joined[other] = group;
        }
        self.groups[group].push(Waiting { place, pictures, file: self.origin, has_name: keys.has_name() });
        for (key, _) in keys.all() {
            let groups = self.groups_with.entry(key.to_owned()).or_default();
            if groups.last() != Some(&group) {
                groups.push(group);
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
        let produce = move |submit: workers::Submit<'_, (Vec<io::Result<Group>>, usize)>| {
            let (mut batch, mut bytes) = (Vec::from_iter(failure.map(Err)), 0);
            for group in groups.into_iter().filter(|group| !group.is_empty()) {
                bytes += group.iter().map(|copy| (copy.place.end - copy.place.start) as usize).sum::<usize>();
                batch.push(group.into_iter().map(|copy| Ok((file.read(&copy.place)?, copy.pictures))).collect());
                if bytes > BATCH_BYTES {
                    submit((std::mem::take(&mut batch), bytes), std::mem::take(&mut bytes))?;
                }
            }
            submit((batch, bytes), bytes)
        };
        let work = |(batch, bytes): (Vec<io::Result<Group>>, usize), deliver: workers::Deliver<'_, Output<T>>| {
            let mut outbox = Outbox::new(0, deliver);
            for group in batch {
                let group = group.map_err(|error| Error::writing(error).in_file(std::env::temp_dir().display()));
                let merged = without_panic(|| merge(group?, take, &mut outbox));
                outbox.account.errors.extend(merged.err());
            }
            outbox.send((total as f64 * bytes as f64 / written.max(1) as f64) as u64);
        };
        workers::in_order(produce, work, consume)
    }
}

/// The bytes and the pictures of each copy of one conversation.
type Group = Vec<(Vec<u8>, Vec<Picture>)>;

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

    fn read(&mut self, place: &Range<u64>) -> io::Result<Vec<u8>> {
        if self.position.take() != Some(place.start) {
            self.file.seek(SeekFrom::Start(place.start))?;
        }
        let mut bytes = vec![0; (place.end - place.start) as usize];
        self.file.read_exact(&mut bytes)?;
        self.position = Some(place.end);
        Ok(bytes)
    }
}

fn merge<T>(group: Group, take: &Take<'_, T>, outbox: &mut Outbox<'_, T>) -> Result<(), Error> {
    outbox.account.file_notices.add(NoticeKind::MergedCopies, group.len() - 1);
    let unpack = |(bytes, pictures): (Vec<u8>, _)| Some(Tree { pictures, ..Tree::unpack(&bytes)? });
    let copies = group.into_iter().map(unpack).collect::<Option<_>>();
    take(copies.and_then(Tree::merged).ok_or(ErrorKind::Internal)?, outbox);
    Ok(())
}
