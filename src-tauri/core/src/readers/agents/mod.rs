//! The logs and stores of coding agents.

mod amazon_q;
mod amp;
mod antigravity;
mod atif;
mod blocks;
mod claude_code;
mod cline;
mod codex;
mod continue_dev;
mod copilot_cli;
mod crush;
mod cursor;
mod deepseek_harness;
mod droid;
mod events;
mod folders;
mod gemini_cli;
mod goose;
mod hermes;
mod kimi;
mod opencode;
mod openhands;
mod pi;
mod qwen_code;
mod store;
mod sub_agents;
mod swe_agent;
pub(crate) mod text;
mod vscode;
mod zed;

pub(crate) use folders::usual_folders;

use super::Reader;

/// An agent whose files also have another's marks stands before that one, as Qwen Code does before Claude Code.
pub(super) const READERS: &[Reader] = &[
    qwen_code::READER,
    cline::READER,
    vscode::READER,
    claude_code::IFLOW,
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
    pi::openclaw::READER,
    pi::READER,
    hermes::READER,
    kimi::READER,
    amp::READER,
    openhands::READER,
    amazon_q::READER,
    droid::READER,
    deepseek_harness::READER,
    swe_agent::READER,
    atif::READER,
];
