//! The tree that every step works on, its turns, and how copies of it merge. Nothing here does I/O.

mod artifacts;
mod branches;
mod change;
mod conversation;
mod error;
mod identity;
mod markdown_form;
mod merge;
mod notice;
mod part;
mod picture;
pub(crate) mod record;
mod search;
pub(crate) mod tool_text;
mod tree;
mod turns;

pub use branches::Branches;
pub(crate) use branches::View;
pub use change::{Change, DatedChange, MessageKey, Phrase};
pub use conversation::{Branch, Conversation, Message, Role, SCHEMA, Timestamp};
pub use error::{Error, ErrorKind};
pub use identity::excerpt;
pub(crate) use identity::{SHORTEST_ID_START, derived_id, is_derived_id};
pub(crate) use markdown_form::MarkdownWriter;
pub(crate) use merge::{Collection, CopyKeys, KeyKind};
pub use notice::{Notice, NoticeKind, Notices};
pub use part::{Artifact, Edit, Part, ToolCall};
pub(crate) use picture::PictureStore;
pub use picture::{Picture, PictureFile};
pub use search::Search;
pub use tree::{Head, Node, Speaker, Tree, Usage};
pub use turns::Turn;
pub(crate) use turns::{Tools, TurnCounter};
