//! What readers have in common.

mod branches;
pub(crate) mod citations;
mod context;
mod draft;
pub(crate) mod html;
pub(crate) mod json;
mod reasoning_tags;
mod time;

pub(crate) use branches::Node;
pub(crate) use context::Context;
pub(crate) use draft::{Draft, Head, Stamp};
pub(crate) use time::Time;
