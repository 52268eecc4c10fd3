//! Copilot CLI moves a long log to `events.N.jsonl`. The first line of the new log names that file.

use std::collections::HashSet;

use serde_json::Value;

use crate::input::{ChatFile, StoredFile};
use crate::readers::agents::store;
use crate::readers::kit::json;

/// The file with this name and those before it, oldest first, and whether all of them were found.
pub(super) fn earlier_files(name: &str, log: &ChatFile) -> (Vec<StoredFile>, bool) {
    let (mut files, mut visited) = (Vec::new(), HashSet::from([log.file.base_name().to_owned()]));
    let mut wanted = Some(name.to_owned());
    // A log may name only files beside itself.
    while let Some(name) = &wanted
        && name == store::file_name(name)
        && visited.insert(name.clone())
        && let Some(file) = log.neighbour(name)
    {
        let first_line: Value = store::json_of(&file).and_then(|line| json::parse(&line)).unwrap_or_default();
        wanted = first_line["data"]["previousFile"].as_str().map(str::to_owned);
        files.push(file);
    }
    files.reverse();
    (files, wanted.is_none())
}
