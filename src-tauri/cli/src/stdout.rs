//! Standard output that ends the run quietly when its reader has gone, as `head` does.

use std::io::{self, IsTerminal, Write};

use chatsift_core::Timestamp;
use chatsift_core::desktop::printable;

use crate::report::Failure;

pub struct Stdout;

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

/// Shows control characters as their pictures. Each write must be whole text.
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

/// A field of a line. A title's own tabs and escape sequences must not reach `cut` or the terminal.
pub fn field(text: &str) -> String {
    if text.is_empty() { "-".to_owned() } else { text.replace(char::is_control, " ") }
}

pub fn day(time: Option<Timestamp>) -> String {
    time.map(|time| time.date_naive().to_string()).unwrap_or_default()
}

pub fn moment(time: Option<Timestamp>) -> Option<String> {
    time.map(|time| time.to_rfc3339_opts(chrono::SecondsFormat::Millis, true))
}
