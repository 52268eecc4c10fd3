//! Microsoft Copilot.

use std::sync::LazyLock;

use dom_query::NodeRef;

use super::Site;
use super::page::Layout;
use super::text::{Dialect, Kind, reply};
use crate::html;
use crate::html::{Markup, selector};
use crate::readers::kit::markup::Effect::Furniture;
use crate::readers::kit::markup::Place::{Anywhere, End, EndApart};
use crate::readers::kit::markup::Rules;

pub(super) const SITE: Site = Site {
    titles: &["Microsoft Copilot", "Microsoft Copilot: *", "Copilot"],
    layouts: &[PAGE],
    dialect: Some(&TEXT),
    ..Site::new("copilot", &["copilot.microsoft.com"])
};

const PAGE: Layout = Layout {
    marker: selector!("[data-content=user-message], [data-content=ai-message]"),
    inside_answer: selector!("[data-testid=ai-message-body], span.font-ligatures-none"),
    // A prompt's pictures stand before its words, and it may have no words.
    user: selector!(
        "[data-content=user-message]",
        "[role=article]:has(> div > .sr-only ~ div img):not([data-content=ai-message], :has([data-content=ai-message]))"
    ),
    assistant: selector!("[data-content=ai-message]"),
    body: selector!("[data-testid=ai-message-body]"),
    mend: turn_buttons_into_links,
    markup: Markup {
        // The second is the number on a picture that a search found.
        furniture: selector!("[data-copy=false]", "img + span.absolute"),
        code_header: selector!("div:has(> span.capitalize, > div > span.capitalize):has(+ div pre, + pre)"),
        // A block that is folded has only its header in the page.
        widget: selector!("div:has(> span.capitalize + button[aria-expanded=false])"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

fn turn_buttons_into_links(turn: NodeRef<'_>) {
    for button in html::select(turn, &selector!("button[data-url]")).collect::<Vec<_>>() {
        button.set_attr("href", &button.attr_or("data-url", ""));
        button.rename("a");
    }
}

static TEXT: Dialect = Dialect::new(Kind::PageWithPreviews, "copilot", &[(&["you said"], &["copilot said"])], &RULES);

static RULES: Rules = LazyLock::new(|| {
    vec![
        reply(Anywhere, r"Edit in a page(?:\s+(?:Today|Yesterday)\s*\z)?", Furniture),
        reply(EndApart, "Today|Yesterday", Furniture),
        reply(End, "Message Copilot", Furniture),
    ]
});
