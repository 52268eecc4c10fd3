//! ChatGPT.

mod share;

use dom_query::NodeRef;

use super::Site;
use super::page::{Layout, Numbers};
use crate::html::{self, Markup, selector};

pub(super) const SITE: Site = Site {
    titles: &["ChatGPT"],
    layouts: &[PAGE, PAGE_OF_2023],
    read_data: Some(share::read),
    ..Site::new("chatgpt", "ChatGPT", &["chatgpt.com", "chat.openai.com"])
};

/// The role attribute is from before September 2026, the unit keys from after.
const PAGE: Layout = Layout {
    marker: selector!(
        "[data-testid^=conversation-turn-], [data-turn], [data-message-model-slug]",
        "[data-message-author-role] .markdown, [data-content-search-turn-key]",
        "[data-content-search-unit-key], [data-chatgpt-search-unit-key], [data-turn-key]",
        "[data-markdown-text-style], .bg-user-message, .user-message-bubble-color"
    ),
    inside_answer: selector!(
        "[data-start][data-end], [data-math-source], [data-markdown-copy], .markdown.prose, [class*=MarkdownRoot]"
    ),
    user: selector!(
        "[data-turn=user], [data-message-author-role=user], [data-user-message-bubble], .bg-user-message",
        "[data-content-search-unit-key$=':user'], [data-chatgpt-search-unit-key$=':user']"
    ),
    assistant: selector!(
        "[data-turn=assistant], [data-message-author-role=assistant], .agent-turn",
        "[data-content-search-unit-key$=':assistant'], [data-chatgpt-search-unit-key$=':assistant']",
        "[data-markdown-text-style=assistant-message], [data-turn-key] [class*=MarkdownRoot]"
    ),
    body: selector!(
        "[data-message-author-role=user], [data-message-author-role=assistant], [data-user-message-bubble]",
        ".bg-user-message, [data-markdown-text-style], [class*=MarkdownRoot], .markdown",
        ".whitespace-pre-wrap, .ProseMirror, .cm-content, pre, img, iframe"
    ),
    attachment: selector!("[class~='group/file-tile'], div:has(> .truncate.font-semibold)"),
    shell: selector!("[data-turn]"),
    numbers: &[Numbers { attribute: "data-testid", prefix: "conversation-turn-", first: 2, is_consecutive: true }],
    model: model,
    markup: Markup {
        furniture: selector!("[data-markdown-copy=exclude]"),
        citation: selector!("[data-testid=webpage-citation-pill]"),
        code_block: selector!("[data-markdown-copy=code-block]"),
        formula: selector!("[data-math-source]"),
        tex_attribute: Some("data-math-source"),
        worded_button: selector!("[class*=entity], .behavior-btn"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

/// No attribute told the role yet. Both messages are in the same box, and only a reply is rendered.
const PAGE_OF_2023: Layout = Layout {
    marker: selector!(".text-base [class~='min-h-[20px]'].whitespace-pre-wrap"),
    user: selector!("[class~='min-h-[20px]']:not(:has(.markdown))"),
    assistant: selector!("[class~='min-h-[20px]']"),
    ..Layout::PLAIN
};

fn model(turn: NodeRef<'_>) -> Option<String> {
    Some(html::find(turn, &selector!("[data-message-model-slug]"))?.attr("data-message-model-slug")?.to_string())
}
