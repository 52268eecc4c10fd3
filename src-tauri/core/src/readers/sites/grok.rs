//! Grok, also on X: AI Chat Clipper's files from there say `grok` too.

use super::Site;
use super::page::Layout;
use crate::html::{Markup, selector};

pub(super) const SITE: Site = Site {
    titles: &["Grok"],
    layouts: &[PAGE],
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
        citation: selector!(".citation"),
        code_block: selector!("[data-testid=code-block]"),
        inline_code: selector!("span[class~='!font-mono']"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};
