//! Meta AI.

use dom_query::NodeRef;
use percent_encoding::percent_decode_str;

use super::Site;
use super::page::Layout;
use crate::html::{self, Markup, selector};

pub(super) const SITE: Site =
    Site { titles: &["Meta AI"], layouts: &[PAGE], ..Site::new("meta-ai", "Meta AI", &["meta.ai"]) };

const PAGE: Layout = Layout {
    marker: selector!("[data-message-item] :is([data-message-type=user], [data-testid=assistant-message])"),
    inside_answer: selector!(".ur-markdown"),
    user: selector!("[data-message-type=user]"),
    assistant: selector!("[data-testid=assistant-message]"),
    body: selector!("[data-message-type=user] :is(.whitespace-pre-wrap, img), .markdown-content, img"),
    mend: unwrap_links,
    markup: Markup {
        furniture: selector!(
            "[class~='group/assistant-message-actions'], [data-slot=tooltip-trigger]:has(> [data-slot=text])"
        ),
        code_block: selector!(".ur-code-block"),
        // A formula is a picture, with its TeX as the description.
        formula: selector!("img[src*='/latex.png']"),
        tex_attribute: Some("alt"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

/// Every link leads through `https://l.meta.ai/?u=ADDRESS&h=…`.
fn unwrap_links(turn: NodeRef<'_>) {
    for link in html::select(turn, &selector!("a[href]")) {
        let url = link.attr_or("href", "");
        if let Some(target) = url.strip_prefix("https://l.meta.ai/?u=").and_then(|query| query.split('&').next()) {
            link.set_attr("href", &percent_decode_str(target).decode_utf8_lossy());
        }
    }
}
