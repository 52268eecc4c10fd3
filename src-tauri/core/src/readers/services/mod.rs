//! The exports of hosted services.

mod ai_studio;
pub(crate) mod chatgpt;
mod claude;
mod copilot;
mod deepseek;
mod gemini_workspace;
mod grok;
mod le_chat;
mod perplexity;
mod qwen;
mod takeout;

use super::Reader;

pub(super) const READERS: &[Reader] = &[
    chatgpt::READER,
    claude::READER,
    takeout::READER,
    gemini_workspace::READER,
    ai_studio::READER,
    deepseek::READER,
    grok::READER,
    copilot::READER,
    perplexity::READER,
    le_chat::READER,
    qwen::READER,
];
