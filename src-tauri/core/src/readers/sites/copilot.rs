//! Microsoft Copilot.

use super::Site;
use super::page::Layout;
use crate::html::{Markup, selector};

pub(super) const SITE: Site = Site {
    titles: &["Microsoft Copilot", "Microsoft Copilot: *", "Copilot"],
    layouts: &[PAGE],
    ..Site::new("copilot", "Copilot", &["copilot.microsoft.com"])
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
