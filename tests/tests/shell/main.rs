//! The command line and the library. They are one test program, since linking each apart would take minutes.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking, also in its helpers")]

mod agent_stores;
mod app_trees;
mod choosing;
mod crossing;
mod data;
mod documents;
mod fixtures;
mod folders;
mod handing;
mod inputs;
mod labels;
mod library;
mod limits;
mod outputs;
#[cfg(unix)]
mod pdf;
mod redaction;
mod saving;
mod segments;
mod services;
