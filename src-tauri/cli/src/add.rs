//! `chatsift add`, once or whenever a source changes.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use chatsift_core::desktop::canonical;
use chatsift_core::{Added, Addition, Input, Library, Progress};
use notify::{RecursiveMode, Watcher};

use crate::arguments::Add;
use crate::report::{Failure, Report};
use crate::{progress, stdout};

/// An agent writes many lines in a burst, and they are read together.
const SETTLING: Duration = Duration::from_millis(700);
/// Network drives and some editors change files without an event.
const RESCAN: Duration = Duration::from_secs(60);
const SIGNAL_CHECK: Duration = Duration::from_millis(100);

pub fn run(arguments: &Add, report: &mut Report) -> Result<(), Failure> {
    let library = arguments.reading.library.path()?;
    let mut addition = Addition::default();
    (addition.options, addition.filter, addition.force) =
        (arguments.reading.options(), arguments.filtering.filter(), arguments.force);
    let agents = if arguments.agents { Library::agents_folders() } else { Vec::new() };
    addition.inputs = arguments.reading.named_inputs().collect();
    if arguments.agents && agents.is_empty() && addition.inputs.is_empty() {
        return Err(Failure::System("no coding agent's folder was found; give one as an INPUT".into()));
    }
    addition.inputs.extend(agents.into_iter().map(Input::Path));
    progress::stop_on_signal(&addition.options.progress);
    let added = progress::shown(report, &addition.options.progress, false, || Library::add(&library, &addition))?;
    let first = tell(added, &library, &addition, arguments.json, report);
    if !arguments.watch || first.is_err() {
        return first;
    }
    std::mem::take(report).end(first);
    // From here on it is a plain refresh of the remembered sources.
    (addition.force, addition.inputs) = (false, Vec::new());
    watch(&library, &addition.options.progress, || {
        let mut report = Report::on(&arguments.reading);
        let outcome = add_if_changed(&library, &addition, arguments.json, &mut report);
        if !report.summary.is_empty() || outcome.as_ref().is_err_and(|failure| !matches!(failure, Failure::Interrupted))
        {
            report.end(outcome);
        }
    })
}

/// Says nothing if there is no news.
fn add_if_changed(library: &Path, addition: &Addition, as_json: bool, report: &mut Report) -> Result<(), Failure> {
    let added = Library::add(library, addition)?;
    if added.new + added.updated == 0 && added.account.errors.is_empty() {
        Ok(())
    } else {
        tell(added, library, addition, as_json, report)
    }
}

fn tell(added: Added, library: &Path, addition: &Addition, as_json: bool, report: &mut Report) -> Result<(), Failure> {
    if addition.options.progress.is_cancelled() {
        return Err(Failure::Interrupted);
    }
    let (new, updated, unchanged) = (added.new, added.updated, added.unchanged);
    (report.account, report.conversations, report.path) =
        (added.account, new + updated + unchanged, Some(library.to_owned()));
    if report.conversations == 0 && !report.account.errors.is_empty() {
        return Err(Failure::NothingChosen);
    }
    report.summary = format!("{new} new, {updated} updated, {unchanged} unchanged in {}", library.display());
    if as_json {
        stdout::print(format!("{{\"new\": {new}, \"updated\": {updated}, \"unchanged\": {unchanged}}}\n").as_bytes())
    } else {
        Ok(())
    }
}

/// Calls `refresh` after each change in a source, until a signal comes.
fn watch(library: &Path, progress: &Progress, mut refresh: impl FnMut()) -> Result<(), Failure> {
    let sources: Vec<PathBuf> = Library::sources(library)?.into_iter().map(|source| source.path).collect();
    let (sender, changes) = mpsc::channel();
    let own_files = canonical(library).unwrap_or(library.to_owned()).into_os_string().into_encoded_bytes();
    let watched = sources.clone();
    let is_source = move |path: &PathBuf| {
        watched.iter().any(|source| path.starts_with(source))
            && !path.as_os_str().as_encoded_bytes().starts_with(&own_files)
    };
    let on_event = move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(&is_source)) {
            let _ = sender.send(());
        }
    };
    let mut watcher = notify::recommended_watcher(on_event)
        .map_err(|error| Failure::System(format!("cannot watch folders: {error}")))?;
    for source in &sources {
        // A file that is saved anew is another file to the system, so its folder is watched.
        let (folder, mode) = match source.parent().filter(|_| !source.is_dir()) {
            Some(folder) => (folder, RecursiveMode::NonRecursive),
            None => (source.as_path(), RecursiveMode::Recursive),
        };
        // What cannot be watched is left to the rescans.
        let _ = watcher.watch(folder, mode);
    }
    // The first round takes what changed before the watching began.
    while !progress.is_cancelled() {
        refresh();
        wait(&changes, progress);
    }
    Ok(())
}

fn wait(changes: &Receiver<()>, progress: &Progress) {
    let mut until = Instant::now() + RESCAN;
    while Instant::now() < until && !progress.is_cancelled() {
        if changes.recv_timeout(SIGNAL_CHECK).is_ok() {
            until = until.min(Instant::now() + SETTLING);
        }
    }
}
