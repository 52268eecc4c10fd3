//! Poe.

use dom_query::NodeRef;

use super::Site;
use super::page::Layout;
use crate::html::{self, Markup, selector};

pub(super) const SITE: Site =
    Site { titles: &["Poe", "Poe - Fast, Helpful AI Chat"], layouts: &[PAGE], ..Site::new("poe", &["poe.com"]) };

/// Each class ends in a hash. Several bots can answer one prompt, and a bot's name stands above its bubble.
const PAGE: Layout = Layout {
    marker: selector!("[class*=Message_rightSideMessageBubble], [class*=Message_humanMessageBubble]"),
    inside_answer: selector!("[class*=Markdown_markdownContainer]"),
    user: selector!("[class*=Message_rightSideMessageBubble], [class*=Message_humanMessageBubble]"),
    assistant: selector!("[class*=Message_leftSideMessageBubble], [class*=Message_botMessageBubble]"),
    replies_stand_apart: true,
    model: bot,
    markup: Markup {
        furniture: selector!("[class*=Message_messageMetadata]"),
        reasoning: selector!("[class*=MarkdownThinkingBlock_root]"),
        code_block: selector!("[class*=MarkdownCodeBlock_container]"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};

fn bot(bubble: NodeRef<'_>) -> Option<String> {
    let message = bubble.ancestors_it(None).find(|it| selector!("[class*=ChatMessage_chatMessage]").matches(*it))?;
    html::labels(html::find(message, &selector!("[class*=BotHeader_textContainer]"))?).next()
}
