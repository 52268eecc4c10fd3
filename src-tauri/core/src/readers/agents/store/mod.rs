//! Where agents keep a chat, other than in one log: in a database, in files beside the log, and in its path.

mod json_files;
mod paths;
mod rows;

pub(super) use json_files::{framed, json_of, sidecar};
pub(super) use paths::{Location, file_name, path_of_address};
pub(super) use rows::{Row, each_row, has_table, keys, one_row};
