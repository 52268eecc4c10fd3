//! The exports of hosted services.

mod ai_studio;
mod artifacts;
pub(crate) mod chatgpt;
mod claude;
mod copilot;
mod deepseek;
mod gemini_workspace;
mod grok;
mod le_chat;
mod perplexity;
mod qwen;
mod results;
mod takeout;

use super::Reader;
use crate::{Error, ErrorKind};

pub(super) const READERS: &[Reader] = &[
    chatgpt::READER,
    claude::READER,
    takeout::READER,
    gemini_workspace::READER,
    // In Drive, the history of Build is a prompt too, so the narrower claim stands first.
    ai_studio::build::READER,
    ai_studio::READER,
    deepseek::READER,
    grok::READER,
    copilot::READER,
    perplexity::READER,
    le_chat::READER,
    qwen::READER,
];

/// The error for the messages of one conversation that could not be read, if there are any. The parser's own position
/// counts from the start of a field, and would mislead.
fn damaged_messages(count: usize, title: &str) -> Option<Error> {
    let cause = match count {
        0 => return None,
        1 => "a message's content is unreadable and left out".to_owned(),
        _ => format!("the content of {count} messages is unreadable and left out"),
    };
    let title = Some(title.to_owned()).filter(|title| !title.is_empty());
    Some(Error { title, ..Error::from(ErrorKind::Damaged).because(cause) })
}
