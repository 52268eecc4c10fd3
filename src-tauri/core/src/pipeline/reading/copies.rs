//! Holds the trees of several files until all are read, then hands on each conversation with its copies merged.
//!
//! The trees wait in an unnamed temporary file, so memory stays flat and no input is parsed twice.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::{ControlFlow, Range};

use foldhash::HashMap;
use tempfile::SpooledTempFile;

use super::outbox::{Outbox, Output};
use super::run::{Take, without_panic};
use super::workers;
use crate::model::{CopyKey, Tree};
use crate::{Error, ErrorKind, NoticeKind, Picture};

const IN_MEMORY_BYTES: usize = 4 << 20;
const BATCH_BYTES: usize = 128 << 10;

/// A tree as bytes. Its pictures are handles, and stay as they are.
pub(super) struct Packed {
    keys: Vec<CopyKey>,
    bytes: Vec<u8>,
    pictures: Vec<Picture>,
}

pub(super) fn pack(mut tree: Tree, outbox: &mut Outbox<'_, Packed>) {
    let room = Vec::with_capacity(tree.text_bytes() + tree.nodes.len() * 128);
    let bytes = postcard::to_extend(&tree, room).expect("a tree always serialises");
    let length = bytes.len();
    outbox.push(Packed { keys: tree.copy_keys(), bytes, pictures: std::mem::take(&mut tree.pictures) }, length);
}

/// A tree that waits in the file.
struct Waiting {
    place: Range<u64>,
    pictures: Vec<Picture>,
}

pub(super) struct Copies {
    file: BufWriter<SpooledTempFile>,
    written: u64,
    /// The copies of each conversation, in the order in which the conversations were first seen.
    groups: Vec<Vec<Waiting>>,
    group_of: HashMap<CopyKey, usize>,
    failure: Option<io::Error>,
}

impl Default for Copies {
    fn default() -> Self {
        let file = BufWriter::with_capacity(BATCH_BYTES, SpooledTempFile::new(IN_MEMORY_BYTES));
        Self { file, written: 0, groups: Vec::new(), group_of: HashMap::default(), failure: None }
    }
}

impl Copies {
    pub fn add(&mut self, Packed { keys, bytes, pictures }: Packed) -> ControlFlow<()> {
        if let Err(error) = self.file.write_all(&bytes) {
            self.failure = Some(error);
            return ControlFlow::Break(());
        }
        let place = self.written..self.written + bytes.len() as u64;
        self.written = place.end;
        let known: Vec<_> = keys.iter().filter_map(|key| self.group_of.get(key).copied()).collect();
        let group = known.iter().copied().min().unwrap_or(self.groups.len());
        self.groups.resize_with(self.groups.len().max(group + 1), Vec::new);
        // A copy with both an id and an address joins those that have only one of the two.
        for other in known.into_iter().filter(|other| *other != group) {
            let joined = std::mem::take(&mut self.groups[other]);
            self.groups[group].extend(joined);
            self.group_of.values_mut().filter(|known| **known == other).for_each(|known| *known = group);
        }
        self.groups[group].reserve_exact(1);
        self.groups[group].push(Waiting { place, pictures });
        self.group_of.extend(keys.into_iter().map(|key| (key, group)));
        ControlFlow::Continue(())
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
        let (mut file, _) = file.into_parts();
        let produce = move |submit: workers::Submit<'_, (Vec<io::Result<Group>>, usize)>| {
            let (mut batch, mut bytes) = (Vec::from_iter(failure.map(Err)), 0);
            for group in groups.into_iter().filter(|group| !group.is_empty()) {
                bytes += group.iter().map(|copy| (copy.place.end - copy.place.start) as usize).sum::<usize>();
                batch.push(group.into_iter().map(|copy| copy.fetch(&mut file)).collect());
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

impl Waiting {
    fn fetch(self, file: &mut SpooledTempFile) -> io::Result<(Vec<u8>, Vec<Picture>)> {
        let mut bytes = vec![0; (self.place.end - self.place.start) as usize];
        file.seek(SeekFrom::Start(self.place.start))?;
        file.read_exact(&mut bytes)?;
        Ok((bytes, self.pictures))
    }
}

fn merge<T>(group: Group, take: &Take<'_, T>, outbox: &mut Outbox<'_, T>) -> Result<(), Error> {
    outbox.account.file_notices.add(NoticeKind::MergedCopies, group.len() - 1);
    let unpack = |(bytes, pictures): (Vec<u8>, _)| Some(Tree { pictures, ..postcard::from_bytes(&bytes).ok()? });
    let copies = group.into_iter().map(unpack).collect::<Option<_>>();
    take(copies.and_then(Tree::merged).ok_or(ErrorKind::Internal)?, outbox);
    Ok(())
}
