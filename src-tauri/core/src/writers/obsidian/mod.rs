//! A note for Obsidian: Markdown with properties, maths between dollars, and reasoning in folded callouts.

mod markup;
mod prompt;
mod reply;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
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
            blocks.push(markdown::closed(&body(chat, message, number)).to_string());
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

fn body(chat: &Conversation, message: &Message, number: usize) -> String {
    if message.role == Role::User {
        return prompt(chat, message, number);
    }
    let reply = formatted(&message.content, number);
    let callout = |piece: Piece<'_>| match piece.segment {
        Segment::Thinking { text } => {
            Some((piece.source, format!("> [!note]- Thinking\n{}\n", markdown::quote(&text))))
        }
        _ => None,
    };
    replaced(&reply, segments::split(&reply, true).into_iter().filter_map(callout)).trim_end().to_owned()
}

fn prompt(chat: &Conversation, message: &Message, number: usize) -> String {
    let content = &message.content;
    let is_typed = |piece: &Piece<'_>| {
        matches!(piece.segment, Segment::Text { .. }) || document::is_typed_tag(chat, content, piece)
    };
    let change = |run: &[Piece<'_>]| {
        // A backslash that is in no piece would undo the one that is put before a tag.
        let start = content[..run[0].source.start].trim_end_matches('\\').len();
        let place = if is_typed(&run[0]) { start } else { run[0].source.start }..run[run.len() - 1].source.end;
        let source = &content[place.clone()];
        (place, if is_typed(&run[0]) { typed(source) } else { formatted(source, number) })
    };
    replaced(content, message.pieces().chunk_by(|a, b| is_typed(a) && is_typed(b)).map(change))
}

/// Markdown that means in a note what it meant in the chat.
fn formatted(content: &str, number: usize) -> String {
    let content = markup::without_html(content);
    replaced(&content, reply::changes(&content, number))
}

/// Of two changes that start together, the longer comes first.
fn in_order(mut changes: Vec<Change>) -> Vec<Change> {
    changes.sort_by_key(|(place, _)| (place.start, Reverse(place.end)));
    changes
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
