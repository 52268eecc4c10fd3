//! The commands that print something about the program itself.

use std::io::{self, Write};

use chatsift_core::{Format, Reader};
use clap::CommandFactory;

use crate::arguments::Arguments;
use crate::report::{self, Status};
use crate::stdout::Stdout;

pub fn schema() -> Status {
    print(chatsift_core::json_schema().as_bytes())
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

/// One page for the whole program: the options of the two main commands follow as sections of their own.
pub fn man_page() -> Status {
    let render = || -> io::Result<Vec<u8>> {
        let command = Arguments::command().disable_help_subcommand(true);
        let mut page = Vec::new();
        clap_mangen::Man::new(command.clone()).render(&mut page)?;
        for subcommand in ["convert", "list"].into_iter().filter_map(|name| command.find_subcommand(name)) {
            let mut options = Vec::new();
            clap_mangen::Man::new(subcommand.clone()).render_options_section(&mut options)?;
            let heading = format!(".SH {} ", subcommand.get_name().to_uppercase());
            page.extend(String::from_utf8_lossy(&options).replace(".SH ", &heading).bytes());
        }
        Ok(page)
    };
    render().map_or_else(|error| report::unprintable(&error), |page| print(&page))
}

fn print(bytes: &[u8]) -> Status {
    Stdout
        .write_all(bytes)
        .and_then(|()| Stdout.flush())
        .map_or_else(|error| report::unprintable(&error), |()| Status::Done)
}
