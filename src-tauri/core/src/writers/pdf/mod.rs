//! PDF, set in the system's fonts: words are shaped, broken into lines, stacked as strips and dealt onto pages.

mod fonts;
mod formula;
mod frame;
mod lines;
mod pages;
mod paint;
mod pictures;
mod shaping;
mod signs;
mod strips;
mod styles;
#[cfg(test)]
mod tests;

use shaping::Shaper;

use super::paged::Document;
use crate::{Error, ErrorKind, Notices};

struct Typesetter<'a> {
    shaper: Shaper,
    /// The width of the text on a page.
    width: f32,
    notices: &'a mut Notices,
}

pub(super) fn write(document: &Document, notices: &mut Notices) -> Result<Vec<u8>, Error> {
    let shaper = Shaper::new().ok_or(ErrorKind::NoFonts)?;
    let pages = Typesetter { shaper, width: document.paper.text_width(), notices }.pages(document);
    paint::file(document, pages, notices).map_err(Error::writing)
}
