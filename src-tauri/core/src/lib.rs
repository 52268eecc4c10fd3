//! Turns AI chat exports, pages and pastes into conversations of typed segments, and writes them as data.
//!
//! Data flows one way: [`Inputs`], a [`Reader`], a [`Tree`], a [`Choice`], a [`Format`]. Nothing here prints or uses the
//! network.
//!
//! # Read an export
//!
//! [`read`] gives each chat as a [`Tree`], with every branch, tool call and token count. An export may have any size.
//!
//! ```
//! use chatsift_core::{Part, Role};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("chat.txt");
//! # std::fs::write(&path, "User: Name a kite.\nAssistant: Skylark.")?;
//! for chat in chatsift_core::read(path) {
//!     let chat = chat?;
//!     for turn in chat.turns().filter(|turn| turn.role == Role::Assistant) {
//!         assert!(matches!(turn.parts().next(), Some(Part::Text(text)) if text == "Skylark."));
//!     }
//!     assert_eq!((chat.tool_calls().count(), chat.usage().total()), (0, 0));
//!
//!     assert!(serde_json::to_string(&chat)?.contains("chatsift/tree@1"));
//!     assert!(serde_json::to_string(&chat.conversation())?.contains("conversation@2"));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Take a paste's segments
//!
//! A [`Conversation`] is one branch of a tree, with each message as Markdown and as [`Segment`]s.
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
//! # Choose, save, keep and search
//!
//! [`Chats`] filters, selects, redacts, saves, searches and counts. [`Library`] keeps chats for years. Each has an example.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// Each of these folders uses only those above it.
mod secrets;

mod markdown;

mod model;

mod html;

mod input;

mod database;

mod readers;

mod choosing;

mod document;

mod writers;

mod library;

mod pipeline;

mod desk;

mod files;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod json_text;
#[cfg(test)]
mod layers;
mod letters;
pub mod limits;
mod locks;
mod paths;
mod pattern;
#[cfg(test)]
mod properties;

pub use choosing::{Choice, Filter, Redaction, Selection};
pub use chrono;
pub use input::{Input, Inputs};
pub use library::{Glance, Hit, Library, Place, Query, Sought, Source};
pub use markdown::segments::{Segment, SegmentType};
pub use model::{
    Artifact, Branch, Branches, Conversation, Cost, Edit, Error, ErrorKind, Head, Labels, Message, Node, Notice,
    NoticeKind, Notices, Part, Phrase, Picture, PictureFile, Prices, Role, SCHEMA, Search, Speaker, Timestamp,
    ToolCall, ToolKind, Tree, Turn, Usage,
};
pub use pipeline::adding::{Added, Addition};
pub use pipeline::chats::{Chats, Summary};
pub use pipeline::finding::Found;
pub use pipeline::reading::{Account, Progress, ReadOptions};
pub use pipeline::saving::{Destination, Saved, file_stem, to_json};
pub use pipeline::statistics::{Grouping, Statistics, Totals};
pub use pipeline::trees::{Trees, read};
pub use readers::{Family, Reader};
pub use writers::{Format, Images, WriteOptions, json_schema, tree_schema};

/// What only Chatsift's own programs need. It is no part of the library's stable interface.
#[doc(hidden)]
pub mod programs {
    pub use crate::desk::*;
    pub use crate::document::{Renderer, escape, is_web_address, printable};
    pub use crate::files::write_file;
    pub use crate::model::{excerpt, resume_command, shell_word, site_name};
    pub use crate::paths::canonical;
    pub use crate::pipeline::saving::{check_replaceable, preview_json, unknown_field};
    pub use crate::pipeline::transcript::{Excerpt, Transcript};
    pub use crate::writers::segment_file;
}
