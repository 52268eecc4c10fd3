//! A module for each input format, by family, and recognition.
//!
//! A reader recognises its format by content and fills [`Draft`](kit::Draft)s. It knows nothing of segments or
//! writers. Each family lists its own readers.

mod agents;
mod apps;
mod attempt;
mod exports;
mod general;
pub(crate) mod kit;
pub(crate) mod own;
mod plan;
pub(crate) mod recognise;
mod services;
pub(crate) mod sites;
#[cfg(test)]
mod tests;
mod titled_json;

use std::sync::LazyLock;

pub(crate) use agents::usual_folders;
pub(crate) use attempt::{has_both_sides, read_best, without_panic};

pub(crate) use general::read_at_labels;
pub(crate) use kit::{Context, Form, Rank};
pub use kit::{Family, Reader};
pub(crate) use plan::Plan;
pub(crate) use recognise::Claim;
pub(crate) use titled_json::TitledJson;

const FAMILIES: [&[Reader]; 6] =
    [own::READERS, services::READERS, apps::READERS, agents::READERS, sites::READERS, general::READERS];

impl Reader {
    /// Every format that can be read.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Reader>> =
            LazyLock::new(|| FAMILIES.iter().copied().flatten().map(|reader| Reader { ..*reader }).collect());
        &ALL
    }

    /// The reader with this id.
    pub fn by_id(id: &str) -> Option<&'static Self> {
        Self::all().iter().find(|reader| reader.id == id)
    }
}
