//! The sites that a chat can come from, and their pages.

mod address;
mod page;
mod table;
pub(crate) mod transcripts;

pub(crate) use table::{SITES, drop_default_title, label, of_url};

use super::Reader;

pub(super) const READERS: &[Reader] = &[page::READER];
