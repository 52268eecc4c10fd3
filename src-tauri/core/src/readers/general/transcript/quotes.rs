//! Messages that a transcript sets as quotes.

use crate::markdown;
use crate::readers::kit::lines;

/// Whether every line is quoted.
pub(super) fn is_quote(body: &str) -> bool {
    lines::filled(body).all(|line| line.starts_with('>'))
}

/// The quote that opens a text, without its marks, and the rest.
pub(super) fn split(text: &str) -> (String, &str) {
    let text = text.trim_start_matches('\n');
    let length = text.split_inclusive('\n').take_while(|line| line.starts_with('>')).map(str::len).sum();
    (markdown::unquote_lines(&text[..length]), &text[length..])
}
