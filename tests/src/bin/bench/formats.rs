//! The CPU time of each input and each output.

use std::fs;
use std::io;
use std::path::Path;

use chatsift_core::Format;
use chatsift_tests::{built, fixtures};

use crate::timing::{Cost, rounds, run};
use crate::{inputs, median};

const CHATS: usize = 5000;
/// Outputs take longer.
const WRITTEN_CHATS: usize = 2000;

/// The outputs that can be read back, each with the arguments that make one file.
const OWN_OUTPUTS: [(&str, &[&str]); 5] = [
    ("own.jsonl", &[]),
    ("own.tree.jsonl", &["-f", "tree"]),
    ("own.messages.jsonl", &["-f", "messages"]),
    ("own.md", &["--combine"]),
    ("own.sqlite", &[]),
];

pub fn inputs(folder: &Path) -> io::Result<()> {
    let (program, chats) = (built("chatsift").display().to_string(), inputs::chats(CHATS));
    let to_jsonl = |name: &str, input: &Path| report(folder, name, input, &["-f", "jsonl"]);
    heading("to JSONL");
    for (name, write) in inputs::KINDS {
        to_jsonl(name, &write(&chats, tempfile::tempdir_in(folder)?.path())?)?;
    }
    let export = inputs::chatgpt(&chats, folder)?.display().to_string();
    for (file, arguments) in OWN_OUTPUTS {
        run(folder, &[&[&*program, "convert", &export, "-o", file], arguments].concat())?;
        to_jsonl(&format!("Chatsift's `{}`", file.trim_start_matches("own.")), &folder.join(file))?;
    }
    Ok(())
}

pub fn outputs(folder: &Path) -> io::Result<()> {
    let chats = inputs::chats(WRITTEN_CHATS);
    fs::create_dir(folder.join("logs"))?;
    let (export, logs) = (inputs::chatgpt(&chats, folder)?, inputs::claude_code(&chats, &folder.join("logs"))?);
    heading("output");
    for format in Format::ALL {
        // The export has no files in it.
        let input = if *format == Format::Files { &logs } else { &export };
        report(folder, &format!("`{}`", format.id()), input, &["-f", format.id(), "-o", "out/"])?;
    }
    Ok(())
}

/// Each reader on its fixtures. They are small, so this shows what starting it costs.
pub fn small_files(folder: &Path) -> io::Result<()> {
    let program = built("chatsift").display().to_string();
    println!("| reader | fixtures | median ms | slowest ms |\n|---|--:|--:|--:|");
    let cases = fixtures::cases();
    for same_reader in cases.chunk_by(|a, b| a.folder == b.folder) {
        let mut times = Vec::new();
        for case in same_reader.iter().filter(|case| case.status() == 0) {
            let input = case.input.display().to_string();
            let costs =
                rounds(folder, &[vec![&*program, "convert", &input, "-f", "jsonl"], case.arguments()].concat())?;
            times.push(median(costs.iter().map(|cost| cost.seconds * 1000.0).collect()));
        }
        if let Some(slowest) = times.iter().copied().reduce(f64::max) {
            println!("| `{}` | {} | {:.0} | {slowest:.0} |", same_reader[0].folder, times.len(), median(times));
        }
    }
    Ok(())
}

fn heading(jobs: &str) {
    println!("| {jobs} | MB read | CPU seconds | MB for each CPU second | peak MiB |\n|---|--:|--:|--:|--:|");
}

fn report(folder: &Path, name: &str, input: &Path, arguments: &[&str]) -> io::Result<()> {
    let [program, path] = [&built("chatsift"), input].map(|path| path.display().to_string());
    let costs = rounds(folder, &[&[&*program, "convert", &path], arguments].concat())?;
    let all = |figure: fn(&Cost) -> f64| costs.iter().map(figure).collect::<Vec<_>>();
    let (size, seconds) = (bytes(input)? as f64 / 1e6, median(all(|cost| cost.cpu_seconds)));
    let peak = all(|cost| cost.peak_mib).into_iter().fold(0.0, f64::max);
    println!("| {name} | {size:.0} | {seconds:.2} | {:.0} | {peak:.0} |", size / seconds);
    Ok(())
}

fn bytes(path: &Path) -> io::Result<u64> {
    if path.is_dir() {
        fs::read_dir(path)?.map(|entry| bytes(&entry?.path())).sum()
    } else {
        Ok(path.metadata()?.len())
    }
}
