//! A note for Obsidian: Markdown with properties, maths between dollars, and reasoning in folded callouts.

use std::ops::Range;

use chrono::Local;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::{WriteOptions, heading};
use crate::markdown::segments::{self, Piece};
use crate::{Conversation, Message, Role, Segment, Timestamp, document, markdown};

/// What Obsidian reads as markup inside a line. `#` makes a tag, `%%` a comment and `==` a highlight.
const MARKS: [char; 12] = ['\\', '*', '_', '`', '[', '<', '&', '$', '~', '#', '%', '='];

pub(super) fn write(chats: &[Conversation], options: &WriteOptions) -> String {
    let mut blocks = vec![properties(chats)];
    for (index, chat) in chats.iter().enumerate() {
        // A single chat's title is the note's name.
        if chats.len() > 1 {
            blocks.push(format!("# {}", typed_line(&heading::title(chats, index))));
            blocks.extend(document::link_target(&chat.url).map(|url| format!("<{url}>")));
        }
        for message in &chat.messages {
            blocks.push(format!("## {}", heading::speaker(chat, message.role)));
            blocks.extend(heading::details(message, options).map(|details| format!("*{}*", typed_line(&details))));
            blocks.push(markdown::closed(&body(message)).to_string());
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

fn body(message: &Message) -> String {
    let content = &message.content;
    if message.role == Role::User {
        let text = |piece: Piece<'_>| match piece.segment {
            Segment::Text { text } => Some((piece.source, typed(text))),
            _ => None,
        };
        return replaced(content, message.pieces().into_iter().filter_map(text));
    }
    let reply = prose(content);
    let callout = |piece: Piece<'_>| match piece.segment {
        Segment::Thinking { text } => {
            Some((piece.source, format!("> [!note]- Thinking\n{}\n", markdown::quote(&text))))
        }
        _ => None,
    };
    replaced(&reply, segments::split(&reply, true).into_iter().filter_map(callout)).trim_end().to_owned()
}

/// Maths gets dollars, and what only Obsidian would take for markup gets a backslash.
fn prose(content: &str) -> String {
    let mut changes = Vec::new();
    for formula in document::formulas(content) {
        let tex = &content[formula.tex.clone()];
        let dollars =
            if formula.is_display() { format!("$${tex}$$") } else { format!("${}$", markdown::one_line(tex)) };
        changes.push((formula.source, dollars));
    }
    let mut is_in_code = false;
    for (event, place) in Parser::new(content).into_offset_iter() {
        let needs_escape: fn(&str, &str) -> bool = match event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                is_in_code = !is_in_code;
                continue;
            }
            // The `<T>` of `Vec<T>` would not show.
            Event::Html(tag) | Event::InlineHtml(tag) if !document::is_drawn_tag(&tag) => {
                |_, rest| rest.starts_with('<')
            }
            Event::Text(_) if !is_in_code => starts_own_markup,
            _ => continue,
        };
        let offsets = content[place.clone()].char_indices().map(|(at, _)| place.start + at);
        let marks = offsets.filter(|at| needs_escape(&content[..*at], &content[*at..]));
        changes.extend(marks.map(|at| (at..at + 1, format!("\\{}", &content[at..=at]))));
    }
    let images = segments::images(content, true);
    changes.extend(images.into_iter().map(|(place, _)| (place.clone(), content[place].to_owned())));
    changes.sort_by_key(|(place, _)| (place.start, std::cmp::Reverse(place.end)));
    replaced(content, changes)
}

/// Whether `rest` starts a tag, a comment, a link to a note or a formula, none of which the chat meant.
fn starts_own_markup(before: &str, rest: &str) -> bool {
    let starts_word = before.chars().next_back().is_none_or(char::is_whitespace);
    let is_tag = starts_word && rest.strip_prefix('#').is_some_and(|name| name.starts_with(char::is_alphabetic));
    let is_in_address = || before.rsplit(char::is_whitespace).next().is_some_and(|word| word.contains("://"));
    is_tag
        || (["$", "%%", "[["].iter().any(|mark| rest.starts_with(mark)) && !before.ends_with('\\') && !is_in_address())
}

/// A change that starts inside an earlier one is passed over.
fn replaced(text: &str, changes: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut changed, mut copied) = (String::new(), 0);
    for (place, new) in changes {
        if place.start >= copied {
            changed.extend([&text[copied..place.start], &new]);
            copied = place.end;
        }
    }
    changed + &text[copied..]
}

/// A prompt's words, so that they show as typed.
fn typed(text: &str) -> String {
    let line = |line: &str| if document::is_attachment(line) { line.to_owned() } else { typed_line(line) };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

fn typed_line(line: &str) -> String {
    // Markdown drops ordinary spaces at the start of a line, or takes them for code.
    let words = line.trim_start_matches([' ', '\t']);
    let mut escaped = line[..line.len() - words.len()].replace('\t', "    ").replace(' ', "\u{a0}");
    let digits = words.bytes().take_while(u8::is_ascii_digit).count();
    let after_number = &words[digits..];
    let starts_block = match digits {
        0 => words.starts_with(['-', '+', '>', '|']),
        _ => after_number.starts_with(". ") || after_number.starts_with(") "),
    };
    escaped.extend([&words[..digits], if starts_block { "\\" } else { "" }]);
    for word in after_number.split_inclusive(' ') {
        if document::link_target(word.trim_end()).is_some() && !word.contains('<') {
            escaped += word;
        } else {
            escaped += &escaped_word(word);
        }
    }
    escaped
}

/// Only a mark that could work gets a backslash, so that `a_b = 5%` stays easy to read.
fn escaped_word(word: &str) -> String {
    let is_harmless = |at: usize, mark: char| {
        let (before, after) = (word[..at].chars().next_back(), word[at + 1..].chars().next());
        let is_in_word = before.is_some_and(char::is_alphanumeric) && after.is_some_and(char::is_alphanumeric);
        match mark {
            '_' => is_in_word,
            '%' | '=' => before != Some(mark) && after != Some(mark),
            '&' => !word.contains(';'),
            _ => false,
        }
    };
    let needs_escape = |at, c| MARKS.contains(&c) && !is_harmless(at, c);
    word.char_indices().flat_map(|(at, c)| needs_escape(at, c).then_some('\\').into_iter().chain([c])).collect()
}
