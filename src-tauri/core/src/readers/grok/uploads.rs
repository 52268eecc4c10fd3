//! Files, which the export keeps as `prod-mc-asset-server/ID/content`, without a name or a type.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::Conversation;
use crate::input::Locator;
use crate::pattern::pattern;
use crate::readers::shared::Draft;

const FOLDER: &str = "prod-mc-asset-server/";

static IMAGE: LazyLock<Regex> = pattern!(r"!\[\]\(([^()\s]+)\)");

/// Writes an upload as an image, until [`settle`] has seen its file.
pub(super) fn write(id: &Value, draft: &mut Draft) {
    let is_id = |id: &&str| !id.is_empty() && id.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
    let Some(id) = id.as_str().filter(is_id) else { return draft.attachment("", "") };
    let pointer = format!("{FOLDER}{id}/content");
    draft.image("", &pointer);
    draft.locate(&pointer, Locator::Id(id.to_owned()));
}

/// Only its bytes show that an upload is a picture. Any other becomes an attachment's line.
pub(super) fn settle(conversation: &mut Conversation) {
    let others = conversation.pictures.extract_if(.., |file| file.pointer().starts_with(FOLDER) && !file.exists());
    let others: HashSet<_> = others.map(|file| file.pointer().to_owned()).collect();
    if others.is_empty() {
        return;
    }
    let line = |image: &Captures<'_>| if others.contains(&image[1]) { "*[attachment]*" } else { &image[0] }.to_owned();
    for message in &mut conversation.messages {
        message.content = IMAGE.replace_all(&message.content, line).into_owned();
    }
}

/// A generated picture's address ends in `ID/image.jpg`.
pub(super) fn locate_generated(url: &str, draft: &mut Draft) {
    if let Some(id) = url.rsplit('/').nth(1) {
        draft.locate(url, Locator::Id(id.to_owned()));
    }
}
