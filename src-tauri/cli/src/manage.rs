//! `chatsift remove` and `chatsift sources`.

use chatsift_core::Library;

use crate::arguments::{Remove, Sources};
use crate::report::{Failure, Report, counted};
use crate::stdout::{field, print};

pub fn remove(arguments: &Remove, report: &mut Report) -> Result<(), Failure> {
    let library = arguments.library.path()?;
    let titles = Library::remove(&library, &arguments.ids)?;
    let named: Vec<_> =
        titles.iter().filter(|title| !title.is_empty()).map(|title| format!("\"{}\"", field(title))).collect();
    let named = if named.is_empty() { String::new() } else { format!(": {}", named.join(", ")) };
    report.summary = format!("Removed {}{named}", counted(titles.len(), "conversation"));
    (report.conversations, report.path) = (titles.len(), Some(library));
    Ok(())
}

pub fn sources(arguments: &Sources) -> Result<(), Failure> {
    let library = arguments.library.path()?;
    if !arguments.forget.is_empty() {
        Library::forget(&library, &arguments.forget)?;
    }
    let line = |source: &chatsift_core::Source| format!("{}\n", field(&source.path.to_string_lossy()));
    print(Library::sources(&library)?.iter().map(line).collect::<String>().as_bytes())
}
