//! Zed's two kinds of chat: the agent panel's threads in a database, and text threads in files.

mod agent_thread;
mod text_thread;

use crate::readers::{Family, Form, Rank, Reader};

pub(crate) const READER: Reader = Reader {
    id: "zed",
    name: "Zed",
    family: Family::Agent,
    forms: &[
        Form::Record { rank: Rank::Exact, claims: text_thread::claims, read: text_thread::read },
        Form::Database { claims: agent_thread::claims, list: agent_thread::list, read: agent_thread::read },
    ],
};

/// The title, unless it is the one that a thread has until it is named.
fn given_title(title: &str) -> String {
    if matches!(title, "New Thread" | "New Text Thread") { String::new() } else { title.to_owned() }
}
