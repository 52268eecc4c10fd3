//! HTML to Markdown. Nothing in the HTML is run or loaded. What is particular to a site comes in as [`Markup`].

mod code;
mod editors;
mod embedded;
mod frames;
mod glyphs;
mod markup;
mod paragraph;
mod query;
mod selector;
mod source;
mod structures;
mod tables;
#[cfg(test)]
mod tests;
mod typed;
mod writer;

use dom_query::{Document, NodeRef};

pub(crate) use markup::{Markup, has_words};
pub(crate) use query::{comment, find, labels, outermost, select, style};
pub(crate) use selector::{Compiled, Inventory, Selector, selector};
pub(crate) use source::{is_cut_off, is_html};
use writer::Writer;
pub(crate) use writer::{Block, Kind};

use crate::{Error, ErrorKind, NoticeKind, Notices, Role};

/// Parses a page or a fragment.
pub(crate) fn parse(html: &str) -> Result<Document, Error> {
    Ok(Document::from(&*source::for_parser(html).ok_or(ErrorKind::HtmlTooDeep)?))
}

/// The Markdown that a rendered answer came from. What that cannot hold is added to `notices`.
pub(crate) fn to_markdown(node: NodeRef<'_>, notices: &mut Notices) -> String {
    let converted = convert(&[node], Role::Assistant, &Markup::PLAIN);
    notices.merge(&converted.notices);
    writer::join(&converted.blocks)
}

/// What some nodes of a page hold.
pub(crate) struct Converted {
    pub blocks: Vec<Block>,
    /// The address of each image.
    pub pictures: Vec<String>,
    pub notices: Notices,
}

/// A prompt keeps its characters and white space; in an answer, what would be taken for Markdown is escaped.
/// The headers of code are taken out of `nodes`.
pub(crate) fn convert(nodes: &[NodeRef<'_>], role: Role, markup: &Markup) -> Converted {
    let mut writer = Writer::new(role, markup);
    writer.notices.add(NoticeKind::Furniture, nodes.iter().map(|node| frames::strip(*node, markup)).sum());
    let blocks = nodes.iter().flat_map(|node| writer.blocks_of([*node])).collect();
    Converted { blocks, pictures: writer.pictures, notices: writer.notices }
}

/// Whether an address names a file beside the page.
pub(crate) fn is_relative(url: &str) -> bool {
    !url.starts_with('/') && !url.contains(':')
}

/// Elements that start a line and have no Markdown of their own.
const BOXES: &[&str] = &[
    "address", "article", "aside", "center", "dd", "details", "div", "dl", "dt", "fieldset", "figcaption", "figure",
    "footer", "header", "main", "nav", "p", "section", "summary",
];
