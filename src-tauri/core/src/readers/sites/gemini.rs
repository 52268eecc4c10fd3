//! Google Gemini.

use std::sync::LazyLock;

use dom_query::NodeRef;

use super::Site;
use super::page::Layout;
use super::text::{Dialect, Kind, Labels, both, prompt, reply};
use crate::html::{self, Markup, Selector, selector};
use crate::markdown;
use crate::readers::kit::markup::Effect::Furniture;
use crate::readers::kit::markup::Place::{AboveText, Anywhere, End, Foot};
use crate::readers::kit::markup::Rules;

pub(super) const SITE: Site = Site {
    titles: &["Google Gemini", "Gemini"],
    layouts: &[PAGE],
    dialect: Some(&TEXT),
    aliases: &["Gemini", "Bard"],
    headlines: &["Conversation with Gemini", "Conversa com o Gemini"],
    ..Site::new("google-gemini", &["gemini.google.com", "g.co/gemini"])
};

/// A shared chat has a reply's container without the element around it.
const PAGE: Layout = Layout {
    marker: selector!("user-query, model-response"),
    inside_answer: selector!(
        "[data-path-to-node], message-content, response-element, code-block, .markdown-main-panel"
    ),
    user: selector!("user-query"),
    assistant: selector!("model-response, response-container"),
    body: selector!(".query-text, user-query-file-preview, message-content, .markdown, generated-image"),
    attachment: selector!("user-query-file-preview"),
    title: selector!("[data-test-id=conversation-title], .conversation.selected .conversation-title"),
    mend: |turn| {
        join_typed_lines(turn);
        show_research_plan(turn);
        take_in_report(turn);
    },
    markup: Markup {
        furniture: selector!(
            ".thoughts-header, .table-footer, message-actions, .hide-from-message-actions",
            "[data-test-id=new-file-icon], .time-estimation-message"
        ),
        reasoning: selector!("model-thoughts"),
        citation: selector!("source-inline-chip"),
        widget: selector!("immersive-entry-chip"),
        code_block: selector!("code-block"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

/// Each line of a prompt is a paragraph, and the page's template puts one space on each side of it.
fn join_typed_lines(turn: NodeRef<'_>) {
    static LINE: Selector = selector!(".query-text-line");
    for prompt in html::select(turn, &selector!(".query-text:has(.query-text-line)")) {
        let between_lines = prompt.children().into_iter().filter(|node| node.is_text() && !node.is_nonempty_text());
        between_lines.for_each(|space| space.remove_from_parent());
        for line in html::select(prompt, &LINE) {
            let padded = line.text();
            let typed = if padded.ends_with(' ') { padded.strip_prefix(' ').unwrap_or(&padded) } else { &padded };
            // A line has no line end of its own, so one inside it is a formatter's.
            let typed = if typed.contains('\n') { markdown::one_line(typed) } else { typed.trim_end().to_owned() };
            line.set_text(typed + "\n");
            line.rename("span");
        }
    }
}

/// The card with the plan is marked as the buttons are, and has the plan's steps as lines of one text.
fn show_research_plan(turn: NodeRef<'_>) {
    let Some(card) = html::find(turn, &selector!("deep-research-confirmation-widget > div")) else { return };
    card.remove_class("hide-from-message-actions");
    let Some(plan) = html::find(card, &selector!(".research-step-description")) else { return };
    for line in plan.text().lines() {
        let paragraph = turn.tree.new_element("p");
        paragraph.set_text(line.trim());
        plan.insert_before(&paragraph);
    }
    plan.remove_from_parent();
}

/// A report is shown in a panel after the last turn, and belongs to the reply whose chip is open. The sources that it
/// used follow it.
fn take_in_report(turn: NodeRef<'_>) {
    if html::find(turn, &selector!("immersive-entry-chip > .is-open")).is_none() {
        return;
    }
    let Some(panel) = html::find(turn.tree.root(), &selector!("immersive-panel response-container")) else { return };
    let (sources, list) = (turn.tree.new_element("message-content"), turn.tree.new_element("ul"));
    for link in Vec::from_iter(html::select(panel, &selector!(".used-sources a[href]"))) {
        let item = turn.tree.new_element("li");
        link.set_text(html::find(link, &selector!(".sub-title")).unwrap_or(link).text());
        item.append_child(&link);
        list.append_child(&item);
    }
    sources.append_child(&list);
    panel.children().iter().chain([&sources]).for_each(|part| turn.append_child(part));
}

static TEXT: Dialect = Dialect::new(Kind::PageWithPreviews, "google-gemini", LABELS, &RULES);

const LABELS: &[Labels] = &[(&["you said"], &["gemini said"]), (&["você disse"], &["o gemini disse"])];

static RULES: Rules = LazyLock::new(|| {
    vec![
        prompt(End, "Show thinking", Furniture),
        reply(AboveText, "Show thinking", Furniture),
        // A citation's chip, which says how many more sources it has.
        reply(Anywhere, r"\+[1-9]", Furniture),
        both(Foot, r"Gemini (?:is AI and )?can make mistakes.{0,80}", Furniture),
    ]
});
