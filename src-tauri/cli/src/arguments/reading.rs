//! The options that say what to read, and how to report on it.

use std::path::PathBuf;

use chatsift_core::{Branches, Chats, Input, Inputs, Library, ReadOptions, Reader};
use clap::{Args, ValueHint};

use super::values::one_of;
use crate::report::Failure;

#[derive(Args)]
pub struct Reading {
    /// Files, archives, folders or databases; - is standard input [default: the library]
    #[arg(value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,
    /// Read the input as this format; `chatsift formats` lists them
    #[arg(long, value_name = "FORMAT", ignore_case = true, hide_possible_values = true, value_parser = one_of(Reader::all().iter().map(|reader| (reader.id, reader))))]
    from: Option<&'static Reader>,
    /// Also give tool calls in the messages, or sub-agents' logs as conversations
    #[arg(long, value_name = "WHAT", value_delimiter = ',', ignore_case = true, value_parser = one_of([("tools", Extra::Tools), ("sub-agents", Extra::SubAgents)]))]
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
    pub fn path(&self) -> Result<PathBuf, Failure> {
        let path = self.library.clone().or_else(Library::default_path);
        path.ok_or(Failure::Usage("this system has no data folder; name the library with --library FILE".into()))
    }
}

impl Reading {
    pub fn named_inputs(&self) -> impl Iterator<Item = Input> {
        self.inputs.iter().map(|path| if path.as_os_str() == "-" { Input::Stdin } else { Input::Path(path.clone()) })
    }

    /// The inputs, or without any the library.
    pub fn open(&self) -> Result<Chats, Failure> {
        if self.inputs.is_empty() {
            Ok(Chats::of_library(&self.library.path()?)?)
        } else {
            Ok(Inputs::open(self.named_inputs()).into())
        }
    }

    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.reader = self.from;
        options.tools = self.with.contains(&Extra::Tools);
        options.sub_agents = self.with.contains(&Extra::SubAgents);
        options
    }
}
