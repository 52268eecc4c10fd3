//! Word and OpenDocument files: the same blocks, in two vocabularies of zipped XML.

mod docx;
mod odt;

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{WriteOptions, heading};
use crate::{Conversation, Error, PictureFile};

/// The text area of an A4 page with margins of an inch, less room for a heading.
const MOST_POINTS: (f64, f64) = (451.0, 620.0);
const POINTS_PER_PIXEL: f64 = 0.75;

const XML: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";

/// The files of a package, in order.
type Files = Vec<(String, Vec<u8>)>;

pub(crate) fn docx(conversation: &Conversation, options: &WriteOptions) -> Result<Vec<u8>, Error> {
    package(docx::files(&conversation.title, heading::blocks(conversation, options, true))).map_err(Error::writing)
}

pub(crate) fn odt(conversation: &Conversation, options: &WriteOptions) -> Result<Vec<u8>, Error> {
    package(odt::files(&conversation.title, heading::blocks(conversation, options, true))).map_err(Error::writing)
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

fn xml(name: &str, body: &str) -> (String, Vec<u8>) {
    (name.to_owned(), format!("{XML}{body}").into_bytes())
}

/// A picture's width and height on the page, in points.
fn fitted(picture: &PictureFile) -> (f64, f64) {
    let size = imagesize::blob_size(&picture.bytes).map_or((300, 300), |size| (size.width.max(1), size.height.max(1)));
    let (width, height) = (size.0 as f64, size.1 as f64);
    let scale = POINTS_PER_PIXEL.min(MOST_POINTS.0 / width).min(MOST_POINTS.1 / height);
    (width * scale, height * scale)
}
