//! Files, which the export keeps as `prod-mc-asset-server/ID/content`, without a name or a type.

use std::collections::HashSet;

use serde_json::Value;

use crate::input::Locator;
use crate::model::{Part, Tree};
use crate::readers::kit::Draft;

const FOLDER: &str = "prod-mc-asset-server/";

/// Writes an upload as an image, until [`keep_only_real_pictures`] has seen its file.
pub(super) fn write(id: &Value, draft: &mut Draft) {
    let is_id = |id: &&str| !id.is_empty() && id.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
    let Some(id) = id.as_str().filter(is_id) else { return draft.attachment("", "") };
    let pointer = format!("{FOLDER}{id}/content");
    draft.image("", &pointer);
    draft.locate(&pointer, Locator::Id(id.to_owned()));
}

/// Only its bytes show that an upload is a picture. Any other becomes an attachment's line.
pub(super) fn keep_only_real_pictures(tree: &mut Tree) {
    let others = tree.pictures.extract_if(.., |file| file.pointer().starts_with(FOLDER) && !file.exists());
    let others: HashSet<_> = others.map(|file| file.pointer().to_owned()).collect();
    for part in tree.nodes.iter_mut().flat_map(|node| &mut node.parts) {
        if matches!(part, Part::Picture { url, .. } if others.contains(url)) {
            *part = Part::Attachment { name: String::new(), text: String::new() };
        }
    }
}

/// A generated picture's address ends in `ID/image.jpg`.
pub(super) fn locate_generated(url: &str, draft: &mut Draft) {
    if let Some(id) = url.rsplit('/').nth(1) {
        draft.locate(url, Locator::Id(id.to_owned()));
    }
}
