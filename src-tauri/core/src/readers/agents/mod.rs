//! The logs and stores of coding agents.

mod claude_code;
mod codex;
mod events;
mod gemini_cli;
pub(crate) mod text;
mod vscode;

use super::Reader;

pub(super) const READERS: &[Reader] = &[vscode::READER, claude_code::READER, codex::READER, gemini_cli::READER];
