//! Waits for a change in a library's sources.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use chatsift_core::programs::canonical;
use chatsift_core::{Library, Progress};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::report::Failure;

/// An agent writes many lines in a burst, and they are read together.
const SETTLING: Duration = Duration::from_millis(700);
/// How often to look for new sources, such as the folder of an agent that was just installed.
const SOURCES_CHECK: Duration = Duration::from_secs(2);
/// Network drives and some editors change files without an event.
const RESCAN: Duration = Duration::from_secs(60);
const SIGNAL_CHECK: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Watch {
    sources: Vec<PathBuf>,
    watcher: Option<(RecommendedWatcher, Receiver<()>)>,
}

impl Watch {
    /// False once a signal has come. It returns at once if there are other sources than at the last call, since those
    /// may have changed before the watching began.
    pub fn wait(&mut self, library: &Library, progress: &Progress) -> Result<bool, Failure> {
        let (mut until, mut next_check) = (Instant::now() + RESCAN, Instant::now());
        while Instant::now() < until && !progress.is_cancelled() {
            if Instant::now() >= next_check {
                next_check = Instant::now() + SOURCES_CHECK;
                // Another program may hold the library just now.
                let sources = present_sources(library).unwrap_or_else(|| self.sources.clone());
                if self.watcher.is_none() || sources != self.sources {
                    self.watcher = Some(
                        watch(&sources, library)
                            .map_err(|error| Failure::System(format!("cannot watch folders: {error}")))?,
                    );
                    self.sources = sources;
                    break;
                }
            }
            if self.watcher.as_ref().is_some_and(|(_, changes)| changes.recv_timeout(SIGNAL_CHECK).is_ok()) {
                until = until.min(Instant::now() + SETTLING);
            }
        }
        Ok(!progress.is_cancelled())
    }
}

fn present_sources(library: &Library) -> Option<Vec<PathBuf>> {
    let paths = library
        .sources()
        .ok()?
        .into_iter()
        .flat_map(|source| source.path.map_or_else(Library::agents_folders, |it| vec![it]));
    Some(paths.filter_map(|path| canonical(&path).ok()).collect())
}

/// Whether a path is another, is below it, or is its journal, in which a database in use has its newest rows.
fn belongs_to(path: &Path, other: &Path) -> bool {
    let rest = path.as_os_str().as_encoded_bytes().strip_prefix(other.as_os_str().as_encoded_bytes());
    path.starts_with(other) || matches!(rest, Some(b"-wal" | b"-shm" | b"-journal"))
}

fn watch(sources: &[PathBuf], library: &Library) -> notify::Result<(RecommendedWatcher, Receiver<()>)> {
    let (sender, changes) = mpsc::channel();
    let (watched, own_file) = (sources.to_vec(), library.path().and_then(|path| canonical(path).ok()));
    let is_source = move |path: &PathBuf| {
        watched.iter().any(|source| belongs_to(path, source))
            && !own_file.as_ref().is_some_and(|own| belongs_to(path, own))
    };
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(&is_source)) {
            let _ = sender.send(());
        }
    })?;
    for source in sources {
        // A file that is saved anew is another file to the system, so its folder is watched.
        let (folder, mode) = match source.parent() {
            Some(folder) if !source.is_dir() => (folder, RecursiveMode::NonRecursive),
            _ => (source.as_path(), RecursiveMode::Recursive),
        };
        // What cannot be watched is left to the rescans.
        let _ = watcher.watch(folder, mode);
    }
    Ok((watcher, changes))
}
