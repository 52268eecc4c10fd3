//! Qwen. Until 2025 its page was that of Open WebUI, which [`page`](super::page) knows.

use super::Site;
use super::page::Layout;
use crate::html::{Markup, selector};

pub(super) const SITE: Site = Site {
    titles: &["Qwen", "Qwen Chat", "Qwen Studio"],
    layouts: &[PAGE],
    ..Site::new("qwen", &["chat.qwen.ai", "chat.qwenlm.ai"])
};

const PAGE: Layout = Layout {
    marker: selector!(".qwen-chat-message"),
    inside_answer: selector!(".qwen-markdown, .qwen-markdown-paragraph"),
    user: selector!(".qwen-chat-message-user"),
    assistant: selector!(".qwen-chat-message-assistant"),
    body: selector!(
        ".user-message-content, .response-message-content, .qwen-markdown, .attachment-card-container, img"
    ),
    markup: Markup {
        furniture: selector!(".response-message-footer, [class*=status-card], .qwen-markdown-table-header"),
        reasoning: selector!(".phase-think"),
        widget: selector!(".attachment-card-container"),
        citation: selector!(".qwen-markdown-citation"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};
