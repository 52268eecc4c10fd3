//! Arena, once LMArena.

use dom_query::NodeRef;

use super::Site;
use super::page::Layout;
use crate::html::{self, Markup, selector};
use crate::markdown;

pub(super) const SITE: Site = Site {
    titles: &["Arena", "Arena | *", "LMArena"],
    layouts: &[PAGE],
    ..Site::new("arena", &["arena.ai", "lmarena.ai"])
};

/// Only its alignment shows a prompt. Two models may answer side by side, each under a bar with its name.
const PAGE: Layout = Layout {
    marker: selector!("ol.flex-col-reverse [class*=bg-surface-] .prose"),
    user: selector!(
        "ol.flex-col-reverse > :is(.self-end, .justify-end, .items-end)",
        "ol.flex-col-reverse > div:has(.justify-end .prose, .self-end .prose):not(:has(.sticky ~ * .prose))"
    ),
    assistant: selector!(
        "ol.flex-col-reverse > div:not(:has(.sticky ~ * .prose))",
        "ol.flex-col-reverse div:has(> .sticky ~ * .prose)"
    ),
    body: selector!(".prose, img"),
    replies_stand_apart: true,
    model,
    markup: Markup {
        furniture: selector!(".sticky:has(~ * .prose), h2.hidden"),
        code_block: selector!("[data-code-block]"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

/// Until the vote, the bar says "Option A" or "Assistant A", in the page's language. A model's name has no space.
fn model(turn: NodeRef<'_>) -> Option<String> {
    let bar = turn.first_element_child().filter(|bar| html::find(*bar, &selector!(".prose")).is_none())?;
    let name = markdown::one_line(&Markup::PLAIN.texts(bar).last()?.text());
    Some(name).filter(|name| !name.contains(' '))
}
