//! The one path that the command line, the window and MCP call: read in parallel, merge copies, choose, redact, save.

pub(crate) mod adding;
pub(crate) mod chats;
mod choice;
pub(crate) mod editing;
pub(crate) mod filter;
pub(crate) mod finding;
mod intake;
pub(crate) mod keeping;
pub(crate) mod listing;
pub(crate) mod reading;
pub(crate) mod redaction;
pub(crate) mod saving;
pub(crate) mod selection;
pub(crate) mod sharing;
pub(crate) mod statistics;

pub use choice::Choice;
