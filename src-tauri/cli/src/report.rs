//! Everything that goes to standard error, and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use chatsift_core::{Account, Error, ErrorKind, Notice, NoticeKind, Notices};
use serde_json::{Value, json};

use crate::arguments::{Reading, Reporting};
use crate::console::Console;

#[derive(Clone, Copy)]
pub enum Status {
    Done = 0,
    Failed = 1,
    WrongUsage = 2,
    Damaged = 3,
    Interrupted = 130,
}

/// Why a command ends without its result.
pub enum Failure {
    Usage(String),
    Fault(Error),
    /// No conversation was read, or none of those was chosen.
    NothingChosen,
    NothingFound,
    Interrupted,
    /// Standard output, the watching of folders or the connection to an assistant failed.
    System(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Usage(match error.kind {
            ErrorKind::SeveralConversations => {
                "there are several conversations; use -o FOLDER/ for a file each, -f jsonl for one \
                stream, --combine for one document, or --id to choose one (`chatsift list` shows the ids)"
                    .into()
            }
            ErrorKind::WrongDestination => {
                "-f code, -f csv and -f files need -o FOLDER/, and -f sqlite needs -o FILE".into()
            }
            ErrorKind::NoLibrary => format!(
                "there is no library at {} yet; give an INPUT, or make one with `chatsift add INPUT`",
                error.file
            ),
            ErrorKind::NothingChosen => return Self::NothingChosen,
            ErrorKind::Cancelled => return Self::Interrupted,
            _ => return Self::Fault(error),
        })
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::System(format!("cannot write to standard output: {error}"))
    }
}

/// What a command has to say at its end.
#[derive(Default)]
pub struct Report {
    quiet: bool,
    as_json: bool,
    strict: bool,
    pub console: Console,
    pub account: Account,
    /// The command's own notices, such as those of saving.
    pub notices: Notices,
    /// A remark on the arguments.
    pub advice: Option<String>,
    /// How many conversations the result has.
    pub conversations: usize,
    /// Where they were written.
    pub path: Option<PathBuf>,
    /// A sentence without its full stop.
    pub summary: String,
}

/// `eprintln!` would panic on a closed pipe, and there is nowhere left to report that.
fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

impl Report {
    pub fn new(reporting: &Reporting) -> Self {
        Self { quiet: reporting.quiet, as_json: reporting.as_json, ..Self::default() }
    }

    pub fn for_reading(reading: &Reading) -> Self {
        Self { strict: reading.strict, ..Self::new(&reading.reporting) }
    }

    pub fn may_show_progress(&self) -> bool {
        !self.quiet && !self.as_json
    }

    /// Such as `2 of 9 conversations (ChatGPT export)`.
    pub fn counts_and_formats(&self) -> String {
        let formats: Vec<_> = self.account.readers.iter().map(|reader| reader.name).collect();
        let part =
            if self.conversations == self.account.read { String::new() } else { format!("{} of ", self.conversations) };
        format!("{part}{} ({})", counted(self.account.read, "conversation"), formats.join(", "))
    }

    fn all_notices(&self) -> Notices {
        let mut notices = self.account.notices();
        notices.merge(&self.notices);
        notices
    }

    /// The exit status, and a last error message if the command has one of its own.
    fn status(&self, outcome: &Result<(), Failure>) -> (Status, Option<String>) {
        let is_unknown = self.strict && self.all_notices().iter().any(Notice::is_unknown_content);
        match outcome {
            Ok(()) if is_unknown => {
                (Status::Damaged, Some("the input holds content of an unknown type, and --strict is set".into()))
            }
            Ok(()) if !self.account.errors.is_empty() => (Status::Damaged, None),
            Ok(()) => (Status::Done, None),
            Err(Failure::Usage(advice)) => (Status::WrongUsage, Some(advice.clone())),
            Err(Failure::Fault(_) | Failure::NothingFound) => (Status::Failed, None),
            Err(Failure::NothingChosen) => (Status::Failed, self.nothing_chosen()),
            Err(Failure::Interrupted) => {
                (Status::Interrupted, Some("interrupted; only files that were already finished are saved".into()))
            }
            Err(Failure::System(cause)) => (Status::Failed, Some(cause.clone())),
        }
    }

    fn errors<'a>(&'a self, outcome: &'a Result<(), Failure>) -> impl Iterator<Item = &'a Error> {
        self.account.errors.iter().chain(if let Err(Failure::Fault(error)) = outcome { Some(error) } else { None })
    }

    pub fn to_json(&self, outcome: &Result<(), Failure>) -> Value {
        let (status, last_error) = self.status(outcome);
        let errors = self.errors(outcome).map(|error| with_text(json!(error), error));
        let errors: Vec<_> = errors.chain(last_error.map(|text| json!({"kind": "command", "text": text}))).collect();
        let notice = |it: &Notice| {
            with_text(json!({"kind": it.kind, "name": it.name, "count": it.count, "left_out": it.left_out}), it)
        };
        let notices: Vec<_> = self.all_notices().iter().map(notice).collect();
        let formats: Vec<_> = self.account.readers.iter().map(|reader| reader.id).collect();
        json!({
            "status": status as u8, "read": self.account.read, "conversations": self.conversations, "formats": formats,
            "path": self.path.as_ref().map(|path| path.to_string_lossy()), "notices": notices, "errors": errors,
        })
    }

    /// Prints the notices, the errors and the summary.
    pub fn end(self, outcome: Result<(), Failure>) -> Status {
        let (status, last_error) = self.status(&outcome);
        if self.as_json {
            say(self.to_json(&outcome));
            return status;
        }
        // After a failure, notices would only hide its cause.
        if matches!(outcome, Ok(()) | Err(Failure::NothingChosen | Failure::NothingFound)) {
            self.say_notices(&self.all_notices());
        }
        let with_hint = |error: &Error| match error.kind {
            ErrorKind::MissingSource => {
                format!("{error} (add it from its new place, and run `chatsift sources --forget` on the old one)")
            }
            _ => error.to_string(),
        };
        self.errors(&outcome).map(with_hint).chain(last_error).for_each(|error| say(format_args!("error: {error}")));
        if !self.quiet && !self.summary.is_empty() {
            say(format_args!("{}.", self.summary));
        }
        status
    }

    fn nothing_chosen(&self) -> Option<String> {
        match self.account.read {
            0 => self.account.errors.is_empty().then(|| "the input holds no conversation with messages".into()),
            read => Some(format!("nothing is selected from the {} read", counted(read, "conversation"))),
        }
    }

    fn say_notices(&self, notices: &Notices) {
        for notice in notices.iter().filter(|notice| !self.quiet || (self.strict && notice.is_unknown_content())) {
            let hint = match notice.kind {
                NoticeKind::OtherBranches => " (--branches all keeps them)",
                NoticeKind::KeptInDatabase => " (--force replaces stored chats with the selection)",
                NoticeKind::RemovedChats => " (`chatsift add --force` takes them back)",
                NoticeKind::EditedFiles | NoticeKind::MoreRedactedFiles => " (--force writes over them)",
                NoticeKind::PrivateMessages => " (--with private keeps them)",
                NoticeKind::Uploads => " (--with uploads keeps it)",
                NoticeKind::ShortenedResults => " (-f md keeps it)",
                NoticeKind::NoLabels => " (--user-label and --assistant-label name them)",
                _ => "",
            };
            say(format_args!("{}: {notice}{hint}", if notice.left_out { "left out" } else { "note" }));
        }
        if let Some(advice) = &self.advice
            && !self.quiet
        {
            say(format_args!("note: {advice}"));
        }
    }
}

fn with_text(mut data: Value, text: impl Display) -> Value {
    data["text"] = text.to_string().into();
    data
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
