//! Microsoft Copilot.

use std::sync::LazyLock;

use super::Site;
use super::page::Layout;
use super::text::{Dialect, Kind, reply};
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
    user: selector!("[data-content=user-message]"),
    assistant: selector!("[data-content=ai-message]"),
    body: selector!("[data-testid=ai-message-body]"),
    markup: Markup {
        furniture: selector!("[data-copy=false]"),
        code_header: selector!("div:has(> span.capitalize):has(+ div pre, + pre)"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

static TEXT: Dialect = Dialect::new(Kind::PageWithPreviews, "copilot", &[(&["you said"], &["copilot said"])], &RULES);

static RULES: Rules = LazyLock::new(|| {
    vec![
        reply(Anywhere, r"Edit in a page(?:\s+(?:Today|Yesterday)\s*\z)?", Furniture),
        reply(EndApart, "Today|Yesterday", Furniture),
        reply(End, "Message Copilot", Furniture),
    ]
});
