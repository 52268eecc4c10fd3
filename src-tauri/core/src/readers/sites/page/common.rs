//! Layouts that are not one site's: those of browser exporters, and of programs that several sites run.

use super::Layout;
use crate::html::{Markup, selector};

/// An exporter's file has the markup of the site's messages inside its own, so these are tried before any site's.
pub(super) const EXPORTERS: &[(&str, Layout)] = &[("", CLIPPER), ("chatgpt", PIONXZH)];
/// These are tried after all sites'.
pub(super) const SHARED: &[Layout] = &[OPEN_WEBUI, DOUBAO, ROLE_ATTRIBUTE];

/// AI Chat Clipper. Its files for Word have only the headings.
const CLIPPER: Layout = Layout {
    marker: selector!("h2.role-user, h2.role-assistant"),
    user: selector!("h2.role-user"),
    assistant: selector!("h2.role-assistant"),
    heading: selector!("h2.role-user, h2.role-assistant"),
    time: selector!("time.msg-time"),
    source: selector!("body > p.source > a"),
    ..Layout::PLAIN
};

/// pionxzh's ChatGPT Exporter.
const PIONXZH: Layout = Layout {
    marker: selector!(".conversation-item > .author + * .conversation-content, .author + .conversation-content"),
    user: selector!(".conversation-item:has(> .author.user, > .author > img)"),
    assistant: selector!(".conversation-item:has(> .author)"),
    body: selector!(".conversation-content"),
    time: selector!("time.time"),
    source: selector!(".conversation-header h1 > a"),
    markup: Markup {
        furniture: selector!("details.thinking > summary, .author, time.time"),
        reasoning: selector!("details.thinking"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

/// Open WebUI, on which Z.ai is built, and Qwen was until 2025. The id of a reply repeats.
const OPEN_WEBUI: Layout = Layout {
    marker: selector!(".user-message .chat-user"),
    user: selector!(".user-message .chat-user"),
    assistant: selector!("#response-content-container, .chat-assistant"),
    body: selector!("#response-content-container"),
    markup: Markup {
        // The second is Z.ai's list of an agent's steps.
        furniture: selector!("[class*=sticky]:has(.copy-code-button)", "[autoscroll][triggervariable]"),
        // In 2026, Z.ai's container holds only the caption, and the reasoning follows it as a quote.
        reasoning: selector!(".thinking-chain-container, .thinking-block blockquote"),
        widget: selector!(".autoShowArtifacts"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

/// Doubao, which is called Dola outside China.
const DOUBAO: Layout = Layout {
    marker: selector!("[data-testid=union_message]"),
    user: selector!("[data-testid=send_message]"),
    assistant: selector!("[data-testid=receive_message]"),
    body: selector!("[data-testid=message_text_content]"),
    markup: Markup {
        furniture: selector!("[data-testid=message_action_bar]"),
        reasoning: selector!("[data-testid=think_block_collapse]"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

/// The role attribute alone does not tell ChatGPT from Mistral.
const ROLE_ATTRIBUTE: Layout = Layout {
    marker: selector!("[data-message-author-role]"),
    user: selector!("[data-message-author-role=user]"),
    assistant: selector!("[data-message-author-role=assistant]"),
    ..Layout::PLAIN
};
