//! Mistral's Le Chat.

use super::Site;
use super::page::Layout;
use crate::html::{Markup, selector};

pub(super) const SITE: Site = Site {
    titles: &["Le Chat", "Le Chat - Mistral AI", "Mistral AI"],
    layouts: &[PAGE],
    aliases: &["Le Chat"],
    ..Site::new("mistral", &["chat.mistral.ai"])
};

const PAGE: Layout = Layout {
    marker: selector!("[data-message-part-type]"),
    inside_answer: selector!("[data-message-part-type]"),
    user: selector!("[data-message-author-role=user]"),
    assistant: selector!("[data-message-author-role=assistant]"),
    // The lines of a prompt are spans side by side.
    body: selector!(
        "[data-message-part-type]",
        "[data-message-author-role=user] :is(:has(> span.whitespace-pre-wrap), .whitespace-pre-wrap, img)"
    ),
    markup: Markup {
        // Folded reasoning is in the page, without the attribute.
        reasoning: selector!(
            "[data-message-part-type=reasoning]",
            "[id^=collapsible-content] .markdown-container-style:not([data-message-part-type])"
        ),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};
