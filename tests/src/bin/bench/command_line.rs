//! `chatsift convert` beside Python's `json.load`, beside an earlier release, and at scale.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use chatsift_tests::{built, made};

use crate::exports::{self, Service};
use crate::timing::{compare, heading, is_installed, json_load};

/// Names a release build of an earlier version.
const EARLIER_PROGRAM: &str = "RELEASED_CHATSIFT";

/// What each job is called, what follows `convert`, and the file of the same size that `json.load` parses.
const JOBS: [(&str, &str, &str); 5] = [
    ("ChatGPT export to JSONL", "chatgpt.json -f jsonl", "chatgpt.json"),
    ("the same from its zip", "chatgpt.zip -f jsonl", "chatgpt.json"),
    ("the same with a second, small input", "chatgpt.json small.json -f jsonl", "chatgpt.json"),
    ("the same from a file for each conversation", "files -f jsonl", "chatgpt.json"),
    ("Claude export to JSONL", "claude.json -f jsonl", "claude.json"),
];

fn converting<'a>(program: &'a str, arguments: &'a str) -> Vec<&'a str> {
    [program, "convert"].into_iter().chain(arguments.split(' ')).collect()
}

pub fn convert(folder: &Path) -> io::Result<()> {
    exports::file(&folder.join("chatgpt.json"), Service::ChatGpt, 100)?;
    exports::file(&folder.join("claude.json"), Service::Claude, 100)?;
    exports::zip(&folder.join("chatgpt.zip"), 100, 0)?;
    exports::folder(&folder.join("files"), 100)?;
    fs::write(folder.join("small.json"), made::export([made::chatgpt("small", "Tea", &["Which tea?", "Green."])]))?;
    let program = built("chatsift").display().to_string();

    heading("100 MB", "`json.load`");
    for (name, arguments, parsed) in JOBS {
        compare(folder, name, &converting(&program, arguments), &json_load(parsed))?;
    }
    let load = json_load("chatgpt.json");
    if is_installed("echomine") {
        compare(folder, "`echomine list`", &["echomine", "list", "chatgpt.json", "--format", "json"], &load)?;
    }
    compare(folder, "`json.load`", &load, &load)?;

    let Ok(earlier) = std::env::var(EARLIER_PROGRAM) else { return Ok(()) };
    println!();
    heading("100 MB", "the earlier release");
    JOBS.iter()
        .try_for_each(|(name, job, _)| compare(folder, name, &converting(&program, job), &converting(&earlier, job)))
}

pub fn scale(folder: &Path) -> io::Result<()> {
    let program = built("chatsift").display().to_string();
    let to_jsonl = |input| [&program, "convert", input, "-f", "jsonl"];
    exports::zip(&folder.join("base.zip"), 100, 0)?;
    heading("to JSONL", "a zip of 100 MB");
    for (name, megabytes, media) in
        [("a zip of 100 MB", 100, 0), ("a zip of 1 GB", 1000, 0), ("100 MB behind 4.1 GiB of media", 100, 4200 << 20)]
    {
        exports::zip(&folder.join("other.zip"), megabytes, media)?;
        File::open(folder.join("other.zip"))?.sync_all()?;
        compare(folder, name, &to_jsonl("other.zip"), &to_jsonl("base.zip"))?;
    }
    exports::log(&folder.join("log.jsonl"), 0, 1_000_000_000)?;
    compare(folder, "one Claude Code log of 1 GB", &to_jsonl("log.jsonl"), &to_jsonl("base.zip"))
}
