//! Standard output that ends the run quietly when its reader has gone, as `head` does.

use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};

use chatsift_core::programs::printable;

use crate::report::Failure;

struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).inspect_err(exit_if_closed)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().inspect_err(exit_if_closed)
    }
}

fn exit_if_closed(error: &io::Error) {
    if error.kind() == io::ErrorKind::BrokenPipe {
        std::process::exit(0);
    }
}

/// Shows control characters as symbols such as `␛`. No write may end inside a character.
struct Terminal;

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Stdout.write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Stdout.flush()
    }
}

/// For a chat's own text, whose escape sequences a terminal would obey. A pipe or a file gets every byte.
pub fn for_chats() -> Box<dyn Write + Send> {
    if io::stdout().is_terminal() { Box::new(Terminal) } else { Box::new(Stdout) }
}

pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    Ok(Stdout.write_all(bytes).and_then(|()| Stdout.flush())?)
}

/// Shows text in the user's pager if the output is a terminal.
pub fn page(text: &str) -> Result<(), Failure> {
    let command = std::env::var("PAGER").unwrap_or_else(|_| "less".to_owned());
    let start = |program| {
        // Unless `LESS` is set, `less` shows colours, and ends at once if all fits the screen.
        let options = std::env::var_os("LESS").unwrap_or("FRX".into());
        Command::new(program)
            .args(command.split_whitespace().skip(1))
            .env("LESS", options)
            .stdin(Stdio::piped())
            .spawn()
            .ok()
    };
    let program = if io::stdout().is_terminal() { command.split_whitespace().next() } else { None };
    let Some(mut pager) = program.and_then(start) else { return print(text.as_bytes()) };
    // A reader may quit before the end.
    let _ = pager.stdin.take().map(|mut input| input.write_all(text.as_bytes()));
    Ok(pager.wait().map(drop)?)
}
