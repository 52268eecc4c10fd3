//! Shapes that no one program owns: lists of messages, JSON and CSV of no known format, and text.

mod fields;
mod item;
mod messages;
mod names;
mod prose;
pub(super) mod python;
mod shape;
mod strangers;
mod transcript;

use super::Reader;

pub(super) use messages::write_message;

pub(crate) use transcript::read_at_labels;

pub(super) const READERS: &[Reader] = &[
    shape::apps::READER,
    shape::READER,
    messages::SHAREGPT,
    messages::API,
    shape::sheet::READER,
    transcript::READER,
    transcript::unlabelled::READER,
];
