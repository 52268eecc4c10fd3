//! A zip's entries, from its index or, if that is lost, from the header before each.

use std::io::{self, Read, Seek};
use std::sync::Arc;

use memchr::memmem;
use zip::read::{Config, OwnedZipFileEntry, read_zipfile_from_stream_with_options};
use zip::result::{ZipError, ZipResult};
use zip::unstable::read::ZipIterable;
use zip::{CompressionMethod, SUPPORTED_COMPRESSION_METHODS, ZipReadOptions};

use super::member;
use crate::input::StoredFile;
use crate::input::blob::{Blob, Spool};
use crate::input::compression::Inflating;
use crate::input::stored_file::Location;
use crate::{Error, ErrorKind};

const ENTRY_MARK: &[u8] = b"PK\x03\x04";
const EMPTY_ZIP_MARK: &[u8] = b"PK\x05\x06";
const TRAILER_MARK: &[u8] = b"PK\x07\x08";
/// The longer form of a trailer, and the start of what follows it.
const TRAILER_BYTES: usize = 26;
const SEARCH_BYTES: u64 = 64 << 10;

pub(super) fn starts(head: &[u8]) -> bool {
    head.starts_with(ENTRY_MARK) || head.starts_with(EMPTY_ZIP_MARK)
}

pub(in crate::input) struct ZipEntry {
    /// The bytes from which the header's positions count.
    zip: Blob,
    header: OwnedZipFileEntry,
}

impl ZipEntry {
    pub fn packed_bytes(&self) -> u64 {
        self.header.compressed_size().min(self.zip.len())
    }

    /// Why it cannot be unpacked.
    pub fn obstacle(&self) -> Option<Error> {
        let cause = if self.header.encrypted() {
            "it has a password"
        } else if !SUPPORTED_COMPRESSION_METHODS.contains(&self.header.compression()) {
            "its compression is not Deflate"
        } else {
            return None;
        };
        Some(Error::from(ErrorKind::UnsupportedZip).because(cause))
    }

    pub fn with_bytes<T>(&self, take: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        if let Some(obstacle) = self.obstacle() {
            return Err(obstacle.into());
        }
        let mut zip = self.zip.clone();
        let entry = self.header.as_ref().with_reader(&mut zip, ZipReadOptions::new()).map_err(zip_error)?;
        Ok(take(&mut Inflating::new(entry, self.packed_bytes(), ErrorKind::BrokenZip)))
    }

    /// Its bytes where they lie, if they are not compressed.
    pub fn stored(&self) -> io::Result<Option<Blob>> {
        if self.header.compression() != CompressionMethod::Stored || self.header.encrypted() {
            return Ok(None);
        }
        let mut zip = self.zip.clone();
        // Opening an entry moves to its first byte.
        drop(self.header.as_ref().with_reader(&mut zip, ZipReadOptions::new()).map_err(zip_error)?);
        Ok(Some(self.zip.slice(zip.stream_position()?, self.header.compressed_size())))
    }
}

pub(super) fn list(archive: &StoredFile, spool: &mut Spool, files: &mut Vec<StoredFile>) -> io::Result<()> {
    let zip = archive.seekable(spool)?;
    let mut add = |zip: Blob, header: OwnedZipFileEntry, size| {
        if !header.is_dir() {
            let entry = Arc::new(ZipEntry { zip, header });
            files.push(member(archive, entry.header.name_raw(), size, Location::Zip(entry.clone())));
        }
    };
    match index(&zip) {
        Ok(headers) => {
            for header in headers {
                let size = header.size();
                add(zip.clone(), header, size);
            }
            Ok(())
        }
        Err(fault) => {
            let mut rest = zip;
            while let Ok(Some(found)) = first_entry(&rest) {
                add(rest.clone(), found.header, found.size);
                rest = rest.tail(found.end);
            }
            Err(zip_error(fault))
        }
    }
}

fn index(zip: &Blob) -> ZipResult<Vec<OwnedZipFileEntry>> {
    let mut index = ZipIterable::try_new(zip.clone(), Config::default())?;
    let headers: Vec<OwnedZipFileEntry> = index.files()?.map(|entry| Ok(entry?.into())).collect::<ZipResult<_>>()?;
    // A zip that is cut off may end near the index of a zip inside it, which leaves out the entry at the start.
    let mut start = Vec::new();
    zip.slice(0, ENTRY_MARK.len() as u64).read_to_end(&mut start)?;
    if start == ENTRY_MARK && headers.iter().all(|header| header.header_start() > 0) {
        return Err(ZipError::InvalidArchive("the index is missing".into()));
    }
    Ok(headers)
}

struct Found {
    header: OwnedZipFileEntry,
    size: u64,
    /// Where the next entry starts.
    end: u64,
}

/// The entry with which `rest` starts. One that is cut off gives its start, and then fails its checksum.
fn first_entry(rest: &Blob) -> ZipResult<Option<Found>> {
    let data_start = data_start(rest)?;
    let read_header = |options: ZipReadOptions<'static>| -> ZipResult<_> {
        // The header alone, since closing an entry reads all its data.
        let mut stream = rest.slice(0, data_start);
        let entry = read_zipfile_from_stream_with_options(&mut stream, options.ignore_encryption_flag(true))?;
        Ok(entry.map(|entry| OwnedZipFileEntry::from(entry.entry())))
    };
    let Some(header) = read_header(ZipReadOptions::new().override_compressed_size(0))? else { return Ok(None) };
    if !header.flags().is_using_data_descriptor() {
        let end = data_start.saturating_add(header.compressed_size());
        return Ok(Some(Found { size: header.size(), header, end }));
    }
    let data = rest.tail(data_start);
    let options = ZipReadOptions::new();
    let (options, size, end) = match Trailer::after(&data)? {
        Some(Trailer { crc, packed, size, end }) => {
            (options.override_compressed_size(packed).override_uncompressed_size(size).override_crc(crc), size, end)
        }
        None => {
            (options.override_compressed_size(data.len()).override_uncompressed_size(u64::MAX), data.len(), data.len())
        }
    };
    Ok(read_header(options)?.map(|header| Found { header, size, end: data_start + end }))
}

/// A header has 30 fixed bytes, which end with the lengths of the name and the extras that follow.
fn data_start(entry: &Blob) -> io::Result<u64> {
    let mut lengths = [0; 4];
    entry.tail(26).read_exact(&mut lengths)?;
    Ok(30 + number(&lengths[..2]) + number(&lengths[2..]))
}

/// A zip that was written as a stream, as a download often is, has each entry's sizes after its data.
struct Trailer {
    crc: u32,
    packed: u64,
    size: u64,
    end: u64,
}

impl Trailer {
    /// The first one whose packed size is its own distance from the start of `data`.
    fn after(data: &Blob) -> io::Result<Option<Self>> {
        let mut window = Vec::new();
        for start in (0..data.len()).step_by(SEARCH_BYTES as usize) {
            window.clear();
            data.slice(start, SEARCH_BYTES + TRAILER_BYTES as u64).read_to_end(&mut window)?;
            let mut marks = memmem::find_iter(&window, TRAILER_MARK).take_while(|at| (*at as u64) < SEARCH_BYTES);
            if let Some(trailer) = marks.find_map(|at| Self::parse(&window[at..], start + at as u64)) {
                return Ok(Some(trailer));
            }
        }
        Ok(None)
    }

    /// The mark, a checksum, and the packed and the full size in four bytes each, or in eight.
    fn parse(bytes: &[u8], packed: u64) -> Option<Self> {
        [4, 8].into_iter().find_map(|width| {
            let (fields, following) = bytes.split_at_checked(8 + 2 * width)?;
            let fits =
                number(&fields[8..8 + width]) == packed && b"PK".starts_with(&following[..following.len().min(2)]);
            let (crc, size) = (number(&fields[4..8]) as u32, number(&fields[8 + width..]));
            fits.then_some(Self { crc, packed, size, end: packed + fields.len() as u64 })
        })
    }
}

fn number(little_endian: &[u8]) -> u64 {
    little_endian.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte))
}

fn zip_error(error: ZipError) -> io::Error {
    let kind = match error {
        ZipError::InvalidArchive(_) | ZipError::Io(_) => ErrorKind::BrokenZip,
        _ => ErrorKind::UnsupportedZip,
    };
    Error::from(kind).because(error).into()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::input::archive::Archive;

    #[test]
    fn an_entry_stops_at_the_limit_of_inflation() {
        let mut megabyte = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::best());
        megabyte.write_all(&vec![0; 1 << 20]).and_then(|()| megabyte.flush()).unwrap();
        // The version, the flag of sizes that come later, and Deflate. Then no time or sizes, and a name of one letter.
        let header = [ENTRY_MARK, &[20, 0, 8, 0, 8, 0], &[0; 16], &[1, 0, 0, 0], b"a"].concat();
        let zip: Arc<[u8]> = [header, megabyte.get_ref().repeat(260)].concat().into();
        let members = Archive::Zip.members(&StoredFile::unnamed("zip", zip.into()), &mut Spool::default());
        let copied = members.files[0].with_bytes(|bytes| io::copy(bytes, &mut io::sink())).unwrap();
        assert_eq!(Error::reading(copied.unwrap_err()).kind, ErrorKind::TooInflated);
    }
}
