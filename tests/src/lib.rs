//! What the tests and benchmarks of the built programs share.

pub mod fixtures;
pub mod made;
mod program;
mod readable;
mod scratch;
#[cfg(feature = "window")]
pub mod window;

pub use program::{Run, built, chatsift, convert, convert_hosted, hosted};
pub use readable::{readable_formats, readable_text};
pub use scratch::{Scratch, zipped};
