//! Word and OpenDocument files: the same paragraphs, in two vocabularies of zipped XML.

mod docx;
mod odt;
mod package;

use super::paged::Document;
use crate::Error;
use crate::document::xml::Xml;

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";

/// The files of a package, in order.
type Files = Vec<(String, Vec<u8>)>;

pub(super) fn docx(document: &Document) -> Result<Vec<u8>, Error> {
    package::zipped(docx::files(document)).map_err(Error::writing)
}

pub(super) fn odt(document: &Document) -> Result<Vec<u8>, Error> {
    package::zipped(odt::files(document)).map_err(Error::writing)
}

/// A box with a tick is also an emoji, which not every word processor prints. Word's own check boxes have a cross.
fn task_box(is_done: bool) -> &'static str {
    if is_done { "☒" } else { "☐" }
}

fn file(name: &str, xml: &mut Xml) -> (String, Vec<u8>) {
    (name.to_owned(), [DECLARATION, &xml.finish()].concat().into_bytes())
}
