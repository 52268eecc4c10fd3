//! Tells a draft of the pictures that were saved into `NAME.assets/` beside its file.

use percent_encoding::percent_decode_str;

use super::Draft;
use crate::input::saved_pictures::{image_urls, locator};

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
