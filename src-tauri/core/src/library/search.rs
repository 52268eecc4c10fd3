//! Ranks the conversations that have a query's words.

use rusqlite::types::Value;

use super::query::expression;
use super::{Library, Query, Scope};
use crate::Error;

/// BM25, with what a word weighs in the title, in the messages on screen, and elsewhere. That score levels
/// off, so that a short chat would outrank one with the word in its title. The title therefore scores once more.
pub(super) const RANK: &str = "bm25(search_index, 12.0, 1.0, 0.3) + bm25(search_index, 12.0, 0.0, 0.0)";

impl Library {
    /// The rows of the conversations in scope that fit the query, best first.
    pub(crate) fn ranked(&self, query: &Query, scope: &Scope<'_>) -> Result<Vec<i64>, Error> {
        if query.is_empty() {
            return Ok(Vec::new());
        }
        let (mut condition, mut values) = scope.condition();
        if !query.unwanted.is_empty() {
            condition += " AND id NOT IN (SELECT rowid FROM search_index(?))";
            values.push(Value::Text(expression(&query.unwanted, " OR ")));
        }
        let (index, order) = if query.wanted.is_empty() {
            ("", String::new())
        } else {
            condition += " AND conversation_id = search_index.rowid AND search_index MATCH ?";
            values.push(Value::Text(expression(&query.wanted, " AND ")));
            ("search_index CROSS JOIN", format!("{RANK},"))
        };
        let tables = format!("{index} trees CROSS JOIN conversations ON id = conversation_id");
        self.ids(&format!("SELECT id FROM {tables} WHERE {condition} ORDER BY {order} updated_at DESC, id"), values)
    }
}
