//! The tree of messages that Open WebUI writes, and Qwen after it.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::content::Content;
use super::images::without_key;
use super::json::{self, Extras, Label, Loose, Members};
use super::{Context, Draft, Head, Link, Stamp, Time};
use crate::{Error, NoticeKind, Role};

pub(crate) struct Dialect {
    pub site: &'static str,
    /// What precedes a chat's id in its address.
    pub address: Option<&'static str>,
    /// Gets the JSON of an assistant's message, whose fields are the dialect's own.
    pub write_reply: fn(&str, &mut Draft) -> Result<(), Error>,
}

/// Whether a record's outline is a chat of Qwen's, or else of Open WebUI's. `None` if it is neither. A chat that a
/// script made through the API may have the list and no tree, and one without a reply still has Qwen's `chat_type`.
pub(crate) fn is_qwens(record: &Value) -> Option<bool> {
    let chat = &record["chat"];
    let tree = record.get("chat").unwrap_or(record)["history"]["messages"].as_object();
    let list = chat["messages"].as_array().filter(|_| chat.get("models").is_some());
    let mut parts = tree.into_iter().flat_map(Map::values).chain(list.into_iter().flatten()).chain([record]);
    let has_mark = |part: &Value| part.get("content_list").is_some() || part.get("chat_type").is_some();
    (tree.is_some() || list.is_some()).then(|| parts.any(has_mark))
}

/// A chat, or the wrapper that holds one under `chat`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Chat<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    title: Label<'a>,
    created_at: Time,
    updated_at: Time,
    timestamp: Time,
    chat: Option<&'a RawValue>,
    params: Loose<Params<'a>>,
    history: Option<History<'a>>,
    /// Repeats the branch on screen.
    messages: Loose<Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
struct Params<'a> {
    #[serde(borrow)]
    system: Label<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct History<'a> {
    #[serde(borrow)]
    messages: Members<'a, &'a RawValue>,
    current_id: Label<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    parent_id: Label<'a>,
    role: Label<'a>,
    content: Content<'a>,
    timestamp: Time,
    model: Label<'a>,
    files: Extras<File<'a>>,
    error: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File<'a> {
    #[serde(borrow, rename = "type")]
    kind: Label<'a>,
    content_type: Label<'a>,
    name: Label<'a>,
    url: Label<'a>,
    /// The upload's record, which may have its text under `data.content`.
    file: Value,
}

pub(crate) fn read(record: &str, dialect: &Dialect, context: &mut Context<'_>) -> Result<(), Error> {
    let wrapper: Chat<'_> = json::parse(record)?;
    let inner: Option<Chat<'_>> = wrapper.chat.map(|chat| json::parse(chat.get())).transpose()?;
    let chat = inner.as_ref().unwrap_or(&wrapper);
    let id = wrapper.id.get().or(chat.id.get());
    let head = Head {
        site: dialect.site.into(),
        title: wrapper.title.get().unwrap_or(&chat.title).into(),
        url: dialect.address.zip(id).map(|(address, id)| format!("{address}{id}")).unwrap_or_default(),
        id: id.map(str::to_owned),
        created_at: wrapper.created_at.0.or(chat.timestamp.0),
        updated_at: wrapper.updated_at.0,
        ..Head::default()
    };
    let mut draft = context.draft(head);
    draft.system_prompt(chat.params.0.as_ref().map_or("", |params| &params.system));
    let history = chat.history.as_ref().filter(|history| !history.messages.0.is_empty());
    let raw: Vec<_> = match history {
        Some(history) => history.messages.0.iter().map(|(_, message)| message.get()).collect(),
        None => chat.messages.0.iter().flatten().map(|message| message.get()).collect(),
    };
    let messages = raw.iter().map(|message| json::parse(message).map(Option::unwrap_or_default));
    let messages = messages.collect::<Result<Vec<Message<'_>>, _>>()?;
    let mut errors = Vec::new();
    let mut write =
        |draft: &mut Draft, index: usize| errors.extend(messages[index].write(raw[index], dialect, draft).err());
    if let Some(history) = history {
        let nodes = history.messages.0.iter().zip(&messages);
        let nodes =
            nodes.map(|((id, _), message)| Link { id, parent: message.parent_id.get(), time: message.timestamp.0 });
        context.emit_tree(draft, &nodes.collect::<Vec<_>>(), Some(&history.current_id), write);
    } else {
        (0..messages.len()).for_each(|index| write(&mut draft, index));
        context.emit(draft);
    }
    errors.into_iter().next().map_or(Ok(()), Err)
}

impl Message<'_> {
    fn write(&self, json: &str, dialect: &Dialect, draft: &mut Draft) -> Result<(), Error> {
        let stamp = Stamp::new(self.timestamp.0, self.model.get());
        let Some(role) = draft.speaker(&self.role) else { return Ok(()) };
        draft.turn(role, stamp);
        if role == Role::Assistant {
            (dialect.write_reply)(json, draft)?;
        }
        self.files.iter().for_each(|file| file.write(draft));
        if role == Role::User {
            self.content.write(draft, Draft::text);
        }
        if self.error.is_object() || self.error == true || self.error.as_str().is_some_and(|error| !error.is_empty()) {
            draft.note(NoticeKind::ServiceMessages);
        }
        Ok(())
    }
}

impl File<'_> {
    fn write(&self, draft: &mut Draft) {
        let is_image = &*self.kind == "image" || self.content_type.starts_with("image/");
        match self.url.get().filter(|_| is_image) {
            Some(url) => draft.image(&self.name, without_key(url)),
            None => draft.attachment(without_key(&self.name), self.file["data"]["content"].as_str().unwrap_or("")),
        }
    }
}
