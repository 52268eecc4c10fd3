//! LibreChat's export of one conversation as JSON.

mod markup;

use std::borrow::Cow;
use std::collections::HashSet;

use markup::{Search, Sources};
use serde::Deserialize;

use crate::readers::kit::content::Content;
use crate::readers::kit::images::write_image;
use crate::readers::kit::json::{self, Extras, Label, List, Loose, Raw};
use crate::readers::kit::{Context, Draft, Head, Link, Outline, Stamp, Time, Usage, id_or_number};
use crate::readers::{Family, Form, Rank, Reader};
use crate::{Error, ErrorKind, NoticeKind, Role};

pub(crate) const READER: Reader = Reader {
    id: "librechat",
    name: "LibreChat",
    family: Family::App,
    forms: &[Form::Record { rank: Rank::Exact, claims, read }],
};

const NO_PARENT: &str = "00000000-0000-0000-0000-000000000000";

fn claims(record: &Outline<'_>) -> bool {
    let is_message = |message: &Outline<'_>| {
        message["isCreatedByUser"].is_boolean() && ["messageId", "sender", "text"].iter().any(|key| message.has(key))
    };
    record["messages"].holds(is_message)
        || record["messagesTree"].holds(is_message)
        || (record["conversationId"].is_string() && record["exportAt"].is_string())
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Export<'a> {
    #[serde(borrow)]
    conversation_id: Label<'a>,
    title: Label<'a>,
    /// If false, the messages are those that were on screen.
    branches: Loose<bool>,
    options: Loose<Options<'a>>,
    messages: Option<Vec<Message<'a>>>,
    messages_tree: Option<Vec<Message<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options<'a> {
    #[serde(borrow)]
    model: Label<'a>,
    prompt_prefix: Label<'a>,
    /// The name that the person gave their assistant.
    model_label: Label<'a>,
}

/// `sender` is only a name to show, and `content` replaces `text`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message<'a> {
    #[serde(borrow)]
    message_id: Label<'a>,
    parent_message_id: Label<'a>,
    is_created_by_user: Loose<bool>,
    sender: Label<'a>,
    created_at: Time,
    model: Label<'a>,
    error: Loose<bool>,
    text: Content<'a>,
    content: Extras<Raw<'a>>,
    /// Passages of earlier messages that a prompt refers to.
    quotes: Content<'a>,
    token_count: Loose<u64>,
    /// Uploads.
    files: Extras<File<'a>>,
    /// What tools made or found.
    attachments: Extras<File<'a>>,
    children: List<Message<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File<'a> {
    #[serde(borrow, rename = "type")]
    media_type: Label<'a>,
    filename: Label<'a>,
    filepath: Label<'a>,
    text: Label<'a>,
    web_search: Loose<Search<'a>>,
}

/// The parts of a reply that no API has.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct OwnPart<'a> {
    #[serde(borrow, rename = "type")]
    kind: Label<'a>,
    /// What the person typed while the reply was being written.
    steer: Content<'a>,
    created_at: Time,
    files: Extras<File<'a>>,
}

struct Entry<'a> {
    message: &'a Message<'a>,
    id: Cow<'a, str>,
    /// The entry under whose `children` it stood.
    holder: Option<usize>,
}

fn read(record: &str, context: &mut Context<'_>) -> Result<(), Error> {
    let export: Export<'_> = json::parse(record)?;
    let messages = export.messages_tree.as_ref().or(export.messages.as_ref());
    let entries = flatten(messages.ok_or_else(|| Error::from(ErrorKind::Damaged).because("it has no messages"))?);
    let options = export.options.0.unwrap_or_default();
    let head = Head {
        site: "librechat".into(),
        title: export.title.to_string(),
        id: Some(export.conversation_id.to_string()),
        project: options.model_label.to_string(),
        ..Head::default()
    };
    let mut draft = context.draft(head);
    draft.system_prompt(&options.prompt_prefix);
    let links = links(&entries, export.branches.is_set());
    let mut errors = Vec::new();
    context.emit_tree(draft, &links, None, |draft, index| {
        errors.extend(write(entries[index].message, &options, draft).err())
    });
    errors.into_iter().next().map_or(Ok(()), Err)
}

fn flatten<'a>(messages: &'a [Message<'a>]) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    let mut pending: Vec<_> = messages.iter().rev().map(|message| (message, None)).collect();
    while let Some((message, holder)) = pending.pop() {
        let index = entries.len();
        pending.extend(message.children.iter().rev().map(|child| (child, Some(index))));
        let id = id_or_number(message.message_id.get(), index);
        entries.push(Entry { message, id, holder });
    }
    entries
}

/// A message whose parent is missing follows the one before it, unless it is an edit of the first prompt.
fn links<'a>(entries: &'a [Entry<'a>], has_branches: bool) -> Vec<Link<'a>> {
    let ids: HashSet<_> = entries.iter().map(|entry| &*entry.id).collect();
    let link = |(index, entry): (usize, &'a Entry<'a>)| {
        let named = &*entry.message.parent_message_id;
        let is_root = named == NO_PARENT || (named.is_empty() && has_branches);
        let before = if is_root { entry.holder } else { entry.holder.or(index.checked_sub(1)) };
        let parent = ids.get(named).copied().or(before.map(|before| &*entries[before].id));
        Link { id: &entry.id, parent, time: entry.message.created_at.0 }
    };
    entries.iter().enumerate().map(link).collect()
}

fn write(message: &Message<'_>, options: &Options<'_>, draft: &mut Draft) -> Result<(), Error> {
    let Some(is_prompt) = message.is_created_by_user.0 else {
        draft.notices.add_named(NoticeKind::UnknownRole, &message.sender);
        return Ok(());
    };
    if !is_prompt && message.error.is_set() && message.content.is_empty() {
        draft.note(NoticeKind::ServiceMessages);
        return Ok(());
    }
    let start = draft.mark();
    let role = if is_prompt { Role::User } else { Role::Assistant };
    let stamp = Stamp::new(message.created_at.0, message.model.get().or(options.model.get()));
    draft.turn(role, stamp.clone());
    message.files.iter().for_each(|file| write_file(file, draft));
    message.quotes.write(draft, Draft::quote);
    let sources = Sources::new(message.attachments.iter().flat_map(|file| &file.web_search.0));
    let write_text = |draft: &mut Draft, text: &str| match role {
        Role::User => draft.text(text),
        Role::Assistant => markup::write(text, &sources, draft),
    };
    let mut has_words = false;
    for json in message.content.iter().filter_map(|part| part.get()) {
        let own: OwnPart<'_> = json::parse(json).unwrap_or_default();
        let part: Content<'_> = json::parse(json)?;
        has_words |= part.texts().next().is_some();
        draft.or_unknown(&own.kind, json, |draft| match &*own.kind {
            "steer" => {
                write_steering(&own, draft);
                draft.turn(role, Stamp { created_at: own.created_at.0, ..stamp.clone() });
            }
            "activity_label" => draft.note(NoticeKind::Furniture),
            _ => part.write(draft, write_text),
        });
    }
    if !has_words {
        message.text.write(draft, write_text);
    }
    message.attachments.iter().filter(|file| !file.filename.is_empty()).for_each(|file| write_file(file, draft));
    if draft.is_silent_since(start) {
        draft.note(NoticeKind::NotExported);
    }
    if !is_prompt {
        draft.usage(Usage { output_tokens: message.token_count.0.unwrap_or(0), ..Usage::default() });
    }
    Ok(())
}

fn write_steering(part: &OwnPart<'_>, draft: &mut Draft) {
    draft.turn(Role::User, Stamp::new(part.created_at.0, None));
    part.files.iter().for_each(|file| write_file(file, draft));
    part.steer.write(draft, Draft::text);
}

fn write_file(file: &File<'_>, draft: &mut Draft) {
    if file.media_type.starts_with("image/") {
        write_image(draft, &file.filename, &file.filepath);
    } else {
        draft.attachment(&file.filename, &file.text);
    }
}
