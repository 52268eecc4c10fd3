//! A conversation as rows of the tables in `schema.sql`.

use rusqlite::{Connection, OptionalExtension, params};
use serde_json::json;

use crate::WriteOptions;
use crate::model::record::{digest, time};
use crate::{Conversation, Message, Segment};

pub(crate) const SCHEMA: &str = include_str!("schema.sql");
/// `user_version`. A change to the schema, or to how keys are made, needs a new one and a migration.
pub(crate) const VERSION: u32 = 1;

pub(crate) struct Rows {
    conversation: Conversation,
    /// For each message.
    segments: Vec<Vec<SegmentRow>>,
    exported_at: String,
    pub key: String,
    pub digest: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// It was added, or was there already.
    Stored,
    Replaced,
    /// The database keeps the copy that it has.
    Outdated,
}

#[derive(Default)]
struct SegmentRow {
    kind: &'static str,
    text: Option<String>,
    language: Option<String>,
    url: Option<String>,
    alt: Option<String>,
    caption: Option<String>,
    headers: Option<String>,
    rows: Option<String>,
}

impl From<Segment<'_>> for SegmentRow {
    fn from(segment: Segment<'_>) -> Self {
        let row = Self { kind: segment.kind().as_str(), ..Self::default() };
        match segment {
            Segment::Text { text } => Self { text: Some(text.to_owned()), ..row },
            Segment::Thinking { text } => Self { text: Some(text), ..row },
            Segment::Code { language, text } => Self { text: Some(text), language, ..row },
            Segment::Image { url, alt, caption } => Self { url: Some(url), alt: Some(alt), caption, ..row },
            Segment::Table { headers, rows } => {
                Self { headers: Some(json!(headers).to_string()), rows: Some(json!(rows).to_string()), ..row }
            }
        }
    }
}

/// A conversation that goes on gets a new leaf, so the branch on screen is not known by its leaf.
fn leaf(conversation: &Conversation) -> Option<&str> {
    conversation.branch.as_ref().filter(|branch| !branch.on_screen).map(|branch| branch.leaf.as_str())
}

fn branch_key(conversation: &Conversation, leaf: Option<&str>) -> String {
    json!([conversation.site, conversation.id, leaf]).to_string()
}

impl Rows {
    pub fn of(conversation: Conversation, options: &WriteOptions) -> Self {
        let Conversation { site, id, title, url, messages, .. } = &conversation;
        let stamp = |message: &Message| json!([message.role, message.created_at.map(time), message.model]).to_string();
        let stamps: Vec<_> = messages.iter().map(stamp).collect();
        let of_messages = digest(stamps.iter().zip(messages).flat_map(|(stamp, message)| [stamp, &*message.content]));
        let key = match conversation.identity() {
            Some(_) => branch_key(&conversation, leaf(&conversation)),
            None => json!([site, id, of_messages]).to_string(),
        };
        let rows = |message: &Message| message.segments().into_iter().map(SegmentRow::from).collect();
        Self {
            segments: messages.iter().map(rows).collect(),
            exported_at: time(options.exported_at),
            key,
            digest: digest([title, url, &of_messages].map(String::as_str)),
            conversation,
        }
    }

    /// Adds the conversation under `key`, or replaces a changed one. A copy without a time is the older.
    pub fn store(&self, key: &str, database: &Connection) -> rusqlite::Result<Outcome> {
        let conversation = &self.conversation;
        let updated_at = conversation.updated_at.map(time);
        let mut find = database.prepare_cached("SELECT id, digest, updated_at FROM conversations WHERE key = ?")?;
        let known: Option<(i64, String, Option<String>)> = find.query_row([key], |row| row.try_into()).optional()?;
        let outcome = match &known {
            Some((id, digest, stored)) if *digest == self.digest => {
                if *stored < updated_at {
                    database
                        .execute("UPDATE conversations SET updated_at = ? WHERE id = ?", params![updated_at, id])?;
                }
                return Ok(Outcome::Stored);
            }
            Some((_, _, stored)) if *stored > updated_at => return Ok(Outcome::Outdated),
            Some((id, ..)) => {
                // The branch now on screen may be stored as another branch, too.
                let as_other = conversation.branch.as_ref().map(|branch| branch_key(conversation, Some(&branch.leaf)));
                let as_other = as_other.filter(|_| leaf(conversation).is_none());
                database.execute("DELETE FROM conversations WHERE id = ? OR key = ?", params![id, as_other])?;
                Outcome::Replaced
            }
            None => Outcome::Stored,
        };
        let mut insert = database.prepare_cached(
            "INSERT INTO conversations (id, site, source_id, leaf, title, url, created_at, updated_at, exported_at,
             message_count, key, digest) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        let id = insert.insert(params![
            known.map(|(id, ..)| id),
            conversation.site,
            conversation.id,
            leaf(conversation),
            conversation.title,
            conversation.url,
            conversation.created_at.map(time),
            updated_at,
            self.exported_at,
            conversation.messages.len() as i64,
            key,
            self.digest,
        ])?;
        self.store_messages(id, database).map(|()| outcome)
    }

    fn store_messages(&self, conversation: i64, database: &Connection) -> rusqlite::Result<()> {
        let mut insert = database.prepare_cached(
            "INSERT INTO messages (conversation_id, position, role, content, created_at, model) VALUES (?, ?, ?, ?, ?, ?)",
        )?;
        // From a trigger, FTS5 would flush its index after each message.
        let mut index = database.prepare_cached("INSERT INTO messages_fts (rowid, content) VALUES (?, ?)")?;
        let mut insert_segment = database.prepare_cached(
            r#"INSERT INTO segments (message_id, position, type, text, language, url, alt, caption, headers, "rows")
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"#,
        )?;
        for (position, (message, segments)) in (0_i64..).zip(self.conversation.messages.iter().zip(&self.segments)) {
            let Message { role, content, created_at, model } = message;
            let id =
                insert.insert(params![conversation, position, role.as_str(), content, created_at.map(time), model])?;
            index.execute(params![id, content])?;
            for (position, row) in (0_i64..).zip(segments) {
                let SegmentRow { kind, text, language, url, alt, caption, headers, rows } = row;
                insert_segment
                    .execute(params![id, position, kind, text, language, url, alt, caption, headers, rows])?;
            }
        }
        Ok(())
    }
}
