//! Everything that goes to standard error, and the exit status.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::thread;
use std::time::Duration;

use chatsift_core::{Account, Error, ErrorKind, Notice, NoticeKind, Notices, Progress, Saved};
use indicatif::{ProgressBar, ProgressStyle};

use crate::arguments::Reading;

const BAR_STEPS: u64 = 1000;
const BAR_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
pub enum Status {
    Done = 0,
    Failed = 1,
    WrongUsage = 2,
    Damaged = 3,
    Interrupted = 130,
}

/// `eprintln!` would panic on a closed pipe, and there is nowhere left to report that.
fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn wrong_usage(advice: &str) -> Status {
    say(format_args!("error: {advice}"));
    Status::WrongUsage
}

pub fn failure(error: &Error) -> Status {
    match error.kind {
        ErrorKind::SeveralConversations => wrong_usage(
            "there are several conversations; use -o FOLDER/ for a file each, -f jsonl for one stream, or --id to \
             choose one (`chatsift list` shows the ids)",
        ),
        ErrorKind::WrongDestination => wrong_usage("-f code and -f csv need -o FOLDER/, and -f sqlite needs -o FILE"),
        _ => {
            say(format_args!("error: {error}"));
            Status::Failed
        }
    }
}

pub fn errors(account: &Account) {
    account.errors.iter().for_each(|error| say(format_args!("error: {error}")));
}

pub fn interrupted() -> Status {
    say("error: interrupted; only files that were already finished are saved");
    Status::Interrupted
}

pub fn unprintable(error: &io::Error) -> Status {
    say(format_args!("error: cannot write to standard output: {error}"));
    Status::Failed
}

pub struct Report {
    quiet: bool,
    strict: bool,
    bar: Option<ProgressBar>,
}

impl Report {
    /// Shows a progress bar on a terminal, unless the data goes there too.
    pub fn start(reading: &Reading, progress: &Progress, uses_stdout: bool) -> Self {
        let shown = !reading.quiet && io::stderr().is_terminal() && !(uses_stdout && io::stdout().is_terminal());
        let bar = shown.then(|| {
            let style = ProgressStyle::with_template("{bar:40} {percent:>3}%  {eta} left");
            let bar = ProgressBar::new(BAR_STEPS).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            let (moving, progress) = (bar.clone(), progress.clone());
            thread::spawn(move || {
                while !moving.is_finished() {
                    thread::sleep(BAR_INTERVAL);
                    moving.set_position((progress.fraction() * BAR_STEPS as f64) as u64);
                }
            });
            bar
        });
        Self { quiet: reading.quiet, strict: reading.strict, bar }
    }

    pub fn end_progress(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    pub fn nothing_chosen(&self, account: &Account) -> Status {
        self.explain(account, &account.notices());
        match account.read {
            0 if account.errors.is_empty() => say("error: the input holds no conversation with messages"),
            0 => {}
            read => say(format_args!("error: nothing is selected from the {} read", counted(read, "conversation"))),
        }
        Status::Failed
    }

    pub fn listed(&self, account: &Account, count: usize) -> Status {
        self.conclude(account, &account.notices(), &format!("Listed {}", share(count, account)))
    }

    pub fn saved(&self, account: &Account, saved: &Saved) -> Status {
        let mut notices = account.notices();
        notices.merge(&saved.notices);
        let place = match (&saved.path, saved.files) {
            (Some(path), 1) => format!(" to {}", path.display()),
            (Some(path), files) => format!(" to {} in {}", counted(files, "file"), path.display()),
            (None, _) => String::new(),
        };
        self.conclude(account, &notices, &format!("Converted {}{place}", share(saved.conversations, account)))
    }

    fn conclude(&self, account: &Account, notices: &Notices, summary: &str) -> Status {
        self.explain(account, notices);
        let unknown = self.strict && notices.iter().any(Notice::is_unknown_content);
        if unknown {
            say("error: the input holds content of an unknown type, and --strict is set");
        }
        if !self.quiet {
            say(format_args!("{summary}."));
        }
        if unknown || !account.errors.is_empty() { Status::Damaged } else { Status::Done }
    }

    fn explain(&self, account: &Account, notices: &Notices) {
        for notice in notices.iter().filter(|notice| !self.quiet || (self.strict && notice.is_unknown_content())) {
            let hint = match notice.kind {
                NoticeKind::OtherBranches => " (--branches all keeps them)",
                _ => "",
            };
            say(format_args!("{}: {notice}{hint}", if notice.left_out { "left out" } else { "note" }));
        }
        errors(account);
    }
}

/// Such as `2 of 9 conversations (ChatGPT export)`.
fn share(count: usize, account: &Account) -> String {
    let formats: Vec<_> = account.readers.iter().map(|reader| reader.name).collect();
    let part = if count == account.read { String::new() } else { format!("{count} of ") };
    format!("{part}{} ({})", counted(account.read, "conversation"), formats.join(", "))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
