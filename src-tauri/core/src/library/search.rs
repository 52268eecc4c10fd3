//! Ranks the conversations that have a query's words.

use rusqlite::types::Value;

use super::query::expression;
use super::{Library, Query, Scope};
use crate::Error;

/// BM25, with what a word weighs in the title, in the messages on screen, and elsewhere. That score levels
/// off, so that a short chat would outrank one with the word in its title. The title therefore scores once more.
/// The second score is cheap, since FTS5 finds the words' places once for both.
const SCORE: &str = "bm25(search_index, 12.0, 1.0, 0.3) + bm25(search_index, 12.0, 0.0, 0.0)";

impl Query {
    /// SQL that selects the row and the score of each conversation that fits, as `fitting` and `score`, and the values
    /// of its parameters. The lowest score is the best.
    pub(super) fn select(&self) -> (String, Vec<Value>) {
        let (mut score, mut tests, mut values) = ("0", vec!["true"], Vec::new());
        if !self.wanted.is_empty() {
            score = SCORE;
            tests.push("search_index MATCH ?");
            values.push(Value::Text(expression(&self.wanted, " AND ")));
        }
        if !self.unwanted.is_empty() {
            tests.push("rowid NOT IN (SELECT rowid FROM search_index(?))");
            values.push(Value::Text(expression(&self.unwanted, " OR ")));
        }
        (format!("SELECT rowid AS fitting, {score} AS score FROM search_index WHERE {}", tests.join(" AND ")), values)
    }
}

impl Library {
    /// The rows of the conversations in scope that fit the query, best first.
    pub(crate) fn ranked(&self, query: &Query, scope: &Scope<'_>) -> Result<Vec<i64>, Error> {
        if query.is_empty() {
            return Ok(Vec::new());
        }
        let (select, mut values) = query.select();
        let (condition, of_scope) = scope.condition();
        values.extend(of_scope);
        // A cross join keeps the order of its tables, so the index is asked once, and not for each conversation.
        let sql = format!(
            "SELECT id FROM ({select}) CROSS JOIN trees ON conversation_id = fitting
             CROSS JOIN conversations ON id = conversation_id WHERE {condition} ORDER BY score, updated_at DESC, id"
        );
        self.ids(&sql, values)
    }
}
