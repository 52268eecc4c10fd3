//! The one path that the command line and the window call: read in parallel, merge copies, choose, save.

mod choice;
pub(crate) mod correction;
pub(crate) mod reading;
pub(crate) mod saving;
pub(crate) mod selection;

pub use choice::Choice;
