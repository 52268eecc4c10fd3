//! `chatsift add`, once or whenever a source changes.

use std::path::Path;

use chatsift_core::{Added, Addition, Library};

use crate::arguments::Add;
use crate::progress;
use crate::report::{Failure, Report};
use crate::watch::Watch;

pub fn run(arguments: &Add, report: &mut Report) -> Result<(), Failure> {
    let library = arguments.reading.library.open()?;
    let mut addition = Addition::of(arguments.reading.named_inputs(&report.console));
    (addition.agents, addition.reader) = (arguments.agents, arguments.reading.from);
    addition.labels = arguments.reading.labels();
    (addition.filter, addition.force) = (arguments.filtering.filter(), arguments.force);
    if addition.agents && addition.inputs.is_empty() && !arguments.watch && Library::agents_folders().is_empty() {
        return Err(Failure::System("no coding agent's folder was found; give one as an INPUT".into()));
    }
    if !addition.agents
        && addition.inputs.is_empty()
        && (!addition.filter.takes_everything() || addition.reader.is_some())
    {
        return Err(Failure::Usage(
            "a refresh reads each source as it was added; to choose or to use --from, give the INPUT too".into(),
        ));
    }
    let progress = report.console.progress();
    addition.progress = progress.clone();
    report.console.stop_on_signal(&progress);
    let added = progress::shown(report, &progress, false, || library.add(&addition))??;
    let mut known_errors = added.account.errors.clone();
    let first = summarise(added, &library, arguments.json, report);
    if !arguments.watch || !library.exists()? {
        return first;
    }
    std::mem::take(report).end(first);

    let (mut refresh, mut watch) = (Addition::default(), Watch::default());
    refresh.progress = progress.clone();
    while watch.wait(&library, &progress)? {
        let mut report = Report::for_reading(&arguments.reading);
        let mut added = library.add(&refresh).unwrap_or_else(|error| {
            let mut nothing = Added::default();
            nothing.account.errors.push(error);
            nothing
        });
        // An error is told once, and not at every change of another file.
        let earlier_errors = std::mem::replace(&mut known_errors, added.account.errors.clone());
        added.account.errors.retain(|error| !earlier_errors.contains(error));
        if !progress.is_cancelled() && (added.new + added.updated > 0 || !added.account.errors.is_empty()) {
            let outcome = summarise(added, &library, arguments.json, &mut report);
            report.end(outcome);
        }
    }
    Ok(())
}

fn summarise(
    Added { new, updated, unchanged, account, .. }: Added,
    library: &Library,
    as_json: bool,
    report: &mut Report,
) -> Result<(), Failure> {
    let path = library.path().unwrap_or(Path::new(""));
    (report.account, report.conversations, report.path) = (account, new + updated + unchanged, Some(path.to_owned()));
    let is_damage = |error: &chatsift_core::Error| error.kind != chatsift_core::ErrorKind::MissingSource;
    if report.conversations == 0 && report.account.errors.iter().any(is_damage) {
        return Err(Failure::NothingChosen);
    }
    report.summary = format!("{new} new, {updated} updated, {unchanged} unchanged in {}", path.display());
    if as_json {
        report.console.print(&format!("{{\"new\": {new}, \"updated\": {updated}, \"unchanged\": {unchanged}}}\n"))?;
    }
    Ok(())
}
