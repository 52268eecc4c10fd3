//! Pointers to pictures and uploads.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;

use super::Draft;
use crate::input::Locator;
use crate::pattern::pattern;
use crate::{PictureFile, markdown};

static SIGNED: LazyLock<Regex> = pattern!(r"(?i-u)(?:^|&)(?:key|sig|[a-z_-]*(?:signature|token))=");

/// An image by its address, its path or its bytes in base64. Without any of them it is an attachment.
pub(crate) fn write_image(draft: &mut Draft, name: &str, pointer: &str) {
    if pointer.is_empty() {
        draft.attachment(name, "");
    } else if pointer.starts_with("data:") || markdown::host(pointer).is_some() {
        draft.image(name, pointer);
    } else if let Some(picture) = PictureFile::from_data_url(&format!("data:;base64,{pointer}")) {
        draft.image(name, &picture.to_data_url());
    } else {
        draft.image(name, pointer);
        draft.locate(pointer, Locator::Path(pointer.trim_start_matches("./").trim_start_matches('/').to_owned()));
    }
}

/// An image whose file the export may hold. `locator` tells whether `pointer` is a path or an id.
pub(crate) fn write_exported(draft: &mut Draft, name: &str, pointer: &str, locator: fn(String) -> Locator) {
    draft.image(name, pointer);
    draft.locate(pointer, locator(pointer.to_owned()));
}

/// An upload of any type. An image may be given as for [`write_image`]. Of other files, text in base64 is kept.
pub(crate) fn write_upload(draft: &mut Draft, name: &str, media_type: &str, data: &str) {
    if media_type.starts_with("image/") {
        return write_image(draft, name, data);
    }
    let encoded = data.split_once(";base64,").map_or(data, |(_, encoded)| encoded);
    let bytes = if media_type.starts_with("text/") { BASE64_STANDARD.decode(encoded).ok() } else { None };
    draft.attachment(name, &bytes.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default());
}

/// An address without its query, if that holds a key with which anyone could fetch a private file.
pub(crate) fn without_key(url: &str) -> &str {
    url.split_once('?').filter(|(_, query)| SIGNED.is_match(query)).map_or(url, |(address, _)| address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_signed_query_goes() {
        assert_eq!(without_key("https://e.org/a.png?key=abc"), "https://e.org/a.png");
        assert_eq!(without_key("https://e.org/a.png?Expires=1&X-Amz-Signature=abc"), "https://e.org/a.png");
        assert_eq!(without_key("https://e.org/a?monkey=1"), "https://e.org/a?monkey=1");
    }
}
