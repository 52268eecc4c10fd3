//! Pictures that were saved into `NAME.assets/` beside a file.

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag};

use super::Draft;
use crate::input::Locator;
use crate::model::{Part, Tree};

/// In our JSON, an image's address is a path.
pub(crate) fn locate_paths(content: &str, draft: &mut Draft) {
    locate(content, draft, str::to_owned);
}

/// In a Markdown file, it is a relative URL.
pub(crate) fn locate_urls(content: &str, draft: &mut Draft) {
    locate(content, draft, |url| percent_decode_str(url).decode_utf8_lossy().into_owned());
}

fn locate(content: &str, draft: &mut Draft, to_path: fn(&str) -> String) {
    for url in image_urls(content) {
        locator(&to_path(&url)).into_iter().for_each(|locator| draft.locate(&url, locator));
    }
}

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
fn locator(path: &str) -> Option<Locator> {
    path.split_once(".assets/").filter(|(name, _)| !name.contains('/')).map(|_| Locator::Path(path.to_owned()))
}

/// The addresses of the images in some Markdown, if any may have been saved.
fn image_urls(content: &str) -> Vec<String> {
    if !content.contains(".assets/") {
        return Vec::new();
    }
    let url =
        |event| if let Event::Start(Tag::Image { dest_url, .. }) = event { Some(dest_url.into_string()) } else { None };
    Parser::new(content).filter_map(url).collect()
}
