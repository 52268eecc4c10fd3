//! Perplexity.

use dom_query::NodeRef;

use super::Site;
use super::page::Layout;
use crate::html::{Markup, selector};

pub(super) const SITE: Site = Site {
    titles: &["Perplexity", "Perplexity AI"],
    layouts: &[PAGE],
    footer: Some(r"Ask a follow-up\W*|Answer from Perplexity: \S+"),
    buttons: &["Citations:", "Prepared using .{1,40}"],
    ..Site::new("perplexity", &["perplexity.ai"])
};

const PAGE: Layout = Layout {
    marker: selector!("[class~='group/query'], [id^=markdown-content-], [data-renderer=lm]"),
    inside_answer: selector!("[data-renderer=lm], [data-testid=code-language-indicator], [data-pplx-citation-url]"),
    user: selector!("[class~='group/query'], [class~='group/user-bubble']"),
    assistant: selector!("[id^=markdown-content], [data-renderer=lm]"),
    mend: demote_prompt,
    markup: Markup {
        citation: selector!(".citation, [data-pplx-citation-url]"),
        citation_attribute: Some("data-pplx-citation-url"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

/// The first prompt is the page's heading, not one that was typed.
fn demote_prompt(turn: NodeRef<'_>) {
    if turn.has_name("h1") {
        turn.rename("div");
    }
}
