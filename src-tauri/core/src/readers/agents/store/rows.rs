//! The rows of another program's database, whose columns come and go with its versions.

use std::borrow::Cow;

use rusqlite::Connection;
use rusqlite::types::ValueRef;

use crate::readers::kit::{Context, Time};
use crate::{Error, ErrorKind, Timestamp};

/// Whether there is such a table with all these columns.
pub(crate) fn has_table(database: &Connection, table: &str, columns: &[&str]) -> Result<bool, Error> {
    let mut query = database.prepare_cached("SELECT name FROM pragma_table_info(?)")?;
    let present: Vec<String> = query.query_map([table], |row| row.get(0))?.collect::<Result<_, _>>()?;
    Ok(columns.iter().all(|column| present.iter().any(|name| name == column)))
}

/// The column `id` of a query's rows.
pub(crate) fn keys(database: &Connection, query: &str) -> Result<Vec<String>, Error> {
    Ok(database.prepare(query)?.query_map([], |row| Ok(Row(row).text("id").into_owned()))?.collect::<Result<_, _>>()?)
}

/// What `take` makes of the row for `key`. `None` if there is none, as when the program has just deleted it.
pub(crate) fn one_row<T>(
    database: &Connection,
    query: &str,
    key: &str,
    take: impl FnOnce(Row<'_>) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    database.prepare_cached(query)?.query([key])?.next()?.map(|row| take(Row(row))).transpose()
}

/// Gives `visit` the rows for `key`. One that it fails on is reported by its column `id`, and costs only itself.
pub(crate) fn each_row(
    database: &Connection,
    query: &str,
    key: &str,
    context: &mut Context<'_>,
    mut visit: impl FnMut(Row<'_>, &mut Context<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut query = database.prepare_cached(query)?;
    let mut rows = query.query([key])?;
    while let Some(row) = rows.next()?.map(Row) {
        if let Err(error) = visit(row, context) {
            let cause = error.detail.as_deref().unwrap_or("a fault");
            let detail = format!("{cause} in the row {}", row.text("id"));
            context.errors.push(Error::from(ErrorKind::Damaged).because(detail));
        }
    }
    Ok(())
}

/// A column that is missing or `NULL` is empty.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a>(&'a rusqlite::Row<'a>);

impl<'a> Row<'a> {
    pub fn bytes(self, column: &str) -> &'a [u8] {
        match self.0.get_ref(column) {
            Ok(ValueRef::Text(bytes) | ValueRef::Blob(bytes)) => bytes,
            _ => &[],
        }
    }

    /// A number is its digits.
    pub fn text(self, column: &str) -> Cow<'a, str> {
        match self.0.get_ref(column) {
            Ok(ValueRef::Integer(number)) => number.to_string().into(),
            Ok(ValueRef::Real(number)) => number.to_string().into(),
            _ => String::from_utf8_lossy(self.bytes(column)),
        }
    }

    /// The column's text, unless it is empty.
    pub fn filled_text(self, column: &str) -> Option<String> {
        Some(self.text(column).into_owned()).filter(|text| !text.is_empty())
    }

    pub fn count(self, column: &str) -> u64 {
        self.text(column).parse().unwrap_or(0)
    }

    pub fn time(self, column: &str) -> Option<Timestamp> {
        Time::parse(&self.text(column)).0
    }

    /// The column's JSON, ready for [`parse`](crate::readers::kit::json::parse).
    pub fn json(self, column: &str) -> Result<String, Error> {
        super::framed(self.bytes(column))
    }
}
