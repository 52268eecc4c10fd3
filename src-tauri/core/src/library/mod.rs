//! The SQLite database.

pub(crate) mod database;
pub(crate) mod rows;
