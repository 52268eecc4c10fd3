//! What the tests and benchmarks of the built programs share.

pub mod fixtures;
mod program;

pub use program::{Run, built, chatsift, convert};
