//! Sending a session to the background copies its lines into a new log, under a new id. The copy does not name the
//! original, but both start with the same line.

use std::io::{BufRead, BufReader, Read};

use super::line::Line;
use crate::input::{ChatFile, StoredFile};
use crate::readers::kit::json;

/// How much bookkeeping may stand before a log's first message.
const OPENING_BYTES: u64 = 4 << 20;

/// The id of the session in the same folder whose first line has this id. Under it, the copy is merged with it.
pub(super) fn original_id(first_uuid: &str, copy: &ChatFile) -> Option<String> {
    let logs = copy.neighbours_in("", 1, |name| name.ends_with(".jsonl"));
    logs.iter().filter_map(|log| id_if_original(log, first_uuid)).min()
}

fn id_if_original(log: &StoredFile, first_uuid: &str) -> Option<String> {
    let has_uuid = |json: &String| json::parse::<Line<'_>>(json).is_ok_and(|line| !line.uuid.is_empty());
    let first =
        log.with_text(|text| Ok(BufReader::new(text.take(OPENING_BYTES)).lines().map_while(Result::ok).find(has_uuid)));
    let first = first.ok()??;
    let line: Line<'_> = json::parse(&first).ok()?;
    (&*line.uuid == first_uuid && !line.is_in_background()).then(|| line.session_id.to_string())
}
