//! One branch as rows of `conversations`, and of `messages` and `segments` where the database has those.

use rusqlite::{Connection, params};
use serde_json::json;

use crate::model::record::{digest, time};
use crate::{Conversation, Message, Segment, Timestamp};

pub(super) struct Rows {
    conversation: Conversation,
    /// For each message.
    segments: Vec<Vec<SegmentRow>>,
    message_count: usize,
    digest: String,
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

impl Rows {
    pub fn of(conversation: Conversation) -> Self {
        let Conversation { title, url, messages, .. } = &conversation;
        let stamp = |message: &Message| json!([message.role, message.created_at.map(time), message.model]).to_string();
        let stamps: Vec<_> = messages.iter().map(stamp).collect();
        let of_messages = digest(stamps.iter().zip(messages).flat_map(|(stamp, message)| [stamp, &*message.content]));
        let digest = digest([title, url, &of_messages].map(String::as_str));
        let segments: Vec<_> = messages.iter().map(Message::segments).collect();
        let segments = segments.into_iter().map(|of_one| of_one.into_iter().map(SegmentRow::from).collect()).collect();
        Self { message_count: messages.len(), segments, digest, conversation }
    }

    /// For a database without `messages`.
    pub fn of_head(conversation: Conversation, message_count: usize) -> Self {
        Self { conversation, segments: Vec::new(), message_count, digest: String::new() }
    }

    /// Stores the branch under `id`, or under a new one, which it returns. The messages of an unchanged branch keep
    /// their rows. `key` is the chat's id.
    pub fn store(
        &self,
        database: &Connection,
        id: Option<i64>,
        key: &str,
        source_id: Option<&str>,
        exported_at: Timestamp,
    ) -> rusqlite::Result<i64> {
        let Conversation { site, title, url, created_at, updated_at, branch, .. } = &self.conversation;
        // A conversation that goes on gets a new leaf, so the branch on screen is not known by its leaf.
        let leaf = branch.as_ref().filter(|branch| !branch.on_screen).map(|branch| &branch.leaf);
        let mut find = database.prepare_cached("SELECT 1 FROM conversations WHERE id = ? AND digest = ?")?;
        let is_unchanged = find.exists(params![id, self.digest])?;
        // An upsert would make FTS5 write out its index after each conversation, which doubles the time.
        let mut store = database.prepare_cached(if id.is_none() {
            "INSERT INTO conversations (id, site, source_id, leaf, title, url, created_at, updated_at, exported_at,
                 message_count, key, digest) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)"
        } else {
            "UPDATE conversations SET site = ?2, source_id = ?3, leaf = ?4, title = ?5, url = ?6, created_at = ?7,
                 updated_at = ?8, exported_at = ?9, message_count = ?10, digest = ?12 WHERE id = ?1"
        })?;
        let (created_at, updated_at, count) = (created_at.map(time), updated_at.map(time), self.message_count as i64);
        let key = json!([key, leaf]).to_string();
        store.execute(params![
            id,
            site,
            source_id,
            leaf,
            title,
            url,
            created_at,
            updated_at,
            time(exported_at),
            count,
            key,
            self.digest
        ])?;
        let stored = id.unwrap_or_else(|| database.last_insert_rowid());
        // Only rows that have messages have a digest.
        if self.digest.is_empty() || is_unchanged {
            return Ok(stored);
        }
        if id.is_some() {
            database.prepare_cached("DELETE FROM messages WHERE conversation_id = ?")?.execute([stored])?;
        }
        self.store_messages(stored, database)?;
        Ok(stored)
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
