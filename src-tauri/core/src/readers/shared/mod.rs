//! What readers have in common.

mod branches;
pub(crate) mod citations;
pub(crate) mod content;
mod context;
mod draft;
pub(crate) mod history;
pub(crate) mod html;
pub(crate) mod images;
pub(crate) mod json;
pub(crate) mod markers;
pub(crate) mod messages;
mod numbered;
mod reasoning_tags;
mod roles;
pub(crate) mod saved_pictures;
mod time;
pub(crate) mod wrappers;

pub(crate) use branches::Node;
pub(crate) use context::Context;
pub(crate) use draft::{Draft, Head, Stamp};
pub(crate) use numbered::id_or_number;
pub(crate) use time::Time;
