//! Kimi.

use super::Site;
use super::page::Layout;
use crate::html::{Markup, selector};

pub(super) const SITE: Site = Site {
    titles: &["Kimi", "Kimi AI *", "Kimi.ai *"],
    layouts: &[PAGE],
    ..Site::new("kimi", &["kimi.ai", "kimi.com", "kimi.moonshot.cn"])
};

const PAGE: Layout = Layout {
    marker: selector!(".segment.segment-user, .segment.segment-assistant"),
    inside_answer: selector!(".markdown-container > .markdown > .paragraph"),
    user: selector!(".segment-user"),
    assistant: selector!(".segment-assistant"),
    body: selector!(".user-content, .markdown"),
    markup: Markup {
        furniture: selector!(
            ".segment-avatar, .segment-user-actions, .segment-assistant-actions, .table-actions, .toolcall-title"
        ),
        reasoning: selector!(".thinking-container, .think-stage"),
        code_block: selector!(".segment-code"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};
