//! Pictures that were saved into `NAME.assets/` beside a file.

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag};

use super::Draft;
use crate::input::Locator;

/// In our JSON, an image's address is a path.
pub fn locate_paths(content: &str, draft: &mut Draft) {
    locate(content, draft, str::to_owned);
}

/// In a Markdown file, it is a relative URL.
pub fn locate_urls(content: &str, draft: &mut Draft) {
    locate(content, draft, |url| percent_decode_str(url).decode_utf8_lossy().into_owned());
}

fn locate(content: &str, draft: &mut Draft, to_path: fn(&str) -> String) {
    if !content.contains(".assets/") {
        return;
    }
    for event in Parser::new(content) {
        let Event::Start(Tag::Image { dest_url, .. }) = event else { continue };
        let path = to_path(&dest_url);
        if path.split_once(".assets/").is_some_and(|(name, _)| !name.contains('/')) {
            draft.locate(&dest_url, Locator::Path(path));
        }
    }
}
