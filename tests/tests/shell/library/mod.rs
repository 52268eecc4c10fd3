//! The SQLite database: as an output, as an input and as the library.

mod adding;
mod assistant;
mod database;
mod laws;
mod merging;
mod privacy;
mod released;
mod searching;
mod sharing;

use chatsift_tests::Scratch;
use rusqlite::Connection;

fn open(scratch: &Scratch, database: &str) -> Connection {
    Connection::open(scratch.path(database)).expect("a database")
}

/// The texts that a query of one column gives.
fn column(scratch: &Scratch, database: &str, query: &str) -> Vec<String> {
    let read = || open(scratch, database).prepare(query)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>();
    read().unwrap_or_else(|error| panic!("{query}: {error}"))
}

/// How many chats were new, updated and unchanged.
#[track_caller]
fn add(scratch: &Scratch, arguments: &str) -> [u64; 3] {
    let counts = scratch.chatsift(&format!("add --json {arguments}")).exits(0).documents().remove(0);
    ["new", "updated", "unchanged"].map(|key| counts[key].as_u64().expect("a count"))
}

/// The ids that a search finds, best first.
#[track_caller]
fn found(scratch: &Scratch, arguments: &str) -> Vec<String> {
    let run = scratch.chatsift(&format!("search --json {arguments}"));
    let status = i32::from(run.stdout.is_empty());
    run.exits(status).each("id")
}

fn bytes(scratch: &Scratch, name: &str) -> Vec<u8> {
    std::fs::read(scratch.path(name)).expect("a file")
}
