//! DeepSeek.

use dom_query::NodeRef;

use super::Site;
use super::page::{Layout, Numbers};
use crate::html::{self, Markup, selector};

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
    user: selector!(".ds-message:has(._76cd190):has(.fbb737a4), .fbb737a4, .a4380d7b + ._9663006"),
    assistant: selector!(".ds-markdown, .ds-think-content, .e1675d8b"),
    attachment: selector!("._76cd190"),
    body: selector!(".fbb737a4"),
    // Retried replies use up numbers.
    numbers: &[Numbers { attribute: "data-virtual-list-item-key", prefix: "", first: 1, is_consecutive: false }],
    title: selector!(".d8ed659a"),
    mend: |turn| {
        join_unrendered_reasoning(turn);
        take_in_uploads(turn);
    },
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

/// In some builds, reasoning is the model's own Markdown, with an empty box for each line end.
fn join_unrendered_reasoning(turn: NodeRef<'_>) {
    let is_line_end = |node: NodeRef<'_>| node.has_name("div") && html::style(node, "height").is_some();
    let is_unrendered = selector!(".e1675d8b").matches(turn)
        && turn.children_it(false).any(is_line_end)
        && turn.element_children().iter().all(|child| child.first_child().is_none());
    if is_unrendered {
        let piece = |node: NodeRef<'_>| if is_line_end(node) { "\n".to_owned() } else { node.text().to_string() };
        turn.set_text(turn.children_it(false).map(piece).collect::<String>());
        turn.rename("pre");
    }
}

/// In the build of March 2025, a prompt's uploads stand before its box.
fn take_in_uploads(turn: NodeRef<'_>) {
    if let Some(uploads) = turn.prev_element_sibling().filter(|before| before.has_class("a4380d7b")) {
        turn.prepend_child(&uploads);
    }
}
