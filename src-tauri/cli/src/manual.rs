//! One manual page for the whole program, where clap_mangen would make one for each command.

use std::io;

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::arguments::{Arguments, EXAMPLES};

pub fn page() -> io::Result<String> {
    let mut program = Arguments::command().disable_help_subcommand(true);
    program.build();
    let mut page = Vec::new();
    let top = Man::new(program.clone());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    synopsis(&mut program).to_writer(&mut page)?;
    let has_options = |command: &&Command| command.get_opts().next().is_some();
    for command in program.get_subcommands().filter(has_options) {
        let mut options = Vec::new();
        Man::new(command.clone()).render_options_section(&mut options)?;
        let heading = format!(".SH {} ", command.get_name().to_uppercase());
        page.extend(String::from_utf8_lossy(&options).replace(".SH ", &heading).bytes());
    }
    examples().to_writer(&mut page)?;
    String::from_utf8(page).map_err(io::Error::other)
}

fn synopsis(program: &mut Command) -> Roff {
    let mut roff = Roff::new();
    roff.control("SH", ["SYNOPSIS"]);
    for command in program.get_subcommands_mut() {
        let usage = command.render_usage().to_string();
        roff.control("TP", []).text([bold(usage.trim_start_matches("Usage: "))]);
        roff.text([roman(command.get_about().map(ToString::to_string).unwrap_or_default())]);
    }
    roff
}

/// Each paragraph of the help's last part opens with its heading.
fn examples() -> Roff {
    let mut roff = Roff::new();
    for (heading, lines) in EXAMPLES.split("\n\n").filter_map(|paragraph| paragraph.split_once(":\n")) {
        roff.control("SH", [heading.to_uppercase().as_str()]).control("nf", []);
        for line in lines.lines() {
            roff.text([roman(line.trim_start())]);
        }
        roff.control("fi", []);
    }
    roff
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_page_has_every_command_and_refers_to_no_other_page() {
        let page = super::page().unwrap();
        for part in ["chatsift convert [OPTIONS] [INPUT]...", "chatsift schema", ".SH LIST OPTIONS", "EXIT STATUS"] {
            assert!(page.contains(part), "{part} is not in {page}");
        }
        assert!(page.contains(".SH SHOW OPTIONS") && page.contains(".SH TAG OPTIONS"));
        assert!(!page.contains("(1)"));
    }
}
