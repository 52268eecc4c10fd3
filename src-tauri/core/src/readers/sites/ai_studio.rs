//! Google AI Studio.

use super::Site;
use super::page::Layout;
use crate::html::{Markup, selector};

pub(super) const SITE: Site = Site {
    titles: &["Google AI Studio"],
    layouts: &[PAGE, BUILD],
    ..Site::new("google-aistudio", &["aistudio.google.com"])
};

const PAGE: Layout = Layout {
    marker: selector!("ms-chat-turn"),
    inside_answer: selector!("ms-cmark-node"),
    user: selector!("ms-chat-turn:has([data-turn-role=User], .chat-turn-container.user)"),
    assistant: selector!("ms-chat-turn"),
    body: selector!("ms-prompt-chunk"),
    shell: selector!("ms-chat-turn"),
    markup: Markup {
        furniture: selector!(
            ".author-label, .actions-container, .turn-footer, ms-thought-chunk mat-expansion-panel-header"
        ),
        reasoning: selector!("ms-thought-chunk"),
        code_block: selector!("ms-code-block"),
        inline_code: selector!(".inline-code"),
        formula: selector!("ms-katex"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

/// The assistant beside an app's code. Each step of a reply is a turn, and only those with Markdown hold its words.
const BUILD: Layout = Layout {
    marker: selector!(".turn-container > .turn.input > ms-cmark-node"),
    user: selector!(".turn-container > .turn.input:has(ms-cmark-node, img)"),
    assistant: selector!(".turn-container > .turn"),
    body: selector!("ms-cmark-node, .generation-table, img"),
    markup: Markup {
        furniture: selector!(
            ".turn-header, ms-expandable-turn .header",
            // Checkpoints, errors and timers.
            ".turn > :not(ms-cmark-node, .generation-table, img, :has(ms-cmark-node, .generation-table, img))"
        ),
        reasoning: selector!("ms-expandable-turn:has(ms-cmark-node)"),
        widget: selector!(".generation-table"),
        ..PAGE.markup
    },
    ..Layout::PLAIN
};
