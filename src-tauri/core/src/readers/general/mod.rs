//! Shapes that no one program owns: lists of messages, JSON and CSV of no known format, and text.

mod api_messages;
mod messages;
mod shape;
mod sharegpt;
pub(crate) mod transcript;

use super::Reader;

pub(super) const READERS: &[Reader] = &[
    shape::apps::READER,
    shape::READER,
    sharegpt::READER,
    api_messages::READER,
    shape::sheet::READER,
    transcript::READER,
    transcript::unlabelled::READER,
];
