//! A log's entry that holds a whole request to a model's API, or its response, as JSON or as Python prints it.

use crate::readers::general::fields::{Fields, as_json, elements};
use crate::readers::general::item::{Item, write_response};
use crate::readers::general::write_message;
use crate::readers::kit::roles::Voice;
use crate::readers::kit::{Draft, Stamp};
use crate::{NoticeKind, Role};

/// Writes the words in such an entry. Tells whether it is one.
pub(super) fn write(entry: &str, role: Role, stamp: &Stamp, draft: &mut Draft) -> bool {
    let Some(json) = Some(entry.trim()).filter(|entry| entry.starts_with('{')).and_then(as_json) else { return false };
    match role {
        Role::User => write_request(&json, stamp, draft).is_some(),
        _ => write_response(&json, stamp, draft),
    }
}

/// A request repeats the chat so far, so only its last message is new.
fn write_request(json: &str, stamp: &Stamp, draft: &mut Draft) -> Option<()> {
    let messages = elements(Fields::parse(json)?.take(&["messages"])?)?;
    let (prompt, earlier) = messages.split_last().filter(|(last, _)| Item::of_api(last).has(Voice::User))?;
    draft.notices.add(NoticeKind::HiddenContext, earlier.len());
    write_message(prompt, stamp.created_at, None, draft).ok()
}
