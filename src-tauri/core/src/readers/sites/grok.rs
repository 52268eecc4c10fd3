//! Grok, also on X: AI Chat Clipper's files from there say `grok` too.

use dom_query::NodeRef;

use super::Site;
use super::page::Layout;
use crate::html::{self, Markup, Selector, selector};

pub(super) const SITE: Site = Site {
    titles: &["Grok"],
    layouts: &[PAGE, PAGE_ON_X],
    footer: Some(r"How can Grok help\?"),
    ..Site::new("grok", &["grok.com", "x.com/i/grok"])
};

/// Other sites have the same test ids, so those alone are no marker.
const PAGE: Layout = Layout {
    marker: selector!(
        ".message-bubble .response-content-markdown, [id^=response-] .message-bubble",
        "[data-testid=assistant-message]:is(.message-bubble, :has(.response-content-markdown, [class~='!font-mono']))"
    ),
    inside_answer: selector!(".response-content-markdown"),
    user: selector!(
        "[data-testid=user-message], [id^=response-].items-end .message-bubble, .items-end > .message-bubble"
    ),
    assistant: selector!("[data-testid=assistant-message], .message-bubble:not(:has([data-testid=user-message]))"),
    markup: Markup {
        furniture: selector!(".auth-notification, .action-buttons, .search-results"),
        widget: selector!("[id^=artifact_card_]"),
        reasoning: selector!(".thinking-container"),
        citation: selector!(".citation, .web-search-result-chip"),
        code_block: selector!("[data-testid=code-block]"),
        inline_code: selector!("span[class~='!font-mono']"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

/// Each of X's classes is the hash of one rule of style. `r-obd0qt` puts a prompt on the right, `r-imh66m` is on every
/// message's text, and `r-1aiqnjv` is the font of code.
const PAGE_ON_X: Layout = Layout {
    marker: selector!("[data-testid=primaryColumn] > [aria-label=Grok]"),
    // A prompt's pictures stand beside its text.
    user: selector!("[data-testid=primaryColumn] .r-obd0qt:has(.r-imh66m, img)"),
    assistant: selector!(".r-imh66m"),
    mend: turn_styles_into_elements,
    markup: Markup {
        citation: selector!(".omit-from-copy:has(a)"),
        code_block: selector!("[data-testid=markdown-code-block]"),
        inline_code: selector!("span.r-1aiqnjv"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

/// X draws headings, paragraphs and emphasis all as a `span` with a style.
fn turn_styles_into_elements(turn: NodeRef<'_>) {
    static ELEMENTS: [(Selector, &str); 5] = [
        (selector!("span.r-adyw6z[style*=block]"), "h3"),
        (selector!("span.r-b88u0q[style*=block]"), "h4"),
        (selector!("span.r-1adg3ll"), "p"),
        (selector!("span.r-b88u0q:not(h3 *, h4 *)"), "strong"),
        (selector!("span.r-36ujnk"), "em"),
    ];
    for (styled, name) in &ELEMENTS {
        html::select(turn, styled).for_each(|span| span.rename(name));
    }
}
