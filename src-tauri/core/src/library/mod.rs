//! The SQLite database, which is both an output and the library: its schema, its migration, its sources and search.

mod entry;
mod file;
mod index;
mod migration;
mod notes;
mod query;
mod reading;
mod removal;
mod rows;
mod scope;
mod search;
mod snippet;
pub(crate) mod sources;
mod store;
mod words;

pub(crate) use entry::{Entry, Keeping, StoredCopy, keys_of};
pub(crate) use file::{Access, Writer, version_of};
pub use index::{Index, Words};
pub(crate) use notes::Notes;
pub use query::Query;
pub use reading::Library;
pub(crate) use scope::Scope;
pub use snippet::{Hit, Place};
pub(crate) use store::Outcome;
