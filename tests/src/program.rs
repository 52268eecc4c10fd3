//! Runs the built `chatsift`.

use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

/// A program in the target folder that this test or benchmark was built into.
pub fn built(name: &str) -> PathBuf {
    let this = std::env::current_exe().expect("the running program has a path");
    let found = this
        .ancestors()
        .skip(1)
        .take(2)
        .map(|folder| folder.join(name).with_extension(std::env::consts::EXE_EXTENSION));
    found.into_iter().find(|path| path.exists()).unwrap_or_else(|| panic!("{name} is not built; run ./dev test"))
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Run {
    /// Standard output as JSON lines.
    pub fn documents(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).expect("a line of JSON")).collect()
    }

    /// The text under `key` in each line of JSON.
    pub fn each(&self, key: &str) -> Vec<String> {
        self.documents().iter().map(|document| document[key].as_str().unwrap_or_default().to_owned()).collect()
    }

    /// The `content` of each message of each document.
    pub fn contents(&self) -> Vec<String> {
        let documents = self.documents();
        let messages = documents.iter().flat_map(|document| document["messages"].as_array()).flatten();
        messages.map(|message| message["content"].as_str().unwrap_or_default().to_owned()).collect()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "{words:?} is not in: {}", self.stderr);
        self
    }
}

pub fn chatsift(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>, stdin: &[u8]) -> Run {
    let mut command = Command::new(built("chatsift"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("chatsift starts");
    // The program may rightly end before it has read its input.
    let _ = child.stdin.take().expect("a pipe").write_all(stdin);
    child.wait_with_output().expect("chatsift ends").into()
}

/// The same inside this process, which spares compiling the patterns anew. Its `stderr` is the report as JSON.
pub fn hosted(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>, stdin: &[u8]) -> Run {
    let (output, pieces) = std::sync::mpsc::sync_channel(1);
    let collecting = std::thread::spawn(|| pieces.into_iter().collect::<Vec<Vec<u8>>>().concat());
    let host = ::chatsift::Host { input: stdin.into(), output, progress: Default::default() };
    let arguments = arguments.into_iter().map(|it| it.as_ref().to_owned());
    let report = ::chatsift::hosted(["chatsift".into()].into_iter().chain(arguments), host);
    let stdout = String::from_utf8(collecting.join().expect("the output")).expect("UTF-8");
    Run { status: report["status"].as_i64().expect("a status") as i32, stdout, stderr: report.to_string() }
}

fn converting<'a>(input: &'a OsStr, more: &'a [&str]) -> impl Iterator<Item = &'a OsStr> {
    const FIXED: &[&str] = &["convert", "-f", "jsonl", "--exported-at", "2026-12-25T00:00:00Z"];
    FIXED.iter().chain(more).map(OsStr::new).chain([input])
}

/// `chatsift convert INPUT -f jsonl`, at a fixed time.
pub fn convert(input: impl AsRef<OsStr>, more: &[&str], stdin: &[u8]) -> Run {
    chatsift(converting(input.as_ref(), more), stdin)
}

/// The same, [`hosted`].
pub fn convert_hosted(input: impl AsRef<OsStr>, more: &[&str], stdin: &[u8]) -> Run {
    hosted(converting(input.as_ref(), more), stdin)
}
