//! Which addresses become links, and where one ends in running text.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use url::Url;

use super::{Marks, Span, direction};

const NOT_IN_URIS: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');
/// Brackets may stand only around a host, and `#` only once.
const NOT_IN_PATHS: &AsciiSet = &NOT_IN_URIS.add(b'[').add(b']').add(b'#');

/// Only these addresses become links. Any other, such as `javascript:` or `file:`, is shown as text.
pub fn is_web_address(url: &str) -> bool {
    let starts_with = |scheme: &str| url.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    ["https://", "http://", "mailto:"].into_iter().any(starts_with) && !url.contains(char::is_control)
}

/// A web address as a valid URI. Word refuses a whole file for one link such as `http://HOST:PORT/`.
pub(crate) fn link_target(url: &str) -> Option<String> {
    if !is_web_address(url) {
        return None;
    }
    let (scheme, rest) = url.split_once(':')?;
    let (start, rest) = match rest.strip_prefix("//") {
        Some(rest) => {
            let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
            (is_authority(authority).then(|| format!("{scheme}://{authority}"))?, path)
        }
        None => (rest.contains('@').then(|| format!("{scheme}:"))?, rest),
    };
    let parts: Vec<_> = rest.splitn(2, '#').map(encoded).collect();
    Some(start + &parts.join("#"))
}

/// Browsers take more signs in a host or a user's name than Word does, such as those of `{host}` and `$USER`.
fn is_authority(authority: &str) -> bool {
    let has_plain_signs = authority.chars().all(|c| c.is_alphanumeric() || "-_.:@[]".contains(c));
    let has_gap = authority.starts_with('.') || authority.ends_with(':') || authority.contains("..");
    has_plain_signs
        && !has_gap
        && authority.matches('@').count() <= 1
        && Url::parse(&format!("https://{authority}")).is_ok()
}

/// What is encoded already stays as it is.
fn encoded(part: &str) -> String {
    let mut encoded = String::new();
    for (index, piece) in part.split('%').enumerate() {
        let follows_escape = piece.as_bytes().get(..2).is_some_and(|two| two.iter().all(u8::is_ascii_hexdigit));
        if index > 0 {
            encoded += if follows_escape { "%" } else { "%25" };
        }
        encoded.extend(utf8_percent_encode(piece, NOT_IN_PATHS));
    }
    encoded
}

/// An address that is shown in full, as a link if it can be one.
pub(crate) fn address(url: &str) -> Span {
    Span { marks: Marks { link: link_target(url).map(|_| url.into()), ..Marks::default() }, ..Span::plain(url) }
}

/// The places of the web addresses in some text.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if memchr::memchr(b':', text.as_bytes()).is_none() || !text.contains("://") {
        return found;
    }
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]);
    let mut start = 0;
    for end in unspaced_ends(text).chain([text.len()]) {
        let links = finder.links(&text[start..end]).filter(|link| link_target(link.as_str()).is_some());
        found.extend(links.map(|link| start + link.start()..start + link.end()));
        start = end;
    }
    found
}

/// Chinese and Japanese put no space after an address. It ends at their punctuation, and where their words follow a
/// Latin letter or a digit; in `/wiki/中文` they are part of it.
fn unspaced_ends(text: &str) -> impl Iterator<Item = usize> {
    let is_end = |(at, c): &(usize, char)| {
        let is_punctuation = !c.is_alphanumeric() && (direction::is_east_asian(*c) || "“”‘’«»،؛؟…".contains(*c));
        is_punctuation || (direction::is_east_asian(*c) && text[..*at].ends_with(|c: char| c.is_ascii_alphanumeric()))
    };
    let around = |(at, c): (usize, char)| [at, if c.is_alphanumeric() { at } else { at + c.len_utf8() }];
    text.char_indices().filter(|(_, c)| !c.is_ascii()).filter(is_end).flat_map(around)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_ends_where_the_sentence_goes_on() {
        let text = "(https://e.org/a_(b)). 见https://e.org/x然后，https://e.org/wiki/中文。ftp://e.org";
        let found: Vec<_> = find(text).into_iter().map(|place| &text[place]).collect();
        assert_eq!(found, ["https://e.org/a_(b)", "https://e.org/x", "https://e.org/wiki/中文"]);
    }

    #[test]
    fn a_target_is_a_valid_uri_or_none() {
        let target = link_target("https://e.org:80/a b/{é}%20[1]%?q#a#b");
        assert_eq!(target.unwrap(), "https://e.org:80/a%20b/%7B%C3%A9%7D%20%5B1%5D%25?q#a%23b");
        for url in ["http://HOST:PORT/", "http://[your-ip]/", "https://", "https://...", "mailto:", "file:///a"] {
            assert_eq!(link_target(url), None, "{url}");
        }
    }
}
