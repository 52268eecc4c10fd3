//! A file on disk, in memory or in a zip, that can be read any number of times.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::blob::Blob;
use super::compression::{self, Inflating};
use crate::{Error, ErrorKind};

#[derive(Clone)]
enum Location {
    Disk(PathBuf),
    Blob(Blob),
    Zip { archive: ZipArchive<Blob>, whole: Blob, index: usize },
}

#[derive(Clone)]
pub(crate) struct StoredFile {
    /// Its path with `/`, through any zips. Only for showing and matching: nothing is written by this name.
    pub name: String,
    pub size: u64,
    location: Location,
}

impl StoredFile {
    pub(super) fn on_disk(path: &Path) -> io::Result<Self> {
        let name = path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/");
        Ok(Self { name, size: fs::metadata(path)?.len(), location: Location::Disk(path.to_owned()) })
    }

    pub(super) fn in_blob(name: &str, blob: Blob) -> Self {
        Self { name: name.to_owned(), size: blob.len(), location: Location::Blob(blob) }
    }

    /// Its own name, without `.gz` or `.zst`.
    pub fn base_name(&self) -> &str {
        compression::without_suffix(&self.name[self.folder().len()..])
    }

    /// With its last `/`, or empty.
    pub fn folder(&self) -> &str {
        &self.name[..self.name.rfind('/').map_or(0, |slash| slash + 1)]
    }

    /// False for a paste or a pipe, whose name is only a description.
    pub fn has_file_name(&self) -> bool {
        !matches!(self.location, Location::Blob(_))
    }

    pub fn disk_path(&self) -> Option<&Path> {
        if let Location::Disk(path) = &self.location { Some(path) } else { None }
    }

    /// Lends the bytes, since an entry borrows its archive.
    pub(super) fn with_bytes<T>(&self, take: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        Ok(match &self.location {
            Location::Disk(path) => take(&mut compression::decompressed(File::open(path)?, self.size)?),
            Location::Blob(blob) => take(&mut compression::decompressed(blob.clone(), self.size)?),
            Location::Zip { archive, whole, index } => {
                let mut archive = archive.clone();
                let entry = archive.by_index(*index).map_err(zip_error)?;
                let packed = entry.compressed_size().min(whole.len());
                take(&mut compression::decompressed(Inflating::new(entry, packed, ErrorKind::BrokenZip), packed)?)
            }
        })
    }

    /// Lends the text as UTF-8 without a byte order mark. Invalid bytes pass, for the caller's check to refuse.
    pub fn with_text<T>(&self, take: impl FnOnce(&mut dyn Read) -> Result<T, Error>) -> Result<T, Error> {
        let decoded = |bytes: &mut dyn Read| {
            take(&mut DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
        };
        self.with_bytes(decoded).map_err(Error::reading)?
    }

    /// The files in this zip, by name.
    pub(super) fn entries(&self) -> io::Result<Vec<Self>> {
        let whole = self.seekable()?;
        let archive = ZipArchive::new(whole.clone()).map_err(zip_error)?;
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(zip_error)?;
            if !entry.is_dir() {
                let name = format!("{}/{}", self.name, String::from_utf8_lossy(entry.name_raw()).replace('\\', "/"));
                let location = Location::Zip { archive: archive.clone(), whole: whole.clone(), index };
                entries.push(Self { name, size: entry.size(), location });
            }
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn seekable(&self) -> io::Result<Blob> {
        match &self.location {
            Location::Disk(path) => Blob::of_file(File::open(path)?),
            Location::Blob(blob) => Ok(blob.clone()),
            Location::Zip { archive, whole, index } => {
                let mut archive = archive.clone();
                let entry = archive.by_index(*index).map_err(zip_error)?;
                match entry.data_start().filter(|_| entry.compression() == CompressionMethod::Stored) {
                    Some(start) => Ok(whole.slice(start, entry.compressed_size())),
                    None => self.with_bytes(|bytes| Blob::spool(bytes))?,
                }
            }
        }
    }
}

fn zip_error(error: ZipError) -> io::Error {
    let kind = match error {
        ZipError::InvalidArchive(_) | ZipError::Io(_) => ErrorKind::BrokenZip,
        _ => ErrorKind::UnsupportedZip,
    };
    io::Error::other(Error::from(kind).because(error))
}
