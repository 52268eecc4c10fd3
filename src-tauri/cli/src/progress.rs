//! A bar for long work.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::Duration;

use chatsift_core::Progress;
use indicatif::{ProgressBar, ProgressStyle};

use crate::report::{Failure, Report};

const BAR_STEPS: u64 = 1000;
const BAR_INTERVAL: Duration = Duration::from_millis(200);

/// Shows a bar on a terminal while `work` runs, unless the data goes there too.
pub fn shown<T>(
    report: &Report,
    progress: &Progress,
    uses_stdout: bool,
    work: impl FnOnce() -> T,
) -> Result<T, Failure> {
    let has_bar =
        report.may_show_progress() && io::stderr().is_terminal() && !(uses_stdout && io::stdout().is_terminal());
    let result = if has_bar { with_bar(progress, work) } else { work() };
    if progress.is_cancelled() { Err(Failure::Interrupted) } else { Ok(result) }
}

fn with_bar<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    let style = ProgressStyle::with_template("{bar:40} {percent:>3}%  {eta} left");
    let bar = ProgressBar::new(BAR_STEPS).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let (moving, progress) = (bar.clone(), progress.clone());
    thread::spawn(move || {
        while !moving.is_finished() {
            thread::sleep(BAR_INTERVAL);
            moving.set_position((progress.fraction() * BAR_STEPS as f64) as u64);
        }
    });
    let result = work();
    bar.finish_and_clear();
    result
}
