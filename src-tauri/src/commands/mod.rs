//! What the page can ask for. Each command only translates.

pub mod editing;
pub mod opening;
pub mod saving;
pub mod system;
pub mod viewing;

use chatsift_core::WriteOptions;

use crate::wire::Choices;

fn write_options(choices: &Choices) -> WriteOptions {
    let mut options = WriteOptions::default();
    (options.details, options.images) = (choices.details, choices.images);
    options
}
