//! An unnamed temporary file in which trees wait, so that memory stays flat and no input is parsed twice.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use tempfile::SpooledTempFile;

use crate::model::Tree;
use crate::{Error, ErrorKind, Picture};

const IN_MEMORY_BYTES: usize = 4 << 20;

/// Each worker writes and reads for itself, while the bytes are still in its core's cache.
pub(super) struct Shelf(Mutex<SpooledTempFile>);

/// Where a tree waits. Its pictures are handles, and stay in memory.
pub(super) struct Shelved {
    start: u64,
    pub length: usize,
    pictures: Vec<Picture>,
}

impl Shelf {
    pub fn new() -> Self {
        Self(Mutex::new(SpooledTempFile::new(IN_MEMORY_BYTES)))
    }

    pub fn put(&self, tree: Tree) -> Result<Shelved, Error> {
        let room = Vec::with_capacity(tree.text_bytes() + tree.nodes.len() * 128);
        let bytes = postcard::to_extend(&tree, room).map_err(|_| ErrorKind::Internal)?;
        let start = self.at(SeekFrom::End(0), |file| file.write_all(&bytes))?;
        Ok(Shelved { start, length: bytes.len(), pictures: tree.pictures })
    }

    pub fn take(&self, Shelved { start, length, pictures }: Shelved) -> Result<Tree, Error> {
        let mut bytes = vec![0; length];
        self.at(SeekFrom::Start(start), |file| file.read_exact(&mut bytes))?;
        Ok(Tree { pictures, ..postcard::from_bytes(&bytes).map_err(|_| ErrorKind::Internal)? })
    }

    /// Reads or writes at a place in the file, and returns that place's offset.
    fn at(&self, place: SeekFrom, access: impl FnOnce(&mut SpooledTempFile) -> io::Result<()>) -> Result<u64, Error> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let accessed = file.seek(place).and_then(|offset| access(&mut file).map(|()| offset));
        accessed.map_err(|error| Error::writing(error).in_file(std::env::temp_dir().display()))
    }
}

#[cfg(test)]
mod tests {
    use super::Shelf;
    use crate::Timestamp;
    use crate::model::{Node, Speaker, Tree};

    #[test]
    fn trees_come_back_in_any_order_with_their_exact_times() {
        let shelf = Shelf::new();
        let times = [None, Timestamp::from_timestamp(-1, 999_999_999), Some(Timestamp::MAX_UTC)];
        let shelved = times.map(|created_at| {
            let nodes = vec![Node { created_at, ..Node::new(Speaker::User, None) }];
            shelf.put(Tree { nodes, ..Tree::default() }).expect("there is room")
        });
        for (shelved, time) in shelved.into_iter().zip(times).rev() {
            assert_eq!(shelf.take(shelved).expect("it was put there").nodes[0].created_at, time);
        }
    }
}
