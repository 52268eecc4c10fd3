//! What the page can ask for. Each command only translates.

pub mod copying;
pub mod editing;
pub mod keeping;
pub mod listing;
pub mod opening;
pub mod saving;
pub mod system;
pub mod viewing;
