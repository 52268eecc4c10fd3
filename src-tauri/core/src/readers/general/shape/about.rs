//! What a file says of a conversation, beside its messages or in a table of its own.

use std::collections::HashMap;

use crate::readers::general::fields::{self, Field, Fields};
use crate::readers::general::names;
use crate::readers::kit::Head;

/// Objects that describe the conversation whose messages stand beside them.
const ENVELOPES: [&str; 8] = ["conv", "conversation", "chatsession", "session", "thread", "metadata", "meta", "info"];
/// Lists that the messages beside them refer to by id.
const TABLES: [&str; 8] =
    ["topics", "conversations", "chats", "sessions", "chatsessions", "threads", "items", "characters"];
const TABLE_DEPTH: usize = 5;

#[derive(Clone, Default)]
pub(super) struct About {
    pub head: Head,
    pub model: Option<String>,
    pub system_prompt: String,
    /// The id of the last message on screen.
    pub current: Option<String>,
}

impl About {
    pub fn of(fields: &Fields<'_>) -> Self {
        let mut about = Self::of_own(fields);
        for (field, envelope) in fields.named(&ENVELOPES).filter_map(|field| Some((field, Fields::parse(field.json)?)))
        {
            about.fill_from(Self::of_own(&envelope));
            if envelope.unused_prose() == 0 {
                field.mark_used();
            }
        }
        about
    }

    fn of_own(fields: &Fields<'_>) -> Self {
        let text = |names: &[&str]| fields.text(names).map(String::from);
        let label = |names: &[&str]| fields.label(names).map(String::from);
        let head = Head {
            title: text(&names::TITLE).or_else(|| text(&["name", "topic", "subject"])).unwrap_or_default(),
            id: label(&["id", "uuid"]).or_else(|| text(&names::CHAT_ID)),
            project: text(&["project", "projectname", "assistantname"]).unwrap_or_default(),
            created_at: fields.time(&["createdat", "created", "createtime", "starttime", "startedat", "timestamp"]),
            updated_at: fields.time(&["updatedat", "updated", "lastupdated", "lastupdate", "lastmodified"]),
            ..Head::default()
        };
        let system_prompt = text(&["systemprompt", "system", "systemmessage", "systeminstruction"]).unwrap_or_default();
        Self { head, model: label(&names::MODEL), system_prompt, current: label(&["currnode", "currentmessageid"]) }
    }

    /// Takes from `other` what it lacks.
    pub fn fill_from(&mut self, other: Self) {
        let texts = [
            (&mut self.head.title, other.head.title),
            (&mut self.head.project, other.head.project),
            (&mut self.system_prompt, other.system_prompt),
        ];
        texts.into_iter().filter(|(own, _)| own.is_empty()).for_each(|(own, text)| *own = text);
        self.head.id = self.head.id.take().or(other.head.id);
        self.head.created_at = self.head.created_at.or(other.head.created_at);
        self.head.updated_at = self.head.updated_at.or(other.head.updated_at);
        self.model = self.model.take().or(other.model);
        self.current = self.current.take().or(other.current);
    }

    /// A store's key for a conversation is its id, or with spaces its title: `"Trip to Rome": […]`.
    pub fn of_key(key: &str) -> Self {
        let name = names::plain(key);
        let is_for_any_chat = (names::speaks_of_chats(&name) || ["data", "items", "state", "log"].contains(&&*name))
            && !key.contains(|c: char| c.is_ascii_digit());
        let mut about = Self::default();
        match key {
            _ if is_for_any_chat || key.is_empty() => {}
            title if title.contains(' ') => about.head.title = title.to_owned(),
            id => about.head.id = Some(id.to_owned()),
        }
        about
    }
}

/// The JSON of objects that messages refer to, by their id: conversations, parts of messages and assistants.
#[derive(Default)]
pub(super) struct Tables<'a>(HashMap<String, &'a str>);

impl<'a> Tables<'a> {
    pub fn beside(holder: &Fields<'a>) -> Self {
        // Where conversations hold their own messages, those are read or counted on their own.
        let only_describes = |table: &&Field<'a>| !table.json.contains("\"messages");
        holder.named(&TABLES).filter(only_describes).for_each(Field::mark_used);
        Self::of(holder.named(&TABLES).map(|field| field.json))
    }

    pub fn of(tables: impl Iterator<Item = &'a str>) -> Self {
        let mut all = Self::default();
        tables.for_each(|table| all.add(table, TABLE_DEPTH));
        all
    }

    fn add(&mut self, json: &'a str, depth: usize) {
        let Some(depth) = depth.checked_sub(1) else { return };
        let fields = Fields::parse(json).unwrap_or_default();
        if let Some(id) = fields.label(&["id"]).or_else(|| fields.text(&names::CHAT_ID)) {
            self.0.entry(id.into_owned()).or_insert(json);
        }
        let inner = fields.iter().map(|field| field.json).chain(fields::elements(json).unwrap_or_default());
        inner.for_each(|inner| self.add(inner, depth));
    }

    pub fn get(&self, id: &str) -> Option<&'a str> {
        self.0.get(id).copied()
    }
}
