//! What readers are built from: the draft that they fill, and the pieces that several formats share.

mod branches;
pub(crate) mod content;
mod context;
mod draft;
mod form;
mod found_page;
mod html;
pub(crate) mod images;
pub(crate) mod json;
pub(crate) mod lines;
mod log;
pub(crate) mod markers;
pub(crate) mod markup;
mod neighbours;
mod own_markdown;
mod reasoning_tags;
pub(crate) mod roles;
pub(crate) mod saved_pictures;
pub(crate) mod sheet;
mod time;
mod tools;
pub(crate) mod unknown;
mod usage;
pub(crate) mod wrappers;

pub(crate) use branches::{Link, id_or_number};
pub(crate) use context::{Context, Found, HandOn, Wanted, has_words_of};
pub(crate) use draft::{Draft, Stamp};
pub use form::{Family, Reader};
pub(crate) use form::{Form, Rank, ReadDatabase, ReadLog, ReadText};
pub(crate) use found_page::Page;
pub(crate) use log::Log;
pub(crate) use time::Time;
pub(crate) use tools::{Arguments, Outcome};

pub(crate) use crate::input::json::Outline;
pub(crate) use crate::model::{Head, Usage};
