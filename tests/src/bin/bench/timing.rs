//! Runs a command beside its yardstick.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::median;

const ROUNDS: usize = 5;

/// What a command may write. Each round starts without them.
const OUTPUTS: [&str; 2] = ["out", "out.sqlite"];

/// Python's `json.load`, which only parses.
pub fn json_load(file: &str) -> [&str; 4] {
    ["python3", "-c", "import json, sys; json.load(open(sys.argv[1], encoding='utf-8'))", file]
}

pub struct Cost {
    pub seconds: f64,
    /// On all cores together, with the system's share.
    pub cpu_seconds: f64,
    pub peak_mib: f64,
}

/// Runs a command in `folder`, under GNU time. Its standard output goes to the file `stdout` there.
pub fn run(folder: &Path, command: &[&str]) -> io::Result<Cost> {
    let mut timed = Command::new("time");
    timed.args(["-f", "%U %S %M", "-o", "usage"]).args(command).current_dir(folder);
    timed.stdout(File::create(folder.join("stdout"))?).stderr(Stdio::null());
    let start = Instant::now();
    if !timed.status()?.success() {
        return Err(io::Error::other(format!("{command:?} failed")));
    }
    let seconds = start.elapsed().as_secs_f64();
    let usage = fs::read_to_string(folder.join("usage"))?;
    let figures: Vec<f64> = usage.split_whitespace().flat_map(str::parse).collect();
    let [user, system, kibibytes] = figures[..] else { return Err(io::Error::other(format!("`time` said {usage}"))) };
    Ok(Cost { seconds, cpu_seconds: user + system, peak_mib: kibibytes / 1024.0 })
}

/// Runs a command several times.
pub fn rounds(folder: &Path, command: &[&str]) -> io::Result<Vec<Cost>> {
    (0..ROUNDS).map(|_| run_afresh(folder, command)).collect()
}

fn run_afresh(folder: &Path, command: &[&str]) -> io::Result<Cost> {
    for output in OUTPUTS.map(|name| folder.join(name)).iter().filter(|output| output.exists()) {
        if output.is_dir() { fs::remove_dir_all(output) } else { fs::remove_file(output) }?;
    }
    run(folder, command)
}

/// Starts a table of [`compare`]'s rows.
pub fn heading(jobs: &str, yardstick: &str) {
    println!("| {jobs} | seconds | of {yardstick} | CPU seconds | peak MiB |\n|---|--:|--:|--:|--:|");
}

/// Prints a row. The command and its yardstick take turns, so that both meet the same load.
pub fn compare(folder: &Path, name: &str, command: &[&str], yardstick: &[&str]) -> io::Result<()> {
    let (mut times, mut ratios, mut cpu_times, mut peak) = (Vec::new(), Vec::new(), Vec::new(), 0.0_f64);
    for _ in 0..ROUNDS {
        let Cost { seconds, cpu_seconds, peak_mib } = run_afresh(folder, command)?;
        ratios.push(seconds / run_afresh(folder, yardstick)?.seconds);
        times.push(seconds);
        cpu_times.push(cpu_seconds);
        peak = peak.max(peak_mib);
    }
    let digits = |figure: f64| if figure < 0.1 { format!("{figure:.3}") } else { format!("{figure:.2}") };
    let (time, ratio) = (digits(median(times)), digits(median(ratios)));
    println!("| {name} | {time} | {ratio} | {:.2} | {peak:.0} |", median(cpu_times));
    Ok(())
}

/// Whether a program to compare with is on the `PATH`.
pub fn is_installed(program: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}
