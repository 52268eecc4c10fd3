//! How a reader describes itself: the forms in which its format is stored, and how sure it is of each.

use rusqlite::Connection;
use serde::Serialize;

use super::{Context, Log, Outline};
use crate::Error;

/// Where a format comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Family {
    /// A hosted service's export.
    Service,
    /// An app that people run themselves.
    App,
    /// A coding agent's log.
    Agent,
    /// An API's or a data set's shape.
    Data,
    /// Copied text, pages and browser exporters' files.
    Paste,
}

/// An input format.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Reader {
    /// Its name on the command line.
    pub id: &'static str,
    /// Its name for people.
    pub name: &'static str,
    /// Where it comes from.
    pub family: Family,
    #[serde(skip)]
    pub(crate) forms: &'static [Form],
}

/// How sure a claim is. The best wins, so no reader needs to know another's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    /// It has marks that only this format has.
    Exact,
    /// It has this format's shape, which others build on.
    Likely,
    /// It is shaped like a chat.
    General,
    /// It is text. This never takes over from another claim.
    LastResort,
}

/// Reads one unit of input. An error costs that unit.
pub(crate) type ReadText = fn(&str, &mut Context<'_>) -> Result<(), Error>;
pub(crate) type ReadLog = fn(&mut Log<'_>, &mut Context<'_>) -> Result<(), Error>;
/// Reads the conversation with one key.
pub(crate) type ReadDatabase = fn(&Connection, &str, &mut Context<'_>) -> Result<(), Error>;

/// One way in which a format is stored. For JSON, `claims` sees a record's [`Outline`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// Each record is a conversation: a lone object, a line, or an element of an array, also under a key.
    /// `read` gets one record at a time.
    Record { rank: Rank, claims: fn(&Outline<'_>) -> bool, read: ReadText },
    /// The records of a file, such as an array's messages, belong together. `read` gets them all.
    Records { rank: Rank, claims: fn(&Outline<'_>) -> bool, read: ReadText },
    /// The same for a file of any size, whose records `read` takes one at a time.
    Log { rank: Rank, claims: fn(&Outline<'_>) -> bool, read: ReadLog },
    /// A whole file that is not JSON, with LF line ends.
    Text { rank: Rank, claims: fn(&str) -> bool, read: ReadText },
    /// A SQLite file. `list` gives a key for each conversation, in order.
    Database {
        claims: fn(&Connection) -> Result<bool, Error>,
        list: fn(&Connection) -> Result<Vec<String>, Error>,
        read: ReadDatabase,
    },
}

impl Form {
    pub fn rank(self) -> Rank {
        match self {
            Self::Record { rank, .. }
            | Self::Records { rank, .. }
            | Self::Log { rank, .. }
            | Self::Text { rank, .. } => rank,
            Self::Database { .. } => Rank::Exact,
        }
    }

    /// Whether it claims a record, as a conversation or as a part of one.
    pub fn claims_json(self, outline: &Outline<'_>) -> bool {
        match self {
            Self::Record { claims, .. } | Self::Records { claims, .. } | Self::Log { claims, .. } => claims(outline),
            Self::Text { .. } | Self::Database { .. } => false,
        }
    }
}
