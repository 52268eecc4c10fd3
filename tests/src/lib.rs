//! What the tests and benchmarks of the built programs share.

pub mod fixtures;
mod program;
#[cfg(feature = "window")]
pub mod window;

pub use program::{Run, built, chatsift, convert};
