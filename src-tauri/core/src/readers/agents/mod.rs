//! The logs and stores of coding agents.

mod antigravity;
mod blocks;
mod claude_code;
mod cline;
mod codex;
mod continue_dev;
mod copilot_cli;
mod crush;
mod cursor;
mod events;
mod folders;
mod gemini_cli;
mod goose;
mod opencode;
mod pi;
mod qwen_code;
mod store;
mod sub_agents;
pub(crate) mod text;
mod vscode;
mod zed;

pub(crate) use folders::usual_folders;

use super::Reader;

/// Qwen Code and Cline stand first, since their files also have the marks of Claude Code's or Gemini CLI's.
pub(super) const READERS: &[Reader] = &[
    qwen_code::READER,
    cline::READER,
    vscode::READER,
    claude_code::READER,
    codex::READER,
    gemini_cli::READER,
    cursor::READER,
    copilot_cli::READER,
    opencode::READER,
    continue_dev::READER,
    zed::READER,
    crush::READER,
    goose::READER,
    antigravity::READER,
    pi::READER,
];
