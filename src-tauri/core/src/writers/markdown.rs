//! Markdown in AI Chat Clipper's layout. What it adds to a message, the transcript reader takes out again.

use chrono::SecondsFormat;

use super::{WriteOptions, heading};
use crate::{Conversation, Message, Role, markdown};

pub(super) fn write(chats: &[Conversation], options: &WriteOptions) -> String {
    chats.iter().map(|chat| one(chat, options)).collect::<Vec<_>>().join(markdown::NEXT_CHAT)
}

fn one(conversation: &Conversation, options: &WriteOptions) -> String {
    let Conversation { title, site, url, messages, .. } = conversation;
    let labels = [Role::User, Role::Assistant].map(|role| heading::speaker(conversation, role));
    let mut blocks = Vec::new();
    if !title.is_empty() {
        blocks.push(format!("# {}", title.replace(['\r', '\n'], " ")));
    }
    let source = format!("Source: [{}]({})", markdown::one_line(site), markdown::destination(url));
    // Without an address there is nothing to show, but the reader knows the layout by this line.
    blocks.push(if url.is_empty() { format!("<!-- {source} -->") } else { format!("*{source}*") });
    for message in messages {
        blocks.push(format!("## {}", heading::speaker(conversation, message.role)));
        blocks.extend(heading::details(message, options).map(|details| details_line(&details, message)));
        let body = escape_labels(&message.content, &labels);
        blocks.push(match markdown::open_fence(&body) {
            Some(closer) => format!("{body}\n{closer}\n<!-- The message left this fence open. -->"),
            None => body,
        });
    }
    blocks.join("\n\n") + "\n"
}

/// The comment tells the line from a message's own words, and has the exact time.
fn details_line(details: &str, message: &Message) -> String {
    let time = message.created_at.map(|time| time.to_rfc3339_opts(SecondsFormat::AutoSi, true) + " ");
    format!("*{}* <!-- details {}-->", markdown::escape(details, &['\\', '*', '<']), time.unwrap_or_default())
}

/// Outside code, a line that is a speaker's heading gets a backslash, and so does one that already has some.
fn escape_labels(content: &str, labels: &[&str]) -> String {
    let is_label = |line: &str| {
        line.trim_start_matches('\\').strip_prefix("## ").is_some_and(|name| labels.contains(&name.trim_end()))
    };
    if !content.lines().any(is_label) {
        return content.to_owned();
    }
    let code = markdown::Spans::of(content);
    let (mut escaped, mut start) = (String::new(), 0);
    for line in content.split_inclusive('\n') {
        escaped.extend([if is_label(line) && !code.in_block(start) { "\\" } else { "" }, line]);
        start += line.len();
    }
    escaped
}
