//! Word and OpenDocument files: the same paragraphs, in two vocabularies of zipped XML.

mod docx;
mod odt;

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::paged::Document;
use crate::Error;
use crate::document::xml::Xml;

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";

/// The files of a package, in order.
type Files = Vec<(String, Vec<u8>)>;

pub(super) fn docx(document: &Document) -> Result<Vec<u8>, Error> {
    package(docx::files(document)).map_err(Error::writing)
}

pub(super) fn odt(document: &Document) -> Result<Vec<u8>, Error> {
    package(odt::files(document)).map_err(Error::writing)
}

fn package(files: Files) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        // OpenDocument's `mimetype` must not be compressed, and pictures are already.
        let method = if bytes.starts_with(b"<") { CompressionMethod::Deflated } else { CompressionMethod::Stored };
        zip.start_file(name, SimpleFileOptions::default().compression_method(method))?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// A box with a tick is also an emoji, which not every word processor prints. Word's own check boxes have a cross.
fn task_box(is_done: bool) -> &'static str {
    if is_done { "☒" } else { "☐" }
}

fn file(name: &str, xml: &mut Xml) -> (String, Vec<u8>) {
    (name.to_owned(), (DECLARATION.to_owned() + &xml.finish()).into_bytes())
}
