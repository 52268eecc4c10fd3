//! `chatsift add` and `search` beside Python's `json.load`, at ten times the size, and beside agentsview.

use std::io;
use std::path::Path;

use chatsift_tests::built;

use crate::exports::{self, Service};
use crate::timing::{compare, heading, is_installed, json_load, run};

/// What each search is called, and its words.
const SEARCHES: [(&str, &str); 3] = [
    ("a rare word", "term1234"),
    ("two words that nearly every chat has", "data file"),
    ("a phrase", "\"for example\""),
];

const AGENT_SESSIONS: u64 = 200;
const SESSION_BYTES: usize = 500_000;

/// `chatsift` with some arguments, on the library in that file.
fn on<'a>(program: &'a str, library: &'a str, arguments: &[&'a str]) -> Vec<&'a str> {
    [&[program], arguments, &["--library", library]].concat()
}

pub fn measure(folder: &Path) -> io::Result<()> {
    let program = built("chatsift").display().to_string();
    let on = |library, arguments: &[_]| on(&program, library, arguments);
    exports::file(&folder.join("small.json"), Service::ChatGpt, 100)?;
    exports::zip(&folder.join("large.zip"), 1000, 0)?;
    let load = json_load("small.json");

    heading("100 MB", "`json.load`");
    compare(folder, "adding", &on("out.sqlite", &["add", "small.json"]), &load)?;
    let small = run(folder, &on("small.sqlite", &["add", "small.json"]))?;
    compare(folder, "refreshing, with nothing changed", &on("small.sqlite", &["add"]), &load)?;
    for (name, words) in SEARCHES {
        compare(folder, &format!("searching for {name}"), &on("small.sqlite", &["search", words]), &load)?;
    }

    println!();
    heading("1 GB", "100 MB");
    let large = run(folder, &on("large.sqlite", &["add", "large.zip"]))?;
    let ratio = large.seconds / small.seconds;
    println!("| adding, once | {:.2} | {ratio:.2} | {:.2} | {:.0} |", large.seconds, large.cpu_seconds, large.peak_mib);
    for (name, words) in SEARCHES {
        let [large, small] = ["large.sqlite", "small.sqlite"].map(|library| on(library, &["search", words]));
        compare(folder, &format!("searching for {name}"), &large, &small)?;
    }
    if is_installed("agentsview") { beside_agentsview(folder, &program) } else { Ok(()) }
}

/// agentsview keeps its index in `data`, and reports to no one. Its home is the benchmark's folder, so that it finds
/// no one's own logs.
fn agentsview<'a>(home: &'a str, data: &'a str, command: &'a str) -> Vec<&'a str> {
    let quiet = ["env", "AGENTSVIEW_TELEMETRY_ENABLED=0", "AGENTSVIEW_DISABLE_UPDATE_CHECK=1", home, data];
    quiet.into_iter().chain(command.split(' ')).collect()
}

fn beside_agentsview(folder: &Path, program: &str) -> io::Result<()> {
    for session in 0..AGENT_SESSIONS {
        let name = format!(".claude/projects/-home-ann-shop/{}.jsonl", exports::session_id(session));
        exports::log(&folder.join(name), session, SESSION_BYTES)?;
    }
    let home = format!("HOME={}", folder.display());
    let [fresh, kept] = ["out", "kept"].map(|name| format!("AGENTSVIEW_DATA_DIR={}", folder.join(name).display()));
    let index = "AGENTSVIEW_NO_DAEMON=1 agentsview sync";

    println!();
    heading("100 MB of Claude Code logs", "agentsview");
    compare(folder, "adding", &on(program, "out.sqlite", &["add", ".claude"]), &agentsview(&home, &fresh, index))?;
    run(folder, &on(program, "agents.sqlite", &["add", ".claude"]))?;
    run(folder, &agentsview(&home, &kept, index))?;
    run(folder, &agentsview(&home, &kept, "agentsview daemon start"))?;
    let ours = on(program, "agents.sqlite", &["search", "term1234"]);
    let searches = [
        (
            "searching, beside its daemon's search of messages and tools",
            "agentsview session search term1234 --limit 20",
        ),
        ("the same, beside its index of messages alone", "agentsview session search term1234 --limit 20 --fts"),
    ];
    let searched =
        searches.iter().try_for_each(|(name, search)| compare(folder, name, &ours, &agentsview(&home, &kept, search)));
    run(folder, &agentsview(&home, &kept, "agentsview daemon stop")).and(searched)
}
