//! Finds a chat from what a person half remembers.
//!
//! The index has each word as it was written, with its place. A query is widened to the forms of its words that the
//! library has (`widening`), the chats are ranked from those words' places (`ranking`), and only the best passage of
//! each result is then read (`snippet`).

mod dates;
mod evidence;
mod index;
mod irregular;
mod query;
mod ranking;
mod snippet;
mod sought;
mod stop_words;
mod vocabulary;
mod widening;
mod words;

pub(super) use index::{Sections, index, rewrite_index, unindex};
pub use query::Query;
pub(crate) use ranking::Ranked;
pub use snippet::{Hit, Place};
pub use sought::Sought;
pub(super) use vocabulary::store_new_words;
