//! Turns AI chat exports, pages and pastes into conversations of typed segments, and writes them as data.
//!
//! Data flows one way: [`Inputs`], a [`Reader`], a [`Conversation`], a [`Selection`], its [`Segment`]s, a
//! [`Format`]. Nothing here prints or uses the network.
//!
//! ```
//! use chatsift_core::{Input, Inputs, ReadOptions, Segment, WriteOptions};
//!
//! let paste = r#"[{"role": "user", "content": "How many lines?"},
//!                 {"role": "assistant", "content": "Try:\n\n~~~sh\nwc -l notes.txt\n~~~"}]"#;
//! let (conversations, account) = Inputs::open([Input::text("paste", paste)]).read_all(&ReadOptions::default());
//! assert!(account.errors.is_empty());
//!
//! let segments = conversations[0].messages[1].segments();
//! assert_eq!(segments[1], Segment::Code { language: Some("sh".into()), text: "wc -l notes.txt".into() });
//!
//! let json = chatsift_core::to_json(&conversations[0], &WriteOptions::default());
//! assert!(json.contains(r#""message_count": 2"#));
//! ```
//!
//! For an export of any size, stream it with [`Inputs::read`] into a [`Saver`].

#![warn(missing_docs)]

mod conversation;
mod correction;
mod error;
#[cfg(fuzzing)]
pub mod fuzzing;
mod input;
mod languages;
pub mod limits;
mod markdown;
mod notice;
mod pattern;
#[cfg(test)]
mod properties;
mod readers;
mod reading;
mod render;
mod saving;
mod segments;
mod selection;
mod sites;
mod writers;

pub use chrono;
pub use conversation::{Branch, Conversation, Identity, Message, Role, Timestamp};
pub use error::{Error, ErrorKind};
pub use input::{Input, Inputs, Picture, PictureFile};
pub use notice::{Notice, NoticeKind, Notices};
pub use readers::{Family, Reader};
pub use reading::{Account, Branches, Progress, ReadOptions};
pub use saving::{Destination, Encoded, Encoder, Saved, Saver, file_stem, to_json};
pub use segments::{Segment, SegmentType};
pub use selection::{Filter, Search, Selection};
pub use writers::{Format, Images, SCHEMA, WriteOptions, json_schema, to_html};

/// What only Chatsift's own window needs. It is no part of the library's stable interface.
#[doc(hidden)]
pub mod desktop {
    pub use crate::correction::Correction;
    pub use crate::render::{Renderer, is_web_address};
    pub use crate::saving::{preview_json, write_file};
    pub use crate::writers::segment_file;
}
