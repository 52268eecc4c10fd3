//! The one path that the command line, the window and MCP call: read in parallel, merge copies, choose, save.

pub(crate) mod adding;
mod candidates;
pub(crate) mod chats;
pub(crate) mod finding;
pub(crate) mod origin;
pub(crate) mod reading;
pub(crate) mod saving;
pub(crate) mod statistics;
pub(crate) mod transcript;
pub(crate) mod trees;

use std::ops::ControlFlow;

/// Stops the reading once a result could not be stored or written.
pub(crate) fn break_on_error<T, E>(result: &Result<T, E>) -> ControlFlow<()> {
    if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}
