//! The tree that readers fill, the released view of one of its branches, and how copies merge. Nothing here does I/O.

mod branches;
mod browsing;
mod conversation;

mod error;
mod flat;
mod glance;
mod merge;
mod notice;
mod part;
mod picture;
pub(crate) mod record;
mod search;
mod sites;
mod tools;
mod tree;
mod view;

pub use browsing::{Fork, Spot, Step, Stretch, Turn};
pub use conversation::{Branch, Conversation, Identity, Message, Role, SCHEMA, Timestamp};
pub use error::{Error, ErrorKind};
pub use glance::{Glance, excerpt};
pub use merge::CopyKey;
pub(crate) use merge::DERIVED_ID;
pub use notice::{Notice, NoticeKind, Notices};
pub use part::{Artifact, Edit, Part, ToolCall};
pub(crate) use picture::PictureStore;
pub use picture::{Picture, PictureFile};
pub use search::Search;
pub(crate) use sites::SITE_NAMES;
pub use sites::site_name;
pub use tools::ToolKind;
pub(crate) use tools::diff;
pub use tree::{Head, Node, Speaker, Tree, Usage};
pub use view::Tools;
