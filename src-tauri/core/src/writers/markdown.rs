//! Markdown in AI Chat Clipper's layout.

use super::heading;
use crate::{Conversation, markdown};

pub(crate) fn write(conversation: &Conversation) -> String {
    let Conversation { title, site, url, messages, .. } = conversation;
    let mut blocks = Vec::new();
    if !title.is_empty() {
        blocks.push(format!("# {}", title.replace(['\r', '\n'], " ")));
    }
    blocks.push(format!("*Source: [{}]({})*", markdown::one_line(site), markdown::destination(url)));
    for (index, message) in messages.iter().enumerate() {
        blocks.push(format!("## {}", heading::speaker(conversation, message.role)));
        let is_last = index + 1 == messages.len();
        blocks.push(if is_last { message.content.clone() } else { markdown::closed(&message.content).into_owned() });
    }
    blocks.join("\n\n") + "\n"
}
