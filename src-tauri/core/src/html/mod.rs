//! HTML to Markdown. Nothing in the HTML is run or loaded.

mod code;
mod embedded;
mod paragraph;
mod source;
mod structures;
#[cfg(test)]
mod tests;
mod writer;

use std::sync::LazyLock;

use dom_query::{Document, Matcher, NodeData, NodeRef};

pub(crate) use source::{is_cut_off, is_html};
use writer::Writer;
pub(crate) use writer::{Block, Kind};

use crate::{Error, ErrorKind, Notices, Role, markdown};

/// A list of CSS selectors, compiled on first use.
pub(crate) type Selector = LazyLock<Matcher>;

/// The value of a [`Selector`] that matches any of the given ones.
macro_rules! selector {
    ($($source:literal),+ $(,)?) => {
        std::sync::LazyLock::new(|| {
            dom_query::Matcher::new(&[$($source),+].join(",")).expect("a selector in the program is valid")
        })
    };
}

pub(crate) use selector;

/// Parses a page or a fragment. Nesting is counted first, because the parser's time grows with its square.
pub(crate) fn parse(html: &str) -> Result<Document, Error> {
    if source::is_too_deep(html) { Err(ErrorKind::HtmlTooDeep.into()) } else { Ok(Document::from(html)) }
}

/// The Markdown that a rendered answer came from.
pub(crate) fn to_markdown(html: &str) -> Result<String, Error> {
    let document = parse(html)?;
    Ok(writer::join(&Writer::new(Role::Assistant, None).blocks_of([document.root()])))
}

/// What some nodes of a page hold.
pub(crate) struct Converted {
    pub blocks: Vec<Block>,
    /// The address of each image.
    pub pictures: Vec<String>,
    pub notices: Notices,
}

/// A prompt keeps its characters and white space; in an answer, what would be taken for Markdown is escaped. What
/// `reasoning` matches becomes a block of that kind.
pub(crate) fn convert(nodes: &[NodeRef<'_>], role: Role, reasoning: Option<&Matcher>) -> Converted {
    let mut writer = Writer::new(role, reasoning);
    let blocks = nodes.iter().flat_map(|node| writer.blocks_of([*node])).collect();
    Converted { blocks, pictures: writer.pictures, notices: writer.notices }
}

/// Whether an address names a file beside the page.
pub(crate) fn is_relative(url: &str) -> bool {
    !url.starts_with('/') && !url.contains(':')
}

/// The wanted nodes at or below `root` that lie in no other wanted node, in order.
pub(crate) fn outermost<'a>(
    root: NodeRef<'a>,
    wanted: impl Fn(&NodeRef<'a>) -> bool,
) -> impl Iterator<Item = NodeRef<'a>> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        loop {
            let node = pending.pop()?;
            if wanted(&node) {
                return Some(node);
            }
            pending.extend(node.children_it(true));
        }
    })
}

/// The first match at or below `root`.
pub(crate) fn find<'a>(root: NodeRef<'a>, selector: &Matcher) -> Option<NodeRef<'a>> {
    outermost(root, |node| node.is_match(selector)).next()
}

/// The pieces of text below `root` that are not blank, each on one line.
pub(crate) fn labels(root: NodeRef<'_>) -> impl Iterator<Item = String> {
    outermost(root, NodeRef::is_nonempty_text).map(|text| markdown::one_line(&text.text()))
}

/// The text of a comment.
pub(crate) fn comment(node: NodeRef<'_>) -> Option<String> {
    node.query_or(None, |node| match &node.data {
        NodeData::Comment { contents } => Some(contents.to_string()),
        _ => None,
    })
}

/// Elements that start a line and have no Markdown of their own.
const BOXES: &[&str] = &[
    "address",
    "article",
    "aside",
    "center",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "fieldset",
    "figcaption",
    "figure",
    "footer",
    "header",
    "main",
    "nav",
    "p",
    "section",
    "summary",
];
