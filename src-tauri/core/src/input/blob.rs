//! Seekable bytes that several threads can read, each from its own position.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use crate::locks::lock;

const SPOOL_IN_MEMORY_BYTES: u64 = 4 << 20;
const CHUNK_BYTES: u64 = 256 << 10;

enum Backing {
    Memory(Arc<[u8]>),
    /// Opened by the first read, so that a blob which is only kept holds no handle.
    Disk(Arc<Path>, Option<File>),
    Temporary(Arc<Mutex<File>>),
}

impl Clone for Backing {
    fn clone(&self) -> Self {
        match self {
            Self::Memory(bytes) => Self::Memory(bytes.clone()),
            Self::Disk(path, _) => Self::Disk(path.clone(), None),
            Self::Temporary(file) => Self::Temporary(file.clone()),
        }
    }
}

#[derive(Clone)]
pub(super) struct Blob {
    backing: Backing,
    start: u64,
    len: u64,
    position: u64,
}

impl Blob {
    pub fn on_disk(path: &Path, len: u64) -> Self {
        Self { backing: Backing::Disk(path.into(), None), start: 0, len, position: 0 }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn slice(&self, start: u64, len: u64) -> Self {
        let start = start.min(self.len);
        Self { backing: self.backing.clone(), start: self.start + start, len: len.min(self.len - start), position: 0 }
    }

    /// All from `start` on.
    pub fn tail(&self, start: u64) -> Self {
        self.slice(start, u64::MAX)
    }
}

impl From<Arc<[u8]>> for Blob {
    fn from(bytes: Arc<[u8]>) -> Self {
        Self { len: bytes.len() as u64, backing: Backing::Memory(bytes), start: 0, position: 0 }
    }
}

impl Read for Blob {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.len.saturating_sub(self.position);
        if left == 0 {
            return Ok(0);
        }
        let at = self.start + self.position;
        let mut read_from = |mut file: &File| {
            file.seek(SeekFrom::Start(at))?;
            file.take(left).read(buffer)
        };
        let count = match &mut self.backing {
            Backing::Disk(_, Some(file)) => read_from(file)?,
            Backing::Disk(path, closed) => read_from(closed.insert(File::open(path)?))?,
            Backing::Temporary(file) => read_from(&lock(file))?,
            Backing::Memory(bytes) => bytes[at as usize..].take(left).read(buffer)?,
        };
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Blob {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.len.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// Keeps streams that cannot seek: the first few megabytes in memory, and the rest in one unnamed temporary file.
#[derive(Default)]
pub(super) struct Spool {
    bytes_in_memory: u64,
    file: Option<Arc<Mutex<File>>>,
    file_bytes: u64,
}

/// What a stream gave, and the fault that ended it, if any.
pub(super) struct Spooled {
    pub blob: Blob,
    pub fault: Option<io::Error>,
}

impl Spooled {
    pub fn whole(self) -> io::Result<Blob> {
        self.fault.map_or(Ok(self.blob), Err)
    }
}

impl Spool {
    /// Fails only if the temporary file does.
    pub fn keep(&mut self, mut stream: impl Read) -> io::Result<Spooled> {
        let mut chunk = Vec::new();
        let room = SPOOL_IN_MEMORY_BYTES - self.bytes_in_memory;
        let mut fault = stream.by_ref().take(room).read_to_end(&mut chunk).err();
        if (chunk.len() as u64) < room {
            self.bytes_in_memory += chunk.len() as u64;
            return Ok(Spooled { blob: Blob::from(Arc::from(chunk)), fault });
        }
        let file = match &self.file {
            Some(file) => file.clone(),
            None => self.file.insert(Arc::new(Mutex::new(tempfile::tempfile()?))).clone(),
        };
        let start = self.file_bytes;
        while !chunk.is_empty() {
            self.append(&file, &chunk)?;
            chunk.clear();
            fault = fault.or_else(|| stream.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk).err());
        }
        let blob = Blob { backing: Backing::Temporary(file), start, len: self.file_bytes - start, position: 0 };
        Ok(Spooled { blob, fault })
    }

    /// The lock is held for one chunk only, since the stream may come from the same file.
    fn append(&mut self, file: &Mutex<File>, chunk: &[u8]) -> io::Result<()> {
        let mut file = lock(file);
        file.seek(SeekFrom::Start(self.file_bytes))?;
        file.write_all(chunk).map_err(|error| io::Error::other(format!("in the temporary folder: {error}")))?;
        self.file_bytes += chunk.len() as u64;
        Ok(())
    }
}
