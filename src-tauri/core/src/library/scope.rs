//! Narrows a reading of the library to the conversations that can pass a filter.

use rusqlite::types::Value;

/// The tests of a filter that the database can make without loading a conversation. It may pass more than the filter.
#[derive(Default)]
pub(crate) struct Scope<'a> {
    pub ids: &'a [String],
    pub site: Option<&'a str>,
    pub project: Option<&'a str>,
    pub model: Option<&'a str>,
    /// Days, as `2026-12-25`.
    pub since: Option<String>,
    pub until: Option<String>,
    pub updated_since: Option<String>,
}

impl Scope<'_> {
    /// A condition on `trees` and `conversations`, and the values of its parameters.
    pub(super) fn condition(&self) -> (String, Vec<Value>) {
        let ids = (!self.ids.is_empty()).then(|| serde_json::json!(self.ids).to_string());
        // SQLite knows the letter case of ASCII only.
        let part = |text: Option<&str>| text.filter(|text| text.is_ascii()).map(str::to_lowercase);
        let tests = [
            ("EXISTS (SELECT 1 FROM json_each(?) WHERE value IN (chat_id, source_id))", ids),
            ("site = ?", self.site.map(str::to_owned)),
            ("instr(lower(project), ?)", part(self.project)),
            (
                "EXISTS (SELECT 1 FROM nodes WHERE nodes.conversation_id = trees.conversation_id AND instr(lower(model), ?))",
                part(self.model),
            ),
            ("conversations.created_at >= ?", self.since.clone()),
            ("substr(conversations.created_at, 1, 10) <= ?", self.until.clone()),
            ("updated_at >= ?", self.updated_since.clone()),
        ];
        let (tests, values): (Vec<_>, Vec<_>) =
            tests.into_iter().filter_map(|(test, value)| Some((test, Value::Text(value?)))).unzip();
        (["true"].into_iter().chain(tests).collect::<Vec<_>>().join(" AND "), values)
    }
}
