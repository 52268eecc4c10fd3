//! Pictures that Chatsift saved into `NAME.assets/` beside a file.

use pulldown_cmark::{Event, Parser, Tag};

use super::Locator;
use crate::model::{Part, Tree};

/// The address of each saved picture in a tree, with where its file is.
pub(crate) fn in_tree(tree: &Tree) -> Vec<(String, Locator)> {
    let urls = tree.nodes.iter().flat_map(|node| &node.parts).flat_map(|part| match part {
        Part::Picture { url, .. } => vec![url.clone()],
        Part::Text(text) | Part::Thinking(text) => image_urls(text),
        _ => Vec::new(),
    });
    urls.filter_map(|url| locator(&url).map(|locator| (url, locator))).collect()
}

/// Where the picture with this path is, if Chatsift saved it.
pub(crate) fn locator(path: &str) -> Option<Locator> {
    path.split_once(".assets/").filter(|(name, _)| !name.contains('/')).map(|_| Locator::Path(path.to_owned()))
}

/// The addresses of the images in some Markdown, if any may have been saved.
pub(crate) fn image_urls(content: &str) -> Vec<String> {
    if !content.contains(".assets/") {
        return Vec::new();
    }
    let url =
        |event| if let Event::Start(Tag::Image { dest_url, .. }) = event { Some(dest_url.into_string()) } else { None };
    Parser::new(content).filter_map(url).collect()
}
