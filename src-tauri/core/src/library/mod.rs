//! The SQLite database, which is both an output and the library: its copies, sources, changes and search.

mod changes;
mod copies;
mod entry;
mod file;
mod flat;
mod glance;
mod guarded;
mod handle;
mod ids;
mod migration;
mod readings;
mod removal;
mod rows;
mod search;
mod snapshot;
mod source_files;
mod sources;
mod stamps;
mod store;
mod writer;

pub(crate) use changes::Unredacted;
pub(crate) use entry::{Entry, Layout};
pub(crate) use file::{is_own_database, version_of};
pub use glance::Glance;
pub(crate) use guarded::Guarded;
pub use handle::Library;
pub(crate) use search::Ranked;
pub use search::{Hit, Place, Query, Sought};
pub(crate) use snapshot::Snapshot;
pub(crate) use source_files::SourceFile;
pub use sources::Source;
pub(crate) use stamps::{Growth, Stamp, Stamper};
pub(crate) use store::Outcome;
pub(crate) use writer::{Store, Writer};
