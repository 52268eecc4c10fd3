//! `chatsift convert` beside Python's `json.load`, which only parses.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use chatsift_tests::built;

use crate::exports::{self, Service};
use crate::median;

const ROUNDS: usize = 5;
const JSON_LOAD: &str = "import json, sys; json.load(open(sys.argv[1], encoding='utf-8'))";

/// Wall seconds and peak MiB, from GNU time.
fn run(folder: &Path, command: &[&str]) -> io::Result<(f64, f64)> {
    // Each round writes afresh. None of these need exist.
    let _ = (fs::remove_file(folder.join("out.sqlite")), fs::remove_dir_all(folder.join("out")));
    let output = File::create(folder.join("stdout"))?;
    let start = Instant::now();
    let mut timed = Command::new("time");
    timed.args(["-f", "%M", "-o", "peak"]).args(command).current_dir(folder).stdout(output).stderr(Stdio::null());
    if !timed.status()?.success() {
        return Err(io::Error::other(format!("{command:?} failed")));
    }
    let seconds = start.elapsed().as_secs_f64();
    let kibibytes: f64 = fs::read_to_string(folder.join("peak"))?.trim().parse().map_err(io::Error::other)?;
    Ok((seconds, kibibytes / 1024.0))
}

/// A command and its yardstick take turns, so that both meet the same load.
fn compare(folder: &Path, name: &str, command: &[&str], yardstick: &[&str]) -> io::Result<()> {
    let (mut times, mut ratios, mut peak) = (Vec::new(), Vec::new(), 0.0_f64);
    for _ in 0..ROUNDS {
        let (seconds, mebibytes) = run(folder, command)?;
        ratios.push(seconds / run(folder, yardstick)?.0);
        times.push(seconds);
        peak = peak.max(mebibytes);
    }
    println!("| {name} | {:.2} | {:.2} | {peak:.0} |", median(times), median(ratios));
    Ok(())
}

pub fn convert(folder: &Path) -> io::Result<()> {
    exports::file(&folder.join("chatgpt.json"), Service::ChatGpt, 100)?;
    exports::file(&folder.join("claude.json"), Service::Claude, 100)?;
    exports::zip(&folder.join("chatgpt.zip"), 100, 0)?;
    exports::folder(&folder.join("files"), 100)?;
    let program = built("chatsift").display().to_string();
    let load = |file| ["python3", "-c", JSON_LOAD, file];

    println!("| 100 MB | seconds | of `json.load` | peak MiB |\n|---|--:|--:|--:|");
    for (name, input, output, parsed) in [
        ("ChatGPT export to JSONL", "chatgpt.json", ["-f", "jsonl"], "chatgpt.json"),
        ("the same from its zip", "chatgpt.zip", ["-f", "jsonl"], "chatgpt.json"),
        ("the same from a file for each conversation", "files", ["-f", "jsonl"], "chatgpt.json"),
        ("Claude export to JSONL", "claude.json", ["-f", "jsonl"], "claude.json"),
        ("ChatGPT export to a folder of JSON files", "chatgpt.json", ["-o", "out/"], "chatgpt.json"),
        ("ChatGPT export to SQLite", "chatgpt.json", ["-o", "out.sqlite"], "chatgpt.json"),
    ] {
        compare(folder, name, &[&program, "convert", input, output[0], output[1]], &load(parsed))?;
    }
    if Command::new("echomine").arg("--version").output().is_ok() {
        compare(
            folder,
            "`echomine list`",
            &["echomine", "list", "chatgpt.json", "--format", "json"],
            &load("chatgpt.json"),
        )?;
    }
    compare(folder, "`json.load`", &load("chatgpt.json"), &load("chatgpt.json"))
}

pub fn scale(folder: &Path) -> io::Result<()> {
    let program = built("chatsift").display().to_string();
    let to_jsonl = |zip| [&program, "convert", zip, "-f", "jsonl"];
    exports::zip(&folder.join("base.zip"), 100, 0)?;
    println!("| zip to JSONL | seconds | of 100 MB | peak MiB |\n|---|--:|--:|--:|");
    for (name, megabytes, media) in
        [("100 MB", 100, 0), ("1 GB", 1000, 0), ("100 MB behind 4.1 GiB of media", 100, 4200 << 20)]
    {
        exports::zip(&folder.join("other.zip"), megabytes, media)?;
        File::open(folder.join("other.zip"))?.sync_all()?;
        compare(folder, name, &to_jsonl("other.zip"), &to_jsonl("base.zip"))?;
    }
    Ok(())
}
