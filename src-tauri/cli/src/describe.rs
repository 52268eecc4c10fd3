//! The commands that print something about the program itself.

use std::io::Write;

use chatsift_core::{Format, Reader};
use clap::CommandFactory;

use crate::arguments::Arguments;
use crate::manual;
use crate::report::{self, Status};
use crate::stdout::Stdout;

pub fn schema(format: Format) -> Status {
    let schema = if format == Format::Tree { chatsift_core::tree_schema() } else { chatsift_core::json_schema() };
    print(schema.as_bytes())
}

pub fn formats() -> Status {
    let row = |id, description| format!("  {id:<18}{description}\n");
    let reads: String = Reader::all().iter().map(|reader| row(reader.id, reader.name)).collect();
    let writes: String = Format::ALL.iter().map(|format| row(format.id(), format.description())).collect();
    print(format!("Reads (--from), recognised by content:\n{reads}\nWrites (-f):\n{writes}").as_bytes())
}

pub fn completions(shell: clap_complete::Shell) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "chatsift", &mut script);
    print(&script)
}

pub fn man_page() -> Status {
    manual::page().map_or_else(|error| report::unprintable(&error), |page| print(page.as_bytes()))
}

fn print(bytes: &[u8]) -> Status {
    Stdout
        .write_all(bytes)
        .and_then(|()| Stdout.flush())
        .map_or_else(|error| report::unprintable(&error), |()| Status::Done)
}
