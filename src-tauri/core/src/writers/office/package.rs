//! Zips the files of a document. Most of them are the same in every document, and are compressed only once.

use std::cell::RefCell;
use std::io::{Cursor, Write};

use foldhash::HashMap;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::Files;

/// Starting the compressor takes longer than the rest of a shorter file's work, and saves few bytes.
const LEAST_COMPRESSED_BYTES: usize = 4 << 10;
/// XML repeats itself so much that even the quickest level leaves a fraction of it.
const LEVEL: i64 = 1;
const USUAL_DOCUMENT_BYTES: usize = 32 << 10;
const MOST_REMEMBERED_BYTES: usize = 20 << 10;
const MOST_REMEMBERED_FILES: usize = 128;

type Archive = ZipArchive<Cursor<Vec<u8>>>;
type Zip = ZipWriter<Cursor<Vec<u8>>>;

thread_local! {
    /// For the bytes of a file, an archive that holds only that.
    static COMPRESSED: RefCell<HashMap<Vec<u8>, Archive>> = RefCell::default();
}

pub(super) fn zipped(files: Files) -> ZipResult<Vec<u8>> {
    let mut zip = Zip::new(Cursor::new(Vec::with_capacity(USUAL_DOCUMENT_BYTES)));
    for (name, bytes) in files {
        if is_worth_compressing(&bytes) && bytes.len() <= MOST_REMEMBERED_BYTES {
            add_remembered(&mut zip, &name, bytes)?;
        } else {
            add(&mut zip, &name, &bytes)?;
        }
    }
    Ok(zip.finish()?.into_inner())
}

/// OpenDocument's `mimetype` must not be compressed, and pictures are already.
fn is_worth_compressing(bytes: &[u8]) -> bool {
    bytes.starts_with(b"<") && bytes.len() >= LEAST_COMPRESSED_BYTES
}

fn add(zip: &mut Zip, name: &str, bytes: &[u8]) -> ZipResult<()> {
    let (method, level) = match is_worth_compressing(bytes) {
        true => (CompressionMethod::Deflated, Some(LEVEL)),
        false => (CompressionMethod::Stored, None),
    };
    zip.start_file(name, SimpleFileOptions::default().compression_method(method).compression_level(level))?;
    Ok(zip.write_all(bytes)?)
}

fn add_remembered(zip: &mut Zip, name: &str, bytes: Vec<u8>) -> ZipResult<()> {
    COMPRESSED.with_borrow_mut(|compressed| {
        if let Some(archive) = compressed.get_mut(&bytes) {
            return zip.raw_copy_file_rename(archive.by_index_raw(0)?, name);
        }
        let mut alone = Zip::new(Cursor::default());
        add(&mut alone, name, &bytes)?;
        let mut archive = alone.finish_into_readable()?;
        zip.raw_copy_file_rename(archive.by_index_raw(0)?, name)?;
        if compressed.len() == MOST_REMEMBERED_FILES {
            compressed.clear();
        }
        compressed.insert(bytes, archive);
        Ok(())
    })
}
