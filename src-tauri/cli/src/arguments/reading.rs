//! The options that say what to read, and how to report on it.

use std::path::PathBuf;

use chatsift_core::{Branches, Chats, Choice, ErrorKind, Input, Inputs, Labels, Library, Reader};
use clap::{Args, ValueHint};

use super::values::one_of;
use crate::console::Console;
use crate::report::Failure;

#[derive(Args)]
pub struct Reading {
    /// Files, archives, folders or databases; - is standard input [default: the library]
    #[arg(value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,
    /// Read the input as this format; `chatsift formats` lists them
    #[arg(long, value_name = "FORMAT", ignore_case = true, hide_possible_values = true, value_parser = one_of(Reader::all().iter().map(|reader| (reader.id, reader))))]
    pub from: Option<&'static Reader>,
    /// In a text, each line that begins so starts a prompt; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, requires = "inputs", value_parser = label)]
    user_label: Vec<String>,
    /// In a text, each line that begins so starts a reply; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, requires = "inputs", value_parser = label)]
    assistant_label: Vec<String>,
    /// Also give tool calls, sub-agents' logs as conversations, private messages, or uploads' text in documents
    #[arg(long, value_name = "WHAT", value_delimiter = ',', ignore_case = true, value_parser = one_of([("tools", Extra::Tools), ("sub-agents", Extra::SubAgents), ("private", Extra::Private), ("uploads", Extra::Uploads)]))]
    with: Vec<Extra>,
    /// Exit with 3 if the input holds content of an unknown type
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub library: LibraryPath,
    #[command(flatten)]
    pub reporting: Reporting,
}

/// What is left out unless it is asked for.
#[derive(Clone, Copy, PartialEq)]
enum Extra {
    Tools,
    SubAgents,
    Private,
    Uploads,
}

#[derive(Args)]
pub struct Branching {
    /// The branch that was on screen, or each branch as a conversation
    #[arg(long, value_name = "WHICH", default_value = "current", ignore_case = true, value_parser = one_of([("current", Branches::Current), ("all", Branches::All)]))]
    pub branches: Branches,
}

#[derive(Args)]
pub struct LibraryPath {
    /// The library's file [default: $CHATSIFT_LIBRARY, else one in the system's data folder]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub library: Option<PathBuf>,
}

#[derive(Args, Default)]
pub struct Reporting {
    /// Print errors only
    #[arg(short, long)]
    pub quiet: bool,
    /// Print notices, errors and the summary as text, or as one line of JSON
    #[arg(long = "report", value_name = "HOW", default_value = "text", action = clap::ArgAction::Set, ignore_case = true, value_parser = one_of([("text", false), ("json", true)]))]
    pub as_json: bool,
}

impl LibraryPath {
    pub fn open(&self) -> Result<Library, Failure> {
        let path = self.library.clone().or_else(Library::default_path);
        path.map(Library::open)
            .ok_or(Failure::Usage("this system has no data folder; name the library with --library FILE".into()))
    }
}

fn label(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("give the start of a line, such as \"Ann:\"") } else { Ok(text.to_owned()) }
}

impl Reading {
    pub fn labels(&self) -> Labels {
        Labels { user: self.user_label.clone(), assistant: self.assistant_label.clone() }
    }

    pub fn named_inputs(&self, console: &Console) -> impl Iterator<Item = Input> {
        self.inputs.iter().map(|path| if path.as_os_str() == "-" { console.input() } else { Input::Path(path.clone()) })
    }

    /// The inputs, or without any the library.
    pub fn open(&self, choice: Choice, console: &Console) -> Result<Chats, Failure> {
        let mut chats = if self.inputs.is_empty() {
            let library = self.library.open()?;
            if !library.exists()? {
                return Err(chatsift_core::Error::from(ErrorKind::NoLibrary)
                    .in_file(library.path().unwrap_or("".as_ref()).display())
                    .into());
            }
            Chats::from(library)
        } else {
            Chats::from(Inputs::open(self.named_inputs(console)))
        };
        chats.options.progress = console.progress();
        // Reading an archive makes temporary files. A read from a terminal could not be stopped in this way.
        if !self.inputs.is_empty() && !self.named_inputs(console).any(|input| matches!(input, Input::Stdin)) {
            console.stop_on_signal(&chats.options.progress);
        }
        let has = |extra| self.with.contains(&extra);
        (chats.options.reader, chats.options.tools, chats.options.sub_agents) =
            (self.from, has(Extra::Tools), has(Extra::SubAgents));
        (chats.options.labels, chats.choice) = (self.labels(), choice);
        (chats.choice.with_private, chats.choice.with_uploads) = (has(Extra::Private), has(Extra::Uploads));
        Ok(chats)
    }
}
