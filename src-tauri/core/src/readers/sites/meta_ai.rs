//! Meta AI.

use dom_query::NodeRef;
use url::Url;

use super::Site;
use super::page::Layout;
use crate::html::{self, Markup, selector};

pub(super) const SITE: Site = Site { titles: &["Meta AI"], layouts: &[PAGE], ..Site::new("meta-ai", &["meta.ai"]) };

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
        let Ok(url) = Url::parse(&link.attr_or("href", "")) else { continue };
        if url.host_str() == Some("l.meta.ai")
            && let Some((_, target)) = url.query_pairs().find(|(key, _)| key == "u")
        {
            link.set_attr("href", &target);
        }
    }
}
