//! Seekable bytes that several threads can read, each from its own position.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

const SPOOL_IN_MEMORY_BYTES: u64 = 4 << 20;

#[derive(Clone)]
enum Backing {
    Memory(Arc<[u8]>),
    File(Arc<Mutex<File>>),
}

#[derive(Clone)]
pub(super) struct Blob {
    backing: Backing,
    start: u64,
    len: u64,
    position: u64,
}

impl Blob {
    pub fn of_file(file: File) -> io::Result<Self> {
        let len = file.metadata()?.len();
        Ok(Self { backing: Backing::File(Arc::new(Mutex::new(file))), start: 0, len, position: 0 })
    }

    /// Keeps a stream that cannot seek: in memory if it is short, else in an unnamed temporary file.
    pub fn spool(mut stream: impl Read) -> io::Result<Self> {
        let mut head = Vec::new();
        if (stream.by_ref().take(SPOOL_IN_MEMORY_BYTES).read_to_end(&mut head)? as u64) < SPOOL_IN_MEMORY_BYTES {
            return Ok(Self::from(Arc::from(head)));
        }
        let mut file = tempfile::tempfile()?;
        file.write_all(&head)?;
        io::copy(&mut stream, &mut file)?;
        Self::of_file(file)
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn slice(&self, start: u64, len: u64) -> Self {
        let start = start.min(self.len);
        Self { backing: self.backing.clone(), start: self.start + start, len: len.min(self.len - start), position: 0 }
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
        let count = match &self.backing {
            Backing::Memory(bytes) => bytes[at as usize..].take(left).read(buffer)?,
            Backing::File(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(at))?;
                Read::by_ref(&mut *file).take(left).read(buffer)?
            }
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
