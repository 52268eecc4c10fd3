//! Shapes that no one program owns: lists of messages, and text.

mod api_messages;
mod messages;
mod sharegpt;
pub(crate) mod transcript;

use super::Reader;

pub(super) const READERS: &[Reader] =
    &[sharegpt::READER, api_messages::READER, transcript::READER, transcript::unlabelled::READER];
