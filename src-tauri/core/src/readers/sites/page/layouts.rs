//! Where each site keeps the parts of a chat.

use crate::html::{Selector, selector};

pub(super) struct Layout {
    /// Empty if the markup is not one site's.
    pub site: &'static str,
    /// Page titles that name only the site.
    pub names: &'static [&'static str],
    /// Shows that the page has this layout, and none further down the table.
    pub marker: Selector,
    /// Is left when a selection lies inside one answer.
    pub inside_answer: Selector,
    /// A prompt. Of turns inside one another, the outermost counts.
    pub user: Selector,
    /// A reply, unless `user` matches it too.
    pub assistant: Selector,
    /// The parts of a turn that hold the message. A turn without any is read whole.
    pub body: Selector,
    pub reasoning: Selector,
    /// The card of an uploaded file, whose first text is its name.
    pub attachment: Selector,
    /// Captions and controls inside a turn, besides those that all sites have.
    pub furniture: Selector,
}

/// A selector that matches nothing.
macro_rules! none {
    () => {
        selector!(":not(*)")
    };
}

pub(super) static CLIPPER_SPEAKER: Selector = selector!("h2.role-assistant");

pub(super) static LAYOUTS: [Layout; 11] = [
    // AI Chat Clipper. Its files for Word have only the headings.
    Layout {
        site: "",
        names: &[],
        marker: selector!("h2.role-user, h2.role-assistant"),
        inside_answer: none!(),
        user: selector!("h2.role-user"),
        assistant: selector!("h2.role-assistant"),
        body: none!(),
        reasoning: none!(),
        attachment: none!(),
        furniture: none!(),
    },
    // pionxzh's ChatGPT Exporter.
    Layout {
        site: "chatgpt",
        names: &[],
        marker: selector!(".conversation-item > .author + * .conversation-content, .author + .conversation-content"),
        inside_answer: none!(),
        user: selector!(".conversation-item:has(> .author.user, > .author > img)"),
        assistant: selector!(".conversation-item:has(> .author)"),
        body: selector!(".conversation-content"),
        reasoning: selector!("details.thinking"),
        attachment: none!(),
        furniture: selector!("details.thinking > summary"),
    },
    Layout {
        site: "grok",
        names: &["Grok"],
        marker: selector!(
            ".message-bubble .response-content-markdown, [id^=response-] .message-bubble",
            "[data-testid=assistant-message]"
        ),
        inside_answer: selector!(".response-content-markdown"),
        user: selector!(
            "[data-testid=user-message], [id^=response-].items-end .message-bubble, .items-end > .message-bubble"
        ),
        assistant: selector!("[data-testid=assistant-message], .message-bubble:not(:has([data-testid=user-message]))"),
        body: none!(),
        reasoning: selector!(".thinking-container"),
        attachment: none!(),
        furniture: selector!(".auth-notification, .action-buttons"),
    },
    // A step row holds reasoning or a part of the answer, and does not show which, so it stays text.
    Layout {
        site: "claude",
        names: &["Claude"],
        marker: selector!(
            ".font-claude-response, .font-claude-message, [class*=font-user-message], [data-is-streaming]"
        ),
        inside_answer: selector!(".font-claude-response-body, .standard-markdown, .code-block__code"),
        user: selector!(
            "[data-testid=user-message], .font-user-message",
            "[data-test-render-count]:has([data-testid=user-message]):not(:has([data-is-streaming]))",
            "[data-test-render-count]:has([data-testid=file-thumbnail]):not(:has([data-is-streaming]))",
        ),
        assistant: selector!(
            "[data-is-streaming], .font-claude-message",
            ":is([data-index], [role=article]) .font-claude-response"
        ),
        body: selector!(
            "[data-testid=user-message], .standard-markdown, .progressive-markdown, .font-claude-response-body",
            ".font-claude-message, .font-claude-response:not(:has(.row-start-1)), .artifact-block-cell, iframe, img",
        ),
        reasoning: none!(),
        attachment: selector!("[data-testid=file-thumbnail]"),
        furniture: selector!("[role=group]:has([data-testid=action-bar-copy])"),
    },
    Layout {
        site: "mistral",
        names: &["Le Chat", "Le Chat - Mistral AI", "Mistral AI"],
        marker: selector!("[data-message-part-type]"),
        inside_answer: selector!("[data-message-part-type]"),
        user: selector!("[data-message-author-role=user]"),
        assistant: selector!("[data-message-author-role=assistant]"),
        body: selector!("[data-message-part-type], [data-message-author-role=user] :is(.whitespace-pre-wrap, img)"),
        reasoning: selector!("[data-message-part-type=reasoning]"),
        attachment: none!(),
        furniture: none!(),
    },
    // The role attribute is from before September 2026, the unit keys from after.
    Layout {
        site: "chatgpt",
        names: &["ChatGPT"],
        marker: selector!(
            "[data-testid^=conversation-turn-], [data-turn], [data-message-model-slug]",
            "[data-message-author-role] .markdown, [data-content-search-turn-key]",
            "[data-content-search-unit-key], [data-chatgpt-search-unit-key], [data-turn-key]",
            "[data-markdown-text-style], .bg-user-message, .user-message-bubble-color",
        ),
        inside_answer: selector!(
            "[data-start][data-end], [data-math-source], [data-markdown-copy], .markdown.prose, [class*=MarkdownRoot]"
        ),
        user: selector!(
            "[data-turn=user], [data-message-author-role=user], [data-user-message-bubble], .bg-user-message",
            "[data-content-search-unit-key$=':user'], [data-chatgpt-search-unit-key$=':user']",
        ),
        assistant: selector!(
            "[data-turn=assistant], [data-message-author-role=assistant], .agent-turn",
            "[data-content-search-unit-key$=':assistant'], [data-chatgpt-search-unit-key$=':assistant']",
            "[data-markdown-text-style=assistant-message], [data-turn-key] [class*=MarkdownRoot]",
        ),
        body: selector!(
            "[data-message-author-role=user], [data-message-author-role=assistant], [data-user-message-bubble]",
            ".bg-user-message, [data-markdown-text-style], [class*=MarkdownRoot], .markdown",
            ".whitespace-pre-wrap, .ProseMirror, .cm-content, pre, img, iframe",
        ),
        reasoning: none!(),
        attachment: selector!("[class~='group/file-tile'], div:has(> .truncate.font-semibold)"),
        furniture: selector!(
            "[data-message-author-role]:not([data-message-author-role=user], [data-message-author-role=assistant])"
        ),
    },
    Layout {
        site: "google-gemini",
        names: &["Google Gemini", "Gemini"],
        marker: selector!("user-query, model-response"),
        inside_answer: selector!(
            "[data-path-to-node], message-content, response-element, code-block, .markdown-main-panel"
        ),
        user: selector!("user-query"),
        assistant: selector!("model-response"),
        body: selector!(".query-text, user-query-file-preview, message-content, .markdown, generated-image"),
        reasoning: selector!("model-thoughts"),
        attachment: selector!("user-query-file-preview"),
        furniture: selector!(".thoughts-header, .table-footer, message-actions"),
    },
    Layout {
        site: "deepseek",
        names: &["DeepSeek", "DeepSeek - Into the Unknown", "DeepSeek - 探索未至之境"],
        marker: selector!(".fbb737a4, .ds-message"),
        inside_answer: selector!(".ds-markdown, .ds-markdown-paragraph, .md-code-block"),
        user: selector!(".fbb737a4"),
        assistant: selector!(".ds-markdown, .ds-think-content, .e1675d8b"),
        body: none!(),
        reasoning: selector!(".ds-think-content, .e1675d8b"),
        attachment: none!(),
        furniture: none!(),
    },
    Layout {
        site: "perplexity",
        names: &["Perplexity", "Perplexity AI"],
        marker: selector!("[class~='group/query'], [id^=markdown-content-]"),
        inside_answer: selector!("[data-renderer=lm], [data-testid=code-language-indicator], [data-pplx-citation-url]"),
        user: selector!("[class~='group/query']"),
        assistant: selector!("[id^=markdown-content]"),
        body: none!(),
        reasoning: none!(),
        attachment: none!(),
        furniture: none!(),
    },
    Layout {
        site: "copilot",
        names: &["Microsoft Copilot", "Microsoft Copilot: Your AI companion", "Copilot"],
        marker: selector!("[data-content=user-message], [data-content=ai-message]"),
        inside_answer: selector!("[data-testid=ai-message-body], span.font-ligatures-none"),
        user: selector!("[data-content=user-message]"),
        assistant: selector!("[data-content=ai-message]"),
        body: selector!("[data-testid=ai-message-body]"),
        reasoning: none!(),
        attachment: none!(),
        furniture: none!(),
    },
    // The role attribute alone does not tell ChatGPT from Mistral.
    Layout {
        site: "",
        names: &[],
        marker: selector!("[data-message-author-role]"),
        inside_answer: none!(),
        user: selector!("[data-message-author-role=user]"),
        assistant: selector!("[data-message-author-role=assistant]"),
        body: none!(),
        reasoning: none!(),
        attachment: none!(),
        furniture: none!(),
    },
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_selector_compiles() {
        for Layout { marker, inside_answer, user, assistant, body, reasoning, attachment, furniture, .. } in &LAYOUTS {
            for selector in [marker, inside_answer, user, assistant, body, reasoning, attachment, furniture] {
                Selector::force(selector);
            }
        }
    }
}
