//! The commands that print something about the program itself.

use chatsift_core::{Format, Reader};
use clap::CommandFactory;

use crate::arguments::Arguments;
use crate::manual;
use crate::report::Failure;
use crate::stdout::print;

pub fn schema(format: Format) -> Result<(), Failure> {
    let schema = if format == Format::Tree { chatsift_core::tree_schema() } else { chatsift_core::json_schema() };
    print(schema.as_bytes())
}

pub fn formats() -> Result<(), Failure> {
    let row = |id, description| format!("  {id:<18}{description}\n");
    let reads: String = Reader::all().iter().map(|reader| row(reader.id, reader.name)).collect();
    let writes: String = Format::ALL.iter().map(|format| row(format.id(), format.description())).collect();
    print(format!("Reads (--from), recognised by content:\n{reads}\nWrites (-f):\n{writes}").as_bytes())
}

pub fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "chatsift", &mut script);
    print(&script)
}

pub fn man_page() -> Result<(), Failure> {
    print(manual::page()?.as_bytes())
}
