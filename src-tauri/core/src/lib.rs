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

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// Each of these folders uses only those above it.
mod secrets;

mod markdown;

mod model;

mod html;

mod input;

mod readers;

mod document;

mod writers;

mod json_text;
mod library;

mod pipeline;

mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(test)]
mod layers;
pub mod limits;
mod paths;
mod pattern;
#[cfg(test)]
mod properties;

pub use chrono;
pub use input::{Input, Inputs};
pub use library::{Hit, Library, Place, Query, sources::Source};
pub use markdown::segments::{Segment, SegmentType};
pub use model::{
    Branch, Conversation, Error, ErrorKind, Identity, Message, Notice, NoticeKind, Notices, Picture, PictureFile, Role,
    SCHEMA, Search, Timestamp,
};
pub use model::{Head, Usage};
pub use pipeline::Choice;
pub use pipeline::adding::{Added, Addition};
pub use pipeline::chats::Chats;
pub use pipeline::filter::Filter;
pub use pipeline::finding::Found;
pub use pipeline::reading::{Account, Branches, Progress, ReadOptions};
pub use pipeline::redaction::Redaction;
pub use pipeline::saving::{Destination, Encoded, Encoder, Saved, Saver, file_stem, to_json};
pub use pipeline::selection::Selection;
pub use pipeline::statistics::{Grouping, Statistics, Totals};
pub use readers::{Family, Reader};
pub use writers::{Format, Images, WriteOptions, json_schema, to_html, tree_schema};

/// What only Chatsift's own programs need. It is no part of the library's stable interface.
#[doc(hidden)]
pub mod desktop {
    pub use crate::document::{Renderer, is_web_address, printable};
    pub use crate::files::write_file;
    pub use crate::library::{Index, Words};
    pub use crate::model::{CopyKey, Fork, Glance, Spot, Step, Stretch, Tools, Tree, Turn, excerpt};
    pub use crate::paths::{canonical, is_among};
    pub use crate::pipeline::editing::{Change, Correction, Edited, Edits, MessageKey, Passage};
    pub use crate::pipeline::keeping::{Keep, LibraryFile};
    pub use crate::pipeline::listing::{Listing, Sort};
    pub use crate::pipeline::saving::{first_words, preview_json, telling_stem, unknown_field};
    pub use crate::pipeline::sharing::{Picked, Sharing, to_text};
    pub use crate::readers::sites::label as site_name;
    pub use crate::writers::segment_file;
}
