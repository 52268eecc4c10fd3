//! The tree of messages that Open WebUI writes, and Qwen after it.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use crate::readers::kit::content::Content;
use crate::readers::kit::images::without_key;
use crate::readers::kit::json::{self, Extras, Label, Loose, Members, Raw};
use crate::readers::kit::roles::{self, Voice};
use crate::readers::kit::{Context, Draft, Head, Link, Outline, Stamp, Time, Usage};
use crate::{Error, ErrorKind, NoticeKind, Role};

pub(crate) struct Dialect {
    pub site: &'static str,
    /// What precedes a chat's id in its address.
    pub address: Option<&'static str>,
    /// Gets the JSON of an assistant's message, whose fields are the dialect's own.
    pub write_reply: fn(&str, &mut Draft) -> Result<(), Error>,
}

/// The messages in a record's outline, if it is such a chat. One that a script made through the API may have the list
/// and no tree.
pub(crate) fn messages_of<'o, 'a>(record: &'o Outline<'a>) -> Option<impl Iterator<Item = &'o Outline<'a>>> {
    let chat = &record["chat"];
    let tree = &(if record.has("chat") { chat } else { record })["history"]["messages"];
    let list = (chat.has("models") && chat["messages"].is_array()).then(|| chat["messages"].items());
    (tree.is_object() || list.is_some()).then(|| tree.values().chain(list.into_iter().flatten()))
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
    chat: Raw<'a>,
    params: Loose<Params<'a>>,
    history: Option<History<'a>>,
    /// Repeats the branch on screen.
    messages: Loose<Vec<Raw<'a>>>,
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
    messages: Members<'a, Raw<'a>>,
    current_id: Label<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    id: Label<'a>,
    parent_id: Label<'a>,
    role: Label<'a>,
    content: Content<'a>,
    timestamp: Time,
    model: Label<'a>,
    files: Extras<File<'a>>,
    error: Value,
    meta: Loose<Meta<'a>>,
    usage: Raw<'a>,
    /// The usage, in early versions.
    info: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Meta<'a> {
    /// Set on a prompt that nobody typed, such as a sub-agent's report or a timer.
    internal: Loose<bool>,
    #[serde(borrow, rename = "type")]
    kind: Label<'a>,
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
    let wrapper: Chat<'_> = json::parse_quickly(record)?;
    let inner: Option<Chat<'_>> = wrapper.chat.parse()?;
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
        Some(history) => history.messages.0.iter().map(|(_, message)| message.json()).collect(),
        None => chat.messages.0.iter().flatten().map(|message| message.json()).collect(),
    };
    let messages = raw.iter().map(|message| json::parse_quickly(message).map(Option::unwrap_or_default));
    let messages = messages.collect::<Result<Vec<Message<'_>>, _>>()?;
    if messages.is_empty() && chat.history.is_none() && chat.messages.0.is_none() {
        return Err(Error::from(ErrorKind::Damaged).because("it has no messages"));
    }
    // These are counted for all branches, since a branch that has nothing else is never shown.
    let has_unknown_role = |index: &usize| roles::voice(&messages[*index].role).is_none();
    for index in (0..messages.len()).filter(has_unknown_role) {
        draft.notices.add_named(NoticeKind::UnknownRole, &messages[index].role);
    }
    let mut errors = Vec::new();
    let mut write = |draft: &mut Draft, index: usize| {
        if has_unknown_role(&index) {
            return;
        }
        let written =
            draft.or_unknown("message", raw[index], |draft| messages[index].write(raw[index], dialect, draft));
        errors.extend(written.err());
    };
    if let Some(history) = history {
        let nodes = history.messages.0.iter().zip(&messages);
        let links =
            nodes.map(|((id, _), message)| Link { id, parent: message.parent_id.get(), time: message.timestamp.0 });
        let (indexes, links): (Vec<_>, Vec<_>) = with_strays_as_oldest(links.collect()).into_iter().unzip();
        context.emit_tree(draft, &links, Some(&history.current_id), |draft, link| write(draft, indexes[link]));
    } else {
        for (index, message) in messages.iter().enumerate() {
            draft.identify(&message.id);
            write(&mut draft, index);
        }
        context.emit(draft);
    }
    errors.into_iter().next().map_or(Ok(()), Err)
}

/// Deleting a message can leave its children behind. However new they are, they must not stand in for the branch on
/// screen while another branch reaches back to a first message. Each link comes with the index that it had.
fn with_strays_as_oldest(links: Vec<Link<'_>>) -> Vec<(usize, Link<'_>)> {
    let mut children: HashMap<_, Vec<_>> = HashMap::new();
    links.iter().enumerate().for_each(|(index, link)| children.entry(link.parent).or_default().push(index));
    let mut pending = children.remove(&None).unwrap_or_default();
    let mut is_stray = vec![!pending.is_empty(); links.len()];
    while let Some(index) = pending.pop() {
        is_stray[index] = false;
        pending.extend(children.remove(&Some(links[index].id)).unwrap_or_default());
    }
    let mut links: Vec<_> = links.into_iter().enumerate().collect();
    // Strays come first, by time, and then lose their times. The other links keep their order.
    links.sort_by_key(|(index, link)| if is_stray[*index] { (false, link.time) } else { (true, None) });
    links.iter_mut().filter(|(index, _)| is_stray[*index]).for_each(|(_, link)| link.time = None);
    links
}

impl Message<'_> {
    fn write(&self, json: &str, dialect: &Dialect, draft: &mut Draft) -> Result<(), Error> {
        if roles::voice(&self.role) == Some(Voice::System) {
            draft.system_prompt(&self.content.plain());
            return Ok(());
        }
        let Some(role) = draft.speaker(&self.role) else { return Ok(()) };
        if role == Role::User
            && let Some(meta) = &self.meta.0
            && meta.internal.is_set()
        {
            draft.note(if &*meta.kind == "subagent" { NoticeKind::SubAgents } else { NoticeKind::HiddenContext });
            return Ok(());
        }
        draft.turn(role, Stamp::new(self.timestamp.0, self.model.get()));
        if role == Role::Assistant {
            (dialect.write_reply)(json, draft)?;
        }
        self.files.iter().for_each(|file| file.write(draft));
        if role == Role::User {
            self.content.write(draft, Draft::text);
        } else if let Some(usage) = self.usage.or(self.info).get() {
            draft.usage(Usage::in_json(usage));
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
        match self.url.get() {
            Some(url) if is_image => draft.image(&self.name, without_key(url)),
            _ => draft.attachment(without_key(&self.name), json::text(&self.file["data"]["content"])),
        }
        if !self.has_known_shape() {
            draft.unknown("file");
        }
    }

    fn has_known_shape(&self) -> bool {
        let (data, text) = (&self.file["data"], &self.file["data"]["content"]);
        let is_named = [&self.kind, &self.name, &self.url].iter().any(|label| !label.is_empty());
        is_named && !self.file.is_array() && !data.is_array() && (text.is_string() || text.is_null())
    }
}
