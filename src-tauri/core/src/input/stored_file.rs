//! A file on disk, in memory or in an archive, that can be read any number of times.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::archive::{PackedTar, ZipEntry};
use super::blob::{Blob, Spool};
use super::compression::{self, Compression};
use crate::{Error, paths};

#[derive(Clone)]
pub(super) enum Location {
    Disk(Arc<Path>),
    /// A paste or a pipe.
    Unnamed(Blob),
    Zip(Arc<ZipEntry>),
    Tar(Blob),
    /// A member of a compressed tar that can be no chat, by its number. It is unpacked only if it is asked for.
    StillPacked(Arc<PackedTar>, usize),
}

#[derive(Clone)]
pub(crate) struct StoredFile {
    /// Its path with `/`, through any archives. Only for showing and matching: nothing is written by this name.
    pub name: Arc<str>,
    /// Where its own name starts in that.
    folder_bytes: usize,
    /// Of a `.gz` or `.zst` file, the compressed size.
    pub size: u64,
    pub(super) location: Location,
}

impl StoredFile {
    pub(super) fn new(name: &str, size: u64, location: Location) -> Self {
        Self { name: name.into(), folder_bytes: name.rfind('/').map_or(0, |slash| slash + 1), size, location }
    }

    pub(super) fn on_disk(path: &Path) -> io::Result<Self> {
        Ok(Self::on_disk_with_size(path, fs::metadata(path)?.len()))
    }

    pub(super) fn on_disk_with_size(path: &Path, size: u64) -> Self {
        Self::new(&paths::with_slashes(path), size, Location::Disk(path.into()))
    }

    pub(super) fn unnamed(description: &str, blob: Blob) -> Self {
        Self::new(description, blob.len(), Location::Unnamed(blob))
    }

    /// Its own name, without `.gz` or `.zst`.
    pub fn base_name(&self) -> &str {
        compression::without_suffix(&self.name[self.folder_bytes..])
    }

    /// With its last `/`, or empty.
    pub fn folder(&self) -> &str {
        &self.name[..self.folder_bytes]
    }

    /// False for a paste or a pipe, whose name is only a description.
    pub fn has_file_name(&self) -> bool {
        !matches!(self.location, Location::Unnamed(_))
    }

    pub fn disk_path(&self) -> Option<&Path> {
        if let Location::Disk(path) = &self.location { Some(path) } else { None }
    }

    /// Its path, unless it is compressed.
    pub fn plain_disk_path(&self) -> Option<&Path> {
        let path = self.disk_path()?;
        self.in_place().is_ok_and(|blob| blob.is_some()).then_some(path)
    }

    /// Calls `take` with the decompressed bytes. A reader cannot be returned, since a zip's entry borrows its archive.
    pub(super) fn with_bytes<T>(&self, take: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        let lend = |stored: &mut dyn Read, packed| Ok(take(&mut compression::decompressed(stored, packed)?));
        match &self.location {
            Location::Disk(path) => lend(&mut BufReader::new(File::open(path)?), self.size),
            Location::Unnamed(blob) | Location::Tar(blob) => lend(&mut blob.clone(), self.size),
            Location::Zip(entry) => entry.with_bytes(|bytes| lend(bytes, entry.packed_bytes()))?,
            Location::StillPacked(tar, number) => lend(&mut tar.member(*number)?, self.size),
        }
    }

    /// Lends the text as UTF-8 without a byte order mark. Invalid bytes pass, for the caller's check to refuse.
    pub fn with_text<T>(&self, take: impl FnOnce(&mut dyn Read) -> Result<T, Error>) -> Result<T, Error> {
        let decoded = |bytes: &mut dyn Read| {
            // Only UTF-16 passes through this buffer, and clearing a larger one slows a folder of small files.
            let decoder =
                DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build_with_buffer(bytes, [0; 1024]);
            take(&mut decoder.map_err(Error::reading)?)
        };
        self.with_bytes(decoded).map_err(Error::reading)?
    }

    /// As many of the first `count` bytes as can be read. Reading the file reports what is wrong with it.
    pub(super) fn first_bytes(&self, count: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        let _ = self.with_bytes(|stream| stream.take(count).read_to_end(&mut bytes));
        bytes
    }

    /// The bytes where they lie, unless they are compressed in any way.
    pub(super) fn in_place(&self) -> io::Result<Option<Blob>> {
        let stored = match &self.location {
            Location::Disk(path) => Blob::on_disk(path, self.size),
            Location::Unnamed(blob) | Location::Tar(blob) => blob.clone(),
            Location::StillPacked(tar, number) => tar.member(*number)?,
            Location::Zip(entry) => match entry.stored()? {
                Some(blob) => blob,
                None => return Ok(None),
            },
        };
        let mut magic = Vec::new();
        stored.slice(0, compression::MAGIC_BYTES).read_to_end(&mut magic)?;
        Ok(Compression::of(&magic).is_none().then_some(stored))
    }

    /// The bytes, or as many as there are before damage.
    pub(super) fn seekable(&self, spool: &mut Spool) -> io::Result<Blob> {
        match self.in_place()? {
            Some(blob) => Ok(blob),
            None => {
                let spooled = self.with_bytes(|bytes| spool.keep(bytes))??;
                let is_past_limit = spooled.fault.as_ref().is_some_and(compression::is_past_limit);
                if is_past_limit { spooled.whole() } else { Ok(spooled.blob) }
            }
        }
    }
}
