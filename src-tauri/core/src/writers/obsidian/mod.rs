//! A note for Obsidian: Markdown with properties, maths between dollars, and reasoning in folded callouts.

mod prompt;
mod reply;

use std::ops::Range;

use chrono::Local;
use prompt::{typed, typed_line};

use super::{WriteOptions, heading};
use crate::markdown::segments::{self, Piece};
use crate::{Conversation, Message, Role, Segment, Timestamp, document, markdown};

/// A stretch of text, and what takes its place.
type Change = (Range<usize>, String);

pub(super) fn write(chats: &[Conversation], options: &WriteOptions) -> String {
    let mut blocks = vec![properties(chats)];
    let mut numbers = 1..;
    for (index, chat) in chats.iter().enumerate() {
        // A single chat's title is the note's name.
        if chats.len() > 1 {
            blocks.push(format!("# {}", typed_line(&heading::title(chats, index))));
            blocks.extend(document::link_target(&chat.url).map(|url| format!("<{url}>")));
        }
        for (message, number) in chat.messages.iter().zip(&mut numbers) {
            blocks.push(format!("## {}", heading::speaker(chat, message.role)));
            blocks.extend(heading::details(message, options).map(|details| format!("*{}*", typed_line(&details))));
            blocks.push(markdown::closed(&body(message, number)).to_string());
        }
    }
    blocks.join("\n\n") + "\n"
}

fn properties(chats: &[Conversation]) -> String {
    // JSON's strings and lists are YAML too.
    let quoted = |text: &str| (!text.is_empty()).then(|| serde_json::json!(document::printable(text)).to_string());
    let local = |time: Option<Timestamp>| time.map(|time| time.with_timezone(&Local).format("%FT%T").to_string());
    let mut properties = vec![("title", quoted(&heading::document_title(chats)))];
    if let [chat] = chats {
        let mut models: Vec<_> = chat.messages.iter().filter_map(|message| quoted(message.model.as_deref()?)).collect();
        models.sort();
        models.dedup();
        properties.extend([
            ("site", quoted(&chat.site)),
            ("source", quoted(&chat.url)),
            ("project", quoted(&chat.project)),
            ("created", local(chat.created_at)),
            ("updated", local(chat.updated_at)),
            ("models", (!models.is_empty()).then(|| format!("[{}]", models.join(", ")))),
        ]);
    }
    let lines = properties.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}\n", value?)));
    format!("---\n{}---", lines.collect::<String>())
}

fn body(message: &Message, number: usize) -> String {
    let content = &message.content;
    if message.role == Role::User {
        let text = |piece: Piece<'_>| match piece.segment {
            Segment::Text { text } => Some((piece.source, typed(text))),
            _ => None,
        };
        return replaced(content, message.pieces().into_iter().filter_map(text));
    }
    let reply = replaced(content, reply::changes(content, number));
    let callout = |piece: Piece<'_>| match piece.segment {
        Segment::Thinking { text } => {
            Some((piece.source, format!("> [!note]- Thinking\n{}\n", markdown::quote(&text))))
        }
        _ => None,
    };
    replaced(&reply, segments::split(&reply, true).into_iter().filter_map(callout)).trim_end().to_owned()
}

/// A change that starts inside an earlier one is passed over.
fn replaced(text: &str, changes: impl IntoIterator<Item = Change>) -> String {
    let (mut changed, mut copied) = (String::new(), 0);
    for (place, new) in changes {
        if place.start >= copied {
            changed.extend([&text[copied..place.start], &new]);
            copied = place.end;
        }
    }
    changed + &text[copied..]
}
