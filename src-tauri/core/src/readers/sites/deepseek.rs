//! DeepSeek.

use super::Site;
use super::page::{Layout, Numbers};
use crate::html::{Markup, selector};

pub(super) const SITE: Site = Site {
    titles: &["DeepSeek", "DeepSeek - Into the Unknown", "DeepSeek - 探索未至之境"],
    layouts: &[PAGE, OTHER_BUILD],
    footer: Some("AI-generated, for reference only"),
    buttons: &[r"DeepThink(?: \(R1\))?", "Search"],
    ..Site::new("deepseek", &["chat.deepseek.com"])
};

const PAGE: Layout = Layout {
    marker: selector!(".fbb737a4, .ds-message"),
    inside_answer: selector!(".ds-markdown, .ds-markdown-paragraph, .md-code-block"),
    user: selector!(".fbb737a4"),
    assistant: selector!(".ds-markdown, .ds-think-content, .e1675d8b"),
    // Retried replies use up numbers.
    numbers: &[Numbers { attribute: "data-virtual-list-item-key", prefix: "", first: 1, is_consecutive: false }],
    markup: Markup {
        reasoning: selector!(".ds-think-content, .e1675d8b"),
        citation: selector!("a:has(> .ds-markdown-cite), .ds-markdown-cite"),
        code_block: selector!(".md-code-block"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

/// The prompt's class is a hash. In a build that has another, a prompt is the message that is not rendered.
const OTHER_BUILD: Layout =
    Layout { user: selector!(".ds-message:not(:has(.ds-markdown, .ds-think-content))"), ..PAGE };
