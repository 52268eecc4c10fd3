//! Makes one file of the pieces that a writer gives for each conversation, without holding them.

use super::parquet::ParquetFile;
use super::segment_files::BYTE_ORDER_MARK;
use crate::{Error, Format};

pub(crate) struct Joiner {
    format: Format,
    has_begun: bool,
    parquet: ParquetFile,
}

impl Joiner {
    pub fn of(format: Format) -> Self {
        Self { format, has_begun: false, parquet: ParquetFile::default() }
    }

    /// Takes the next piece, and gives the bytes that can be written now.
    pub fn add(&mut self, mut piece: Vec<u8>) -> Result<Vec<u8>, Error> {
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let (dropped, opening) = match self.format {
            Format::Parquet => return self.parquet.add(&piece).map_err(Error::writing),
            Format::Rows if is_first => (0, BYTE_ORDER_MARK),
            // Each piece begins with the line of headers.
            Format::Rows => (memchr::memchr(b'\n', &piece).map_or(0, |end| end + 1), ""),
            Format::OpenWebui => (0, if is_first { "[\n" } else { ",\n" }),
            _ => return Ok(piece),
        };
        piece.splice(..dropped, opening.bytes());
        Ok(piece)
    }

    /// The last bytes of the file.
    pub fn end(&mut self) -> Result<Vec<u8>, Error> {
        match self.format {
            Format::Parquet => self.parquet.end().map_err(Error::writing),
            Format::OpenWebui => Ok(b"\n]\n".into()),
            _ => Ok(Vec::new()),
        }
    }
}
