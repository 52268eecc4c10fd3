//! `chatsift remove`, `chatsift tag` and `chatsift sources`.

use std::path::{Path, PathBuf};

use chatsift_core::Source;

use crate::arguments::{Remove, Sources, Tag};
use crate::report::{Failure, Report, counted};
use crate::stdout::print;
use crate::style::field;

/// Stands for the coding agents' folders among the sources.
const AGENTS: &str = "--agents";

pub fn remove(arguments: &Remove, report: &mut Report) -> Result<(), Failure> {
    let library = arguments.library.open()?;
    let titles = library.remove(&arguments.ids)?;
    let named: Vec<_> =
        titles.iter().filter(|title| !title.is_empty()).map(|title| format!("\"{}\"", field(title))).collect();
    let named = if named.is_empty() { String::new() } else { format!(": {}", named.join(", ")) };
    report.summary = format!("Removed {}{named}", counted(titles.len(), "conversation"));
    (report.conversations, report.path) = (titles.len(), library.path().map(Path::to_owned));
    Ok(())
}

pub fn tag(Tag { name, ids, remove, library, .. }: &Tag, report: &mut Report) -> Result<(), Failure> {
    report.conversations = library.open()?.tag(name, ids, !remove)?;
    let (name, chats) = (field(name), counted(report.conversations, "conversation"));
    report.summary =
        if *remove { format!("Took the tag \"{name}\" off {chats}") } else { format!("Tagged {chats} \"{name}\"") };
    Ok(())
}

pub fn sources(arguments: &Sources) -> Result<(), Failure> {
    let library = arguments.library.open()?;
    if !arguments.forget.is_empty() {
        let source = |path: &PathBuf| (path.as_os_str() != AGENTS).then(|| path.clone());
        library.forget(&arguments.forget.iter().map(source).collect::<Vec<_>>())?;
    }
    let line =
        |source: &Source| format!("{}\n", field(&source.path.as_deref().unwrap_or(AGENTS.as_ref()).to_string_lossy()));
    let mut lines: Vec<_> = library.sources()?.iter().map(line).collect();
    lines.dedup();
    print(lines.concat().as_bytes())
}
