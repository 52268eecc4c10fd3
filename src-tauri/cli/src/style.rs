//! How fields, dates and emphasis are written in what the commands print.

use std::io::{self, IsTerminal};

use chatsift_core::Timestamp;

/// What stands before and after a text to style it.
pub type Marks = [&'static str; 2];

pub struct Look {
    pub title: Marks,
    pub faint: Marks,
    pub word: Marks,
}

pub const PLAIN: Look = Look { title: ["", ""], faint: ["", ""], word: ["[", "]"] };
const COLOURED: Look =
    Look { title: ["\x1b[1m", "\x1b[22m"], faint: ["\x1b[2m", "\x1b[22m"], word: ["\x1b[7m", "\x1b[27m"] };

impl Look {
    pub fn has_colours(&self) -> bool {
        self.word != PLAIN.word
    }
}

pub fn look() -> &'static Look {
    let has_colours = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
    if has_colours { &COLOURED } else { &PLAIN }
}

pub fn styled([open, close]: Marks, text: &str) -> String {
    format!("{open}{text}{close}")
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

/// Those of some facts that are known, on one line.
pub fn facts_line(facts: &[String]) -> String {
    facts.iter().filter(|fact| !fact.is_empty()).map(|fact| field(fact)).collect::<Vec<_>>().join(" · ")
}
