//! What Chatsift itself writes.

mod conversation2;
mod database;
mod tree;

use super::Reader;

pub(super) const READERS: &[Reader] = &[conversation2::READER, tree::READER, database::READER];
