//! The one path that the command line, the window and MCP call: read in parallel, merge copies, choose, save.

pub(crate) mod adding;
pub(crate) mod chats;
pub(crate) mod finding;
pub(crate) mod origin;
pub(crate) mod reading;
pub(crate) mod saving;
pub(crate) mod statistics;
pub(crate) mod transcript;
pub(crate) mod trees;
