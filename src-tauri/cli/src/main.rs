//! The `chatsift` command: translates arguments into calls of the core, and its results into text and a status.

mod add;
mod arguments;
mod convert;
mod describe;
mod list;
mod manage;
mod manual;
mod mcp;
mod progress;
mod report;
mod search;
mod show;
mod stats;
mod stdout;
mod watch;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;
use report::Report;

/// What one thread allocates, another frees. The systems' own allocators are slow at that.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // The shells of Windows leave `*.json` for the program to expand.
    let command = Arguments::parse_from(wild::args_os()).command;
    let mut report = match &command {
        Command::Convert(arguments) => Report::on(&arguments.reading),
        Command::List(arguments) => Report::on(&arguments.reading),
        Command::Add(arguments) => Report::on(&arguments.reading),
        Command::Search(arguments) => Report::on(&arguments.reading),
        Command::Stats(arguments) => Report::on(&arguments.reading),
        Command::Show(arguments) => Report::on(&arguments.reading),
        Command::Tag(arguments) => Report::new(&arguments.reporting),
        Command::Remove(arguments) => Report::new(&arguments.reporting),
        _ => Report::default(),
    };
    let outcome = match command {
        Command::Convert(arguments) => convert::run(&arguments, &mut report),
        Command::List(arguments) => list::run(&arguments, &mut report),
        Command::Add(arguments) => add::run(&arguments, &mut report),
        Command::Search(arguments) => search::run(&arguments, &mut report),
        Command::Stats(arguments) => stats::run(&arguments, &mut report),
        Command::Show(arguments) => show::run(&arguments, &mut report),
        Command::Tag(arguments) => manage::tag(&arguments, &mut report),
        Command::Remove(arguments) => manage::remove(&arguments, &mut report),
        Command::Sources(arguments) => manage::sources(&arguments),
        Command::Mcp(library) => library.open().and_then(mcp::serve),
        Command::Schema { format } => describe::schema(format),
        Command::Formats => describe::formats(),
        Command::Completions { shell } => describe::completions(shell),
        Command::Man => describe::man_page(),
    };
    ExitCode::from(report.end(outcome) as u8)
}
