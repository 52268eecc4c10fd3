//! Messages as quoted text, in pages of a bounded size.

use chatsift_core::programs::{Excerpt, printable};

const PAGE_BYTES: usize = 20_000;

pub fn quoted(text: &str) -> String {
    printable(text).split(['\n', '\u{2028}', '\u{2029}']).map(|line| format!("> {line}\n")).collect()
}

/// The pages, and the number of the one on which each message starts.
pub fn pages(messages: &[Excerpt<'_>]) -> (Vec<String>, Vec<usize>) {
    let (mut pages, mut starts) = (Vec::new(), Vec::new());
    let mut page = String::new();
    for excerpt @ Excerpt { index, message, .. } in messages {
        let text = quoted(&without_picture_data(&excerpt.text()));
        let mut rest = text.as_str();
        starts.push(pages.len() + 1 + usize::from(needs_new_page(&page, rest)));
        while !rest.is_empty() {
            if needs_new_page(&page, rest) {
                pages.push(std::mem::take(&mut page));
            }
            let fitting = &rest[..rest.floor_char_boundary(PAGE_BYTES.saturating_sub(page.len()))];
            let last_line_end = if fitting.len() < rest.len() { fitting.rfind('\n') } else { None };
            let piece = last_line_end.map_or(fitting, |end| &fitting[..=end]);
            let (goes_on, reopened) = (rest.len() < text.len(), if piece.starts_with("> ") { "" } else { "> " });
            page += &format!(
                "\nMessage {index}, {}{}:\n{reopened}{piece}",
                message.role.as_str(),
                if goes_on { ", continued" } else { "" }
            );
            rest = &rest[piece.len()..];
        }
    }
    pages.push(page);
    (pages, starts)
}

/// Text that does not fit is cut only if the page would otherwise stay half empty.
fn needs_new_page(page: &str, text: &str) -> bool {
    page.len() > PAGE_BYTES / 2 && page.len() + text.len() > PAGE_BYTES
}

/// An embedded picture would fill pages with base64.
fn without_picture_data(text: &str) -> String {
    let mut pieces = text.split(";base64,");
    let first = pieces.next().unwrap_or("").to_owned();
    pieces.fold(first, |all, piece| {
        all + ";…" + piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+/=".contains(c))
    })
}
