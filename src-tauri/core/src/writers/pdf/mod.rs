//! PDF, set in the system's fonts: words are shaped, broken into lines, stacked as strips and dealt onto pages.

mod file;
mod fonts;
mod formula;
mod frame;
mod lines;
mod pages;
mod shaping;
mod signs;
mod strips;
mod styles;
#[cfg(test)]
mod tests;

use file::Book;

use super::paged::Document;
use crate::{Error, ErrorKind, Notices};

struct Typesetter<'a> {
    /// The width of the text on a page.
    width: f32,
    notices: &'a mut Notices,
}

pub(super) fn write(document: &Document, notices: &mut Notices) -> Result<Vec<u8>, Error> {
    fonts::usual(fonts::Wish::default()).ok_or(ErrorKind::NoFonts)?;
    let mut book = Book::new(document.paper);
    Typesetter { width: document.paper.text_width(), notices }.pages(document, |page| book.add(page));
    book.finish(&document.title, notices)
}
