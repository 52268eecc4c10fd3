//! The `chatsift` command: translates arguments into calls of the core, and its results into text and a status.

mod arguments;
mod convert;
mod describe;
mod list;
mod manual;
mod report;
mod stdout;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;

fn main() -> ExitCode {
    let status = match Arguments::parse().command {
        Command::Convert(arguments) => convert::run(&arguments),
        Command::List(arguments) => list::run(&arguments),
        Command::Schema { format } => describe::schema(format),
        Command::Formats => describe::formats(),
        Command::Completions { shell } => describe::completions(shell),
        Command::Man => describe::man_page(),
    };
    ExitCode::from(status as u8)
}
