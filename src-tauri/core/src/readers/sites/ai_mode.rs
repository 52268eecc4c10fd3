//! Google Search's AI Mode.

use dom_query::NodeRef;

use super::Site;
use super::page::Layout;
use crate::html::{self, Markup, selector};

pub(super) const SITE: Site = Site {
    titles: &["Google Search"],
    layouts: &[PAGE],
    ..Site::new("google-aisearch", &["google.com/search?udm=50", "google.com/aimode", "share.google/aimode"])
};

/// Its classes are hashes. A prompt is a heading, which may stand outside the element of its turn.
const PAGE: Layout = Layout {
    marker: selector!("[data-scope-id=turn] [data-container-id=main-col]"),
    user: selector!("span[role=heading][aria-level='2']"),
    assistant: selector!("[data-subtree=aimc], [data-container-id=main-col]:not(:has([data-subtree=aimc]))"),
    body: selector!("[data-container-id=main-col]"),
    mend: hide_label,
    markup: Markup {
        // The bar below an answer, its dialogs, and the warning below code.
        furniture: selector!(
            "[data-xid=Gd7Hsc], [role=dialog], [style*='display: none'], [style*='display:none']",
            "[data-animation-atomic]:has(pre) + [data-animation-atomic]:not(:has(pre))"
        ),
        code_block: selector!("[data-animation-atomic]:has(pre)"),
        formula: selector!("[data-xpm-copy-root], [data-xpm-latex]"),
        tex_attribute: Some("data-xpm-latex"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

/// A prompt opens with "You said:" in the page's language, which a style sheet hides.
fn hide_label(turn: NodeRef<'_>) {
    let label = html::find(turn, &selector!("span[role=heading][aria-level='2'] > span:first-child:not(:last-child)"));
    if let Some(label) = label.filter(|label| label.text().trim_end().ends_with([':', '：'])) {
        label.set_attr("hidden", "");
    }
}
