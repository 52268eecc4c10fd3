//! The files in a zip or a tar.

mod tar;
mod zip;

use std::io;

pub(super) use self::tar::PackedTar;
pub(super) use self::zip::ZipEntry;
use super::StoredFile;
use super::blob::Spool;
use super::stored_file::Location;
use crate::Error;

/// One block of a tar.
const HEAD_BYTES: u64 = 512;

#[derive(Clone, Copy)]
pub(super) enum Archive {
    Zip,
    Tar,
}

#[derive(Default)]
pub(super) struct Members {
    /// In the order of their names. Two may have the same.
    pub files: Vec<StoredFile>,
    /// What ended the listing early.
    pub fault: Option<Error>,
}

impl Archive {
    /// By content, also under gzip or Zstandard.
    pub fn of(file: &StoredFile) -> Option<Self> {
        if has_document_name(&file.name) {
            return None;
        }
        let head = file.first_bytes(HEAD_BYTES);
        if zip::starts(&head) { Some(Self::Zip) } else { tar::starts(&head).then_some(Self::Tar) }
    }

    pub fn members(self, archive: &StoredFile, spool: &mut Spool) -> Members {
        let mut files = Vec::new();
        let listed: io::Result<()> = match self {
            Self::Zip => zip::list(archive, spool, &mut files),
            Self::Tar => tar::list(archive, spool, &mut files),
        };
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Members { files, fault: listed.err().map(|error| Error::reading(error).in_file(&archive.name)) }
    }
}

/// Whether a file in a folder or an archive is opened as an archive. Documents and programs can be zips too.
pub(super) fn has_archive_name(name: &str) -> bool {
    let end = |suffix: &str| &name.as_bytes()[name.len().saturating_sub(suffix.len())..];
    [".zip", ".tar", ".tgz", ".tar.gz", ".tzst", ".tar.zst"]
        .iter()
        .any(|suffix| end(suffix).eq_ignore_ascii_case(suffix.as_bytes()))
}

/// Whether a file starts like an archive of bzip2, xz, 7-Zip or RAR.
pub(crate) fn is_unsupported_archive(head: &[u8]) -> bool {
    let is_bzip2 = head.starts_with(b"BZh") && head.get(4..10) == Some(b"1AY&SY");
    is_bzip2 || [&b"\xfd7zXZ\0"[..], b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07"].iter().any(|magic| head.starts_with(magic))
}

fn member(archive: &StoredFile, path: &[u8], size: u64, location: Location) -> StoredFile {
    let path = String::from_utf8_lossy(path).replace('\\', "/");
    StoredFile::new(&format!("{}/{}", archive.name, path.trim_start_matches("./")), size, location)
}

/// A word processor's document is a zip too, but is not opened as an archive.
pub(crate) fn has_document_name(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, ending)| ["docx", "doc", "odt"].iter().any(|own| ending.eq_ignore_ascii_case(own)))
}
