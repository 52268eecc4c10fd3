//! The title, the speakers and the times, which all documents share.

use chrono::Local;

use super::WriteOptions;
use crate::document::printable;
use crate::model::site_name;
use crate::{Conversation, Message, Role, markdown};

pub(super) fn speaker(conversation: &Conversation, role: Role) -> &'static str {
    if role == Role::User { "User" } else { site_name(&conversation.site) }
}

/// A chat's heading. Among several, one without a title is told by its place.
pub(super) fn title(chats: &[Conversation], index: usize) -> String {
    match markdown::one_line(&chats[index].title) {
        title if title.is_empty() && chats.len() > 1 => format!("Conversation {}", index + 1),
        title => printable(&title).into_owned(),
    }
}

/// For a chat in a project: its day in the local zone, and the project's name without the path, which may be private.
pub(super) fn day_and_project(chat: &Conversation) -> Option<String> {
    let project = chat.project.rsplit(['/', '\\']).find(|name| !name.is_empty())?;
    let day = chat.created_at.map(|time| time.with_timezone(&Local).format("%F · ").to_string());
    Some(day.unwrap_or_default() + &printable(&markdown::one_line(project)))
}

/// The title among a file's properties.
pub(super) fn document_title(chats: &[Conversation]) -> String {
    if chats.len() == 1 { title(chats, 0) } else { format!("{} conversations", chats.len()) }
}

/// A message's time in the local zone, and its model, if details were asked for.
pub(super) fn details(message: &Message, options: &WriteOptions) -> Option<String> {
    if !options.details {
        return None;
    }
    let time = message.created_at.map(|time| time.with_timezone(&Local).format("%F %R UTC%:z").to_string());
    let time = time.map(|time| time.trim_end_matches("+00:00").to_owned());
    let model = message.model.as_deref().map(|model| printable(&markdown::one_line(model)).into_owned());
    let known: Vec<_> = time.into_iter().chain(model).collect();
    (!known.is_empty()).then(|| known.join(" · "))
}
