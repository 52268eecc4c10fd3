//! The title and the speakers' headings, which all documents share.

use super::WriteOptions;
use crate::document::blocks::{Block, Blocks, Span, Style};
use crate::readers::sites;
use crate::{Conversation, Message, Role, markdown};

pub(super) fn speaker(conversation: &Conversation, role: Role) -> &'static str {
    if role == Role::User { "User" } else { sites::label(&conversation.site) }
}

/// A message's time and model, if details were asked for.
pub(super) fn details(message: &Message, options: &WriteOptions) -> Option<String> {
    let time = message.created_at.map(|time| time.format("%F %R UTC").to_string());
    let known: Vec<_> = time.into_iter().chain(message.model.clone()).collect();
    (options.details && !known.is_empty()).then(|| known.join(" · "))
}

/// The whole conversation. Without `pictures`, each image is a line that describes it.
pub(super) fn blocks(conversation: &Conversation, options: &WriteOptions, pictures: bool) -> Vec<Block> {
    let mut blocks = Blocks::default();
    if !conversation.title.is_empty() {
        blocks.paragraph(Style::Title, vec![Span::plain(&markdown::one_line(&conversation.title))]);
    }
    if !conversation.url.is_empty() {
        blocks.paragraph(Style::Source, vec![Span::plain("Source: "), Span::address(&conversation.url)]);
    }
    for message in &conversation.messages {
        blocks.paragraph(Style::Speaker, vec![Span::plain(speaker(conversation, message.role))]);
        if let Some(details) = details(message, options) {
            blocks.paragraph(Style::Source, vec![Span::plain(&details)]);
        }
        blocks.message(message, pictures.then_some(conversation));
    }
    blocks.finish()
}
