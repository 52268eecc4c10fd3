//! An integration test also makes Cargo build the program, which the workspace's `tests` crate runs.

use std::process::Command;

#[test]
fn help_shows_examples_and_exit_statuses() {
    let output = Command::new(env!("CARGO_BIN_EXE_chatsift")).args(["convert", "--help"]).output().unwrap();
    let help = String::from_utf8(output.stdout).unwrap();
    assert!(help.contains("chatsift convert export.zip -o chats/") && help.contains("Exit status"), "{help}");
}
