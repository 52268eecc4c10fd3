//! What other files know of a thread: its name, and the turns from before its file began.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Read};

use serde::Deserialize;

use super::line::{Base, Line};
use crate::input::{ChatFile, StoredFile};
use crate::readers::kit::json;
use crate::{Error, Timestamp, limits};

/// The ways to Codex's own folder from `sessions/YYYY/MM/DD/` and from `archived_sessions/`.
const PATHS_TO_CODEX_HOME: [&str; 2] = ["../../../../", "../"];
/// The folders of logs, and how deep in each they lie.
const LOG_FOLDERS: [(&str, usize); 2] = [("sessions", 4), ("archived_sessions", 1)];

/// The newest name that `session_index.jsonl` has for a thread.
pub(super) fn title(id: &str, log: &ChatFile) -> Option<String> {
    #[derive(Deserialize)]
    struct Entry {
        id: String,
        thread_name: String,
    }
    let mentions =
        PATHS_TO_CODEX_HOME.iter().find_map(|home| log.lines_beside(&format!("{home}session_index.jsonl"), id))?;
    let mut entries = mentions.iter().rev().filter_map(|line| json::parse_embedded::<Entry>(line));
    entries.find(|entry| entry.id == id).map(|entry| entry.thread_name)
}

/// The lines of a file that a later one keeps.
pub(super) struct Part {
    pub file: StoredFile,
    pub end_ordinal: u64,
    pub thread_id: String,
    pub started_at: Option<Timestamp>,
}

/// The parts that precede a log, oldest first, and whether all of them were found.
pub(super) fn earlier_parts(base: &Base, log: &ChatFile) -> (Vec<Part>, bool) {
    let (mut parts, mut visited) = (Vec::new(), HashSet::new());
    let mut wanted = Some(base.clone());
    while let Some(base) = &wanted
        && visited.insert(base.file_id.clone())
        && let Some((part, earlier)) = find(&base.file_id, log).and_then(|file| part(file, base))
    {
        parts.push(part);
        wanted = earlier;
    }
    parts.reverse();
    (parts, wanted.is_none())
}

/// The part of a file that `base` names, and what that file goes on from in its turn.
fn part(file: StoredFile, base: &Base) -> Option<(Part, Option<Base>)> {
    let mut first_line = String::new();
    let most = limits::CONVERSATION_BYTES as u64;
    file.with_text(|text| BufReader::new(text.take(most)).read_line(&mut first_line).map_err(Error::reading)).ok()?;
    let line: Line<'_> = json::parse(&first_line).ok()?;
    let header = line.header()?;
    let part =
        Part { file, end_ordinal: base.end_ordinal, thread_id: header.id.to_string(), started_at: header.timestamp.0 };
    Some((part, header.history_base.0.clone()))
}

/// Looks beside the log, and then in Codex's folders of logs.
fn find(file_id: &str, log: &ChatFile) -> Option<StoredFile> {
    let ending = format!("{file_id}.jsonl");
    let is_named = |name: &str| name.starts_with("rollout-") && name.trim_end_matches(".zst").ends_with(&ending);
    let others =
        PATHS_TO_CODEX_HOME.iter().flat_map(|home| LOG_FOLDERS.map(|(name, depth)| (format!("{home}{name}/"), depth)));
    let mut folders = std::iter::once((String::new(), 1)).chain(others);
    folders.find_map(|(folder, depth)| log.neighbours_in(&folder, depth, is_named).pop())
}
